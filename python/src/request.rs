//! The arguments of `render`. They may come from a visitor, so a wrong type is a `promptc.Error`
//! like any other fault.

use std::time::SystemTime;

use promptc::{Data, Request};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::{PyDict, PyList, PyMapping, PyString, PyTuple};

use crate::failure::invalid;
use crate::records;
use crate::value::{self, LONE_SURROGATE, Value, must_be};

/// Those that the engine reads and checks by name, as it does for `serve`.
const FIELDS: [&str; 4] = ["without", "max_tokens", "tools", "key"];

/// Gathered with the GIL. The step to a request then needs none.
#[derive(Default)]
pub struct Arguments {
    overlays: Vec<Overlay>,
    vars: Vec<(PyBackedStr, Data)>,
    fields: Vec<(&'static str, Data)>,
    time: Option<PyBackedStr>,
    zone: Option<PyBackedStr>,
}

enum Overlay {
    Name(PyBackedStr),
    Layer(Data),
}

impl Arguments {
    pub fn set(&mut self, name: &str, given: Value<'_>) -> PyResult<()> {
        match name {
            "cfg" => self.cfg(given),
            "vars" => self.vars(given),
            "now" => self.now(given),
            _ => {
                let unknown = || PyTypeError::new_err(format!("unexpected argument '{name}'"));
                let name = FIELDS.into_iter().find(|field| *field == name).ok_or_else(unknown)?;
                self.fields.push((name, value::read(name, given)?));
                Ok(())
            }
        }
    }

    pub fn set_all(&mut self, keywords: Option<Bound<'_, PyDict>>) -> PyResult<()> {
        let mut given = keywords.into_iter().flatten().filter(|(_, value)| !value.is_none());
        given.try_for_each(|(name, value)| self.set(&text("a keyword", &name)?, value))
    }

    /// A name, an inline layer, or a list of these.
    pub fn cfg(&mut self, given: Value<'_>) -> PyResult<()> {
        for overlay in one_or_many(given) {
            self.overlays.push(if overlay.is_instance_of::<PyString>() {
                Overlay::Name(text("a name in `cfg`", &overlay)?)
            } else if overlay.cast::<PyMapping>().is_ok() {
                Overlay::Layer(value::read("cfg", overlay)?)
            } else {
                return Err(invalid(overlay.py(), "`cfg`", &must_be("a name or a dict", &overlay)));
            });
        }
        Ok(())
    }

    fn vars(&mut self, given: Value<'_>) -> PyResult<()> {
        let members = value::members("`vars`", given)?;
        self.vars.reserve(members.len());
        for (name, value) in members {
            let name = text("a variable's name", &name.0)?;
            let data = value::read(&name, value.0)?;
            self.vars.push((name, data));
        }
        Ok(())
    }

    /// RFC 3339 text or a `datetime`.
    fn now(&mut self, given: Value<'_>) -> PyResult<()> {
        (self.time, self.zone) = match given.is_instance_of::<PyString>() {
            true => (Some(text("`now`", &given)?), None),
            false => records::make(given.py(), "time_and_zone", (&given,))?.extract()?,
        };
        Ok(())
    }

    /// It takes no Python object, as one that is dropped without the GIL has to queue on a lock.
    pub fn request(&self) -> Request {
        let mut request = match &self.time {
            Some(time) => Request::new().time(time),
            None => Request::new().now(SystemTime::now()),
        };
        for overlay in &self.overlays {
            request = match overlay {
                Overlay::Name(name) => request.cfg(name),
                Overlay::Layer(layer) => request.layer(layer),
            };
        }
        for (name, value) in &self.vars {
            request = request.data(name, value.clone());
        }
        for (name, value) in &self.fields {
            request = request.field(name, value);
        }
        match &self.zone {
            Some(zone) => request.time_zone(zone),
            None => request,
        }
    }
}

pub fn text(what: &str, value: &Value<'_>) -> PyResult<PyBackedStr> {
    let refused = |cause: &str| invalid(value.py(), what, cause);
    let string = value.cast::<PyString>().map_err(|_| refused(&must_be("a str", value)))?;
    PyBackedStr::try_from(string.clone()).map_err(|_| refused(LONE_SURROGATE))
}

pub fn optional_text(what: &str, given: Option<Value<'_>>) -> PyResult<Option<String>> {
    given.map(|given| Ok(text(what, &given)?.to_string())).transpose()
}

/// The names in a str, or in a list of them.
pub fn names(what: &str, given: Value<'_>) -> PyResult<Vec<PyBackedStr>> {
    one_or_many(given).iter().map(|name| text(what, name)).collect()
}

fn one_or_many(given: Value<'_>) -> Vec<Value<'_>> {
    if let Ok(list) = given.cast::<PyList>() {
        list.iter().collect()
    } else if let Ok(tuple) = given.cast::<PyTuple>() {
        tuple.iter().collect()
    } else {
        vec![given]
    }
}
