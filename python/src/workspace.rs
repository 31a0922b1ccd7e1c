//! `promptc.Workspace`.

use std::path::{PathBuf, absolute};
use std::sync::{Mutex, PoisonError, RwLock};

use promptc::{Diagnostics, Options, ops};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};

use crate::failure::{self, without_gil};
use crate::prompt::Prompt;
use crate::records;
use crate::request::{self, Arguments};

/// A folder of prompt files, opened once and rendered many times. Threads may share it.
#[pyclass(frozen, module = "promptc")]
pub struct Workspace {
    /// Locked only while the GIL is released, so that no thread waits for one and holds the other.
    current: RwLock<promptc::Workspace>,
    /// Held for a whole reload, so that a slow one cannot undo a later one. Renders go on meanwhile.
    reloading: Mutex<()>,
}

#[pymethods]
impl Workspace {
    #[new]
    #[pyo3(signature = (path, rev=None, *, user_root=None, private_root=false))]
    fn new(
        py: Python<'_>,
        path: PathBuf,
        rev: Option<Bound<'_, PyAny>>,
        user_root: Option<PathBuf>,
        private_root: bool,
    ) -> PyResult<Self> {
        let mut options = Options::new();
        if let Some(rev) = rev {
            options = options.revision(&request::text("`rev`", &rev)?);
        }
        if let Some(folder) = user_root {
            options = options.user_root(absolute(folder)?);
        }
        if private_root {
            options = options.private_root();
        }
        let opened = without_gil(py, || promptc::Workspace::open_with(path, options))?;
        let opened = opened.map_err(|error| failure::of_engine(py, [&error]))?;
        Ok(Workspace::holding(opened))
    }

    /// Builds one prompt from the base and the overlays. A str is a name, a dict an inline layer.
    #[pyo3(signature = (
        *overlays, cfg=None, vars=None, without=None, max_tokens=None, tools=None, now=None, key=None
    ))]
    #[expect(clippy::too_many_arguments, reason = "they are Python's keywords")]
    fn render<'py>(
        &self,
        overlays: &Bound<'py, PyTuple>,
        cfg: Option<Bound<'py, PyAny>>,
        vars: Option<Bound<'py, PyAny>>,
        without: Option<Bound<'py, PyAny>>,
        max_tokens: Option<Bound<'py, PyAny>>,
        tools: Option<Bound<'py, PyAny>>,
        now: Option<Bound<'py, PyAny>>,
        key: Option<Bound<'py, PyAny>>,
    ) -> PyResult<Prompt> {
        let py = overlays.py();
        let mut asked = Arguments::default();
        overlays.iter().try_for_each(|given| asked.cfg(given))?;
        for (name, given) in [
            ("cfg", cfg),
            ("vars", vars),
            ("without", without),
            ("max_tokens", max_tokens),
            ("tools", tools),
            ("now", now),
            ("key", key),
        ] {
            given.map(|given| asked.set(name, given)).transpose()?;
        }
        let outcome = without_gil(py, || self.current().compile(&asked.request()).into_result())?;
        outcome.map(Prompt::new).map_err(|all| failure::of_engine(py, all.iter()))
    }

    /// The errors and warnings that `promptc check` finds.
    fn check<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyAny>>> {
        records::diagnostics(py, &without_gil(py, || self.current().check())?)
    }

    /// What `promptc list --format json` prints, as a dict.
    #[pyo3(signature = (pattern=None))]
    fn list<'py>(
        &self,
        py: Python<'py>,
        pattern: Option<Bound<'py, PyAny>>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let mut asked = ops::ListRequest::default();
        asked.pattern = request::optional_text("`pattern`", pattern)?;
        self.report(py, |workspace| Ok(ops::list(workspace, &asked)?.json()))
    }

    /// What `promptc explain --format json` prints, as a dict. It takes the arguments of `render`.
    #[pyo3(signature = (*overlays, pattern=None, **request))]
    fn explain<'py>(
        &self,
        overlays: &Bound<'py, PyTuple>,
        pattern: Option<Bound<'py, PyAny>>,
        request: Option<Bound<'py, PyDict>>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let mut arguments = Arguments::default();
        overlays.iter().try_for_each(|given| arguments.cfg(given))?;
        arguments.set_all(request)?;
        let mut asked = ops::ExplainRequest::default();
        asked.pattern = request::optional_text("`pattern`", pattern)?;
        self.report(overlays.py(), |workspace| {
            asked.prompt = arguments.request();
            Ok(ops::explain(workspace, &asked)?.json())
        })
    }

    /// What `promptc diff --format json` prints for two stacks of overlays, as a dict.
    #[pyo3(signature = (left, right, **request))]
    fn diff<'py>(
        &self,
        left: Bound<'py, PyAny>,
        right: Bound<'py, PyAny>,
        request: Option<Bound<'py, PyDict>>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let py = left.py();
        let (left, right) = (request::names("`left`", left)?, request::names("`right`", right)?);
        let mut arguments = Arguments::default();
        arguments.set_all(request)?;
        self.report(py, |workspace| {
            let asked = ops::DiffRequest::stacks(arguments.request(), &left, &right);
            Ok(ops::diff(workspace, &asked)?.json())
        })
    }

    /// Reads the files again. If an edit has broken one, it raises, and keeps the old files.
    fn reload(&self, py: Python<'_>) -> PyResult<()> {
        let outcome = without_gil(py, || {
            let _turn = self.reloading.lock().unwrap_or_else(PoisonError::into_inner);
            let next = self.current().reload();
            next.map(|next| *self.current.write().unwrap_or_else(PoisonError::into_inner) = next)
        })?;
        outcome.map_err(|error| failure::of_engine(py, [&error]))
    }

    /// It shares the files as they were read, and is reloaded on its own.
    fn __copy__(&self, py: Python<'_>) -> PyResult<Self> {
        without_gil(py, || Workspace::holding(self.current()))
    }

    fn __deepcopy__(&self, memo: &Bound<'_, PyAny>) -> PyResult<Self> {
        self.__copy__(memo.py())
    }

    fn __reduce__(&self) -> PyResult<()> {
        Err(PyTypeError::new_err(
            "a Workspace cannot be pickled, as another process may find other files; \
             open one there, or send it a Prompt",
        ))
    }

    fn __repr__(&self, py: Python<'_>) -> PyResult<String> {
        without_gil(py, || format!("<promptc.{:?}>", self.current()))
    }
}

impl Workspace {
    fn holding(opened: promptc::Workspace) -> Self {
        Workspace { current: RwLock::new(opened), reloading: Mutex::new(()) }
    }

    fn report<'py>(
        &self,
        py: Python<'py>,
        json: impl FnOnce(&promptc::Workspace) -> Result<String, Diagnostics> + Send,
    ) -> PyResult<Bound<'py, PyAny>> {
        let json = without_gil(py, || json(&self.current()))?;
        let json = json.map_err(|all| failure::of_engine(py, all.iter()))?;
        py.import("json")?.call_method1("loads", (json,))
    }

    fn current(&self) -> promptc::Workspace {
        self.current.read().unwrap_or_else(PoisonError::into_inner).clone()
    }
}
