//! The fair clock: a process is charged for running and for sleeping, but not for waiting for a
//! core.

use std::cell::Cell;
use std::collections::HashMap;
use std::fmt::{self, Display};
use std::time::{Duration, Instant};

use nix::unistd::{Pid, getpgid};
use serde::{Deserialize, Serialize};

use super::procfs::{self, CoreTime, Process};
use crate::error::Error;

/// A call that is quicker than this is charged its time on the wall, and never touches `/proc`.
const QUICK: Duration = Duration::from_millis(1);
/// Until this has passed, only the leader is measured, and only when the call ends.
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

/// Why the clock has stopped a process.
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

    /// Returns the overrun if it is the process's own doing. Starvation is the machine's error.
    pub fn or_machine_error(self) -> Result<Overrun, Error> {
        match self {
            Overrun::Starved => Err(Error::machine(self.to_string())),
            _ => Ok(self),
        }
    }
}

/// The clock of one call, or of one run of a program.
pub struct FairClock {
    leader: Pid,
    /// Whether the leader may have started processes, which means searching for them.
    has_group: bool,
    limit: Duration,
    start: Instant,
    last_look: Duration,
    next_look: Duration,
    /// What the leader had used when it was last measured, before this call.
    before: CoreTime,
    /// What it used of the time until the first look.
    opening: CoreTime,
    /// The CPU time of all the processes at the first look, and what they have used since.
    first_cpu: Option<Duration>,
    later_cpu: Duration,
    threads: HashMap<Pid, Duration>,
    /// How long some thread has wanted a core.
    runnable: Duration,
    /// The same, counting between two looks only the thread that wanted one most.
    neediest: Duration,
}

impl FairClock {
    pub fn start(leader: Pid, has_group: bool, limit: Duration) -> FairClock {
        FairClock {
            leader,
            has_group,
            limit,
            start: Instant::now(),
            last_look: Duration::ZERO,
            next_look: FIRST_LOOK.min(limit / 4),
            before: CoreTime::default(),
            opening: CoreTime::default(),
            first_cpu: None,
            later_cpu: Duration::ZERO,
            threads: HashMap::new(),
            runnable: Duration::ZERO,
            neediest: Duration::ZERO,
        }
    }

    /// Returns a clock for a process that has been timed before. `before` is what
    /// [`FairClock::stop`] gave then.
    pub fn after(self, before: CoreTime) -> FairClock {
        FairClock { before, ..self }
    }

    /// Returns how long until [`FairClock::look`] is due.
    pub fn until_look(&self) -> Duration {
        self.next_look.saturating_sub(self.start.elapsed())
    }

    pub fn look(&mut self) -> Result<(), Overrun> {
        let wall = self.wall();
        self.measure(wall)?;
        // This resets the count, so that `stop` sees only our delay since this look.
        own_delay();
        let cpu = self.cpu();
        let waiting = self.waiting();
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

    /// Ends the call. It gives the time to charge, and what [`FairClock::after`] needs for the
    /// next.
    pub fn stop(mut self) -> (Duration, CoreTime) {
        let wall = self.wall();
        if wall < QUICK {
            // This time is charged now, so it must not raise the floor of a later call.
            self.before.cpu += wall;
            return (wall, self.before);
        }
        // A reply that lay waiting while we had no core is not the process's delay.
        let delay = own_delay().min(wall.saturating_sub(self.last_look));
        let now = CoreTime::read(self.leader).unwrap_or(self.before);
        if self.first_cpu.is_none() {
            self.count_opening(now, wall);
        } else {
            // A crowd of threads is for the caps to deal with, now that the reply has come.
            let _ = self.measure(wall);
        }
        let charged = wall.saturating_sub(self.waiting() + delay);
        (charged.max(self.cpu()), now)
    }

    /// Returns the time since the start, less any in which we were paused.
    fn wall(&mut self) -> Duration {
        let wall = self.start.elapsed();
        if wall <= self.next_look + PAUSE {
            return wall;
        }
        self.start += wall - self.last_look;
        self.last_look
    }

    fn cpu(&self) -> Duration {
        self.opening.cpu + self.later_cpu
    }

    /// Returns the time spent waiting for a core. Taking off the CPU time of all threads gives no
    /// credit for waiting behind its own.
    fn waiting(&self) -> Duration {
        self.opening.waiting + self.runnable.saturating_sub(self.later_cpu)
    }

    /// Counts the time before the first look. Nothing was read as the call began, so the gains are
    /// since some time before it, and each is held to what would fit in the `wall` time.
    fn count_opening(&mut self, now: CoreTime, wall: Duration) {
        let cpu = now.cpu.saturating_sub(self.before.cpu).min(wall);
        let waiting = now.waiting.saturating_sub(self.before.waiting);
        self.opening = CoreTime {
            cpu,
            waiting: waiting.min(wall - cpu),
        };
    }

    fn measure(&mut self, wall: Duration) -> Result<(), Overrun> {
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
        } else if let Some(now) = CoreTime::read(self.leader) {
            self.count_opening(now, wall);
        }
        self.threads = threads;
        self.last_look = wall;

        let total_cpu: Duration = processes.iter().map(|process| process.cpu).sum();
        let gained = total_cpu.saturating_sub(*self.first_cpu.get_or_insert(total_cpu));
        // A process that has gone takes its figures with it.
        self.later_cpu = self.later_cpu.max(gained);
        Ok(())
    }

    fn processes(&self) -> Vec<Process> {
        if !self.has_group {
            return Process::read(self.leader).into_iter().collect();
        }
        procfs::all()
            .filter(|&process| process == self.leader || getpgid(Some(process)) == Ok(self.leader))
            .filter_map(Process::read)
            .collect()
    }
}

/// Returns how long this thread has waited for a core since it last asked.
fn own_delay() -> Duration {
    thread_local! {
        static WAITED: Cell<Duration> = const { Cell::new(Duration::ZERO) };
    }
    let waited = procfs::waiting_time("thread-self").unwrap_or_default();
    waited.saturating_sub(WAITED.replace(waited))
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
                "over the limit of {} s by the fair clock (wall {:.2} s, CPU {:.2} s, waiting for a \
                 core {:.2} s)",
                limit.as_millis() as f64 / 1000.0,
                wall.as_secs_f64(),
                cpu.as_secs_f64(),
                waiting.as_secs_f64(),
            ),
        }
    }
}
