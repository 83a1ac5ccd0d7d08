//! Our errors as Python's.

use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::prelude::*;

pyo3::create_exception!(tetrarch, InputError, PyValueError, "An argument or a file is at fault.");
pyo3::create_exception!(tetrarch, Error, PyRuntimeError, "Any other failure, such as a full disk.");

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
