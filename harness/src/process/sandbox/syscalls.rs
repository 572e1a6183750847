//! The seccomp filters. They close what Landlock leaves open: sockets, file modes and times,
//! other processes' memory and limits, and new processes.

use std::collections::BTreeMap;
use std::io;
use std::sync::LazyLock;

use libc::*;
use seccompiler::SeccompCmpOp::{self, Eq, MaskedEq};
use seccompiler::{
    BackendError, BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCondition, SeccompFilter,
    SeccompRule, TargetArch,
};

use super::bpf::{encode, with_shortcut};

/// A list of what is allowed, so that a call added to a later kernel is refused until it is judged.
#[rustfmt::skip]
const ALLOWED: &[c_long] = &[
    // Open files. Landlock decides which can be opened, made and removed.
    SYS_read, SYS_write, SYS_readv, SYS_writev, SYS_pread64, SYS_pwrite64, SYS_preadv, SYS_pwritev,
    SYS_preadv2, SYS_pwritev2, SYS_openat, SYS_close, SYS_close_range, SYS_lseek, SYS_dup, SYS_dup3,
    SYS_fcntl, SYS_flock, SYS_fsync, SYS_fdatasync, SYS_ftruncate, SYS_pipe2, SYS_splice,
    SYS_copy_file_range, SYS_fstat, SYS_newfstatat, SYS_statx, SYS_statfs, SYS_fstatfs,
    SYS_faccessat, SYS_faccessat2, SYS_getdents64, SYS_getcwd, SYS_chdir, SYS_fchdir,
    SYS_readlinkat, SYS_mkdirat, SYS_mknodat, SYS_unlinkat, SYS_renameat2, SYS_linkat,
    SYS_symlinkat, SYS_umask, SYS_memfd_create,
    // Waiting.
    SYS_ppoll, SYS_pselect6, SYS_epoll_create1, SYS_epoll_ctl, SYS_epoll_pwait, SYS_epoll_pwait2,
    SYS_eventfd2, SYS_signalfd4, SYS_timerfd_create, SYS_timerfd_settime, SYS_futex, SYS_nanosleep,
    SYS_clock_nanosleep, SYS_sched_yield, SYS_wait4, SYS_waitid, SYS_restart_syscall,
    // Sockets that it was given or made as a pair.
    SYS_sendmsg, SYS_recvmsg, SYS_sendto, SYS_recvfrom, SYS_shutdown, SYS_getsockname,
    SYS_getpeername, SYS_getsockopt, SYS_setsockopt,
    // Memory.
    SYS_brk, SYS_mmap, SYS_munmap, SYS_mremap, SYS_mprotect, SYS_madvise, SYS_msync, SYS_mincore,
    SYS_membarrier,
    // Signals. Landlock decides who can be sent one.
    SYS_rt_sigaction, SYS_rt_sigprocmask, SYS_rt_sigreturn, SYS_rt_sigsuspend, SYS_rt_sigpending,
    SYS_rt_sigtimedwait, SYS_sigaltstack, SYS_kill, SYS_tkill, SYS_tgkill, SYS_setitimer,
    SYS_getitimer, SYS_timer_create, SYS_timer_settime, SYS_timer_delete,
    // Its own process. A child's own filter takes some of these away.
    SYS_execve, SYS_exit, SYS_exit_group, SYS_set_tid_address, SYS_set_robust_list, SYS_rseq,
    SYS_prctl, SYS_setsid, SYS_setpgid, SYS_seccomp, SYS_capset, SYS_landlock_create_ruleset,
    SYS_landlock_add_rule, SYS_landlock_restrict_self,
    // Questions.
    SYS_getpid, SYS_getppid, SYS_gettid, SYS_getpgid, SYS_getsid, SYS_getuid, SYS_geteuid,
    SYS_getgid, SYS_getegid, SYS_getgroups, SYS_getresuid, SYS_getresgid, SYS_capget, SYS_getrusage,
    SYS_getpriority, SYS_sched_getaffinity, SYS_sched_getparam, SYS_sched_getscheduler,
    SYS_sched_get_priority_min, SYS_sched_get_priority_max, SYS_getcpu, SYS_uname, SYS_sysinfo,
    SYS_times, SYS_getrandom, SYS_clock_gettime, SYS_clock_getres, SYS_gettimeofday,
    // Answered by another filter.
    SYS_clone3,
];

/// Older forms of the calls above, which AArch64 never had or names otherwise.
#[cfg(target_arch = "x86_64")]
#[rustfmt::skip]
const ALLOWED_HERE: &[c_long] = &[
    SYS_open, SYS_creat, SYS_stat, SYS_lstat, SYS_access, SYS_readlink, SYS_getdents, SYS_mkdir,
    SYS_rmdir, SYS_unlink, SYS_rename, SYS_renameat, SYS_link, SYS_symlink, SYS_pipe, SYS_dup2,
    SYS_poll, SYS_select, SYS_epoll_create, SYS_epoll_wait, SYS_pause, SYS_alarm, SYS_time,
    SYS_fork, SYS_vfork, SYS_getpgrp, SYS_getrlimit, SYS_arch_prctl, SYS_sendfile, SYS_fadvise64,
];
#[cfg(target_arch = "x86_64")]
const FORKS: &[c_long] = &[SYS_fork, SYS_vfork];

/// `renameat`, `sendfile` and `fadvise64`.
#[cfg(not(target_arch = "x86_64"))]
const ALLOWED_HERE: &[c_long] = &[38, 71, 223];
#[cfg(not(target_arch = "x86_64"))]
const FORKS: &[c_long] = &[];

type Rules = BTreeMap<c_long, Vec<SeccompRule>>;
const REFUSE: SeccompAction = SeccompAction::Errno(EPERM as u32);

pub fn is_supported() -> bool {
    // SAFETY: this question takes no pointer.
    architecture().is_ok() && unsafe { prctl(PR_GET_SECCOMP) } >= 0
}

pub fn apply_launcher_filters() -> io::Result<()> {
    if !is_supported() {
        return Ok(());
    }
    // A filter cannot see clone3's flags, and C libraries fall back to clone on ENOSYS.
    let no_clone3 = compile(
        always(&[SYS_clone3]),
        SeccompAction::Errno(ENOSYS as u32),
        SeccompAction::Allow,
    );
    let allowed = launcher_rules().and_then(|rules| compile(rules, SeccompAction::Allow, REFUSE));
    let allowed = allowed.map(|program| with_shortcut(&[ALLOWED, ALLOWED_HERE].concat(), program));
    for program in [no_clone3, allowed] {
        seccompiler::apply_filter(&program.map_err(io::Error::other)?).map_err(io::Error::other)?;
    }
    Ok(())
}

/// The calls that are allowed with some arguments.
fn launcher_rules() -> Result<Rules, BackendError> {
    let namespaces = CLONE_NEWNS
        | CLONE_NEWUSER
        | CLONE_NEWPID
        | CLONE_NEWNET
        | CLONE_NEWIPC
        | CLONE_NEWUTS
        | CLONE_NEWCGROUP;
    let mut rules = Rules::new();
    // With CLONE_PARENT, a child would be its launcher's, which would never wait for it.
    rules.insert(
        SYS_clone,
        vec![when(0, MaskedEq((namespaces | CLONE_PARENT) as u64), 0)?],
    );
    rules.insert(SYS_prlimit64, vec![when(0, Eq, 0)?]);
    // Not a pair of datagram sockets, which can send to any address.
    rules.insert(
        SYS_socketpair,
        vec![
            when(1, MaskedEq(0xf), SOCK_STREAM as u64)?,
            when(1, MaskedEq(0xf), SOCK_SEQPACKET as u64)?,
        ],
    );
    let requests = [TCGETS, TIOCGWINSZ, FIONREAD, FIONBIO, FIOCLEX, FIONCLEX];
    rules.insert(
        SYS_ioctl,
        requests
            .into_iter()
            .map(|request| when(1, Eq, request as _))
            .collect::<Result<_, _>>()?,
    );
    Ok(rules)
}

/// What one child gives up, as [`super::bpf::apply_encoded`] takes it.
pub fn child_filter(may_fork: bool) -> &'static str {
    static FILTERS: LazyLock<[String; 2]> = LazyLock::new(|| {
        [false, true].map(|may_fork| {
            if !is_supported() {
                return String::new();
            }
            let program = child_rules(may_fork)
                .and_then(|rules| compile(rules, REFUSE, SeccompAction::Allow));
            encode(&program.expect("the rules are fixed and valid"))
        })
    });
    &FILTERS[usize::from(may_fork)]
}

fn child_rules(may_fork: bool) -> Result<Rules, BackendError> {
    // Whatever it starts stays in its process group, so that one signal ends them all.
    let mut rules = always(&[SYS_setsid, SYS_setpgid]);
    // The memory cap does not count these two kinds of mapping.
    let uncounted = [(MAP_SHARED | MAP_ANONYMOUS) as u64, MAP_GROWSDOWN as u64];
    rules.insert(
        SYS_mmap,
        uncounted
            .into_iter()
            .map(|flags| when(3, MaskedEq(flags), flags))
            .collect::<Result<_, _>>()?,
    );
    if !may_fork {
        rules.extend(always(&[FORKS, &[SYS_execve, SYS_memfd_create]].concat()));
        rules.insert(SYS_clone, vec![when(0, MaskedEq(CLONE_THREAD as u64), 0)?]);
    }
    Ok(rules)
}

fn always(calls: &[c_long]) -> Rules {
    calls.iter().map(|&call| (call, Vec::new())).collect()
}

fn when(argument: u8, test: SeccompCmpOp, value: u64) -> Result<SeccompRule, BackendError> {
    SeccompRule::new(vec![SeccompCondition::new(
        argument,
        SeccompCmpArgLen::Dword,
        test,
        value,
    )?])
}

fn architecture() -> Result<TargetArch, BackendError> {
    std::env::consts::ARCH.try_into()
}

fn compile(
    rules: Rules,
    listed: SeccompAction,
    others: SeccompAction,
) -> Result<BpfProgram, BackendError> {
    SeccompFilter::new(rules, others, listed, architecture()?)?.try_into()
}

#[cfg(test)]
mod tests {
    use super::super::bpf::verdict;
    use super::*;

    #[test]
    fn the_shortcut_answers_as_the_crate_would() {
        const X32: u32 = 1 << 30;
        let (calls, mut rules) = ([ALLOWED, ALLOWED_HERE].concat(), launcher_rules().unwrap());
        let filter = |rules| compile(rules, SeccompAction::Allow, REFUSE).unwrap();
        let short = with_shortcut(&calls, filter(rules.clone()));
        assert!(calls.iter().all(|call| !rules.contains_key(call)));
        rules.extend(always(&calls));
        let long = filter(rules);
        for number in (0..1000).chain(X32..X32 + 1000).chain([u32::MAX]) {
            for argument in [0, 1, u32::MAX] {
                let [short, long] = [&short, &long].map(|it| verdict(it, number, argument));
                assert_eq!(short, long, "call {number} with {argument}");
            }
        }
        assert_eq!(verdict(&short, SYS_read as u32, 0), SECCOMP_RET_ALLOW);
        assert_ne!(verdict(&short, SYS_socket as u32, 0), SECCOMP_RET_ALLOW);
    }
}
