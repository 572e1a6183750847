//! Ctrl-C, SIGTERM and SIGHUP end the harness with status 130, and nothing that they end is a
//! result.
//!
//! Ending children and removing their files would make correct work fail under any thread that
//! was still running. So the harness first replaces itself with a fresh copy of the binary, which
//! stops all of its threads at once. That closes the wardens' sockets, and the copy only waits
//! while they tidy up.

use std::collections::BTreeSet;
use std::env;
use std::os::unix::process::CommandExt;
use std::process::{self, Command};
use std::sync::atomic::{AtomicBool, AtomicI32, Ordering};
use std::sync::{Arc, LazyLock, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use nix::sys::wait::{WaitPidFlag, WaitStatus, waitpid};
use nix::unistd::Pid;
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM, SIGXFSZ};
use signal_hook::iterator::Signals;

use crate::error::{Blame, Result};
use crate::sync::lock;

/// The hidden first argument of the fresh copy. Its exit status follows, and then each warden's id.
const ARGUMENT: &str = "--interrupted";
/// How long a warden has to end its descendants and remove their folders.
pub const SHUTDOWN_LIMIT: Duration = Duration::from_secs(10);
const BETWEEN_LOOKS: Duration = Duration::from_millis(1);

static STATUS: AtomicI32 = AtomicI32::new(130);
static INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
static LAST_STEPS: Mutex<Vec<Box<dyn FnOnce() + Send>>> = Mutex::new(Vec::new());
static WARDENS: Mutex<BTreeSet<u32>> = Mutex::new(BTreeSet::new());

/// Starts watching for the signals. Call it once, before any work.
pub fn exit_on_interrupt() -> Result<()> {
    let doing = "cannot watch for Ctrl-C";
    let mut watched = vec![SIGINT, SIGTERM];
    // `nohup` asks that a run outlive its terminal.
    if !is_ignored(SIGHUP) {
        watched.push(SIGHUP);
    }
    let mut signals = Signals::new(&watched).blame_machine(doing)?;
    for signal in watched {
        signal_hook::flag::register(signal, INTERRUPTED.clone()).blame_machine(doing)?;
    }
    // A file-size limit is then an error from the write, like a full disk, and not sudden death.
    signal_hook::flag::register(SIGXFSZ, Arc::default()).blame_machine(doing)?;
    let watch = move || {
        signals.forever().next();
        leave()
    };
    thread::Builder::new()
        .spawn(watch)
        .blame_machine("cannot start a thread")?;
    Ok(())
}

fn is_ignored(signal: libc::c_int) -> bool {
    // SAFETY: the structure holds only numbers, and with no new action the call only fills it in.
    unsafe {
        let mut current: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut current) == 0
            && current.sa_sigaction == libc::SIG_IGN
    }
}

fn leave() -> ! {
    INTERRUPTED.store(true, Ordering::SeqCst);
    let steps = std::mem::take(&mut *lock(&LAST_STEPS));
    for step in steps {
        step();
    }
    let status = STATUS.load(Ordering::SeqCst);
    let wardens = lock(&WARDENS);
    let _ = Command::new("/proc/self/exe")
        .arg0("xadmin")
        .args([ARGUMENT, &status.to_string()])
        .args(wardens.iter().map(u32::to_string))
        .exec();
    // The wardens tidy up all the same, only after we have gone.
    process::exit(status)
}

/// Waits for the wardens and exits, if this process is the fresh copy of an interrupted harness.
pub fn finish_if_interrupted() {
    let mut arguments = env::args_os().skip(1);
    if arguments.next().is_none_or(|first| first != ARGUMENT) {
        return;
    }
    let mut numbers = arguments.filter_map(|word| word.to_str()?.parse().ok());
    let Some(status) = numbers.next() else {
        return;
    };
    let start = Instant::now();
    for warden in numbers.map(Pid::from_raw) {
        while waitpid(warden, Some(WaitPidFlag::WNOHANG)) == Ok(WaitStatus::StillAlive)
            && start.elapsed() < SHUTDOWN_LIMIT
        {
            thread::sleep(BETWEEN_LOOKS);
        }
    }
    process::exit(status)
}

/// Has an interrupted harness wait for this warden, until [`forget_warden`].
pub fn remember_warden(id: u32) {
    lock(&WARDENS).insert(id);
}

pub fn forget_warden(id: u32) {
    lock(&WARDENS).remove(&id);
}

/// Runs `step` before an interrupted harness exits. Other threads are still running then, so it
/// must do nothing that could make their work fail.
pub fn on_interrupt(step: impl FnOnce() + Send + 'static) {
    lock(&LAST_STEPS).push(Box::new(step));
}

/// Makes an interruption a normal end from now on, for a command whose work is done.
pub fn succeed_on_interrupt() {
    STATUS.store(0, Ordering::SeqCst);
}

/// Blocks for ever if an interruption has come. A scheduler or a shutdown signals our children
/// along with us, so call this before believing that one has failed.
pub fn wait_if_interrupted() {
    while INTERRUPTED.load(Ordering::SeqCst) {
        thread::park();
    }
}
