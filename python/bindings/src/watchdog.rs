//! Noticing a feature that never returns. Each call only leaves a note, which one thread reads.

use std::cell::OnceCell;
use std::sync::{Arc, Mutex, Once, Weak};
use std::thread;
use std::time::Duration;

use pyo3::prelude::*;

use crate::feature_call::{FeatureCall, helper};
use crate::waiting::held;

/// Time is counted in ticks, so that none passes while the process is stopped.
const TICK: Duration = Duration::from_millis(100);
/// How long the interpreter has to answer, and a feature to yield to its interruption.
const GRACE: Duration = Duration::from_secs(2);

static WATCHES: Mutex<Vec<Weak<ThreadWatch>>> = Mutex::new(Vec::new());

struct ThreadWatch {
    /// Python's number for the thread.
    thread: u64,
    /// The call that is under way, and how long that has been seen to last.
    current: Mutex<Option<(FeatureCall, Duration)>>,
}

fn register(py: Python) -> Arc<ThreadWatch> {
    static STARTED: Once = Once::new();
    STARTED.call_once(|| {
        // If the system has no thread to give, features go unwatched.
        thread::Builder::new().spawn(patrol).ok();
    });
    let ident = py.import("threading").and_then(|it| it.call_method0("get_ident")?.extract());
    let watch = Arc::new(ThreadWatch { thread: ident.unwrap_or(0), current: Mutex::default() });
    held(&WATCHES).push(Arc::downgrade(&watch));
    watch
}

/// Does `work`, which is interrupted once it has outlasted the call's timeout.
pub(crate) fn watched<T>(py: Python, call: FeatureCall, work: impl FnOnce() -> T) -> T {
    thread_local!(static WATCH: OnceCell<Arc<ThreadWatch>> = const { OnceCell::new() });
    WATCH.with(|watch| {
        let watch = watch.get_or_init(|| register(py));
        // A feature may itself ask a player that has features.
        let outer = held(&watch.current).replace((call, Duration::ZERO));
        let result = work();
        *held(&watch.current) = outer;
        result
    })
}

fn patrol() {
    loop {
        thread::sleep(TICK);
        let mut watches = held(&WATCHES);
        watches.retain(|watch| watch.strong_count() > 0);
        let alive = Vec::from_iter(watches.iter().filter_map(Weak::upgrade));
        drop(watches);
        alive.into_iter().for_each(inspect);
    }
}

fn inspect(watch: Arc<ThreadWatch>) {
    let mut current = held(&watch.current);
    let Some((call, lasted)) = &mut *current else { return };
    let (call, before) = (*call, *lasted);
    *lasted += TICK;
    drop(current);
    let reaches = |time: Duration| (before..before + TICK).contains(&time);
    if reaches(call.timeout) {
        // That waits for the interpreter's lock, which the feature may never give up.
        thread::Builder::new().spawn(move || Python::try_attach(|py| interrupt(py, &watch))).ok();
    } else if reaches(call.timeout + GRACE) {
        let error = call.stalled("");
        tetrarch_cli::end_command(&error);
        eprintln!("error: {error}; it cannot be interrupted");
    }
}

/// A command ends here. Elsewhere the feature gets an exception, which ends its search.
fn interrupt(py: Python, watch: &ThreadWatch) -> PyResult<()> {
    let stack: Option<String> = helper(py, "stack_of")?.call1((watch.thread,))?.extract()?;
    let mut current = held(&watch.current);
    let Some((call, lasted)) = current.as_mut().filter(|(call, lasted)| *lasted > call.timeout)
    else {
        return Ok(());
    };
    let Some(stack) = stack else {
        // It is in a debugger.
        *lasted = Duration::ZERO;
        return Ok(());
    };
    let error = call.stalled(&stack);
    drop(current);
    tetrarch_cli::end_command(&error);
    helper(py, "interrupt")?.call1((watch.thread,)).map(drop)
}
