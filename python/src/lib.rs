//! The native half of the Python package.

#![deny(clippy::unwrap_used, clippy::expect_used, clippy::panic, clippy::unreachable)]

#[cfg(panic = "abort")]
compile_error!("a panic would end the host: build with `panic = \"unwind\"`");

mod body;
mod failure;
mod fork;
mod objects;
mod prompt;
mod records;
mod request;
mod shown;
mod value;
mod workspace;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::failure::_panic;
    #[pymodule_export]
    use crate::prompt::{_unpickled, Prompt};
    #[pymodule_export]
    use crate::workspace::Workspace;

    #[pymodule_init]
    fn init(module: &pyo3::Bound<'_, pyo3::types::PyModule>) -> pyo3::PyResult<()> {
        crate::objects::find_all(module.py())?;
        crate::fork::register(module)
    }
}
