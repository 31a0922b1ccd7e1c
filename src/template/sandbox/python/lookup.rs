//! `a.b`, `a[b]` and `a[b:c]`. With a dot, Jinja2 tries an attribute first; with brackets, an item.

use minijinja::{State, Value};

use super::kinds::*;
use super::objects::{Flavour, Method, Range, Sequence, list, readers_of};
use super::order::found;
use crate::template::sandbox::instance::{Instance, extended};

const OF_TEXT: &str = "capitalize casefold center count encode endswith expandtabs find format \
    format_map index isalnum isalpha isascii isdecimal isdigit isidentifier islower isnumeric \
    isprintable isspace istitle isupper join ljust lower lstrip maketrans partition removeprefix \
    removesuffix replace rfind rindex rjust rpartition rsplit rstrip split splitlines startswith \
    strip swapcase title translate upper zfill";
const OF_LIST: &str = "append clear copy count extend index insert pop remove reverse sort";
const OF_DICT: &str = "clear copy fromkeys get items keys pop popitem setdefault update values";
const OF_INT: &str = "as_integer_ratio bit_count bit_length conjugate from_bytes to_bytes";
const OF_FLOAT: &str = "as_integer_ratio conjugate fromhex hex is_integer";
const OF_GENERATOR: &str = "close send throw";
const FIELDS: &str = "real imag numerator denominator start stop step";

fn is_among(names: &str, name: &str) -> bool {
    names.split(' ').any(|one| one == name)
}

/// Whether a value of some type has this attribute. If none has, a dot can only find an item.
pub fn may_be_attribute(name: &str) -> bool {
    let all = [OF_TEXT, OF_LIST, OF_DICT, OF_INT, OF_FLOAT, OF_GENERATOR, FIELDS];
    name.starts_with("__") || all.iter().any(|names| is_among(names, name))
}

pub fn is_attribute_of_dict(name: &str) -> bool {
    name.starts_with("__") || is_among(OF_DICT, name)
}

pub fn has_method(value: &Value, name: &str) -> bool {
    let names = match kind(value) {
        Py::Text(_) => OF_TEXT,
        Py::List => OF_LIST,
        Py::Dict => OF_DICT,
        Py::Tuple | Py::Range(_) => "count index",
        Py::Int(_) | Py::Bool(_) => OF_INT,
        Py::Float(_) => OF_FLOAT,
        Py::Generator(_) => OF_GENERATOR,
        _ => return false,
    };
    is_among(names, name)
}

/// Python's own `getattr`.
pub fn attribute(value: &Value, name: &str) -> Result<Option<Value>> {
    let this = kind(value);
    Ok(match (this, name) {
        (Py::Undefined | Py::Omitted, _) => return Err(unfit("there is no field of", value)),
        _ if name.starts_with("__") && name.ends_with("__") => {
            return Err(unsupported(format!("the attribute `{name}`"), "use a filter or a test"));
        }
        (Py::Other | Py::Tuple, _) if let Some(it) = Instance::of(value) => it.attribute(name)?,
        _ if has_method(value, name) => Some(Value::from_object(Method(name.to_owned()))),
        (Py::Int(_) | Py::Bool(_), "real" | "numerator") => this.int().map(int),
        (Py::Int(_) | Py::Bool(_), "imag") => Some(0.into()),
        (Py::Int(_) | Py::Bool(_), "denominator") => Some(1.into()),
        (Py::Float(number), "real") => Some(number.into()),
        (Py::Float(_), "imag") => Some(0.0.into()),
        (Py::Range(range), "start") => Some(range.start.into()),
        (Py::Range(range), "stop") => Some(range.stop.into()),
        (Py::Range(range), "step") => Some(range.step.into()),
        (Py::Other | Py::Tuple, _) => value.as_object().and_then(|it| it.get_value_by_str(name)),
        _ => None,
    })
}

/// Python's own `value[key]`.
pub fn item(state: &mut State, value: &Value, key: &Value) -> Result<Option<Value>> {
    let at = |length: usize| {
        let at = kind(extended(key)).int()?;
        usize::try_from(if at < 0 { at + length as i128 } else { at })
            .ok()
            .filter(|at| *at < length)
    };
    Ok(match kind(value) {
        Py::Undefined | Py::Omitted => return Err(unfit("there is no item of", value)),
        Py::Dict if matches!(kind(key), Py::List | Py::Dict | Py::Omitted) => None,
        Py::Dict => found(state, value, key)?,
        Py::Text(text) => {
            pay_for_bytes(state, text.len())?;
            let letter = at(text.chars().count()).and_then(|at| text.chars().nth(at));
            letter.map(|letter| like(value, letter.to_string()))
        }
        Py::List | Py::Tuple | Py::Range(_) => {
            at(value.len().unwrap_or(0)).map(|at| value.get_item_by_index(at)).transpose()?
        }
        // What it extends, or its own code, may have items.
        _ if Instance::of(value).is_some() && key.as_str().is_none() => {
            return Err(unfit("there is no item of", value));
        }
        _ => None,
    })
}

pub fn by_dot(state: &mut State, value: &Value, name: &Value) -> Result {
    match attribute(value, text_of(name)?)? {
        Some(found) => Ok(found),
        None => Ok(item(state, value, name)?.unwrap_or_default()),
    }
}

pub fn by_brackets(state: &mut State, value: &Value, key: &Value) -> Result {
    let key = extended(key);
    match (item(state, value, key)?, key.as_str()) {
        (None, Some(name)) => Ok(attribute(value, name)?.unwrap_or_default()),
        (found, _) => Ok(found.unwrap_or_default()),
    }
}

pub fn slice(
    state: &mut State,
    value: &Value,
    start: &Value,
    stop: &Value,
    step: &Value,
) -> Result {
    let (Py::Text(_) | Py::List | Py::Tuple | Py::Range(_)) = kind(value) else {
        return Err(unfit("cannot slice", value));
    };
    let stated = |bound: &Value| (!bound.is_none()).then(|| int_of(bound)).transpose();
    let (length, most) = (length(value)? as i128, i128::from(i64::MAX));
    let step = stated(step)?.unwrap_or(1).clamp(-most, most);
    let (least, last) = match step {
        0 => return Err(wrong("the step of a slice cannot be 0")),
        1.. => (0, length),
        _ => (-1, length - 1),
    };
    let placed = |at: i128| if at < 0 { at + length } else { at }.clamp(least, last);
    let start = stated(start)?.map_or(if step > 0 { least } else { last }, placed);
    let stop = stated(stop)?.map_or(if step > 0 { last } else { least }, placed);
    let count = Range { start: start as i64, stop: stop as i64, step: step as i64 }.len();
    let (skipped, stride) =
        (clamped(if step > 0 { start } else { last - start }), clamped(step.abs()));
    Ok(match kind(value) {
        Py::Text(text) if step > 0 => {
            like(value, String::from_iter(text.chars().skip(skipped).step_by(stride).take(count)))
        }
        Py::Text(text) => like(
            value,
            String::from_iter(text.chars().rev().skip(skipped).step_by(stride).take(count)),
        ),
        Py::Range(range) => {
            let scaled = |at: i128, from: i64| {
                let exact = at * i128::from(range.step) + i128::from(from);
                i64::try_from(exact).map_err(|_| wrong("the range is too large"))
            };
            let (start, stop) = (scaled(start, range.start)?, scaled(stop, range.start)?);
            Value::from_object(Range { start, stop, step: scaled(step, 0)? })
        }
        this => {
            pay_for_items(state, count)?;
            let item = |at| value.get_item_by_index(clamped(start + at as i128 * step));
            let items = (0..count).map(item).collect::<Result<_>>()?;
            if let Py::Tuple = this { tuple(items) } else { list(items) }
        }
    })
}

/// What the `attribute` of a filter names, such as `author.name` or `rows.0`.
pub struct Path(Vec<Value>);

impl Path {
    pub fn new(state: &mut State, attribute: Option<&Value>) -> Result<Path> {
        let Some(text) = attribute.and_then(Value::as_str) else {
            return Ok(Path(Vec::from_iter(attribute.cloned())));
        };
        pay_for_items(state, text.len())?;
        let part = |part: &str| match part.parse::<u64>() {
            Ok(at) if !part.starts_with('+') => Value::from(at),
            _ => part.into(),
        };
        Ok(Path(text.split('.').map(part).collect()))
    }

    pub fn follow(&self, state: &mut State, item: &Value, default: Option<&Value>) -> Result {
        self.0.iter().try_fold(item.clone(), |item, part| {
            state.consume_fuel(1)?;
            let found = by_brackets(state, &item, part)?;
            Ok(default.filter(|_| is_missing(&found)).cloned().unwrap_or(found))
        })
    }
}

/// What MiniJinja can loop over in its place.
pub fn looped(state: &mut State, value: &Value) -> Result {
    let reading = readers_of(value);
    match value.downcast_object::<Sequence>() {
        Some(generator) if generator.flavour == Flavour::Generator => {
            Ok(Value::make_iterable(move || {
                let (generator, left) = (generator.clone(), generator.reversed.lock().len());
                Counted(std::iter::from_fn(move || generator.reversed.lock().pop()), left)
            }))
        }
        None if reading.is_some() => {
            let items = items(state, value)?;
            Ok(Value::make_object_iterable((items, reading), |(items, _)| {
                Box::new(items.iter().cloned())
            }))
        }
        _ if let Py::Omitted = kind(value) => Ok(list(Vec::new())),
        // MiniJinja would not know the `loop.length` of a text.
        _ if value.as_str().is_some() => items(state, value).map(list),
        _ if is_iterable(value) => Ok(value.clone()),
        _ => Err(unfit("cannot loop over", value)),
    }
}

/// Tells MiniJinja the `loop.length`.
struct Counted<I>(I, usize);

impl<I: Iterator> Iterator for Counted<I> {
    type Item = I::Item;

    fn next(&mut self) -> Option<I::Item> {
        self.1 = self.1.saturating_sub(1);
        self.0.next()
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.1, Some(self.1))
    }
}
