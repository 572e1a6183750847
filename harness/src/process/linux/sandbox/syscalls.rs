//! Which system calls a child may make, and why. `filters.rs` turns these lists into filters.

use libc::*;

/// A list of what is allowed, so that a call added to a later kernel is refused until it is judged.
#[rustfmt::skip]
pub const ALLOWED: &[c_long] = &[
    // Open files. Landlock decides which can be opened, made and removed.
    SYS_read, SYS_write, SYS_readv, SYS_writev, SYS_pread64, SYS_pwrite64, SYS_preadv, SYS_pwritev,
    SYS_preadv2, SYS_pwritev2, SYS_openat, SYS_close, SYS_close_range, SYS_lseek, SYS_dup, SYS_dup3,
    SYS_fcntl, SYS_flock, SYS_fsync, SYS_fdatasync, SYS_ftruncate, SYS_pipe2, SYS_splice, SYS_tee,
    SYS_copy_file_range, SYS_fstat, SYS_newfstatat, SYS_statx, SYS_statfs, SYS_fstatfs,
    SYS_faccessat, SYS_faccessat2, SYS_getdents64, SYS_getcwd, SYS_chdir, SYS_fchdir,
    SYS_readlinkat, SYS_mkdirat, SYS_mknodat, SYS_unlinkat, SYS_renameat2, SYS_linkat,
    SYS_symlinkat, SYS_umask, SYS_memfd_create, SYS_readahead,
    // Waiting.
    SYS_ppoll, SYS_pselect6, SYS_epoll_create1, SYS_epoll_ctl, SYS_epoll_pwait, SYS_epoll_pwait2,
    SYS_eventfd2, SYS_signalfd4, SYS_timerfd_create, SYS_timerfd_settime, SYS_timerfd_gettime,
    SYS_futex, SYS_futex_waitv, SYS_nanosleep, SYS_clock_nanosleep, SYS_sched_yield, SYS_wait4,
    SYS_waitid, SYS_restart_syscall,
    // Sockets that it was given or made as a pair.
    SYS_sendmsg, SYS_recvmsg, SYS_sendmmsg, SYS_recvmmsg, SYS_sendto, SYS_recvfrom, SYS_shutdown,
    SYS_getsockname, SYS_getpeername, SYS_getsockopt, SYS_setsockopt,
    // Its own memory, which is capped however it was mapped.
    SYS_brk, SYS_mmap, SYS_munmap, SYS_mremap, SYS_mprotect, SYS_madvise, SYS_msync, SYS_mincore,
    SYS_membarrier,
    // Where that memory lies and how it is kept: OpenBLAS, OpenMP, V8 and OpenSSL ask for these.
    SYS_get_mempolicy, SYS_set_mempolicy, SYS_mbind, SYS_mlock, SYS_mlock2, SYS_munlock,
    SYS_pkey_alloc, SYS_pkey_free, SYS_pkey_mprotect,
    // Signals. Landlock decides who can be sent one.
    SYS_rt_sigaction, SYS_rt_sigprocmask, SYS_rt_sigreturn, SYS_rt_sigsuspend, SYS_rt_sigpending,
    SYS_rt_sigtimedwait, SYS_sigaltstack, SYS_kill, SYS_tkill, SYS_tgkill, SYS_rt_sigqueueinfo,
    SYS_rt_tgsigqueueinfo, SYS_setitimer, SYS_getitimer, SYS_timer_create, SYS_timer_settime,
    SYS_timer_gettime, SYS_timer_getoverrun, SYS_timer_delete,
    // Go and asyncio wait for their children through these, and signal them as `kill` would.
    SYS_pidfd_open, SYS_pidfd_send_signal,
    // Its own process. A child's own filter takes some of these away.
    SYS_execve, SYS_execveat, SYS_exit, SYS_exit_group, SYS_set_tid_address, SYS_set_robust_list,
    SYS_rseq, SYS_prctl, SYS_setsid, SYS_setpgid, SYS_seccomp, SYS_capset,
    SYS_landlock_create_ruleset, SYS_landlock_add_rule, SYS_landlock_restrict_self,
    // The sanitizers turn off their own address randomisation.
    SYS_personality,
    // `make` sets its ids to what they are. With no capability, nothing else is possible.
    SYS_setuid, SYS_setgid, SYS_setreuid, SYS_setregid, SYS_setresuid, SYS_setresgid,
    // Questions.
    SYS_getpid, SYS_getppid, SYS_gettid, SYS_getpgid, SYS_getsid, SYS_getuid, SYS_geteuid,
    SYS_getgid, SYS_getegid, SYS_getgroups, SYS_getresuid, SYS_getresgid, SYS_capget, SYS_getrusage,
    SYS_getpriority, SYS_sched_getaffinity, SYS_sched_getparam, SYS_sched_getscheduler,
    SYS_sched_getattr, SYS_sched_rr_get_interval, SYS_sched_get_priority_min,
    SYS_sched_get_priority_max, SYS_getcpu, SYS_uname, SYS_sysinfo, SYS_times, SYS_getrandom,
    SYS_clock_gettime, SYS_clock_getres, SYS_gettimeofday,
];

/// Allowed on itself, and through the broker on its own threads and children. OpenMP aborts if it
/// cannot choose its cores, and the clock charges for all that it uses.
pub const ON_A_PROCESS: &[c_long] = &[SYS_sched_setaffinity, SYS_prlimit64];

/// Changes that Landlock does not guard. The broker makes them, in the scratch folder alone.
pub const CHANGES: &[c_long] = &[
    SYS_fchmod,
    SYS_fchmodat,
    SYS_fchown,
    SYS_fchownat,
    SYS_utimensat,
];

/// For `multiprocessing`'s servers. Landlock or the broker keeps Unix sockets to the scratch
/// folder.
pub const CONNECTIONS: &[c_long] = &[SYS_bind, SYS_listen, SYS_accept, SYS_accept4, SYS_connect];

/// Answered as by an older kernel, so that libraries fall back on calls that a filter can judge.
#[rustfmt::skip]
pub const UNKNOWN: &[c_long] = &[
    SYS_clone3, SYS_openat2, SYS_fchmodat2, SYS_io_uring_setup, SYS_inotify_init1,
];

/// Answered as by a plain file system, which `ls`, `cp` and `shutil` expect. Landlock does not
/// guard extended attributes, and `fallocate` could fill a disk between two looks at it.
#[rustfmt::skip]
pub const UNSUPPORTED: &[c_long] = &[
    SYS_getxattr, SYS_lgetxattr, SYS_fgetxattr, SYS_listxattr, SYS_llistxattr, SYS_flistxattr,
    SYS_setxattr, SYS_lsetxattr, SYS_fsetxattr, SYS_removexattr, SYS_lremovexattr, SYS_fremovexattr,
    SYS_fallocate,
];

/// Questions about a terminal or a pipe, and flags on a descriptor.
#[rustfmt::skip]
pub const IOCTLS: &[Ioctl] = &[
    TCGETS, TCGETS2, TIOCGWINSZ, TIOCGPGRP, FIONREAD, FIONBIO, FIOCLEX, FIONCLEX,
];

/// AddressSanitizer stops its own threads to look for leaks. Landlock keeps it to those.
pub const TRACING: &[u32] = &[
    PTRACE_ATTACH as _,
    PTRACE_DETACH as _,
    PTRACE_GETREGSET as _,
];

/// Older forms of the calls above, which AArch64 never had or names otherwise.
#[cfg(target_arch = "x86_64")]
pub mod older {
    use libc::*;

    #[rustfmt::skip]
    pub const ALLOWED: &[c_long] = &[
        SYS_open, SYS_creat, SYS_stat, SYS_lstat, SYS_access, SYS_readlink, SYS_getdents, SYS_mkdir,
        SYS_rmdir, SYS_unlink, SYS_rename, SYS_renameat, SYS_link, SYS_symlink, SYS_pipe, SYS_dup2,
        SYS_poll, SYS_select, SYS_epoll_create, SYS_epoll_wait, SYS_pause, SYS_alarm, SYS_time,
        SYS_fork, SYS_vfork, SYS_getpgrp, SYS_getrlimit, SYS_setrlimit, SYS_arch_prctl,
        SYS_sendfile, SYS_fadvise64,
    ];
    pub const CHANGES: &[c_long] = &[SYS_chmod, SYS_chown, SYS_lchown];
    pub const FORKS: &[c_long] = &[SYS_fork, SYS_vfork];
    /// How the C library names and removes a semaphore.
    pub const LINKS: [c_long; 2] = [SYS_link, SYS_unlink];
    pub const RENAMEAT: c_long = SYS_renameat;
    /// Every call that can give a file a name in another folder.
    pub const MOVES: &[c_long] = &[SYS_rename, RENAMEAT, SYS_renameat2, SYS_link, SYS_linkat];
}

#[cfg(not(target_arch = "x86_64"))]
pub mod older {
    use libc::*;

    /// The numbers are those of `sendfile`, `getrlimit`, `setrlimit` and `fadvise64`.
    pub const ALLOWED: &[c_long] = &[RENAMEAT, 71, 163, 164, 223];
    pub const CHANGES: &[c_long] = &[];
    pub const FORKS: &[c_long] = &[];
    pub const LINKS: [c_long; 2] = [SYS_linkat, SYS_unlinkat];
    pub const RENAMEAT: c_long = 38;
    pub const MOVES: &[c_long] = &[RENAMEAT, SYS_renameat2, SYS_linkat];
}
