//! A Python value, read straight into the form that templates see.

use promptc::{Data, HostObject, HostValue, Shape};
use pyo3::exceptions::PyException;
use pyo3::prelude::*;
use pyo3::types::{
    PyBool, PyDict, PyFloat, PyFrozenSet, PyInt, PyList, PyMapping, PySet, PyString, PyTuple,
};

use crate::failure;
use crate::objects::READING_OF;

pub type Value<'py> = Bound<'py, PyAny>;

/// As in `_instances.py`.
type Described<'py> = (
    Value<'py>,
    Value<'py>,
    Bound<'py, PyDict>,
    Option<Value<'py>>,
    Option<Value<'py>>,
    Option<bool>,
    bool,
);

pub const LONE_SURROGATE: &str = "holds a lone surrogate, which is not Unicode text";

/// An error gives the path to the faulty part, starting from `name`.
pub fn read(name: &str, value: Value<'_>) -> PyResult<Data> {
    let py = value.py();
    let read = Data::read(name, &Host(value));
    PyErr::take(py).map_or_else(|| read.map_err(|fault| failure::of_engine(py, [&fault])), Err)
}

/// The keys and values of a dict, a dataclass or a model.
pub fn members<'py>(what: &str, value: Value<'py>) -> PyResult<Vec<(Host<'py>, Host<'py>)>> {
    let (py, given) = (value.py(), Host(value));
    let shape = given.shape();
    let shape = match &shape {
        Ok(Shape::Other(other)) => other.shape(),
        Ok(Shape::Object(object)) if let Some(data) = &object.data => data.shape(),
        _ => return table_in(py, what, &given, shape),
    };
    table_in(py, what, &given, shape)
}

fn table_in<'py>(
    py: Python<'py>,
    what: &str,
    given: &Host<'py>,
    shape: Result<Shape<'_, Host<'py>>, String>,
) -> PyResult<Vec<(Host<'py>, Host<'py>)>> {
    let cause = match shape {
        Ok(Shape::Table(members)) => return Ok(members),
        Ok(Shape::Object(object)) => return Ok(object.attributes),
        Ok(_) => must_be("a dict, a dataclass or a pydantic model", &given.0),
        Err(cause) => cause,
    };
    Err(PyErr::take(py).unwrap_or_else(|| failure::invalid(py, what, &cause)))
}

pub struct Host<'py>(pub Value<'py>);

impl HostValue for Host<'_> {
    fn shape(&self) -> Result<Shape<'_, Self>, String> {
        let value = &self.0;
        if let Ok(text) = value.cast_exact::<PyString>() {
            return text_in(text);
        }
        if let Ok(dict) = value.cast_exact::<PyDict>() {
            return Ok(Shape::Table(dict.iter().map(|(key, it)| (Host(key), Host(it))).collect()));
        }
        let is_plain = value.is_exact_instance_of::<PyList>()
            || value.is_exact_instance_of::<PyInt>()
            || value.is_exact_instance_of::<PyBool>()
            || value.is_exact_instance_of::<PyFloat>()
            || value.is_none();
        if !is_plain && let Some(shape) = self.as_object().map_err(|error| self.raised(error))? {
            return Ok(shape);
        }
        self.as_built_in()
    }
}

impl Host<'_> {
    /// `reading_of` in `_objects.py` decides, once for each type.
    fn as_object(&self) -> PyResult<Option<Shape<'_, Self>>> {
        let value = &self.0;
        let reading = READING_OF.get(value.py())?.call1((value.get_type(),))?;
        Ok(Some(if reading.is_none() {
            return Ok(None);
        } else if let Ok(describer) = reading.cast::<PyTuple>() {
            let described = describer.get_item(0)?.call1((value,))?;
            let (names, data, attributes, text, rank, truth, extends): Described<'_> =
                described.extract()?;
            Shape::Object(Box::new(HostObject {
                names: Host(names),
                data: (!data.is(&attributes)).then(|| Host(data)),
                attributes: attributes.iter().map(|(key, it)| (Host(key), Host(it))).collect(),
                text: text.map(Host),
                rank: rank.map(Host),
                truth,
                extends,
            }))
        } else if reading.is_instance_of::<PyString>() {
            Shape::Numeral(value.str()?.to_string())
        } else {
            Shape::Other(Host(reading.call1((value,))?))
        }))
    }

    fn as_built_in(&self) -> Result<Shape<'_, Self>, String> {
        let value = &self.0;
        Ok(if let Ok(list) = value.cast::<PyList>() {
            Shape::List(list.iter().map(Host).collect())
        } else if value.is_none() {
            Shape::Null
        } else if let Ok(truth) = value.cast::<PyBool>() {
            Shape::Bool(truth.is_true())
        } else if value.is_instance_of::<PyInt>() {
            let number = value.extract::<i64>().map(i128::from);
            // The engine refuses what is past 64 bits.
            Shape::Integer(number.or_else(|_| value.extract()).unwrap_or(i128::MAX))
        } else if let Ok(number) = value.cast::<PyFloat>() {
            Shape::Float(number.value())
        } else if let Ok(text) = value.cast::<PyString>() {
            return text_in(text);
        } else if let Ok(tuple) = value.cast::<PyTuple>() {
            Shape::Tuple(tuple.iter().map(Host).collect())
        } else if let Ok(mapping) = value.cast::<PyMapping>() {
            Shape::Table(items_of(mapping).map_err(|error| self.raised(error))?)
        } else if value.is_instance_of::<PySet>() || value.is_instance_of::<PyFrozenSet>() {
            return Err("is a set, whose order changes between runs; pass it sorted".to_owned());
        } else {
            let kind = type_name(value);
            return Err(format!("is of type {kind}; convert it to a dict, a list or a str"));
        })
    }

    /// An exception's own text may quote the value. One such as Ctrl-C is left set, to be raised.
    fn raised(&self, error: PyErr) -> String {
        let py = self.0.py();
        let cause = format!("raised {} when it was read", type_name(error.value(py)));
        if !error.is_instance_of::<PyException>(py) {
            error.restore(py);
        }
        cause
    }
}

fn text_in<'a, T>(text: &'a Bound<'_, PyString>) -> Result<Shape<'a, T>, String> {
    text.to_str().map(Shape::Text).map_err(|_| LONE_SURROGATE.to_owned())
}

/// In the mapping's own order, which for an `OrderedDict` is not that of the dict under it.
fn items_of<'py>(mapping: &Bound<'py, PyMapping>) -> PyResult<Vec<(Host<'py>, Host<'py>)>> {
    let pair = |item: Value<'py>| item.extract().map(|(key, value)| (Host(key), Host(value)));
    mapping.items()?.iter().map(pair).collect()
}

pub fn must_be(wanted: &str, value: &Value<'_>) -> String {
    format!("must be {wanted}, not {}", type_name(value))
}

fn type_name(value: &Value<'_>) -> String {
    value.get_type().name().map(|name| name.to_string()).unwrap_or_default()
}
