//! Jinja2's filters of numbers.

use minijinja::{State, Value};

use super::arguments::Call;
use super::kinds::*;
use super::letters::ensure_plain_digits;
use super::operators::{divide, multiply, negate, power};
use crate::template::sandbox::spelling;

/// A float has no digits past this many places.
const MOST_PLACES: i128 = 400;

/// Without the underscores that may stand between its digits.
fn bare(text: &str, base: u32) -> Result<Option<String>> {
    let text = text.trim();
    if text.chars().any(|c| c.is_numeric() && !c.is_ascii())
        && !text.chars().any(char::is_alphabetic)
    {
        ensure_plain_digits(text)?;
    }
    let is_digit = |c: char| c.is_digit(base);
    let is_between =
        |(at, _)| text[..at].ends_with(is_digit) && text[at + 1..].starts_with(is_digit);
    Ok(text.match_indices('_').all(is_between).then(|| text.replace('_', "")))
}

fn parsed_int(text: &str, base: i128) -> Result<Option<i128>> {
    let text = text.trim().to_ascii_lowercase();
    let unsigned = text.strip_prefix(['-', '+']).unwrap_or(&text);
    let prefixes = [("0x", 16), ("0o", 8), ("0b", 2)];
    let prefixed =
        prefixes.iter().filter(|(_, own)| base == 0 || base == *own).find_map(|(prefix, own)| {
            let digits = unsigned.strip_prefix(prefix)?;
            Some((digits.strip_prefix('_').unwrap_or(digits), *own))
        });
    let (digits, base @ 2..=36) = prefixed.unwrap_or((unsigned, if base == 0 { 10 } else { base }))
    else {
        return Ok(None);
    };
    let base = base as u32;
    let is_numeral = |bare: &String| !bare.is_empty() && bare.chars().all(|c| c.is_digit(base));
    let Some(digits) =
        bare(digits, base)?.filter(|bare| is_numeral(bare) && digits.trim() == digits)
    else {
        return Ok(None);
    };
    let size = i128::from_str_radix(&digits, base).map_err(|_| overflow())?;
    Ok(Some(if text.starts_with('-') { -size } else { size }))
}

fn as_float(value: &Value) -> Result<Option<f64>> {
    match kind(value) {
        Py::Text(text) => Ok(bare(text, 10)?.and_then(|bare| bare.parse().ok())),
        _ if let Some((number, _)) = spelling::decimal(value) => Ok(Some(number)),
        Py::Undefined | Py::Omitted | Py::Other => Err(unfit("a number cannot be made of", value)),
        other => Ok(other.float()),
    }
}

pub fn to_int(_: &mut State, call: Call) -> Result {
    let [value, default, base] = call.bind(["value", "default", "base"], 1)?;
    let exact = match kind(&value) {
        Py::Text(text) => parsed_int(text, base.int_or(10)?)?,
        Py::Float(number) if !number.is_nan() => Some(truncated(number)?),
        other => other.int(),
    };
    let near = as_float(&value)?.filter(|number| number.is_finite() && exact.is_none());
    Ok(exact.or(near.map(truncated).transpose()?).map_or_else(|| default.or(0), int))
}

pub fn to_float(_: &mut State, call: Call) -> Result {
    let [value, default] = call.bind(["value", "default"], 1)?;
    Ok(as_float(&value)?.map_or_else(|| default.or(0.0), Value::from))
}

pub fn abs(_: &mut State, call: Call) -> Result {
    let value = call.only()?;
    match kind(&value) {
        Py::Float(number) => Ok(number.abs().into()),
        Py::Int(..0) => negate(&value),
        other => other.int().map(int).ok_or_else(|| unfit("`abs` cannot take", &value)),
    }
}

pub fn round(state: &mut State, call: Call) -> Result {
    let [value, precision, method] = call.bind(["value", "precision", "method"], 1)?;
    let this = kind(&value);
    let number = this.float().ok_or_else(|| unfit("`round` cannot take", &value))?;
    let towards = match method.text_or("common")? {
        "ceil" => f64::ceil,
        "floor" => f64::floor,
        "common" if precision.is_none() => {
            return this.int().map_or_else(|| truncated(number.round_ties_even()), Ok).map(int);
        }
        "common" => return rounded(this, number, precision.int_or(0)?),
        _ => return Err(wrong("the method of `round` must be common, ceil or floor")),
    };
    let scale = power(state, &10.into(), &precision.or(0))?;
    let scaled = multiply(state, &value, &scale)?;
    let whole = if let Py::Float(scaled) = kind(&scaled) {
        int(truncated(towards(scaled))?)
    } else {
        scaled
    };
    divide(state, &whole, &scale)
}

/// A half goes to the even neighbour.
fn rounded(this: Py, number: f64, places: i128) -> Result {
    let to_tens = |whole: i128, has_fraction: bool| {
        let unit =
            u32::try_from(places.unsigned_abs()).ok().and_then(|zeros| 10_u128.checked_pow(zeros));
        let Some(unit) = unit else { return Ok(0) };
        let (units, rest) = (whole.unsigned_abs() / unit, whole.unsigned_abs() % unit);
        let is_up = rest * 2 > unit || rest * 2 == unit && (has_fraction || units % 2 == 1);
        let size = i128::try_from((units + u128::from(is_up)) * unit).map_err(|_| overflow())?;
        Result::Ok(size * whole.signum())
    };
    Ok(match this.int() {
        Some(whole) if places >= 0 => int(whole),
        Some(whole) => int(to_tens(whole, false)?),
        None if !number.is_finite() || places > MOST_PLACES => number.into(),
        None if places >= 0 => {
            format!("{number:.*}", clamped(places)).parse().unwrap_or(number).into()
        }
        None => {
            (to_tens(truncated(number)?, number.fract() != 0.0)? as f64).copysign(number).into()
        }
    })
}

pub fn file_size(_: &mut State, call: Call) -> Result {
    let [value, binary] = call.bind(["value", "binary"], 1)?;
    let bytes = as_float(&value)?.filter(|bytes| !bytes.is_nan());
    let bytes = bytes.ok_or_else(|| unfit("`filesizeformat` needs a number, not", &value))?;
    let (base, units) = match binary.flag_or(false)? {
        true => (1024_i128, ["KiB", "MiB", "GiB", "TiB", "PiB", "EiB", "ZiB", "YiB"]),
        false => (1000, ["kB", "MB", "GB", "TB", "PB", "EB", "ZB", "YB"]),
    };
    if bytes < base as f64 {
        let plural = if bytes == 1.0 { "" } else { "s" };
        return Ok(format!("{} Byte{plural}", truncated(bytes)?).into());
    }
    let at = (0..7).find(|at| (bytes as i128) < base.pow(at + 2)).unwrap_or(7);
    Ok(format!("{:.1} {}", base as f64 * bytes / base.pow(at + 2) as f64, units[at as usize])
        .into())
}
