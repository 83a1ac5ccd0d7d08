//! `tetrarch._native`: the bindings, with the one list of games.

use pyo3::prelude::*;

#[pymodule]
fn _native(module: &Bound<PyModule>) -> PyResult<()> {
    tetrarch_python::fill_module(module, tetrarch::games())
}
