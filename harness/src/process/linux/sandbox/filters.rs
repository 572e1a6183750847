//! The seccomp filters. They close what Landlock leaves open: sockets, file modes and times,
//! other processes' memory and limits, and new processes.

use std::error::Error;
use std::os::fd::OwnedFd;
use std::sync::LazyLock;

use libc::*;
use seccompiler::SeccompAction::Allow;
use seccompiler::SeccompCmpOp::{Eq, MaskedEq, Ne};
use seccompiler::{BackendError, BpfProgram, apply_filter};

use super::guards::Guards;
use super::seccomp::{
    CallRules, PRETEND, REFUSE, always, both, compile, encode, fail, listen, when,
};
use super::syscalls::{self, older};

/// Applies the filters that every child inherits. Returns the descriptor on which the broker hears
/// of calls.
pub fn apply_to_launcher(guards: Guards) -> Result<Option<OwnedFd>, Box<dyn Error>> {
    // A lower priority would only earn it time on the fair clock.
    let own_priority = both((0, PRIO_PROCESS as _), (1, 0))?;
    let answered = [
        (always(syscalls::UNKNOWN), fail(ENOSYS)),
        (always(syscalls::UNSUPPORTED), fail(EOPNOTSUPP)),
        ([(SYS_setpriority, vec![own_priority])].into(), PRETEND),
    ];
    apply_filter(&compile(allowed(guards)?, Allow, REFUSE)?)?;
    // Where two filters give an error, the later one's is used.
    for (rules, answer) in answered {
        apply_filter(&compile(rules, answer, Allow)?)?;
    }
    // Without Landlock, a child can harm the files and processes of its user in any case.
    if guards.landlock == 0 {
        return Ok(None);
    }
    let changes = always(&[syscalls::CHANGES, older::CHANGES].concat());
    let mut brokered = beyond_landlock(guards)?;
    if !guards.broker {
        // Linkers and installers fail if they cannot set a mode, but seldom need the one they set.
        apply_filter(&compile(changes, PRETEND, Allow)?)?;
        apply_filter(&compile(brokered, REFUSE, Allow)?)?;
        return Ok(None);
    }
    brokered.extend(changes);
    brokered.extend(on_shared_memory()?);
    if !guards.moves() {
        brokered.extend(always(older::MOVES));
    }
    listen(brokered).map(Some)
}

fn allowed(guards: Guards) -> Result<CallRules, BackendError> {
    let mut rules = always(
        &[
            syscalls::ALLOWED,
            syscalls::ON_A_PROCESS,
            syscalls::CHANGES,
            older::ALLOWED,
            older::CHANGES,
        ]
        .concat(),
    );
    let namespaces = CLONE_NEWNS
        | CLONE_NEWUSER
        | CLONE_NEWPID
        | CLONE_NEWNET
        | CLONE_NEWIPC
        | CLONE_NEWUTS
        | CLONE_NEWCGROUP;
    // With CLONE_PARENT, a child would be its launcher's, which would never wait for it.
    let plain = when(0, MaskedEq((namespaces | CLONE_PARENT) as u64), 0)?;
    rules.insert(SYS_clone, vec![plain]);
    // Not a pair of datagram sockets, which can send to any address.
    let kinds = [SOCK_STREAM, SOCK_SEQPACKET].map(|kind| when(1, MaskedEq(0xf), kind as u64));
    rules.insert(SYS_socketpair, kinds.into_iter().collect::<Result<_, _>>()?);
    let ioctls = syscalls::IOCTLS
        .iter()
        .map(|&request| when(1, Eq, request as _));
    rules.insert(SYS_ioctl, ioctls.collect::<Result<_, _>>()?);
    let tracing = syscalls::TRACING
        .iter()
        .map(|&call| when(0, Eq, call.into()));
    rules.insert(SYS_ptrace, tracing.collect::<Result<_, _>>()?);
    if guards.truncation() || guards.runs_as_nobody {
        rules.extend(always(&[SYS_truncate]));
    }
    let unix = AF_UNIX as u64;
    let sockets = if guards.unix_sockets() {
        vec![when(0, Eq, unix)?]
    } else {
        // Only a stream must connect before it sends, and so pass the broker.
        let flags = [0, SOCK_CLOEXEC, SOCK_NONBLOCK, SOCK_CLOEXEC | SOCK_NONBLOCK];
        let streams = flags.map(|flags| both((0, unix), (1, (SOCK_STREAM | flags) as u64)));
        streams.into_iter().collect::<Result<_, _>>()?
    };
    rules.insert(SYS_socket, sockets);
    rules.extend(always(syscalls::CONNECTIONS));
    Ok(rules)
}

/// Returns the calls that are harmless on a child's own processes and sockets, which a filter
/// cannot tell from others'.
fn beyond_landlock(guards: Guards) -> Result<CallRules, BackendError> {
    let mut rules = CallRules::new();
    for &call in syscalls::ON_A_PROCESS {
        rules.insert(call, vec![when(0, Ne, 0)?]);
    }
    if !guards.unix_sockets() {
        rules.extend(always(&[SYS_connect]));
    }
    Ok(rules)
}

/// Returns the calls that have the shape of the C library's on `/dev/shm`. Other opens then cost
/// nothing.
fn on_shared_memory() -> Result<CallRules, BackendError> {
    let mut rules = always(&older::LINKS);
    let shapes = [O_RDWR | O_EXCL, O_RDWR | O_NOFOLLOW]
        .map(|flags| when(2, MaskedEq(flags as u64), flags as u64));
    rules.insert(SYS_openat, shapes.into_iter().collect::<Result<_, _>>()?);
    Ok(rules)
}

/// Returns what one child gives up, as [`apply_encoded`] takes it; empty on a kernel without
/// seccomp.
pub fn for_child(may_fork: bool) -> &'static str {
    static FILTERS: LazyLock<[String; 2]> = LazyLock::new(|| {
        [false, true].map(|may_fork| {
            if Guards::here().seccomp {
                encode(&child_program(may_fork).expect("the rules are fixed and valid"))
            } else {
                String::new()
            }
        })
    });
    &FILTERS[usize::from(may_fork)]
}

fn child_program(may_fork: bool) -> Result<BpfProgram, BackendError> {
    // Whatever it starts stays in its process group, so that one signal ends them all.
    let mut rules = always(&[SYS_setsid, SYS_setpgid]);
    if may_fork {
        return compile(rules, PRETEND, Allow);
    }
    rules.extend(always(
        &[older::FORKS, &[SYS_execve, SYS_execveat]].concat(),
    ));
    rules.insert(SYS_clone, vec![when(0, MaskedEq(CLONE_THREAD as u64), 0)?]);
    compile(rules, REFUSE, Allow)
}
