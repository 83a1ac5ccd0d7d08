//! `tetrarch._native`, for Oshi-Zumo.

use pyo3::prelude::*;

#[pymodule]
fn _native(module: &Bound<PyModule>) -> PyResult<()> {
    tetrarch_python::fill_module(module, oshi_zumo::games())
}
