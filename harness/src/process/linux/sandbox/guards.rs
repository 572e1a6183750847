//! Which guards this machine has. Each is tried, because kernels claim some that they then refuse.

use std::fmt;
use std::fs::{self, File};
use std::sync::LazyLock;
use std::thread;

use nix::unistd::geteuid;
use serde::{Deserialize, Serialize};

use super::{ruleset, seccomp};

/// The user and the group as whom children run where we are root and there is no Landlock.
pub const NOBODY: u32 = 65534;

/// The guards that work on this machine.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Guards {
    /// The newest version of Landlock that works; 0 without it.
    pub landlock: i32,
    pub seccomp: bool,
    /// Whether the broker can hear of the calls that Landlock does not guard.
    pub broker: bool,
    /// Whether children run as another user, in place of Landlock.
    pub runs_as_nobody: bool,
}

impl Guards {
    pub fn here() -> Guards {
        static HERE: LazyLock<Guards> = LazyLock::new(Guards::probe);
        *HERE
    }

    fn probe() -> Guards {
        let confines = |&version: &i32| {
            goes_through(|| ruleset::try_out(version, None) && File::open("/dev/zero").is_err())
        };
        let versions = 1..=ruleset::claimed_version();
        let landlock = versions.rev().find(confines).unwrap_or(0);
        Guards {
            landlock,
            seccomp: goes_through(seccomp::try_out),
            broker: landlock > 0 && goes_through(seccomp::try_listening),
            runs_as_nobody: landlock == 0 && geteuid().is_root() && goes_through(try_being_nobody),
        }
    }

    /// Whether children need the broker, and cannot have it.
    pub fn lacks_broker(self) -> bool {
        self.landlock > 0 && self.seccomp && !self.broker
    }

    pub fn moves(self) -> bool {
        self.landlock >= 2
    }

    pub fn truncation(self) -> bool {
        self.landlock >= 3
    }

    pub fn signals(self) -> bool {
        self.landlock >= 6
    }

    pub fn unix_sockets(self) -> bool {
        self.landlock >= 9
    }
}

/// Makes this thread alone the user nobody. The C library's forms of these calls change every
/// thread.
pub fn try_being_nobody() -> bool {
    // SAFETY: these calls take only numbers, and an empty list.
    unsafe {
        libc::syscall(libc::SYS_setgroups, 0, std::ptr::null::<u32>()) == 0
            && libc::syscall(libc::SYS_setgid, NOBODY) == 0
            && libc::syscall(libc::SYS_setuid, NOBODY) == 0
    }
}

/// Runs `trial` on a thread of its own, which takes with it whatever rights the trial gave up.
/// A machine with no thread to spare has not shown that it lacks a guard.
pub fn goes_through(trial: impl FnOnce() -> bool + Send) -> bool {
    thread::scope(
        |scope| match thread::Builder::new().spawn_scoped(scope, trial) {
            Ok(thread) => thread.join().unwrap_or(false),
            Err(_) => true,
        },
    )
}

/// A guard that a kernel may lack.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Guard {
    Landlock,
    Truncation,
    Signals,
    Seccomp,
    Listener,
    FairClock,
}

impl Guard {
    /// Whether there is no sandbox to speak of without it.
    pub fn is_essential(self) -> bool {
        matches!(self, Guard::Landlock | Guard::Seccomp)
    }
}

/// Follows "this kernel lacks".
impl fmt::Display for Guard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Guard::Landlock if Guards::here().runs_as_nobody => {
                "Landlock (Linux 5.13), so sandboxed code runs as the user nobody, \
                 and can use whatever files are open to that user"
            }
            Guard::Landlock => {
                "Landlock (Linux 5.13), so strategies can use your files and signal your processes"
            }
            Guard::Truncation => {
                "Landlock's guard on truncation (Linux 6.2), \
                 so strategies can empty files that they can read"
            }
            Guard::Signals => {
                "Landlock's guard on signals (Linux 6.12), so strategies can signal your processes"
            }
            Guard::Seccomp => "seccomp, so strategies can use the network and start processes",
            Guard::Listener => {
                "a free seccomp listener, as inside another sandbox or in WSL 2 with mirrored \
                 networking, so sandboxed code cannot set its files' modes, use /dev/shm, \
                 or, on an older Linux, use its own sockets and move files between folders"
            }
            Guard::FairClock => {
                "the scheduler's statistics (schedstat), so time limits go by the wall clock, \
                 and a busy machine can make a strategy run out of time"
            }
        })
    }
}

/// Returns the guards that this kernel lacks.
pub fn missing_guards() -> Vec<Guard> {
    let here = Guards::here();
    let has_landlock = here.landlock > 0;
    [
        (Guard::Landlock, !has_landlock),
        (Guard::Truncation, has_landlock && !here.truncation()),
        (Guard::Signals, has_landlock && !here.signals()),
        (Guard::Seccomp, !here.seccomp),
        (Guard::Listener, here.lacks_broker()),
        (Guard::FairClock, !counts_waiting()),
    ]
    .into_iter()
    .filter_map(|(guard, missing)| missing.then_some(guard))
    .collect()
}

/// Whether the kernel counts a process's waits for a core. One that has the file but keeps no count
/// fills it with zeros.
fn counts_waiting() -> bool {
    fs::read_to_string("/proc/self/schedstat").is_ok_and(|counts| counts.trim() != "0 0 0")
}
