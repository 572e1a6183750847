//! The fair clock: a process is charged for running and for sleeping, but not for waiting for a core.

use std::collections::HashMap;
use std::fmt::{self, Display};
use std::time::{Duration, Instant};

use nix::unistd::{Pid, getpgid};
use serde::{Deserialize, Serialize};

use super::procfs::{self, Process};
use crate::error::Error;

/// Calls quicker than this never touch `/proc`.
const FIRST_LOOK: Duration = Duration::from_millis(20);
const BETWEEN_LOOKS: Duration = Duration::from_millis(100);
/// Wall time stops at this many times the limit, unless one thread has been kept from a core.
const WALL_CAP: u32 = 4;
/// A process that is kept from one for this many times the limit cannot be judged at all.
const STARVED: u32 = 40;
const STARVED_AT_LEAST: Duration = Duration::from_secs(60);
/// A look that comes this late means that we were paused, and the process perhaps with us.
const PAUSE: Duration = Duration::from_millis(100);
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
    /// The machine's doing, and never a fault.
    Starved,
}

impl Overrun {
    /// Whether it spent most of its time waiting for something other than a core.
    pub fn was_idle(self) -> bool {
        matches!(self, Overrun::Time { limit, cpu, .. } if cpu < limit / 2)
    }

    pub fn unless_machines(self) -> Result<Overrun, Error> {
        match self {
            Overrun::Starved => Err(Error::machine(self.to_string())),
            _ => Ok(self),
        }
    }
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
    /// The same, counting between two looks only the thread that wanted one most.
    neediest: Duration,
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
            neediest: Duration::ZERO,
        }
    }

    /// How long until [`Clock::look`] is due.
    pub fn until_look(&self) -> Duration {
        self.next_look.saturating_sub(self.start.elapsed())
    }

    pub fn look(&mut self) -> Result<(), Overrun> {
        let mut wall = self.start.elapsed();
        if wall > self.next_look + PAUSE {
            self.start += wall - self.last_look;
            wall = self.last_look;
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
            let most = threads.iter().map(gain).max().unwrap_or_default();
            self.runnable += together.max(most);
            self.neediest += most;
        }
        (self.threads, self.last_look) = (threads, wall);

        let total_cpu: Duration = processes.iter().map(|process| process.cpu).sum();
        let cpu = total_cpu.saturating_sub(*self.first_cpu.get_or_insert(total_cpu));
        // Taking off the CPU time of all threads gives no credit for waiting behind its own.
        let waiting = self.runnable.saturating_sub(cpu);
        let charged = wall.saturating_sub(waiting).max(cpu);
        let mut left = self.limit.saturating_sub(charged);
        // Many threads that wake together wait for each other, and that must not go on for ever.
        if self.neediest < wall / 2 {
            left = left.min(self.limit.saturating_mul(WALL_CAP).saturating_sub(wall));
        }
        if left.is_zero() {
            return Err(Overrun::Time {
                limit: self.limit,
                wall,
                cpu,
                waiting,
            });
        }
        if wall > self.limit.saturating_mul(STARVED).max(STARVED_AT_LEAST) {
            return Err(Overrun::Starved);
        }
        self.next_look = wall + left.min(BETWEEN_LOOKS);
        Ok(())
    }

    fn processes(&self) -> Vec<Process> {
        if !self.has_group {
            return Process::read(self.leader).into_iter().collect();
        }
        procfs::all()
            .filter(|&it| it == self.leader || getpgid(Some(it)) == Ok(self.leader))
            .filter_map(Process::read)
            .collect()
    }
}

impl Display for Overrun {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Overrun::Crowd => write!(f, "over the limit of {MAX_THREADS} threads and processes"),
            Overrun::Starved => f.write_str(
                "the machine is so busy that a program hardly ran, so it cannot be timed; \
                 lower --jobs, or try again later",
            ),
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
