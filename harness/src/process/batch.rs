//! Runs a program from start to end on a given input, as grading does.

use std::io::{self, Read};
use std::net::Shutdown;
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::time::{Duration, Instant};

use super::{Child, Permissions, Program, Readable, RunEnd, Runtime, Supervisor, Task};
use crate::error::{Blame, Result};

const DEADLINE_CHECK: Duration = Duration::from_millis(50);

pub struct Job<'a> {
    pub program: Program,
    pub input: &'a [u8],
    /// By the fair clock.
    pub limit: Duration,
    /// When to cancel it, whatever the clock says.
    pub deadline: Option<Instant>,
    pub max_output_bytes: usize,
    /// These two apply only under a sandboxing supervisor.
    pub readable: &'a Readable,
    pub memory_mb: u64,
}

#[derive(Clone, Debug)]
pub struct Finished {
    pub end: RunEnd,
    pub output: Vec<u8>,
    /// The end of its standard error.
    pub log: String,
}

impl Supervisor {
    /// Whatever the program started has ended too when this returns.
    pub fn run(&self, job: &Job) -> Result<Finished> {
        let (report, theirs) = UnixStream::pair().blame_machine("cannot make a socket")?;
        let permissions = Permissions {
            readable: job.readable,
            memory_mb: job.memory_mb,
            may_fork: true,
        };
        let task = Task::Keep {
            program: job.program.clone(),
            limit: job.limit,
        };
        let task = serde_json::to_string(&task).blame_machine("cannot describe the program")?;
        let mut keeper = self.spawn(&Runtime::Native, &permissions, &task, Some(theirs.as_fd()))?;
        drop(theirs);
        let finished = collect(&mut keeper, job, &report).blame_machine("lost the graded program");
        keeper.end().and(finished)
    }
}

fn collect(keeper: &mut Child, job: &Job, mut report: &UnixStream) -> io::Result<Finished> {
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
    let mut reported = false;
    // The keeper ends every writer before it reports, so the output then runs to its end.
    while !reported || keeper.pipes.can_reply() {
        let awaited = (!reported).then(|| report.as_fd());
        let activity = keeper
            .pipes
            .pump(DEADLINE_CHECK, awaited, |bytes| flooded = keep(bytes))?;
        if reported && !activity.replied {
            break;
        }
        reported |= activity.other;
        if flooded
            || job
                .deadline
                .is_some_and(|deadline| Instant::now() >= deadline)
        {
            let _ = report.shutdown(Shutdown::Write);
        }
    }
    let mut text = String::new();
    report.read_to_string(&mut text)?;
    let end = match serde_json::from_str(&text) {
        _ if flooded => RunEnd::Flooded,
        Ok(end) => end,
        Err(_) => return Err(io::Error::other("its keeper was killed")),
    };
    output.truncate(job.max_output_bytes);
    Ok(Finished {
        end,
        output,
        log: keeper.log().tail(),
    })
}
