//! The contents of `tetrarch._native`, on which the Python package is built, for any list of games.
//!
//! None of it is public in Python: the package's own modules are, and `_native.pyi` gives the types
//! of what they call. Results cross as JSON. `python/src/lib.rs` is a whole module that uses it, and
//! runs in Python's tests.

mod annotations;
mod batch;
mod board;
mod errors;
mod feature_call;
mod features;
mod function;
mod game;
mod matches;
mod opponent;
mod records;
mod state;
mod thinking;
mod waiting;
mod watchdog;

use std::ffi::OsString;
use std::path::PathBuf;

use pyo3::prelude::*;
use tetrarch_app::{GameEntry, find_game};
use tetrarch_core::{FeatureFile, StopSignal};
use tetrarch_files::OwnCommand;

use crate::errors::Raise;
use crate::game::{GAMES, games};

/// Adds everything to a module called `_native`. A process has one list of games.
pub fn fill_module(module: &Bound<PyModule>, list: Vec<GameEntry>) -> PyResult<()> {
    let names: Vec<_> = GAMES.get_or_init(|| list).iter().map(GameEntry::name).collect();
    FeatureFile::declare_interpreter(features::PythonFeatures::of_file);
    module.add("GAMES", names)?;
    module.add("VERSION", env!("CARGO_PKG_VERSION"))?;
    module.add("Error", module.py().get_type::<errors::Error>())?;
    module.add("InputError", module.py().get_type::<errors::InputError>())?;
    module.add_class::<batch::Batch>()?;
    module.add_class::<board::PyBoard>()?;
    module.add_class::<game::PyGame>()?;
    module.add_class::<opponent::Opponent>()?;
    module.add_class::<records::Original>()?;
    module.add_class::<records::PyRecords>()?;
    module.add_class::<state::PyState>()?;
    module.add_function(wrap_pyfunction!(matches::play_match, module)?)?;
    module.add_function(wrap_pyfunction!(matches::standings, module)?)?;
    module.add_function(wrap_pyfunction!(records::write_records, module)?)?;
    module.add_function(wrap_pyfunction!(thinking::evaluate, module)?)?;
    module.add_function(wrap_pyfunction!(thinking::analyse, module)?)?;
    module.add_function(wrap_pyfunction!(thinking::search, module)?)?;
    module.add_function(wrap_pyfunction!(thinking::solve, module)?)?;
    module.add_function(wrap_pyfunction!(declare_command, module)?)?;
    module.add_function(wrap_pyfunction!(run_command, module)?)?;
    module.add_function(wrap_pyfunction!(work, module)?)?;
    module.add_function(wrap_pyfunction!(play_shard, module)?)?;
    errors::make_panics_ordinary(module)
}

/// Says how this package runs its own command line in another process.
#[pyfunction]
fn declare_command(words: Vec<String>, package: PathBuf) {
    OwnCommand { words, package: Some(package) }.declare();
}

#[pyfunction]
fn run_command(py: Python, arguments: Vec<OsString>) -> u8 {
    py.detach(|| tetrarch_cli::run_with(games(), arguments))
}

/// Plays a shard of a data set on a cluster's worker.
#[pyfunction]
fn play_shard(py: Python, task: &str, weights: Vec<Vec<u8>>) -> PyResult<String> {
    let trainer_of = |game: &str| find_game(games(), game)?.trainer();
    py.detach(|| tetrarch_lab::play_cluster_shard(task, &weights, trainer_of)).or_raise()
}

/// Does a tournament's task on a cluster's worker.
#[pyfunction]
fn work(py: Python, task: &str, bundles: Vec<Vec<u8>>, scratch: PathBuf) -> PyResult<String> {
    let rulebook_of =
        |game: &str, rules: &str| find_game(games(), game)?.rulebook().with_rules(rules);
    let stop = &StopSignal::default();
    waiting::work_here(py, || {
        tetrarch_tournament::work(task, &bundles, &scratch, rulebook_of, stop)
    })
}
