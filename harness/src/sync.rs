//! Locking, in one word.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// Ignores poison, so that a panic in one thread does not stop the others from tidying up.
pub fn lock<T: ?Sized>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
