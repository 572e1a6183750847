//! What `/proc` says about processes. One that ends while it is being read is left out.

use std::fmt::Display;
use std::fs;
use std::time::Duration;

use nix::unistd::Pid;

/// `USER_HZ`, the unit of CPU times in `/proc`, is 100 on x86-64 and AArch64.
const TICK: Duration = Duration::from_millis(10);

/// One process, as it was when it was read.
pub struct Process {
    pub pid: Pid,
    pub parent: Pid,
    pub threads: usize,
    /// Used by all its threads, and by the children that it has waited for.
    pub cpu: Duration,
    zombie: bool,
}

impl Process {
    pub fn read(pid: Pid) -> Option<Process> {
        let stat = fs::read(format!("/proc/{pid}/stat")).ok()?;
        // The name comes before the last bracket and may hold anything. See proc_pid_stat(5).
        let after_name = stat.rsplit(|&byte| byte == b')').next()?;
        let fields: Vec<&str> = str::from_utf8(after_name)
            .ok()?
            .split_whitespace()
            .collect();
        let field = |number: usize| fields.get(number - 3)?.parse::<u32>().ok();
        let ticks = |first: usize| Some(TICK * (field(first)? + field(first + 1)?));
        Some(Process {
            pid,
            parent: Pid::from_raw(field(4)? as i32),
            threads: field(20)? as usize,
            cpu: cpu_time(pid).or_else(|| ticks(14))? + ticks(16)?,
            zombie: *fields.first()? == "Z",
        })
    }

    /// Whether it has ended. A main thread that ends before the others shows as a zombie too, so
    /// the threads are counted.
    pub fn has_ended(&self) -> bool {
        self.zombie && self.threads <= 1
    }

    /// Returns, for each thread, all the time that it has spent on a core or waiting for one.
    pub fn runnable_times(&self) -> impl Iterator<Item = (Pid, Duration)> + use<> {
        let pid = self.pid;
        numbered_entries(&format!("/proc/{pid}/task")).filter_map(move |thread| {
            let stat = fs::read_to_string(format!("/proc/{pid}/task/{thread}/schedstat")).ok()?;
            let times = stat
                .split_whitespace()
                .take(2)
                .filter_map(|time| time.parse::<u64>().ok());
            Some((thread, Duration::from_nanos(times.sum())))
        })
    }
}

/// What a process has had of the cores.
#[derive(Clone, Copy, Debug, Default)]
pub struct CoreTime {
    /// The CPU time of all its threads.
    pub cpu: Duration,
    /// How long its main thread has waited for a core.
    pub waiting: Duration,
}

impl CoreTime {
    pub fn read(pid: Pid) -> Option<CoreTime> {
        Some(CoreTime {
            cpu: cpu_time(pid)?,
            waiting: waiting_time(pid)?,
        })
    }
}

/// Returns how long the thread of this folder of `/proc` has waited for a core, in all.
pub fn waiting_time(folder: impl Display) -> Option<Duration> {
    let stat = fs::read_to_string(format!("/proc/{folder}/schedstat")).ok()?;
    let nanos = stat.split_whitespace().nth(1)?.parse().ok()?;
    Some(Duration::from_nanos(nanos))
}

/// Returns the CPU time of all of a process's threads. `/proc` has it only in ticks, which are too
/// coarse to draw from a bank.
fn cpu_time(pid: Pid) -> Option<Duration> {
    let mut clock = 0;
    let mut time = libc::timespec {
        tv_sec: 0,
        tv_nsec: 0,
    };
    // SAFETY: each call writes one value, through a pointer to a local of that type.
    let is_read = unsafe {
        libc::clock_getcpuclockid(pid.as_raw(), &mut clock) == 0
            && libc::clock_gettime(clock, &mut time) == 0
    };
    is_read.then(|| Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
}

/// A file of `Name: number` lines about a process. Sizes are in kB.
pub struct Figures(String);

impl Figures {
    pub fn read(pid: Pid, file: &str) -> Figures {
        let bytes = fs::read(format!("/proc/{pid}/{file}")).unwrap_or_default();
        Figures(String::from_utf8_lossy(&bytes).into_owned())
    }

    pub fn get(&self, name: &str) -> Option<u64> {
        let mut lines = self.0.lines();
        let rest = lines.find_map(|line| line.strip_prefix(name)?.strip_prefix(':'))?;
        rest.split_whitespace().next()?.parse().ok()
    }

    pub fn sum(&self, names: &[&str]) -> Option<u64> {
        names.iter().map(|name| self.get(name)).sum()
    }
}

pub fn all() -> impl Iterator<Item = Pid> {
    numbered_entries("/proc")
}

/// Returns how many threads every user has together, and the number that the newest was given. See
/// proc_loadavg(5).
pub fn machine_threads() -> Option<(u64, u64)> {
    let load = fs::read_to_string("/proc/loadavg").ok()?;
    let mut figures = load.trim().split([' ', '/']).skip(4);
    let mut next = || figures.next()?.parse().ok().filter(|&figure| figure > 0);
    next().zip(next())
}

pub fn numbered_entries(folder: &str) -> impl Iterator<Item = Pid> + use<> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok().map(Pid::from_raw))
}
