//! The arguments of `render`, as a request. They may come from a visitor, so a wrong type is a
//! `promptc.Error` like any other fault.

use std::time::SystemTime;

use promptc::Request;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyList, PyMapping, PyString, PyTuple};

use crate::data::{self, Data, must_be};
use crate::{failure, records};

type Value<'py> = Bound<'py, PyAny>;

/// A name, an inline layer, or a list of these.
pub fn cfg(mut request: Request, given: &Value<'_>) -> PyResult<Request> {
    for overlay in one_or_many(given) {
        request = if overlay.is_instance_of::<PyString>() {
            request.cfg(text("a name in `cfg`", &overlay)?)
        } else if overlay.cast::<PyMapping>().is_ok() {
            request.layer(Data::new(overlay))
        } else {
            return Err(invalid(given.py(), "`cfg`", must_be("a name or a dict", &overlay)));
        };
    }
    Ok(request)
}

pub fn vars(mut request: Request, given: &Value<'_>) -> PyResult<Request> {
    let mapping =
        given.cast().map_err(|_| invalid(given.py(), "`vars`", must_be("a dict", given)))?;
    for (name, value) in data::members(mapping)? {
        request = request.var(text("a variable's name", &name)?, Data::new(value));
    }
    Ok(request)
}

pub fn without(mut request: Request, given: &Value<'_>) -> PyResult<Request> {
    for pattern in one_or_many(given) {
        request = request.without(text("a pattern in `without`", &pattern)?);
    }
    Ok(request)
}

pub fn max_tokens(request: Request, given: &Value<'_>) -> PyResult<Request> {
    match given.extract() {
        Ok(tokens) if !given.is_instance_of::<PyBool>() => Ok(request.max_tokens(tokens)),
        _ => {
            let cause = format!("must be an int from 0 to {}", usize::MAX);
            Err(invalid(given.py(), "`max_tokens`", cause))
        }
    }
}

/// RFC 3339 text or a `datetime`. With neither, the present.
pub fn now(request: Request, given: Option<&Value<'_>>) -> PyResult<Request> {
    let Some(given) = given else { return Ok(request.now(SystemTime::now())) };
    if given.is_instance_of::<PyString>() {
        return Ok(request.time(text("`now`", given)?));
    }
    let (time, zone): (String, Option<String>) =
        records::make(given.py(), "time_and_zone", (given,))?.extract()?;
    Ok(match zone {
        Some(zone) => request.time(&time).time_zone(&zone),
        None => request.time(&time),
    })
}

pub fn text<'a>(what: &str, value: &'a Value<'_>) -> PyResult<&'a str> {
    data::text(value).map_err(|cause| invalid(value.py(), what, cause))
}

fn one_or_many<'py>(given: &Value<'py>) -> Vec<Value<'py>> {
    if let Ok(list) = given.cast::<PyList>() {
        list.iter().collect()
    } else if let Ok(tuple) = given.cast::<PyTuple>() {
        tuple.iter().collect()
    } else {
        vec![given.clone()]
    }
}

fn invalid(py: Python<'_>, what: &str, cause: String) -> PyErr {
    failure::with_code(py, "invalid-value", &format!("{what} {cause}"))
}
