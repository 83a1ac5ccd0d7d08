//! Long work without the interpreter's lock. It runs on a thread of its own, while the caller's
//! thread looks out for Ctrl-C and makes any calls into Python for it.

use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::time::Duration;

use pyo3::prelude::*;
use tetrarch_core::{Result, StopSignal};

use crate::errors::Raise;

const GLANCE: Duration = Duration::from_millis(20);
/// As much as a program's main thread has.
const STACK_BYTES: usize = 8 << 20;

pub(crate) type Errand = Box<dyn FnOnce(Python) -> PyResult<()> + Send>;

/// An exception, from a signal or an errand, stops the work and is raised once that has ended.
pub(crate) fn wait_for<T: Send>(
    py: Python,
    work: impl FnOnce(&StopSignal, &Sender<Errand>) -> Result<T> + Send,
) -> PyResult<T> {
    let (stop, (sender, mut errands)) = (&StopSignal::default(), mpsc::channel::<Errand>());
    std::thread::scope(|scope| {
        let builder = std::thread::Builder::new().stack_size(STACK_BYTES);
        let worker = builder.spawn_scoped(scope, move || work(stop, &sender))?;
        let mut raised = Ok(());
        loop {
            let waiting = &mut errands;
            match py.detach(move || waiting.recv_timeout(GLANCE)) {
                Ok(errand) => {
                    raised = raised.and_then(|()| errand(py));
                }
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => break,
            }
            raised = raised.and_then(|()| py.check_signals());
            if raised.is_err() {
                stop.raise();
            }
        }
        let done = worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        raised.and_then(|()| done.or_raise())
    })
}
