//! Python's arithmetic, on numbers, text and lists.

use minijinja::{Error, State, Value};

use super::kinds::*;
use super::objects::list;
use super::percent;
use super::printing::{escaped, str};
use crate::template::sandbox::instance::extended;

enum Numbers {
    Ints(i128, i128),
    Floats(f64, f64),
}
use Numbers::*;

fn numbers(operator: &str, left: &Value, right: &Value) -> Result<Numbers> {
    let (one, other) = (kind(extended(left)), kind(extended(right)));
    let ints = one.int().zip(other.int()).map(|(left, right)| Ints(left, right));
    let floats = || one.float().zip(other.float()).map(|(left, right)| Floats(left, right));
    ints.or_else(floats).ok_or_else(|| match one {
        Py::View(_) if operator == "-" => unsupported("`-` on a view of a dict", "use `reject`"),
        Py::Undefined | Py::Other | Py::Generator(_) => {
            unfit(&format!("`{operator}` cannot take"), left)
        }
        _ => unfit(&format!("`{operator}` cannot take {} and", described(left)), right),
    })
}

fn checked(number: Option<i128>) -> Result {
    number.map(int).ok_or_else(overflow)
}

fn by_zero() -> Error {
    wrong("division by zero")
}

fn of_kind(original: &Value, items: Vec<Value>) -> Value {
    if let Py::Tuple = kind(original) { tuple(items) } else { list(items) }
}

pub fn add(state: &mut State, left: &Value, right: &Value) -> Result {
    match (kind(left), kind(right)) {
        (Py::Text(_), Py::Text(_)) if left.is_safe() || right.is_safe() => {
            let both = [escaped(state, left)?.into(), escaped(state, right)?.into()];
            Ok(Value::from_safe_string(concat(state, &both[0], &both[1])?.to_string()))
        }
        (Py::Text(_), Py::Text(_)) => concat(state, left, right),
        (Py::List, Py::List) | (Py::Tuple, Py::Tuple) => {
            let mut all = items(state, left)?;
            all.extend(items(state, right)?);
            Ok(of_kind(left, all))
        }
        _ => match numbers("+", left, right)? {
            Ints(left, right) => checked(left.checked_add(right)),
            Floats(left, right) => Ok((left + right).into()),
        },
    }
}

pub fn concat(state: &mut State, left: &Value, right: &Value) -> Result {
    let (left, right) = (str(state, left)?, str(state, right)?);
    make_room(state, left.len() + right.len())?;
    Ok([left, right].concat().into())
}

pub fn subtract(_: &mut State, left: &Value, right: &Value) -> Result {
    match numbers("-", left, right)? {
        Ints(left, right) => checked(left.checked_sub(right)),
        Floats(left, right) => Ok((left - right).into()),
    }
}

pub fn multiply(state: &mut State, left: &Value, right: &Value) -> Result {
    for (repeated, times) in [(left, right), (right, left)] {
        let Some(times) = kind(times).int() else { continue };
        let count = || {
            i64::try_from(times)
                .map(|_| clamped(times))
                .map_err(|_| wrong("the count is too large"))
        };
        match kind(repeated) {
            Py::Text(text) => {
                make_room(state, text.len().saturating_mul(count()?))?;
                return Ok(like(repeated, text.repeat(count()?)));
            }
            Py::List | Py::Tuple => {
                let once = items(state, repeated)?;
                let total = once.len().saturating_mul(count()?);
                pay_for_items(state, total)?;
                return Ok(of_kind(repeated, once.iter().cycle().take(total).cloned().collect()));
            }
            _ => {}
        }
    }
    match numbers("*", left, right)? {
        Ints(left, right) => checked(left.checked_mul(right)),
        Floats(left, right) => Ok((left * right).into()),
    }
}

pub fn divide(_: &mut State, left: &Value, right: &Value) -> Result {
    match numbers("/", left, right)? {
        Ints(_, 0) | Floats(_, 0.0) => Err(by_zero()),
        Ints(left, right) => {
            let size = quotient(left.unsigned_abs(), right.unsigned_abs());
            Ok(if (left < 0) == (right < 0) { size } else { -size }.into())
        }
        Floats(left, right) => Ok((left / right).into()),
    }
}

/// It is rounded once. Making floats of long integers first would round them too.
fn quotient(left: u128, right: u128) -> f64 {
    if left == 0 || left.max(right) < 1 << f64::MANTISSA_DIGITS {
        return left as f64 / right as f64;
    }
    let (mut bits, mut rest, mut scale) = (left / right, left % right, 1.0);
    while bits < 1 << 64 {
        (bits, rest, scale) = (bits * 2 + rest * 2 / right, rest * 2 % right, scale / 2.0);
    }
    (bits | u128::from(rest > 0)) as f64 * scale
}

/// The quotient is rounded down, so the remainder has the sign of the divisor.
fn quotient_and_remainder(operator: &str, left: &Value, right: &Value) -> Result<(Value, Value)> {
    match numbers(operator, left, right)? {
        Ints(_, 0) | Floats(_, 0.0) => Err(by_zero()),
        Ints(left, right) => {
            let (whole, rest) = (left.checked_div(right).ok_or_else(overflow)?, left % right);
            let borrow = i128::from(rest != 0 && (rest < 0) != (right < 0));
            Ok((int(whole - borrow), int(rest + borrow * right)))
        }
        Floats(left, right) => {
            let mut rest = left % right;
            let mut whole = (left - rest) / right;
            if rest != 0.0 && (rest < 0.0) != (right < 0.0) {
                (whole, rest) = (whole - 1.0, rest + right);
            }
            let nearest = whole.floor() + f64::from(whole - whole.floor() > 0.5);
            let whole = if whole == 0.0 { 0_f64.copysign(left / right) } else { nearest };
            Ok((whole.into(), rest.copysign(right).into()))
        }
    }
}

pub fn divide_down(_: &mut State, left: &Value, right: &Value) -> Result {
    Ok(quotient_and_remainder("//", left, right)?.0)
}

pub fn remainder(state: &mut State, left: &Value, right: &Value) -> Result {
    match kind(left) {
        Py::Text(_) => percent::formatted(state, left, right),
        _ => Ok(quotient_and_remainder("%", left, right)?.1),
    }
}

pub fn power(_: &mut State, left: &Value, right: &Value) -> Result {
    let (base, exponent) = match numbers("**", left, right)? {
        Ints(base, exponent @ 0..) => {
            // Past this, only whether it is odd can matter.
            let exponent = exponent.min(128 + exponent % 2);
            return checked(base.checked_pow(exponent as u32));
        }
        Ints(base, exponent) => (base as f64, exponent as f64),
        Floats(base, exponent) => (base, exponent),
    };
    match base.powf(exponent) {
        result if result.is_finite() || !base.is_finite() || !exponent.is_finite() => {
            Ok(result.into())
        }
        result if result.is_nan() => Err(unsupported("a complex number", "use `| abs` first")),
        _ if base == 0.0 => Err(by_zero()),
        _ => Err(wrong("the result of `**` is too large")),
    }
}

pub fn negate(value: &Value) -> Result {
    match kind(value) {
        Py::Float(number) => Ok((-number).into()),
        other => checked(other.int().ok_or_else(|| unfit("`-` cannot take", value))?.checked_neg()),
    }
}
