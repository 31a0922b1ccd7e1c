//! The arguments of `render`. They may come from a visitor, so a wrong type is a `promptc.Error`
//! like any other fault.

use std::time::SystemTime;

use promptc::Request;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::{PyBool, PyList, PyMapping, PyString, PyTuple};

use crate::data::{self, Data, must_be};
use crate::{failure, records};

type Value<'py> = Bound<'py, PyAny>;

/// Gathered with the GIL, which is quick. The slower step to a request then needs none.
#[derive(Default)]
pub struct Arguments {
    overlays: Vec<Data>,
    vars: Vec<(PyBackedStr, Data)>,
    without: Vec<PyBackedStr>,
    max_tokens: Option<usize>,
    tools: Option<Data>,
    time: Option<PyBackedStr>,
    zone: Option<PyBackedStr>,
    key: Option<PyBackedStr>,
}

impl Arguments {
    /// A name, an inline layer, or a list of these.
    pub fn cfg(&mut self, given: Value<'_>) -> PyResult<()> {
        for overlay in one_or_many(given) {
            self.overlays.push(if overlay.is_instance_of::<PyString>() {
                Data::Text(text("a name in `cfg`", &overlay)?)
            } else if overlay.cast::<PyMapping>().is_ok() {
                Data::new(&overlay)
            } else {
                return Err(invalid(overlay.py(), "`cfg`", must_be("a name or a dict", &overlay)));
            });
        }
        Ok(())
    }

    pub fn vars(&mut self, given: Value<'_>) -> PyResult<()> {
        let mapping =
            given.cast().map_err(|_| invalid(given.py(), "`vars`", must_be("a dict", &given)))?;
        for (name, value) in data::members(mapping)? {
            self.vars.push((text("a variable's name", &name)?, Data::new(&value)));
        }
        Ok(())
    }

    pub fn without(&mut self, given: Value<'_>) -> PyResult<()> {
        for pattern in one_or_many(given) {
            self.without.push(text("a pattern in `without`", &pattern)?);
        }
        Ok(())
    }

    pub fn max_tokens(&mut self, given: Value<'_>) -> PyResult<()> {
        let Some(tokens) = given.extract().ok().filter(|_| !given.is_instance_of::<PyBool>())
        else {
            let cause = format!("must be an int from 0 to {}", usize::MAX);
            return Err(invalid(given.py(), "`max_tokens`", cause));
        };
        self.max_tokens = Some(tokens);
        Ok(())
    }

    pub fn tools(&mut self, given: Value<'_>) -> PyResult<()> {
        self.tools = Some(Data::new(&given));
        Ok(())
    }

    /// RFC 3339 text or a `datetime`.
    pub fn now(&mut self, given: Value<'_>) -> PyResult<()> {
        (self.time, self.zone) = match given.is_instance_of::<PyString>() {
            true => (Some(text("`now`", &given)?), None),
            false => records::make(given.py(), "time_and_zone", (&given,))?.extract()?,
        };
        Ok(())
    }

    pub fn key(&mut self, given: Value<'_>) -> PyResult<()> {
        self.key = Some(text("`key`", &given)?);
        Ok(())
    }

    pub fn request(&self) -> Request {
        let mut request = match &self.time {
            Some(time) => Request::new().time(time),
            None => Request::new().now(SystemTime::now()),
        };
        for overlay in &self.overlays {
            request = match overlay {
                Data::Text(name) => request.cfg(name),
                layer => request.layer(layer),
            };
        }
        request = self.vars.iter().fold(request, |request, (name, value)| request.var(name, value));
        request = self.without.iter().fold(request, |request, pattern| request.without(pattern));
        request = self.max_tokens.into_iter().fold(request, Request::max_tokens);
        request = self.tools.iter().fold(request, Request::tools);
        request = self.zone.iter().fold(request, |request, zone| request.time_zone(zone));
        self.key.iter().fold(request, |request, key| request.key(key))
    }
}

pub fn text(what: &str, value: &Value<'_>) -> PyResult<PyBackedStr> {
    data::text(value).map_err(|cause| invalid(value.py(), what, cause))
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

fn invalid(py: Python<'_>, what: &str, cause: String) -> PyErr {
    failure::with_code(py, "invalid-value", &format!("{what} {cause}"))
}
