//! The seccomp filters. They close what Landlock leaves open: sockets, file modes and times,
//! other processes' memory and limits, and new processes.

use std::collections::BTreeMap;
use std::error::Error;
use std::io;
use std::os::fd::{FromRawFd, OwnedFd};
use std::sync::LazyLock;

use libc::*;
use nix::errno::Errno;
use seccompiler::SeccompAction::{self, Allow};
use seccompiler::SeccompCmpOp::{self, Eq, MaskedEq, Ne};
use seccompiler::{
    BackendError, BpfProgram, SeccompCmpArgLen, SeccompCondition, SeccompFilter, SeccompRule,
    apply_filter, sock_filter,
};

use super::guards::Guards;
use super::syscalls::{self, older};

type Rules = BTreeMap<c_long, Vec<SeccompRule>>;
const REFUSE: SeccompAction = fail(EPERM);
/// The call does nothing, and says that it succeeded.
const PRETEND: SeccompAction = fail(0);

const fn fail(errno: c_int) -> SeccompAction {
    SeccompAction::Errno(errno as u32)
}

/// Puts a filter on this thread, and says whether it then works.
pub fn try_out() -> bool {
    compile(always(&[SYS_uname]), REFUSE, Allow).is_ok_and(|it| apply_filter(&it).is_ok())
        && nix::sys::utsname::uname().is_err()
}

/// What every child inherits. Returns the descriptor on which the broker hears of calls.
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
    let mut brokered = beyond_landlock()?;
    brokered.extend(on_shared_memory()?);
    // There can be only one listener, and an outer sandbox may have it.
    let listener = listen(brokered).ok();
    if listener.is_none() {
        apply_filter(&compile(beyond_landlock()?, REFUSE, Allow)?)?;
    }
    Ok(listener)
}

fn allowed(guards: Guards) -> Result<Rules, BackendError> {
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
    let ioctls = syscalls::IOCTLS.iter().map(|&it| when(1, Eq, it as _));
    rules.insert(SYS_ioctl, ioctls.collect::<Result<_, _>>()?);
    let tracing = syscalls::TRACING.iter().map(|&it| when(0, Eq, it.into()));
    rules.insert(SYS_ptrace, tracing.collect::<Result<_, _>>()?);
    if guards.truncation() || guards.stranger {
        rules.extend(always(&[SYS_truncate]));
    }
    if guards.unix_sockets() {
        rules.insert(SYS_socket, vec![when(0, Eq, AF_UNIX as u64)?]);
        rules.extend(always(syscalls::CONNECTIONS));
    }
    Ok(rules)
}

/// Calls that are harmless on a child's own files and processes, which a filter cannot tell apart.
fn beyond_landlock() -> Result<Rules, BackendError> {
    let mut rules = always(&[syscalls::CHANGES, older::CHANGES].concat());
    for &call in syscalls::ON_A_PROCESS {
        rules.insert(call, vec![when(0, Ne, 0)?]);
    }
    Ok(rules)
}

/// Calls that have the shape of the C library's on `/dev/shm`. Other opens cost nothing.
fn on_shared_memory() -> Result<Rules, BackendError> {
    let mut rules = always(&older::LINKS);
    let shapes = [O_RDWR | O_EXCL, O_RDWR | O_NOFOLLOW]
        .map(|flags| when(2, MaskedEq(flags as u64), flags as u64));
    rules.insert(SYS_openat, shapes.into_iter().collect::<Result<_, _>>()?);
    Ok(rules)
}

/// Applies a filter that holds each of these calls until the broker has answered it.
fn listen(rules: Rules) -> Result<OwnedFd, Box<dyn Error>> {
    // The crate has no name for this action, so another stands in for it.
    let stand_in = SeccompAction::Trace(0);
    let mut program = compile(rules, stand_in.clone(), Allow)?;
    let stand_in = ((BPF_RET | BPF_K) as u16, u32::from(stand_in));
    for answer in program.iter_mut().filter(|it| (it.code, it.k) == stand_in) {
        answer.k = SECCOMP_RET_USER_NOTIF;
    }
    let program = sock_fprog {
        len: program.len().try_into()?,
        filter: program.as_mut_ptr().cast(),
    };
    let apply = |more: c_ulong| {
        let flags = SECCOMP_FILTER_FLAG_NEW_LISTENER | more;
        // SAFETY: the kernel only reads the program, and returns a descriptor that nothing else has.
        Errno::result(unsafe { syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags, &program) })
            .map(|listener| unsafe { OwnedFd::from_raw_fd(listener as c_int) })
    };
    // From Linux 5.19, a signal need not make a call start again once the broker is at work on it.
    Ok(apply(SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV).or_else(|_| apply(0))?)
}

/// What one child gives up, as [`apply_encoded`] takes it; empty on a kernel without seccomp.
pub fn for_child(may_fork: bool) -> &'static str {
    static FILTERS: LazyLock<[String; 2]> = LazyLock::new(|| {
        [false, true].map(|may_fork| match Guards::here().seccomp {
            true => encode(&child_program(may_fork).expect("the rules are fixed and valid")),
            false => String::new(),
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

fn always(calls: &[c_long]) -> Rules {
    calls.iter().map(|&call| (call, Vec::new())).collect()
}

fn when(argument: u8, test: SeccompCmpOp, value: u64) -> Result<SeccompRule, BackendError> {
    let condition = SeccompCondition::new(argument, SeccompCmpArgLen::Dword, test, value)?;
    SeccompRule::new(vec![condition])
}

/// Two arguments, each with the value that it must have.
fn both(one: (u8, u64), other: (u8, u64)) -> Result<SeccompRule, BackendError> {
    let equal = |(at, value)| SeccompCondition::new(at, SeccompCmpArgLen::Dword, Eq, value);
    SeccompRule::new(vec![equal(one)?, equal(other)?])
}

fn compile(
    rules: Rules,
    listed: SeccompAction,
    others: SeccompAction,
) -> Result<BpfProgram, BackendError> {
    SeccompFilter::new(rules, others, listed, std::env::consts::ARCH.try_into()?)?.try_into()
}

/// The bytes of the kernel's `struct sock_filter` array, in hexadecimal.
fn encode(program: &[sock_filter]) -> String {
    let bytes = |it: &sock_filter| {
        [
            &it.code.to_ne_bytes()[..],
            &[it.jt, it.jf],
            &it.k.to_ne_bytes(),
        ]
        .concat()
    };
    hex::encode(program.iter().flat_map(bytes).collect::<Vec<u8>>())
}

pub fn apply_encoded(filter: &str) -> io::Result<()> {
    let bytes = hex::decode(filter).map_err(io::Error::other)?;
    let instruction = |&[low, high, jt, jf, k @ ..]: &[u8; 8]| sock_filter {
        code: u16::from_ne_bytes([low, high]),
        jt,
        jf,
        k: u32::from_ne_bytes(k),
    };
    let program: BpfProgram = bytes.as_chunks().0.iter().map(instruction).collect();
    if program.is_empty() {
        return Ok(());
    }
    apply_filter(&program).map_err(io::Error::other)
}
