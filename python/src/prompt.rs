//! `promptc.Prompt`. Each attribute is made when it is read, so a render pays only for its text.

use promptc::PromptCopy;
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict};

use crate::value::Value;
use crate::{body, failure, records, request};

/// What a pickle holds, besides what makes request bodies.
const ATTRIBUTES: [&str; 7] =
    ["text", "messages", "tokens", "fingerprint", "dropped", "warnings", "entries"];

/// A rendered system prompt.
#[pyclass(frozen, module = "promptc")]
pub struct Prompt(Content);

#[allow(clippy::large_enum_variant, reason = "a box would cost each render an allocation")]
enum Content {
    Rendered(promptc::Prompt),
    Unpickled { copy: PromptCopy, attributes: Py<PyDict> },
}

impl Prompt {
    pub fn new(prompt: promptc::Prompt) -> Self {
        Prompt(Content::Rendered(prompt))
    }

    fn attribute<'a, 'py, T: IntoPyObject<'py>>(
        &'a self,
        py: Python<'py>,
        name: &str,
        make: impl FnOnce(&'a promptc::Prompt) -> PyResult<T>,
    ) -> PyResult<Value<'py>> {
        match &self.0 {
            Content::Rendered(prompt) => make(prompt)?.into_bound_py_any(py),
            Content::Unpickled { attributes, .. } => {
                let kept = attributes.bind(py).as_any().get_item(name)?;
                py.import("copy")?.call_method1("deepcopy", (kept,))
            }
        }
    }
}

#[pymethods]
impl Prompt {
    /// The system text that a model receives.
    #[getter]
    fn text<'py>(&self, py: Python<'py>) -> PyResult<Value<'py>> {
        self.attribute(py, "text", |prompt| Ok(prompt.text()))
    }

    /// The entries that have a `turn`, as dicts with `role` and `content`.
    #[getter]
    fn messages<'py>(&self, py: Python<'py>) -> PyResult<Value<'py>> {
        self.attribute(py, "messages", |prompt| {
            let all = prompt.messages().map(|it| [("role", it.role()), ("content", it.content())]);
            all.map(|fields| fields.into_py_dict(py)).collect::<PyResult<Vec<_>>>()
        })
    }

    /// How many tokens the text and the messages have, in OpenAI's `o200k_base`.
    #[getter]
    fn tokens<'py>(&self, py: Python<'py>) -> PyResult<Value<'py>> {
        self.attribute(py, "tokens", |prompt| failure::without_gil(py, || prompt.tokens()))
    }

    /// A SHA-256 of the overlays and source files. Variables and the clock do not change it.
    #[getter]
    fn fingerprint<'py>(&self, py: Python<'py>) -> PyResult<Value<'py>> {
        self.attribute(py, "fingerprint", |prompt| Ok(prompt.fingerprint()))
    }

    /// What was left out to fit the token budget, in the order that it went.
    #[getter]
    fn dropped<'py>(&self, py: Python<'py>) -> PyResult<Value<'py>> {
        self.attribute(py, "dropped", |prompt| {
            let all = prompt.dropped().iter().map(|one| (one.name(), one.index(), one.tokens()));
            all.map(|fields| records::make(py, "Dropped", fields)).collect::<PyResult<Vec<_>>>()
        })
    }

    /// The warnings of this render.
    #[getter]
    fn warnings<'py>(&self, py: Python<'py>) -> PyResult<Value<'py>> {
        self.attribute(py, "warnings", |prompt| records::diagnostics(py, prompt.warnings().iter()))
    }

    /// The entries that make up the text and then the messages, in order.
    #[getter]
    fn entries<'py>(&self, py: Python<'py>) -> PyResult<Value<'py>> {
        self.attribute(py, "entries", |prompt| records::make(py, "entries_in", (prompt.json(),)))
    }

    /// Puts the prompt into a copy of `request`, a body for the API that `format` names.
    #[pyo3(signature = (format, request=None))]
    fn body<'py>(
        &self,
        format: &Bound<'py, PyAny>,
        request: Option<Bound<'py, PyAny>>,
    ) -> PyResult<Bound<'py, PyDict>> {
        let (py, format) = (format.py(), request::text("`format`", format)?);
        let view = match &self.0 {
            Content::Rendered(prompt) => prompt.view(&format),
            Content::Unpickled { copy, .. } => copy.view(&format),
        };
        let view = view.map_err(|error| failure::of_engine(py, [&error]))?;
        body::with_prompt(py, request, &view, |shown| match &self.0 {
            Content::Rendered(prompt) => prompt.patch(&format, shown),
            Content::Unpickled { copy, .. } => copy.patch(&format, shown),
        })
    }

    fn __reduce__<'py>(this: &Bound<'py, Self>) -> PyResult<Value<'py>> {
        let (py, attributes) = (this.py(), PyDict::new(this.py()));
        for name in ATTRIBUTES {
            attributes.set_item(name, this.getattr(name)?)?;
        }
        let copy = match &this.get().0 {
            Content::Rendered(prompt) => serde_json::json!(prompt.copy()),
            Content::Unpickled { copy, .. } => serde_json::json!(copy),
        };
        let unpickled = py.import("promptc._native")?.getattr("_unpickled")?;
        (unpickled, (copy.to_string(), attributes)).into_bound_py_any(py)
    }

    fn __str__<'py>(&self, py: Python<'py>) -> PyResult<Value<'py>> {
        self.text(py)
    }

    fn __repr__(&self, py: Python<'_>) -> PyResult<String> {
        Ok(format!("<promptc.Prompt {}>", self.fingerprint(py)?))
    }
}

/// Pickles name this function, so its name and arguments must stay.
#[pyfunction]
pub fn _unpickled(py: Python<'_>, copy: &str, attributes: Py<PyDict>) -> PyResult<Prompt> {
    let copy = serde_json::from_str(copy)
        .map_err(|_| failure::invalid(py, "this pickle", "holds no prompt; render it again"))?;
    Ok(Prompt(Content::Unpickled { copy, attributes }))
}
