//! Locks and threads, as the whole harness uses them.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;

use crate::error::{Blame, Result};

/// Locks a mutex. It ignores poison, so that a panic in one thread does not stop the others from
/// tidying up.
pub fn lock<T: ?Sized>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Starts a thread that nobody waits for.
pub fn spawn(name: &str, work: impl FnOnce() + Send + 'static) -> Result<()> {
    let started = thread::Builder::new().name(name.to_owned()).spawn(work);
    started.map(drop).blame_machine("cannot start a thread")
}
