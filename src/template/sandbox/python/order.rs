//! Python's equality, order and membership.

use std::cmp::Ordering;

use minijinja::{Error, ErrorKind, State, Value};

use super::kinds::*;
use crate::template::sandbox::instance::{Instance, extended};
use crate::template::sandbox::spelling;

pub fn equal(state: &mut State, left: &Value, right: &Value) -> Result<bool> {
    equal_at(state, left, right, 0)
}

fn equal_at(state: &mut State, left: &Value, right: &Value, depth: usize) -> Result<bool> {
    visit(state, left, depth)?;
    let (left, right) = compared(left, right);
    Ok(match kinds(left, right) {
        (Py::None, Py::Other) | (Py::Other, Py::None)
            if Instance::of(left).or(Instance::of(right)).is_some() =>
        {
            false
        }
        (Py::Text(left), Py::Text(right)) => left == right,
        (Py::Undefined, _) | (_, Py::Undefined) => return Err(ErrorKind::UndefinedError.into()),
        (Py::None, Py::None) | (Py::Omitted, Py::Omitted) => true,
        (Py::List, Py::List) | (Py::Tuple, Py::Tuple) | (Py::Range(_), Py::Range(_)) => {
            left.len() == right.len() && first_difference(state, left, right, depth)?.is_none()
        }
        (Py::Dict, Py::Dict) if left.len() == right.len() => {
            for (key, item) in pairs(state, left)? {
                match found(state, right, &key)? {
                    Some(other) if equal_at(state, &item, &other, depth + 1)? => {}
                    _ => return Ok(false),
                }
            }
            true
        }
        (Py::View("dict_keys"), Py::View("dict_keys")) => {
            let mut keys = |view| items(state, view).map(foldhash::HashSet::from_iter);
            keys(left)? == keys(right)?
        }
        (Py::View(_), Py::View(_))
        | (Py::Generator(_), Py::Generator(_))
        | (Py::Other, _)
        | (_, Py::Other) => {
            return Err(incomparable(left, right));
        }
        (left, right) => of_numbers(left, right) == Some(Some(Ordering::Equal)),
    })
}

/// What is compared in place of the application's objects.
fn compared<'a>(left: &'a Value, right: &'a Value) -> (&'a Value, &'a Value) {
    let (left, right) = (extended(left), extended(right));
    let alike = Instance::of(left).zip(Instance::of(right)).filter(|(a, b)| a.class() == b.class());
    alike.and_then(|(a, b)| a.rank.as_ref().zip(b.rank.as_ref())).unwrap_or((left, right))
}

/// A `Decimal` is compared as the nearest float, unless that hides a difference.
fn kinds<'a>(left: &'a Value, right: &'a Value) -> (Py<'a>, Py<'a>) {
    let near = |value: &'a Value, other: &Value| match (kind(value), spelling::decimal(value)) {
        (_, Some((number, digits))) if digits.len() <= f64::DIGITS as usize => match kind(other) {
            Py::Float(rival) if rival == number && number.fract() != 0.0 => Py::Other,
            _ => Py::Float(number),
        },
        (plain, _) => plain,
    };
    (near(left, right), near(right, left))
}

fn incomparable(left: &Value, right: &Value) -> Error {
    let odd = if let Py::Other = kind(right) { right } else { left };
    match kind(odd) {
        Py::Other => unfit("cannot compare", odd),
        _ => unsupported(format!("comparing {}", described(odd)), "add `| list`"),
    }
}

fn first_difference(
    state: &mut State,
    left: &Value,
    right: &Value,
    depth: usize,
) -> Result<Option<(Value, Value)>> {
    for (left, right) in left.try_iter()?.zip(right.try_iter()?) {
        if !equal_at(state, &left, &right, depth + 1)? {
            return Ok(Some((left, right)));
        }
    }
    Ok(None)
}

/// Nothing if either is no number. An integer and a float are compared exactly.
fn of_numbers(left: Py, right: Py) -> Option<Option<Ordering>> {
    let exactly = |whole: i128, float: f64| {
        let order = (whole as f64).partial_cmp(&float)?;
        let beyond = if float >= i128::MAX as f64 { Ordering::Less } else { Ordering::Equal };
        Some(order.then(beyond).then(whole.cmp(&(float as i128))))
    };
    Some(match (left.int(), right.int()) {
        (Some(left), Some(right)) => Some(left.cmp(&right)),
        (Some(left), None) => exactly(left, right.float()?),
        (None, Some(right)) => exactly(right, left.float()?).map(Ordering::reverse),
        (None, None) => left.float()?.partial_cmp(&right.float()?),
    })
}

/// Nothing if one is NaN.
pub fn order(state: &mut State, left: &Value, right: &Value) -> Result<Option<Ordering>> {
    order_at(state, left, right, 0)
}

fn order_at(
    state: &mut State,
    left: &Value,
    right: &Value,
    depth: usize,
) -> Result<Option<Ordering>> {
    visit(state, left, depth)?;
    let (left, right) = compared(left, right);
    match kinds(left, right) {
        (Py::Text(left), Py::Text(right)) => Ok(Some(left.cmp(right))),
        (Py::List, Py::List) | (Py::Tuple, Py::Tuple) => {
            match first_difference(state, left, right, depth)? {
                Some((left, right)) => order_at(state, &left, &right, depth + 1),
                None => Ok(Some(left.len().cmp(&right.len()))),
            }
        }
        (Py::Undefined, _) | (_, Py::Undefined) => Err(ErrorKind::UndefinedError.into()),
        (Py::View(_), Py::View(_)) | (Py::Other, _) | (_, Py::Other) => {
            Err(incomparable(left, right))
        }
        (one, other) => of_numbers(one, other).ok_or_else(|| {
            wrong(format!("{} cannot be ordered against {}", described(left), described(right)))
        }),
    }
}

/// The value as a key of a dict.
pub fn key(state: &mut State, value: &Value) -> Result {
    key_at(state, value, 0)
}

fn key_at(state: &mut State, value: &Value, depth: usize) -> Result {
    visit(state, value, depth)?;
    let value = extended(value);
    match kind(value) {
        Py::Text(_) | Py::None | Py::Bool(_) => Ok(value.clone()),
        Py::Int(number) => Ok(int(number)),
        Py::Float(number) => Ok(number.into()),
        Py::Tuple => {
            let keys = value.try_iter()?.map(|item| key_at(state, &item, depth + 1));
            keys.collect::<Result<_>>().map(tuple)
        }
        Py::Undefined | Py::List | Py::Dict => Err(unfit("a key cannot be", value)),
        _ => Err(unsupported(format!("{} as a key", described(value)), "use text or a number")),
    }
}

pub fn found(state: &mut State, dict: &Value, sought: &Value) -> Result<Option<Value>> {
    let sought = key(state, sought)?;
    Ok(dict.as_object().and_then(|dict| dict.get_value(&sought)))
}

pub fn contains(state: &mut State, whole: &Value, sought: &Value) -> Result<bool> {
    match kind(whole) {
        Py::Text(text) => {
            pay_for_bytes(state, text.len())?;
            return Ok(text.contains(text_of(sought)?));
        }
        Py::Dict => return Ok(found(state, whole, sought)?.is_some()),
        Py::View("dict_keys") => drop(key(state, sought)?),
        Py::View("dict_items") => match (kind(sought), sought.len()) {
            (Py::Tuple, Some(2)) => drop(key(state, &sought.get_item_by_index(0)?)?),
            _ => return Ok(false),
        },
        Py::Omitted => return Ok(false),
        _ if is_iterable(whole) => {}
        _ => return Err(unfit("`in` cannot search", whole)),
    }
    let mut each = whole.try_iter()?;
    let mut next = || match kind(whole) {
        Py::Generator(generator) => generator.reversed.lock().pop(),
        _ => each.next(),
    };
    while let Some(item) = next() {
        if equal(state, &valid(item)?, sought)? {
            return Ok(true);
        }
    }
    Ok(false)
}

/// An item after the key that it is sorted by.
pub type Keyed = (Value, Value);

/// A stable merge sort, as Rust's own cannot stop at an error.
pub fn sorted(state: &mut State, mut all: Vec<Keyed>, is_reversed: bool) -> Result<Vec<Keyed>> {
    if all.len() < 2 {
        return Ok(all);
    }
    let later = all.split_off(all.len() / 2);
    let mut earlier = sorted(state, all, is_reversed)?.into_iter().peekable();
    let mut later = sorted(state, later, is_reversed)?.into_iter().peekable();
    let ahead = if is_reversed { Ordering::Greater } else { Ordering::Less };
    let mut merged = Vec::with_capacity(earlier.len() + later.len());
    while let (Some((first, _)), Some((second, _))) = (earlier.peek(), later.peek()) {
        let order = order(state, second, first)?;
        let order = order.ok_or_else(|| unsupported("sorting NaN", "leave it out first"))?;
        merged.extend(if order == ahead { later.next() } else { earlier.next() });
    }
    merged.extend(earlier.chain(later));
    Ok(merged)
}
