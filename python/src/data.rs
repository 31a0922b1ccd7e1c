//! A Python value as JSON. What JSON cannot hold exactly is an error.

use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::{PyBool, PyDict, PyFloat, PyInt, PyList, PyMapping, PyString, PyTuple};
use serde::ser::{Error, Serialize, Serializer};

/// Above the engine's own limit, which has the better message. This one guards the stack.
const DEEPEST: usize = 100;
/// A list that holds another many times over is small in Python, and endless here.
const MOST_VALUES: usize = 4_000_000;

type Value<'py> = Bound<'py, PyAny>;

/// The shape of a value, which shares its text with Python and can be read without the GIL.
pub enum Data {
    Null,
    Bool(bool),
    Signed(i64),
    Unsigned(u64),
    Float(f64),
    Text(PyBackedStr),
    List(Vec<Data>),
    Object(Vec<(PyBackedStr, Data)>),
    /// Why it cannot be used. The engine reports that, with the value's name.
    Refused(String),
}

impl Data {
    pub fn new(value: &Value<'_>) -> Self {
        Reader { values: 0 }.read(value, 0).unwrap_or_else(Data::Refused)
    }
}

impl Serialize for Data {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Data::Null => serializer.serialize_unit(),
            Data::Bool(truth) => serializer.serialize_bool(*truth),
            Data::Signed(number) => serializer.serialize_i64(*number),
            Data::Unsigned(number) => serializer.serialize_u64(*number),
            Data::Float(number) => serializer.serialize_f64(*number),
            Data::Text(text) => serializer.serialize_str(text),
            Data::List(items) => serializer.collect_seq(items),
            Data::Object(members) => {
                serializer.collect_map(members.iter().map(|(key, value)| (key.as_str(), value)))
            }
            Data::Refused(cause) => Err(S::Error::custom(cause)),
        }
    }
}

struct Reader {
    values: usize,
}

impl Reader {
    fn read(&mut self, value: &Value<'_>, depth: usize) -> Result<Data, String> {
        self.values += 1;
        if depth > DEEPEST {
            Err("it holds itself, or is nested too deeply".to_owned())
        } else if self.values > MOST_VALUES {
            Err(format!("it holds more than {MOST_VALUES} values"))
        } else if value.is_instance_of::<PyString>() {
            text(value).map(Data::Text).map_err(|cause| format!("a string {cause}"))
        } else if let Ok(dict) = value.cast_exact::<PyDict>() {
            // A copy, as a mapping further in runs Python code, which may change this one.
            self.object(dict.copy().map_err(|error| error.to_string())?, depth)
        } else if let Ok(list) = value.cast::<PyList>() {
            self.list(list.iter(), depth)
        } else if let Ok(tuple) = value.cast::<PyTuple>() {
            self.list(tuple.iter(), depth)
        } else if value.is_none() {
            Ok(Data::Null)
        } else if let Ok(truth) = value.cast::<PyBool>() {
            Ok(Data::Bool(truth.is_true()))
        } else if value.is_instance_of::<PyInt>() {
            let signed = value.extract().map(Data::Signed);
            signed
                .or_else(|_| value.extract().map(Data::Unsigned))
                .map_err(|_| "an integer does not fit in 64 bits; pass it as a str".to_owned())
        } else if let Ok(number) = value.cast::<PyFloat>() {
            match number.value() {
                number if number.is_finite() => Ok(Data::Float(number)),
                _ => Err("it holds NaN or an infinity; pass None or a str".to_owned()),
            }
        } else if let Ok(mapping) = value.cast::<PyMapping>() {
            self.object(members(mapping).map_err(|error| error.to_string())?, depth)
        } else {
            let kind = type_name(value);
            Err(format!("it holds a value of type {kind}; convert that to a dict, list or str"))
        }
    }

    fn list<'py>(
        &mut self,
        items: impl Iterator<Item = Value<'py>>,
        depth: usize,
    ) -> Result<Data, String> {
        items.map(|item| self.read(&item, depth + 1)).collect::<Result<_, _>>().map(Data::List)
    }

    fn object<'py>(
        &mut self,
        members: impl IntoIterator<Item = (Value<'py>, Value<'py>)>,
        depth: usize,
    ) -> Result<Data, String> {
        let mut object = Vec::new();
        for (key, value) in members {
            let key = text(&key).map_err(|cause| format!("a key {cause}"))?;
            object.push((key, self.read(&value, depth + 1)?));
        }
        Ok(Data::Object(object))
    }
}

/// In the mapping's own order, which for an `OrderedDict` is not that of the dict under it.
pub fn members<'py>(mapping: &Bound<'py, PyMapping>) -> PyResult<Vec<(Value<'py>, Value<'py>)>> {
    mapping.items()?.iter().map(|member| member.extract()).collect()
}

/// The error ends a sentence that starts with the value's name.
pub fn text(value: &Value<'_>) -> Result<PyBackedStr, String> {
    let string = value.cast::<PyString>().map_err(|_| must_be("a str", value))?;
    PyBackedStr::try_from(string.clone())
        .map_err(|_| "holds a lone surrogate, which is not Unicode text".to_owned())
}

pub fn must_be(wanted: &str, value: &Value<'_>) -> String {
    format!("must be {wanted}, not {}", type_name(value))
}

fn type_name(value: &Value<'_>) -> String {
    value.get_type().name().map(|name| name.to_string()).unwrap_or_default()
}
