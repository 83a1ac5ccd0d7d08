//! `tetrarch._native`, on which the Python package is built. None of it is public: the package's
//! own modules are, and `_native.pyi` gives the types of what they call. Results cross as JSON.

mod batch;
mod binding;
mod drawing;
mod errors;
mod function;
mod game;
mod matches;
mod records;
mod state;
mod thinking;
mod waiting;

use pyo3::prelude::*;

#[pymodule]
mod _native {
    use std::ffi::OsString;
    use std::path::PathBuf;

    use pyo3::prelude::*;
    use tetrarch_core::StopSignal;
    use tetrarch_files::OwnCommand;

    #[pymodule_export]
    use crate::batch::Batch;
    use crate::errors::Raise;
    #[pymodule_export]
    use crate::errors::{Error, InputError};
    #[pymodule_export]
    use crate::game::Game;
    #[pymodule_export]
    use crate::matches::{play_match, standings};
    #[pymodule_export]
    use crate::records::{Original, Records, write_records};
    #[pymodule_export]
    use crate::state::State;
    #[pymodule_export]
    use crate::thinking::{evaluate, search, solve};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pymodule_init]
    fn init(module: &Bound<PyModule>) -> PyResult<()> {
        crate::errors::make_panics_ordinary(module)
    }

    /// Says how this package runs its own command line in another process.
    #[pyfunction]
    fn declare_command(words: Vec<String>, package: PathBuf) {
        OwnCommand { words, package: Some(package) }.declare();
    }

    #[pyfunction]
    fn run_command(py: Python, arguments: Vec<OsString>) -> u8 {
        py.detach(|| tetrarch_cli::run_with(&tetrarch::games(), arguments))
    }

    /// Does a tournament's task on a cluster's worker.
    #[pyfunction]
    fn work(py: Python, task: &str, bundles: Vec<Vec<u8>>, scratch: PathBuf) -> PyResult<String> {
        let rulebook_of = |game: &str, rules: &str| {
            crate::game::named(game, Default::default())?.rulebook().with_rules(rules)
        };
        let stop = &StopSignal::default();
        py.detach(|| tetrarch_tournament::work(task, &bundles, &scratch, rulebook_of, stop))
            .or_raise()
    }
}
