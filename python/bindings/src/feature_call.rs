//! A call into a user's features, and the words for each way in which it can fail.

use std::time::Duration;

use pyo3::prelude::*;
use tetrarch_cli::TRACEBACK_FOLLOWS;
use tetrarch_core::{Error, FeatureBoard, Side};

#[derive(Clone, Copy)]
pub(crate) enum Activity {
    Loading,
    Feature(&'static str, FeatureBoard, Side),
}

#[derive(Clone, Copy)]
pub(crate) struct FeatureCall {
    /// The file of the features.
    pub origin: &'static str,
    pub timeout: Duration,
    pub activity: Activity,
}

/// A name of the module that is the Python half of this one.
pub(crate) fn helper<'py>(py: Python<'py>, name: &str) -> PyResult<Bound<'py, PyAny>> {
    py.import("tetrarch._features")?.getattr(name)
}

impl FeatureCall {
    /// `what` it did, in words that can follow its name.
    fn failed(&self, what: &str, traceback: &str) -> Error {
        let mut cause = match &self.activity {
            Activity::Loading => what.to_owned(),
            Activity::Feature(name, board, side) => {
                let position = (board.rules.notation)(board);
                let side = side.index();
                format!("the feature {name} {what}, for side {side} in the position '{position}'")
            }
        };
        if !traceback.is_empty() {
            cause += &format!("{TRACEBACK_FOLLOWS}{}", traceback.trim_end());
        }
        Error::input(cause).at(self.origin)
    }

    pub fn stalled(&self, traceback: &str) -> Error {
        let verb = if let Activity::Loading = self.activity { "load" } else { "return" };
        self.failed(&format!("did not {verb} within {:?} (see timeout=)", self.timeout), traceback)
    }

    pub fn raised(&self, py: Python, error: PyErr) -> Error {
        let describe = || helper(py, "describe_error")?.call1((error.into_value(py),))?.extract();
        match describe() {
            Ok::<(Option<String>, String), _>((Some(what), traceback)) => {
                self.failed(&what, &traceback)
            }
            Ok((None, traceback)) => self.stalled(&traceback),
            Err::<_, PyErr>(error) => self.failed(&format!("raised {error}"), ""),
        }
    }

    pub fn gave(&self, function: &Bound<PyAny>, answer: &Bound<PyAny>) -> Error {
        let describe =
            || helper(answer.py(), "describe_answer")?.call1((function, answer))?.extract();
        let described: PyResult<(String, String)> = describe();
        let (what, traceback) =
            described.unwrap_or(("gave no finite number".into(), String::new()));
        self.failed(&what, &traceback)
    }
}
