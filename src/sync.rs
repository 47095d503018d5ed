//! What threads share.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// Locks even after another thread has panicked. That panic is reported where its thread is joined or caught.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
