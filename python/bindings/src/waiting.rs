//! Long work without the interpreter's lock. It runs on a thread of its own, while the caller's
//! thread looks out for Ctrl-C and makes any calls into Python for it.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::time::Duration;

use pyo3::prelude::*;
use tetrarch_core::{Result, StopSignal};

use crate::errors::Raise;

const GLANCE: Duration = Duration::from_millis(20);
/// As much as a program's main thread has.
const STACK_BYTES: usize = 8 << 20;

pub(crate) type MainThreadCall = Box<dyn FnOnce(Python) -> PyResult<()> + Send>;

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
        let done = worker.join().unwrap_or_else(|panic| resume_unwind(panic));
        attended.unwrap_or_else(|panic| resume_unwind(panic))?;
        done.or_raise()
    })
}
