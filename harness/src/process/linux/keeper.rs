//! A keeper runs one graded program: it waits for it under the fair clock, reports, and ends
//! whatever the program left behind.

use std::io::{self, Read, Write};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::Child;
use std::time::Duration;

use nix::sys::prctl;
use nix::sys::signal::Signal;
use nix::unistd::{Pid, setpgid};
use serde::{Deserialize, Serialize};
use wait_timeout::ChildExt;

use super::caps::Excess;
use super::clock::{FairClock, Overrun};
use super::reaping::{end_descendants, signal_group, wait_for_any};
use super::sandbox::Confinement;
use crate::process::ending::Ending;
use crate::process::program::Program;
use crate::process::wire::Wire;

/// How the run of a graded program ended.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum RunEnd {
    Ended(Ending),
    Overran(Overrun),
    Exceeded(Excess),
    /// It printed more than the job allows.
    Flooded,
    /// The job's deadline came first.
    Cancelled,
    /// It could not be started, for this reason.
    Unstarted(String),
}

/// What a keeper tells the harness when its program has ended.
#[derive(Debug, Serialize, Deserialize)]
pub struct KeeperReport {
    pub end: RunEnd,
    /// Whether any process may still be running. The harness searches the machine for them only
    /// then.
    pub has_leftovers: bool,
}

/// Runs the program, reports on `harness`, and ends all that is left.
///
/// The harness closes its side of `harness` for writing to cancel the program, or else when it has
/// had the report and has measured what is left.
pub fn keep(
    program: &Program,
    limit: Duration,
    confinement: Option<Confinement>,
    wire: Wire,
    mut harness: UnixStream,
) -> io::Result<()> {
    let _ = prctl::set_name(c"xadmin-keeper");
    prctl::set_child_subreaper(true)?;
    let end = match start(program, confinement, wire) {
        Ok(mut child) => watch(&mut child, limit, &harness)?,
        Err(cause) => RunEnd::Unstarted(program.explain(&cause)),
    };
    let report = KeeperReport {
        end,
        has_leftovers: wait_for_any(libc::WNOHANG).is_ok(),
    };
    harness.write_all(format!("{}\n", serde_json::to_string(&report)?).as_bytes())?;
    harness.set_nonblocking(false)?;
    let _ = harness.read(&mut [0]);
    end_descendants();
    Ok(())
}

fn start(program: &Program, confinement: Option<Confinement>, wire: Wire) -> io::Result<Child> {
    let mut command = program.command(&wire)?;
    if let Some(confinement) = &confinement {
        command.envs(confinement.order.environment.clone());
    }
    let stays = program.folder.is_some();
    let prepare = move || {
        prctl::set_pdeathsig(Signal::SIGKILL)?;
        let _ = setpgid(Pid::from_raw(0), Pid::from_raw(0));
        confinement
            .as_ref()
            .map_or(Ok(()), |confinement| confinement.restrict(stays))
    };
    // SAFETY: a keeper has one thread, so anything may run between its fork and the exec.
    unsafe { command.pre_exec(prepare) }.spawn()
}

fn watch(child: &mut Child, limit: Duration, mut harness: &UnixStream) -> io::Result<RunEnd> {
    let pid = Pid::from_raw(child.id() as i32);
    harness.set_nonblocking(true)?;
    let mut clock = FairClock::start(pid, true, limit);
    let end = loop {
        if let Some(status) = child.wait_timeout(clock.until_look())? {
            return Ok(RunEnd::Ended(status.into()));
        }
        if harness.read(&mut [0]).is_ok() {
            break RunEnd::Cancelled;
        }
        if let Err(overrun) = clock.look() {
            break RunEnd::Overran(overrun);
        }
    };
    signal_group(pid, Signal::SIGKILL);
    Ok(end)
}
