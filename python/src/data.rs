//! A Python value as JSON. What JSON cannot hold exactly is an error.

use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDict, PyFloat, PyInt, PyList, PyMapping, PyString, PyTuple};
use serde::ser::{Error, Serialize, SerializeMap, Serializer};

/// Above the engine's own limit, which has the better message. This one guards the stack.
const DEEPEST: usize = 100;

pub struct Data<'py> {
    value: Bound<'py, PyAny>,
    depth: usize,
}

impl<'py> Data<'py> {
    pub fn new(value: Bound<'py, PyAny>) -> Self {
        Data { value, depth: 0 }
    }

    fn inner(&self, value: Bound<'py, PyAny>) -> Self {
        Data { value, depth: self.depth + 1 }
    }

    fn object<S: Serializer>(
        &self,
        members: impl IntoIterator<Item = (Bound<'py, PyAny>, Bound<'py, PyAny>)>,
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        let mut object = serializer.serialize_map(None)?;
        for (key, value) in members {
            let key = text(&key).map_err(|cause| S::Error::custom(format!("a key {cause}")))?;
            object.serialize_entry(key, &self.inner(value))?;
        }
        object.end()
    }
}

impl Serialize for Data<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let value = &self.value;
        let refuse = |cause: &str| Err(S::Error::custom(cause));
        if self.depth > DEEPEST {
            refuse("it holds itself, or is nested too deeply")
        } else if value.is_instance_of::<PyString>() {
            match text(value) {
                Ok(text) => serializer.serialize_str(text),
                Err(cause) => refuse(&format!("a string {cause}")),
            }
        } else if let Ok(dict) = value.cast_exact::<PyDict>() {
            // A copy, as a mapping further in runs Python code, which may change this one.
            self.object(dict.copy().map_err(S::Error::custom)?, serializer)
        } else if let Ok(list) = value.cast::<PyList>() {
            serializer.collect_seq(list.iter().map(|item| self.inner(item)))
        } else if let Ok(tuple) = value.cast::<PyTuple>() {
            serializer.collect_seq(tuple.iter().map(|item| self.inner(item)))
        } else if value.is_none() {
            serializer.serialize_unit()
        } else if let Ok(truth) = value.cast::<PyBool>() {
            serializer.serialize_bool(truth.is_true())
        } else if value.is_instance_of::<PyInt>() {
            if let Ok(number) = value.extract() {
                serializer.serialize_i64(number)
            } else if let Ok(number) = value.extract() {
                serializer.serialize_u64(number)
            } else {
                refuse("an integer does not fit in 64 bits; pass it as a str")
            }
        } else if let Ok(number) = value.cast::<PyFloat>() {
            match number.value() {
                number if number.is_finite() => serializer.serialize_f64(number),
                _ => refuse("it holds NaN or an infinity; pass None or a str"),
            }
        } else if let Ok(mapping) = value.cast::<PyMapping>() {
            self.object(members(mapping).map_err(S::Error::custom)?, serializer)
        } else {
            let kind = type_name(value);
            refuse(&format!("it holds a value of type {kind}; convert that to a dict, list or str"))
        }
    }
}

/// In the mapping's own order, which for an `OrderedDict` is not that of the dict under it.
pub fn members<'py>(
    mapping: &Bound<'py, PyMapping>,
) -> PyResult<Vec<(Bound<'py, PyAny>, Bound<'py, PyAny>)>> {
    mapping.items()?.iter().map(|member| member.extract()).collect()
}

/// The error ends a sentence that starts with the value's name.
pub fn text<'a>(value: &'a Bound<'_, PyAny>) -> Result<&'a str, String> {
    let string = value.cast::<PyString>().map_err(|_| must_be("a str", value))?;
    string.to_str().map_err(|_| "holds a lone surrogate, which is not Unicode text".to_owned())
}

pub fn must_be(wanted: &str, value: &Bound<'_, PyAny>) -> String {
    format!("must be {wanted}, not {}", type_name(value))
}

fn type_name(value: &Bound<'_, PyAny>) -> String {
    value.get_type().name().map(|name| name.to_string()).unwrap_or_default()
}
