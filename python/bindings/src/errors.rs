//! Our errors as Python's.

use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::panic::PanicException;
use pyo3::prelude::*;

pyo3::create_exception!(tetrarch, InputError, PyValueError, "An argument or a file is at fault.");
pyo3::create_exception!(tetrarch, Error, PyRuntimeError, "Any other failure, such as a full disk.");

/// PyO3 raises a panic as a `BaseException`, which passes `except Exception` and so ends programs,
/// servers and workers. This makes it a `RuntimeError`, for every function of the module at once.
/// The class is the module's own, so no other package is affected.
pub(crate) fn make_panics_ordinary(module: &Bound<PyModule>) -> PyResult<()> {
    let class = module.py().get_type::<PanicException>();
    class.setattr("__bases__", (module.py().get_type::<PyRuntimeError>(),))?;
    // So that it can be pickled.
    class.setattr("__module__", "tetrarch._native")?;
    module.add("PanicException", class)
}

pub(crate) trait Raise<T> {
    fn or_raise(self) -> PyResult<T>;
}

impl<T> Raise<T> for tetrarch_core::Result<T> {
    fn or_raise(self) -> PyResult<T> {
        self.map_err(|error| match error {
            tetrarch_core::Error::Input(cause) => InputError::new_err(cause),
            other => Error::new_err(other.to_string()),
        })
    }
}
