//! The fair clock: a process is charged for running and for sleeping, but not for waiting for a core.

use std::collections::HashMap;
use std::fmt::{self, Display};
use std::time::{Duration, Instant};

use nix::unistd::Pid;
use serde::{Deserialize, Serialize};

use super::procfs::Process;

/// Calls quicker than this never touch `/proc`.
const FIRST_LOOK: Duration = Duration::from_millis(20);
const BETWEEN_LOOKS: Duration = Duration::from_millis(100);
/// However busy the machine, wall time stops at this many times the limit.
const WALL_CAP: u32 = 4;
/// A look that comes this late means that we were suspended, and the process perhaps with us.
const SUSPENSION: Duration = Duration::from_secs(2);
const MAX_THREADS: usize = 2048;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Overrun {
    Time {
        limit: Duration,
        wall: Duration,
        cpu: Duration,
        waiting: Duration,
    },
    /// So many threads and processes that it is ended before its time.
    Crowd,
}

pub struct Clock {
    leader: Pid,
    /// Whether the leader may have started processes, which means searching for them.
    has_group: bool,
    limit: Duration,
    start: Instant,
    last_look: Duration,
    next_look: Duration,
    first_cpu: Option<Duration>,
    threads: HashMap<Pid, Duration>,
    /// How long some thread has wanted a core.
    runnable: Duration,
}

impl Clock {
    pub fn start(leader: Pid, has_group: bool, limit: Duration) -> Clock {
        Clock {
            leader,
            has_group,
            limit,
            start: Instant::now(),
            last_look: Duration::ZERO,
            next_look: FIRST_LOOK.min(limit / 4),
            first_cpu: None,
            threads: HashMap::new(),
            runnable: Duration::ZERO,
        }
    }

    /// How long until [`Clock::look`] is due.
    pub fn until_look(&self) -> Duration {
        self.next_look.saturating_sub(self.start.elapsed())
    }

    pub fn look(&mut self) -> Result<(), Overrun> {
        let lateness = self.start.elapsed().saturating_sub(self.next_look);
        if lateness > SUSPENSION {
            self.start += lateness;
        }
        let processes = self.processes();
        if processes
            .iter()
            .map(|process| process.threads)
            .sum::<usize>()
            > MAX_THREADS
        {
            return Err(Overrun::Crowd);
        }
        let threads: HashMap<_, _> = processes.iter().flat_map(Process::runnable_times).collect();
        let wall = self.start.elapsed();
        if self.first_cpu.is_some() {
            let gain = |(thread, now): (&Pid, &Duration)| {
                now.saturating_sub(self.threads.get(thread).copied().unwrap_or_default())
            };
            // Threads may take turns, as Python's do, or overlap. The kernel adds a wait only when
            // it ends, so one thread alone can gain more than the span.
            let together = threads
                .iter()
                .map(gain)
                .sum::<Duration>()
                .min(wall.saturating_sub(self.last_look));
            self.runnable += threads.iter().map(gain).fold(together, Duration::max);
        }
        (self.threads, self.last_look) = (threads, wall);

        let total_cpu: Duration = processes.iter().map(|process| process.cpu).sum();
        let cpu = total_cpu.saturating_sub(*self.first_cpu.get_or_insert(total_cpu));
        // Taking off the CPU time of all threads gives no credit for waiting behind its own.
        let waiting = self.runnable.saturating_sub(cpu);
        let charged = wall.saturating_sub(waiting).max(cpu);
        let left = (self.limit.saturating_sub(charged))
            .min(self.limit.saturating_mul(WALL_CAP).saturating_sub(wall));
        if left.is_zero() {
            return Err(Overrun::Time {
                limit: self.limit,
                wall,
                cpu,
                waiting,
            });
        }
        self.next_look = wall + left.min(BETWEEN_LOOKS);
        Ok(())
    }

    fn processes(&self) -> Vec<Process> {
        if !self.has_group {
            return Process::read(self.leader).into_iter().collect();
        }
        Process::all()
            .filter(|it| it.pid == self.leader || it.group == self.leader)
            .collect()
    }
}

impl Display for Overrun {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Overrun::Crowd => write!(f, "over the limit of {MAX_THREADS} threads and processes"),
            Overrun::Time {
                limit,
                wall,
                cpu,
                waiting,
            } => write!(
                f,
                "over the limit of {} s (wall {:.2} s, CPU {:.2} s, waiting for a core {:.2} s)",
                limit.as_secs_f64(),
                wall.as_secs_f64(),
                cpu.as_secs_f64(),
                waiting.as_secs_f64(),
            ),
        }
    }
}
