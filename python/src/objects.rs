//! The functions of `promptc/_objects.py`, which knows dataclasses, models and the like.

use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;

use crate::value::Value;

pub static READING_OF: Function = Function::named("reading_of");
pub static AS_DATA: Function = Function::named("as_data");
pub static WITH_KEY: Function = Function::named("with_key");

pub struct Function {
    name: &'static str,
    found: PyOnceLock<Py<PyAny>>,
}

impl Function {
    const fn named(name: &'static str) -> Self {
        Function { name, found: PyOnceLock::new() }
    }

    pub fn get<'py>(&self, py: Python<'py>) -> PyResult<&Value<'py>> {
        self.found.import(py, "promptc._objects", self.name)
    }
}

/// At import, as a fork in the middle of a first use would leave the child waiting for ever.
pub fn find_all(py: Python<'_>) -> PyResult<()> {
    [&READING_OF, &AS_DATA, &WITH_KEY].iter().try_for_each(|function| function.get(py).map(drop))
}
