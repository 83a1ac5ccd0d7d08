//! Long work without the interpreter's lock. It runs on a thread of its own, while the caller's
//! thread looks out for Ctrl-C and makes any calls into Python for it.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use pyo3::prelude::*;
use tetrarch_core::{Error, Result, StopSignal};

use crate::errors::Raise;

const GLANCE: Duration = Duration::from_millis(20);
/// As much as a program's main thread has.
const STACK_BYTES: usize = 8 << 20;

pub(crate) type MainThreadCall = Box<dyn FnOnce(Python) -> PyResult<()> + Send>;

pub(crate) fn held<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The exception that a user's feature has unwound with. Any other panic goes on.
fn feature_failure<T>(panic: Box<dyn Any + Send>) -> PyResult<T> {
    match panic.downcast::<Error>() {
        Ok(error) => Err(*error).or_raise(),
        Err(panic) => Err(*panic.downcast::<PyErr>().unwrap_or_else(|bug| resume_unwind(bug))),
    }
}

/// Work without the lock on the caller's own thread, where Ctrl-C and debuggers reach any Python
/// that it calls.
pub(crate) fn work_here<T: Send>(
    py: Python,
    work: impl FnOnce() -> Result<T> + Send,
) -> PyResult<T> {
    py.detach(|| catch_unwind(AssertUnwindSafe(work))).map_or_else(feature_failure, Raise::or_raise)
}

/// An exception or a panic, from a signal or a call on this thread, stops the work and is raised once that has
/// ended.
pub(crate) fn wait_for<T: Send>(
    py: Python,
    work: impl FnOnce(&StopSignal, &Sender<MainThreadCall>) -> Result<T> + Send,
) -> PyResult<T> {
    let stop = &StopSignal::default();
    let (sender, mut main_thread) = mpsc::channel::<MainThreadCall>();
    std::thread::scope(|scope| {
        let builder = std::thread::Builder::new().stack_size(STACK_BYTES);
        let worker = builder.spawn_scoped(scope, move || work(stop, &sender))?;
        let mut attended = Ok(Ok(()));
        loop {
            let waiting = &mut main_thread;
            let call = match py.detach(move || waiting.recv_timeout(GLANCE)) {
                Ok(call) => Some(call),
                Err(RecvTimeoutError::Timeout) => None,
                Err(RecvTimeoutError::Disconnected) => break,
            };
            // After a failure, such calls are dropped, which tells the threads that wait for them.
            if matches!(attended, Ok(Ok(()))) {
                attended = catch_unwind(AssertUnwindSafe(|| {
                    call.map_or(Ok(()), |call| call(py))?;
                    py.check_signals()
                }));
            }
            if !matches!(attended, Ok(Ok(()))) {
                stop.raise();
            }
        }
        let done = worker.join().map_or_else(feature_failure, Raise::or_raise);
        attended.unwrap_or_else(|panic| resume_unwind(panic))?;
        done
    })
}
