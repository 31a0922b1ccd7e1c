//! As much of a caller's request body as the engine asks to see, as JSON.

use promptc::BodyView;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDict, PyFloat, PyInt, PyList, PyMapping, PySlice, PyString};
use serde_json::{Map, Number, Value as Json, json};

use crate::objects::AS_DATA;
use crate::value::Value;

/// The one key of what stands in for a value that is not shown. It holds that value's number.
const STAND_IN: &str = "(not shown)";
/// The engine reads nothing so deep, or so far into one key. These end a value that holds itself.
const DEEPEST: usize = 10;
const MOST_VALUES: usize = 200_000;

pub struct Shown<'a, 'py> {
    view: &'a BodyView,
    /// How many values of the present key have been shown.
    values: usize,
    /// The values that have a stand-in.
    hidden: Vec<Value<'py>>,
    /// The places of the messages that were shown, in order.
    pub messages: Vec<usize>,
}

#[derive(Clone, Copy, PartialEq)]
enum Detail {
    Whole,
    /// For a message that the engine can only move.
    Outline,
}

impl<'a, 'py> Shown<'a, 'py> {
    pub fn new(view: &'a BodyView) -> Self {
        Shown { view, values: 0, hidden: Vec::new(), messages: Vec::new() }
    }

    pub fn request(&mut self, request: &Bound<'py, PyDict>) -> PyResult<Json> {
        let mut shown = Map::new();
        for (key, value) in request {
            let Ok(key) = key.extract::<String>() else { continue };
            self.values = 0;
            let json = match as_data(&value)?.cast::<PyList>() {
                Ok(messages) if key == self.view.messages_key => self.leading(messages)?,
                _ => self.show(&value, Detail::Whole, 0)?,
            };
            shown.insert(key, json);
        }
        Ok(shown.into())
    }

    /// The caller's own value, if this stands in for one.
    pub fn original(&self, table: &Map<String, Json>) -> Option<&Value<'py>> {
        let number = table.get(STAND_IN).filter(|_| table.len() == 1)?.as_u64()?;
        self.hidden.get(usize::try_from(number).ok()?)
    }

    fn leading(&mut self, messages: &Bound<'py, PyList>) -> PyResult<Json> {
        let (mut shown, mut counted) = (Vec::new(), 0);
        let role_key = PyString::intern(messages.py(), "role");
        for (place, message) in messages.iter().enumerate() {
            let is_leading = counted < self.view.leading;
            if !is_leading && !self.view.shows_later_system {
                break;
            }
            if self.is_system(&message, &role_key)? {
                shown.push(self.show(&message, Detail::Whole, 1)?);
            } else if is_leading {
                let is_table = as_data(&message)?.is_instance_of::<PyDict>();
                let detail = if is_table { Detail::Outline } else { Detail::Whole };
                let json = self.show(&message, detail, 1)?;
                counted +=
                    usize::from(!self.view.counts_only_with_parts || !json["parts"].is_null());
                shown.push(json);
            } else {
                continue;
            }
            self.messages.push(place);
        }
        Ok(shown.into())
    }

    fn is_system(&self, message: &Value<'py>, key: &Bound<'py, PyString>) -> PyResult<bool> {
        let role = match message.cast::<PyDict>() {
            Ok(dict) => dict.get_item(key)?,
            Err(_) if message.is_instance_of::<PyMapping>() => message.get_item(key).ok(),
            Err(_) => message.getattr_opt(key)?,
        };
        let role = role.as_ref().and_then(|role| role.cast::<PyString>().ok()?.to_str().ok());
        Ok(role.is_some_and(|role| self.view.system_roles.contains(&role)))
    }

    fn show(&mut self, given: &Value<'py>, detail: Detail, depth: usize) -> PyResult<Json> {
        let value = as_data(given)?;
        self.values += 1;
        let shown = if let Ok(text) = value.cast::<PyString>() {
            self.text(text, detail)?
        } else if value.is_none() {
            Some(Json::Null)
        } else if let Ok(truth) = value.cast::<PyBool>() {
            Some(truth.is_true().into())
        } else if value.is_instance_of::<PyInt>() {
            value.extract::<i64>().ok().map(Json::from)
        } else if let Ok(number) = value.cast::<PyFloat>() {
            Number::from_f64(number.value()).map(Json::from)
        } else if depth >= DEEPEST || self.values > MOST_VALUES {
            None
        } else if let Ok(list) = value.cast::<PyList>() {
            let items = list.iter().map(|item| self.show(&item, detail, depth + 1));
            Some(items.collect::<PyResult<_>>()?)
        } else if let Ok(dict) = value.cast::<PyDict>() {
            self.table(dict, detail, depth)?
        } else {
            None
        };
        Ok(shown.unwrap_or_else(|| self.stand_in(given)))
    }

    fn text(&self, text: &Bound<'py, PyString>, detail: Detail) -> PyResult<Option<Json>> {
        let length = self.view.read_characters;
        let shown = match detail == Detail::Outline && text.len()? > length {
            true => text.get_item(PySlice::new(text.py(), 0, length.cast_signed(), 1))?,
            false => text.clone().into_any(),
        };
        Ok(shown.extract::<&str>().ok().map(Json::from))
    }

    fn table(
        &mut self,
        dict: &Bound<'py, PyDict>,
        detail: Detail,
        depth: usize,
    ) -> PyResult<Option<Json>> {
        let mut shown = Map::new();
        // Gathered first, as reading an object runs Python code, which may change the dict.
        for (key, value) in Vec::from_iter(dict) {
            let Ok(key) = key.extract::<String>() else { return Ok(None) };
            let is_read = detail == Detail::Whole || self.view.read_keys.contains(&key.as_str());
            let depth = if is_read { depth + 1 } else { DEEPEST };
            shown.insert(key, self.show(&value, detail, depth)?);
        }
        Ok(Some(shown.into()))
    }

    fn stand_in(&mut self, value: &Value<'py>) -> Json {
        self.hidden.push(value.clone());
        json!({ STAND_IN: self.hidden.len() - 1 })
    }
}

/// One level of an SDK's object as a dict, any sequence as a list, and "not given" as `None`.
pub fn as_data<'py>(value: &Value<'py>) -> PyResult<Value<'py>> {
    let is_plain = value.is_instance_of::<PyString>()
        || value.is_exact_instance_of::<PyDict>()
        || value.is_instance_of::<PyList>()
        || value.is_instance_of::<PyInt>()
        || value.is_instance_of::<PyFloat>()
        || value.is_none();
    match is_plain {
        true => Ok(value.clone()),
        false => AS_DATA.get(value.py())?.call1((value,)),
    }
}
