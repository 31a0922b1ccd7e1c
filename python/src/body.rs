//! Puts a prompt into a shallow copy of the caller's request, whose own objects stay as they are.

use promptc::{BodyEdit, BodyPatch, BodyValue, BodyView, Diagnostic};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyMapping};
use serde_json::Value as Json;

use crate::objects::WITH_KEY;
use crate::shown::{Shown, as_data};
use crate::value::{Value, must_be};
use crate::{failure, records};

/// `patch` asks the engine what to change, given what `view` says to show it.
pub fn with_prompt<'py>(
    py: Python<'py>,
    request: Option<Value<'py>>,
    view: &BodyView,
    patch: impl FnOnce(&Json) -> Result<BodyPatch, Diagnostic> + Send,
) -> PyResult<Bound<'py, PyDict>> {
    let body = PyDict::new(py);
    if let Some(request) = request {
        let refused = |_| failure::invalid(py, "`request`", &must_be("a dict", &request));
        body.update(request.cast::<PyMapping>().map_err(refused)?)?;
    }
    let mut shown = Shown::new(view);
    let json = shown.request(&body)?;
    let patch = failure::without_gil(py, || patch(&json))?;
    let patch = patch.map_err(|error| failure::of_engine(py, [&error]))?;
    for edit in &patch.edits {
        apply(&body, edit, &shown, edit.key == view.messages_key)?;
    }
    if !patch.warnings.is_empty() {
        records::make(py, "warn_of", (records::diagnostics(py, &patch.warnings)?,))?;
    }
    Ok(body)
}

fn apply<'py>(
    body: &Bound<'py, PyDict>,
    edit: &BodyEdit,
    shown: &Shown<'_, 'py>,
    is_messages: bool,
) -> PyResult<()> {
    let py = body.py();
    let holder = match edit.within {
        Some(within) => body.as_any().get_item(within)?,
        None => body.clone().into_any(),
    };
    let Ok(members) = as_data(&holder)?.cast_into::<PyDict>() else {
        let what = format!("`{}`", edit.within.unwrap_or_default());
        return Err(failure::invalid(py, &what, &must_be("a dict or a pydantic model", &holder)));
    };
    let old = match members.get_item(&edit.key)? {
        Some(old) => match as_data(&old)?.cast_into::<PyList>() {
            Ok(list) => Items { list, seen: is_messages.then_some(&shown.messages) },
            Err(_) => Items { list: PyList::new(py, [old])?, seen: None },
        },
        None => Items { list: PyList::empty(py), seen: None },
    };
    let new = edit.value.as_ref().map(|value| made(value, &old, shown)).transpose()?;
    match (edit.within, new) {
        (None, Some(new)) => body.set_item(&edit.key, new),
        (None, None) => body.del_item(&edit.key),
        (Some(within), new) => {
            body.set_item(within, WITH_KEY.get(py)?.call1((holder, &edit.key, new))?)
        }
    }
}

/// The items of a key's old value.
struct Items<'a, 'py> {
    list: Bound<'py, PyList>,
    /// The places of those that the engine saw, unless it saw all.
    seen: Option<&'a Vec<usize>>,
}

impl<'py> Items<'_, 'py> {
    fn own(&self, index: usize) -> PyResult<Value<'py>> {
        self.list.get_item(self.seen.and_then(|seen| seen.get(index).copied()).unwrap_or(index))
    }

    /// By slices, so that a long history costs no more than copying its pointers.
    fn add_unseen(&self, to: &Bound<'py, PyList>) -> PyResult<()> {
        let Some(seen) = self.seen else { return Ok(()) };
        let mut start = 0;
        for end in seen.iter().copied().chain([self.list.len()]) {
            to.set_slice(to.len(), to.len(), &self.list.get_slice(start, end))?;
            start = end + 1;
        }
        Ok(())
    }
}

fn made<'py>(
    value: &BodyValue,
    old: &Items<'_, 'py>,
    shown: &Shown<'_, 'py>,
) -> PyResult<Value<'py>> {
    let py = old.list.py();
    match value {
        BodyValue::New(json) => from_json(py, json, shown),
        BodyValue::Own(index) => old.own(*index),
        BodyValue::Object(members) => {
            dict_of(py, members.iter().map(|(key, member)| (key, made(member, old, shown))))
        }
        BodyValue::Unseen => list_of(std::slice::from_ref(value), old, shown),
        BodyValue::List(items) => list_of(items, old, shown),
    }
}

fn list_of<'py>(
    items: &[BodyValue],
    old: &Items<'_, 'py>,
    shown: &Shown<'_, 'py>,
) -> PyResult<Value<'py>> {
    let list = PyList::empty(old.list.py());
    for item in items {
        match item {
            BodyValue::Unseen => old.add_unseen(&list)?,
            item => list.append(made(item, old, shown)?)?,
        }
    }
    Ok(list.into_any())
}

fn from_json<'py>(py: Python<'py>, json: &Json, shown: &Shown<'_, 'py>) -> PyResult<Value<'py>> {
    match json {
        Json::Null => Ok(py.None().into_bound(py)),
        Json::Bool(truth) => truth.into_bound_py_any(py),
        Json::Number(number) => match number.as_i64() {
            Some(whole) => whole.into_bound_py_any(py),
            None => number.as_f64().into_bound_py_any(py),
        },
        Json::String(text) => text.into_bound_py_any(py),
        Json::Array(items) => {
            let items = items.iter().map(|item| from_json(py, item, shown));
            items.collect::<PyResult<Vec<_>>>()?.into_bound_py_any(py)
        }
        Json::Object(table) => match shown.original(table) {
            Some(original) => Ok(original.clone()),
            None => dict_of(py, table.iter().map(|(key, it)| (key, from_json(py, it, shown)))),
        },
    }
}

fn dict_of<'a, 'py>(
    py: Python<'py>,
    members: impl Iterator<Item = (&'a String, PyResult<Value<'py>>)>,
) -> PyResult<Value<'py>> {
    let dict = PyDict::new(py);
    for (key, value) in members {
        dict.set_item(key, value?)?;
    }
    Ok(dict.into_any())
}
