//! `promptc.Prompt`. Each attribute is made when it is read, so a render pays only for its text.

use promptc::Compiled;
use pyo3::prelude::*;

use crate::data::Data;
use crate::{failure, records, request};

/// A rendered system prompt.
#[pyclass(frozen, module = "promptc")]
pub struct Prompt {
    compiled: Compiled,
}

impl Prompt {
    pub fn new(py: Python<'_>, compiled: Compiled) -> PyResult<Self> {
        let made = Prompt { compiled };
        made.prompt(py)?;
        Ok(made)
    }

    fn prompt(&self, py: Python<'_>) -> PyResult<&promptc::Prompt> {
        self.compiled.prompt().map_err(|_| failure::of_engine(py, self.compiled.diagnostics()))
    }
}

#[pymethods]
impl Prompt {
    /// What a model receives.
    #[getter]
    fn text(&self, py: Python<'_>) -> PyResult<&str> {
        Ok(self.prompt(py)?.text())
    }

    /// How many tokens the text has, in OpenAI's `o200k_base`.
    #[getter]
    fn tokens(&self, py: Python<'_>) -> PyResult<usize> {
        let prompt = self.prompt(py)?;
        failure::without_gil(py, || prompt.tokens())
    }

    /// A SHA-256 of the overlays and source files. Variables and the clock do not change it.
    #[getter]
    fn fingerprint(&self, py: Python<'_>) -> PyResult<String> {
        Ok(self.prompt(py)?.fingerprint())
    }

    /// What was left out to fit the token budget, in the order that it went.
    #[getter]
    fn dropped<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyAny>>> {
        let all = self.prompt(py)?.dropped().iter();
        all.map(|one| records::make(py, "Dropped", (one.name(), one.index(), one.tokens())))
            .collect()
    }

    /// The warnings of this render.
    #[getter]
    fn warnings<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyAny>>> {
        records::diagnostics(py, self.compiled.diagnostics())
    }

    /// The entries that make up the text, in order.
    #[getter]
    fn entries<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        records::make(py, "entries_in", (self.prompt(py)?.json(),))
    }

    /// Puts the prompt into a copy of `request`, a body for the API that `format` names.
    #[pyo3(signature = (format, request=None))]
    fn body<'py>(
        &self,
        format: &Bound<'py, PyAny>,
        request: Option<Bound<'py, PyAny>>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let py = format.py();
        let (format, request) =
            (request::text("`format`", format)?, request.as_ref().map(Data::new));
        let prompt = self.prompt(py)?;
        let body = failure::without_gil(py, || prompt.body(&format, &request))?;
        let body = body.map_err(|error| failure::of_engine(py, [&error]))?;
        records::make(py, "body_of", (body.json(), records::diagnostics(py, body.warnings())?))
    }

    fn __str__(&self, py: Python<'_>) -> PyResult<&str> {
        self.text(py)
    }

    fn __repr__(&self, py: Python<'_>) -> PyResult<String> {
        Ok(format!("<promptc.Prompt {}>", self.fingerprint(py)?))
    }
}
