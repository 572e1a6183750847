//! Ctrl-C and SIGTERM: tidy up, then exit with status 130.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::thread;

use signal_hook::consts::{SIGINT, SIGTERM, SIGXFSZ};
use signal_hook::iterator::Signals;

use crate::error::{Blame, Result};
use crate::sync::lock;

const INTERRUPTED_STATUS: i32 = 130;

static CLEANUPS: Mutex<Vec<Box<dyn FnOnce() + Send>>> = Mutex::new(Vec::new());
static INTERRUPTED: AtomicBool = AtomicBool::new(false);

pub fn exit_on_interrupt() -> Result<()> {
    let mut signals = Signals::new([SIGINT, SIGTERM]).blame_machine("cannot watch for Ctrl-C")?;
    // A file-size limit is then an error from the write, like a full disk, and not sudden death.
    signal_hook::flag::register(SIGXFSZ, Arc::default())
        .blame_machine("cannot watch for signals")?;
    let watch = move || {
        signals.forever().next();
        INTERRUPTED.store(true, Ordering::SeqCst);
        let cleanups = std::mem::take(&mut *lock(&CLEANUPS));
        cleanups.into_iter().for_each(|cleanup| cleanup());
        std::process::exit(INTERRUPTED_STATUS);
    };
    thread::Builder::new()
        .spawn(watch)
        .blame_machine("cannot start a thread")?;
    Ok(())
}

/// Runs `cleanup` before an interrupted harness exits. Other threads are still running then.
pub fn on_interrupt(cleanup: impl FnOnce() + Send + 'static) {
    lock(&CLEANUPS).push(Box::new(cleanup));
}

/// Never returns once an interrupt has come: errors that the tidying causes are not worth showing.
pub fn wait_if_interrupted() {
    while INTERRUPTED.load(Ordering::SeqCst) {
        thread::park();
    }
}
