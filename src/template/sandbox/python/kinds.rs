//! What a value is to Python, how it is walked, and the errors that Python would raise.

use indexmap::IndexMap;
use minijinja::value::{Tuple, Value, ValueKind};
use minijinja::{Error, ErrorKind, State};

use super::objects::{Flavour, Method, Omitted, OwnList, Range, Sequence};
use crate::limits;
use crate::template::sandbox::instance::Instance;
pub use crate::template::sandbox::refusal::unsupported;
use crate::template::sandbox::{refusal, size, spelling};

pub type Result<T = Value> = std::result::Result<T, Error>;

pub const BYTES_PER_FUEL: usize = 64;
/// No limit is as low as this, so less need not be checked.
const ALWAYS_FITS: usize = 4096;

#[derive(Clone, Copy)]
pub enum Py<'a> {
    Undefined,
    Omitted,
    None,
    Bool(bool),
    Int(i128),
    Float(f64),
    Text(&'a str),
    List,
    Tuple,
    Dict,
    Range(Range),
    View(&'static str),
    Generator(&'a Sequence),
    /// A macro, a namespace, `loop` and the like, a `Decimal`, or an integer that is too large.
    Other,
}

pub fn kind(value: &Value) -> Py<'_> {
    let Some(object) = value.as_object() else {
        return match value.kind() {
            ValueKind::String => Py::Text(value.as_str().unwrap_or_default()),
            ValueKind::Undefined => Py::Undefined,
            ValueKind::None => Py::None,
            ValueKind::Bool => Py::Bool(value.is_true()),
            _ => number(value),
        };
    };
    match value.kind() {
        ValueKind::Map if object.is::<IndexMap<Value, Value>>() || value.is_kwargs() => Py::Dict,
        ValueKind::Map if object.type_name().starts_with("minijinja") => Py::Other,
        ValueKind::Map => Py::Dict,
        ValueKind::Plain => match spelling::spelled(value) {
            _ if spelling::decimal(value).is_some() => Py::Other,
            // A parser takes a long integer for a float.
            Some((plain, written)) if !plain.is_integer() && is_integer(written) => {
                written.parse().map_or(Py::Other, Py::Int)
            }
            Some((plain, _)) => number(plain),
            None if object.is::<Omitted>() => Py::Omitted,
            None => Py::Other,
        },
        _ if value.is_tuple() => Py::Tuple,
        _ if object.is::<Instance>() => Py::Tuple,
        _ if let Some(range) = object.downcast_ref::<Range>() => Py::Range(*range),
        _ if let Some(sequence) = object.downcast_ref::<Sequence>() => match sequence.flavour {
            Flavour::Generator => Py::Generator(sequence),
            Flavour::View(name) => Py::View(name),
            Flavour::Group => Py::Tuple,
        },
        _ => Py::List,
    }
}

fn is_integer(written: &str) -> bool {
    written.trim_start_matches(['-', '+']).bytes().all(|byte| byte.is_ascii_digit())
}

fn number(value: &Value) -> Py<'static> {
    match value.is_integer() {
        true => i128::try_from(value.clone()).map_or(Py::Other, Py::Int),
        false => f64::try_from(value.clone()).map_or(Py::Other, Py::Float),
    }
}

impl Py<'_> {
    pub fn int(self) -> Option<i128> {
        match self {
            Py::Bool(truth) => Some(truth.into()),
            Py::Int(number) => Some(number),
            _ => None,
        }
    }

    pub fn float(self) -> Option<f64> {
        if let Py::Float(number) = self { Some(number) } else { Some(self.int()? as f64) }
    }
}

pub fn int(number: i128) -> Value {
    i64::try_from(number).map_or_else(|_| number.into(), Value::from)
}

pub fn tuple(items: Vec<Value>) -> Value {
    Tuple::from(items).into()
}

/// Text that is marked as safe HTML if `original` is.
pub fn like(original: &Value, text: impl AsRef<str>) -> Value {
    let text = text.as_ref();
    if original.is_safe() { Value::from_safe_string(text.to_owned()) } else { text.into() }
}

pub fn is_missing(value: &Value) -> bool {
    matches!(kind(value), Py::Undefined | Py::Omitted)
}

pub fn truth(value: &Value) -> Result<bool> {
    if value.is_undefined() { Err(ErrorKind::UndefinedError.into()) } else { Ok(value.is_true()) }
}

pub fn described(value: &Value) -> &'static str {
    match kind(value) {
        Py::Undefined | Py::Omitted => "an undefined value",
        Py::None => "none",
        Py::Bool(_) => "a truth value",
        Py::Int(_) => "an integer",
        Py::Float(_) => "a float",
        Py::Text(_) => "text",
        Py::List => "a list",
        Py::Tuple => "a tuple",
        Py::Dict => "a dict",
        Py::Range(_) => "a range",
        Py::View(_) => "a view of a dict",
        Py::Generator(_) => "a generator",
        Py::Other if spelling::decimal(value).is_some() => "a Decimal",
        Py::Other => "an object",
    }
}

/// For what Jinja2 refuses too.
pub fn wrong(message: impl Into<String>) -> Error {
    refusal::mistake(message, "Jinja2 refuses this too; mend the template or the value")
}

pub fn overflow() -> Error {
    unsupported("an integer of more than 128 bits", "use a float, or pass the digits as text")
}

pub fn truncated(number: f64) -> Result<i128> {
    match number {
        _ if !number.is_finite() => Err(wrong(format!("{number} is no integer"))),
        _ if number.abs() >= i128::MAX as f64 => Err(overflow()),
        _ => Ok(number as i128),
    }
}

/// The error for a value that is of no use here. `what` is a phrase such as `cannot loop over`.
pub fn unfit(what: &str, value: &Value) -> Error {
    let message = format!("{what} {}", described(value));
    match kind(value) {
        Py::Undefined => ErrorKind::UndefinedError.into(),
        Py::Generator(_) => refusal::mistake(message, "add `| list` or `| join`"),
        _ if let Some(Method(name)) = value.downcast_object_ref() => refusal::mistake(
            format!("{what} the method `{name}`"),
            "call it with `()`; for a key of that name, write `['NAME']`",
        ),
        _ if let Some(it) = Instance::of(value) => refusal::mistake(
            format!("{what} an object of the class `{}`", it.class()),
            "use one of its fields, such as an enum's `.value`, or pass it as plain data",
        ),
        Py::Other if is_huge(value) => overflow(),
        _ if spelling::decimal(value).is_some() => {
            refusal::mistake(message, "add `| float` or `| string`")
        }
        Py::Other => refusal::mistake(message, "use one of its fields, or call it"),
        _ => wrong(message),
    }
}

pub fn text_of(value: &Value) -> Result<&str> {
    value.as_str().ok_or_else(|| unfit("text is needed, not", value))
}

pub fn int_of(value: &Value) -> Result<i128> {
    kind(value).int().ok_or_else(|| unfit("an integer is needed, not", value))
}

/// A count or width. Less than none is none, and too many is left to the limits.
pub fn clamped(number: i128) -> usize {
    usize::try_from(number.max(0)).unwrap_or(usize::MAX)
}

/// Refuses text of this size before it is made.
pub fn make_room(state: &mut State, bytes: usize) -> Result<()> {
    if bytes > ALWAYS_FITS { size::ensure_fits(state, bytes) } else { Ok(()) }
}

pub fn pay_for_items(state: &mut State, items: usize) -> Result<()> {
    make_room(state, items.saturating_mul(size::ITEM_BYTES))?;
    size::charge_items(state, items)
}

pub fn pay_for_bytes(state: &State, bytes: usize) -> Result<()> {
    state.consume_fuel((bytes / BYTES_PER_FUEL) as u64)
}

/// Pays for a look at one value, `depth` containers down.
pub fn visit(state: &State, value: &Value, depth: usize) -> Result<()> {
    if depth > limits::TEMPLATE_VALUE_DEPTH {
        return Err(refusal::too_deep(limits::TEMPLATE_VALUE_DEPTH));
    }
    pay_for_bytes(state, BYTES_PER_FUEL + value.as_str().map_or(0, str::len))
}

pub fn length(value: &Value) -> Result<usize> {
    let length = match kind(value) {
        Py::Omitted => Some(0),
        Py::Other if size::is_loop(value) => value.get_attr("length")?.as_usize(),
        Py::Generator(_) | Py::Other => None,
        _ => value.len(),
    };
    length.ok_or_else(|| unfit("there is no length of", value))
}

pub fn is_iterable(value: &Value) -> bool {
    use Py::*;
    matches!(
        kind(value),
        Omitted | Text(_) | List | Tuple | Dict | Range(_) | View(_) | Generator(_)
    )
}

/// What a loop over it gives. This uses a generator up.
pub fn items(state: &mut State, value: &Value) -> Result<Vec<Value>> {
    if !is_iterable(value) {
        return Err(unfit("cannot loop over", value));
    }
    pay_for_items(state, value.len().unwrap_or(0))?;
    Ok(match kind(value) {
        Py::Omitted => Vec::new(),
        Py::Generator(generator) => {
            generator.rest().into_iter().map(valid).collect::<Result<_>>()?
        }
        _ if let Some(list) = value.downcast_object_ref::<Vec<Value>>() => list.clone(),
        _ if let Some(list) = value.downcast_object_ref::<OwnList>() => {
            list.contents.lock().clone()
        }
        _ => value.try_iter()?.collect(),
    })
}

/// An item of a generator, or the error that stands in its place.
pub fn valid(item: Value) -> Result {
    match item.kind() {
        ValueKind::Invalid => {
            Value::from(vec![item]).try_iter()?.checked().next().unwrap_or(Ok(Value::UNDEFINED))
        }
        _ => Ok(item),
    }
}

pub fn pairs(state: &mut State, value: &Value) -> Result<Vec<(Value, Value)>> {
    let (Py::Dict, Some(object)) = (kind(value), value.as_object()) else {
        return Err(unfit("a dict is needed, not", value));
    };
    pay_for_items(state, 2 * value.len().unwrap_or(0))?;
    Ok(object.try_iter_pairs().into_iter().flatten().collect())
}

/// A dict's pairs, or the items of a list of pairs.
pub fn pairs_in(state: &mut State, value: &Value) -> Result<Vec<(Value, Value)>> {
    if let Py::Dict | Py::Omitted = kind(value) {
        return pairs(state, value);
    }
    let pair = |state: &mut State, item: &Value| match <[Value; 2]>::try_from(items(state, item)?) {
        Ok(both) => Ok(both.into()),
        Err(_) => Err(wrong("each item must be a pair of a key and a value")),
    };
    items(state, value)?.iter().map(|item| pair(state, item)).collect()
}

/// An integer of more than 128 bits.
pub fn is_huge(value: &Value) -> bool {
    matches!(kind(value), Py::Other)
        && spelling::unspelled(value).is_number()
        && spelling::decimal(value).is_none()
}
