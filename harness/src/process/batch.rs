//! Runs a program from start to end on a given input, as grading does.

use std::io::{self, BufRead, BufReader};
use std::net::Shutdown;
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::time::{Duration, Instant};

use super::child::Child;
use super::ending::Ending;
use super::linux::caps::{self, AccountKind};
use super::linux::interrupt;
use super::linux::keeper::{KeeperReport, RunEnd};
use super::linux::sandbox::{Permissions, Readable, check_reach, mark_executables};
use super::program::{Program, Task};
use super::runtime::Runtime;
use super::supervisor::Supervisor;
use crate::error::{Blame, Result};

const DEADLINE_CHECK: Duration = Duration::from_millis(50);

/// One run of a program, with its input and its limits.
pub struct BatchRun<'a> {
    pub program: Program,
    pub input: &'a [u8],
    /// By the fair clock.
    pub limit: Duration,
    /// When to cancel it, whatever the clock says.
    pub deadline: Option<Instant>,
    pub max_output_bytes: usize,
    /// These three apply only under a sandboxing supervisor.
    pub readable: &'a Readable,
    pub memory_mb: u64,
    pub is_build: bool,
}

/// How a run ended, and what it printed.
#[derive(Clone, Debug)]
pub struct Finished {
    pub end: RunEnd,
    pub output: Vec<u8>,
    /// The end of its standard error.
    pub log: String,
}

impl BatchRun<'_> {
    pub fn permissions(&self) -> Permissions<'_> {
        Permissions {
            readable: self.readable,
            memory_mb: self.memory_mb,
            is_build: self.is_build,
            may_fork: true,
            is_game: false,
            home: None,
        }
    }
}

impl Finished {
    /// Returns the outcome of an `attempt` that the machine did not spoil by a kill or a shortage.
    pub fn soundly(attempt: impl Fn() -> Result<Finished>) -> Result<Finished> {
        let suspicion = |finished: &Finished| match finished.end {
            RunEnd::Ended(ending) if ending.is_kill() => caps::Suspicion::Killed,
            RunEnd::Ended(Ending::Exited(0)) => caps::Suspicion::None,
            RunEnd::Ended(_) | RunEnd::Unstarted(_) => caps::Suspicion::Failed,
            _ => caps::Suspicion::None,
        };
        caps::with_retries(attempt, suspicion)
    }
}

impl Supervisor {
    /// Runs the job, and again if the machine may have spoiled it.
    pub fn run(&self, job: &BatchRun) -> Result<Finished> {
        self.run_in(job, None)
    }

    /// Does as [`Supervisor::run`], but what the program writes in `home` stays there.
    pub fn run_in(&self, job: &BatchRun, home: Option<&Path>) -> Result<Finished> {
        if let Some(folder) = job.program.folder.as_ref().filter(|_| self.is_sandboxed()) {
            check_reach(folder.as_ref(), false)?;
        }
        let finished = Finished::soundly(|| self.run_once(job, home))?;
        if let Some(home) = home.filter(|_| self.is_sandboxed()) {
            mark_executables(home);
        }
        Ok(finished)
    }

    /// Makes one attempt for [`Finished::soundly`]. Whatever the program started has ended too when
    /// this returns.
    pub fn run_once(&self, job: &BatchRun, home: Option<&Path>) -> Result<Finished> {
        let (report, theirs) = UnixStream::pair().blame_machine("cannot make a socket")?;
        let task = Task::Keep {
            program: job.program.clone(),
            limit: job.limit,
        };
        let task = serde_json::to_string(&task).blame_machine("cannot describe the program")?;
        let permissions = Permissions {
            home,
            ..job.permissions()
        };
        let attached = Some(theirs.as_fd());
        let mut keeper = self.spawn_as(
            AccountKind::Keeper,
            &Runtime::Native,
            &permissions,
            &task,
            attached,
        )?;
        drop(theirs);
        let finished = collect(&mut keeper, job, &report).blame_machine("lost the graded program");
        let finished = keeper.end().and(finished);
        interrupt::wait_if_interrupted();
        let finished = finished?;
        if let RunEnd::Overran(overrun) = finished.end {
            overrun.or_machine_error()?;
        }
        Ok(finished)
    }
}

fn collect(keeper: &mut Child, job: &BatchRun, report: &UnixStream) -> io::Result<Finished> {
    keeper.pipes.send_last(job.input);
    let mut output = Vec::new();
    let mut keep = |bytes: &[u8]| {
        let room = (job.max_output_bytes + 1).saturating_sub(output.len());
        output.extend(&bytes[..bytes.len().min(room)]);
        output.len() > job.max_output_bytes
    };
    // A quick program's first bytes arrive with the line in which its keeper says that it is ready.
    let early = keeper.inbox.take_rest();
    let mut flooded = keep(early.strip_prefix(b"\n").unwrap_or(&early));
    let mut text = String::new();
    let mut has_tidied = false;
    // The keeper ends every writer before it closes its socket, so the output then runs to its end.
    while !has_tidied || keeper.pipes.can_reply() {
        let awaited = (!has_tidied).then(|| report.as_fd());
        let activity = keeper
            .pipes
            .pump(DEADLINE_CHECK, awaited, |bytes| flooded = keep(bytes))?;
        if has_tidied && !activity.replied {
            break;
        }
        if activity.other {
            has_tidied = BufReader::new(report).read_line(&mut text)? == 0;
            if !has_tidied {
                let told = serde_json::from_str::<KeeperReport>(&text);
                keeper.audit_with(told.map_or(true, |told| told.has_leftovers));
            }
        }
        let is_late = job
            .deadline
            .is_some_and(|deadline| Instant::now() >= deadline);
        if activity.other || flooded || is_late {
            let _ = report.shutdown(Shutdown::Write);
        }
    }
    let end = match (keeper.excess(), serde_json::from_str(&text)) {
        (Some(excess), _) => RunEnd::Exceeded(excess),
        _ if flooded => RunEnd::Flooded,
        (_, Ok(KeeperReport { end, .. })) => end,
        (_, Err(_)) => return Err(io::Error::other("its keeper was killed")),
    };
    output.truncate(job.max_output_bytes);
    let log = keeper.log().tail();
    Ok(Finished {
        end,
        output,
        log: keeper.repeatable(&log),
    })
}
