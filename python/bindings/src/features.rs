//! Python functions as features of an evaluation. They are called on the thread that searches.

use std::collections::BTreeSet;
use std::panic::resume_unwind;
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use pyo3::exceptions::PyKeyboardInterrupt;
use pyo3::prelude::*;
use tetrarch_core::{
    Bitboard, BySide, Error, FeatureBoard, FeatureFile, Result, Side, UserFeature, UserFeatureList,
    UserFeatures,
};

use crate::board::PyBoard;
use crate::feature_call::{Activity, FeatureCall, helper};
use crate::waiting::held;
use crate::watchdog::watched;

/// A file may import large libraries, so it gets so many times as long as a call.
const LOADING_TIMEOUTS: u32 = 6;

/// A name, a function, a line of help and a weight.
type Declared = (String, Py<PyAny>, String, f64);
type BoardValues = ((BySide<Bitboard>, Side), Vec<[f64; 2]>);

#[derive(Debug)]
pub(crate) struct PythonFeatures {
    /// Without one, the caller has given the function, and gets its exceptions as they are.
    file: Option<FeatureFile>,
    origin: &'static str,
    loaded: OnceLock<Result<(UserFeatureList, Vec<Py<PyAny>>)>>,
    /// Fitting asks dozens of players about each position in turn.
    last_values: Mutex<Option<BoardValues>>,
}

/// A text that lives for ever, and is kept only once.
fn interned(text: &str) -> &'static str {
    static TEXTS: Mutex<BTreeSet<&str>> = Mutex::new(BTreeSet::new());
    let mut texts = held(&TEXTS);
    let kept = texts.get(text).copied().unwrap_or_else(|| String::leak(text.to_owned()));
    texts.insert(kept);
    kept
}

/// Ends the search, which has no way to fail.
fn abandon(py: Python, error: Error) -> ! {
    py.detach(|| tetrarch_cli::end_command(&error));
    resume_unwind(Box::new(error))
}

impl PythonFeatures {
    pub fn of_file(file: FeatureFile) -> Result<Arc<dyn UserFeatures>> {
        let origin = interned(&file.path.to_string_lossy());
        let (loaded, last_values) = Default::default();
        Ok(Arc::new(Self { file: Some(file), origin, loaded, last_values }))
    }

    /// The one feature `evaluate`.
    pub fn of_function(function: Py<PyAny>) -> Arc<dyn UserFeatures> {
        let feature = UserFeature { name: "evaluate", meaning: String::new(), weight: 1.0 };
        let list = UserFeatureList { features: vec![feature], fingerprint: String::new() };
        let loaded = Ok((list, vec![function])).into();
        Arc::new(Self { file: None, origin: "search", loaded, last_values: Mutex::default() })
    }

    fn timeout(&self) -> Duration {
        self.file.as_ref().map_or(FeatureFile::TIMEOUT, |file| file.timeout)
    }

    fn load(&self, py: Python) -> Result<(UserFeatureList, Vec<Py<PyAny>>)> {
        let file = self.file.as_ref().expect("a given function needs no loading");
        let timeout = LOADING_TIMEOUTS * self.timeout();
        let call = FeatureCall { origin: self.origin, timeout, activity: Activity::Loading };
        let load = || helper(py, "load")?.call1((self.origin, &file.source[..]))?.extract();
        let (declared, fingerprint): (Vec<Declared>, String) =
            watched(py, call, load).map_err(|error| call.raised(py, error))?;
        let take_apart = |(name, function, meaning, weight): Declared| {
            (UserFeature { name: interned(&name), meaning, weight }, function)
        };
        let (features, functions) = declared.into_iter().map(take_apart).unzip();
        Ok((UserFeatureList { features, fingerprint }, functions))
    }

    fn loaded(&self) -> &(UserFeatureList, Vec<Py<PyAny>>) {
        self.loaded.get().and_then(|it| it.as_ref().ok()).expect("they were listed first")
    }

    /// One feature's values for the side to move, and for the other.
    fn call(&self, index: usize, board: &Bound<PyBoard>) -> [f64; 2] {
        let py = board.py();
        let (list, functions) = self.loaded();
        let function = functions[index].bind(py);
        let position = board.get().0;
        [position.mover, position.mover.other()].map(|side| {
            let activity = Activity::Feature(list.features[index].name, position, side);
            let call = FeatureCall { origin: self.origin, timeout: self.timeout(), activity };
            match watched(py, call, || function.call1((board, side.index()))) {
                Ok(answer) => match answer.extract::<f64>() {
                    Ok(value) if value.is_finite() => value,
                    _ => abandon(py, call.gave(function, &answer)),
                },
                Err(error) if self.passes_on(py, &error) => resume_unwind(Box::new(error)),
                Err(error) => abandon(py, call.raised(py, error)),
            }
        })
    }

    fn passes_on(&self, py: Python, error: &PyErr) -> bool {
        let is_stall = || helper(py, "Stalled").is_ok_and(|class| error.is_instance(py, &class));
        self.file.is_none() && !is_stall() || error.is_instance_of::<PyKeyboardInterrupt>(py)
    }

    fn on_board<T>(board: &FeatureBoard, work: impl FnOnce(&Bound<PyBoard>) -> T) -> T {
        Python::attach(|py| match Bound::new(py, PyBoard(*board)) {
            Ok(board) => work(&board),
            Err(error) => abandon(py, Error::Failure(error.to_string())),
        })
    }
}

impl UserFeatures for PythonFeatures {
    fn list(&self) -> Result<&UserFeatureList> {
        let loaded = self.loaded.get_or_init(|| Python::attach(|py| self.load(py)));
        loaded.as_ref().map(|(list, _)| list).map_err(Error::clone)
    }

    /// Taking the interpreter's lock afresh would cost more than most features do.
    fn attend(&self, search: &mut dyn FnMut()) {
        Python::attach(|_| search());
    }

    fn values(&self, board: &FeatureBoard) -> Vec<[f64; 2]> {
        let key = (board.pieces, board.mover);
        let known = held(&self.last_values).clone().filter(|(last, _)| *last == key);
        let all = |board: &Bound<PyBoard>| {
            Vec::from_iter((0..self.loaded().1.len()).map(|index| self.call(index, board)))
        };
        let values = known.map_or_else(|| Self::on_board(board, all), |(_, values)| values);
        *held(&self.last_values) = Some((key, values.clone()));
        values
    }

    fn weighted_sum(&self, board: &FeatureBoard, factors: &[f64]) -> f64 {
        Self::on_board(board, |board| {
            let mut sum = 0.0;
            for (index, factor) in factors.iter().enumerate().filter(|(_, it)| **it != 0.0) {
                let [own, other] = self.call(index, board);
                sum += factor * (own - other);
            }
            sum
        })
    }
}
