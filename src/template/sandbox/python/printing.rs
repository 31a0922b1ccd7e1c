//! Python's `str` and `repr`.

use std::borrow::Cow;
use std::fmt::Write;

use minijinja::{State, Value};

use super::kinds::{Py, Result, items, kind, make_room, pairs, text_of, unfit, visit};
use super::letters::is_printable;
use super::objects::Range;
use crate::template::sandbox::instance::Instance;
use crate::template::sandbox::{dialect, nulls, spelling};

pub fn str<'a>(state: &mut State, value: &'a Value) -> Result<Cow<'a, str>> {
    match kind(value) {
        Py::Text(text) => Ok(text.into()),
        Py::Omitted => Ok("".into()),
        Py::Undefined => Err(unfit("cannot print", value)),
        _ if let Some((_, digits)) = spelling::decimal(value) => Ok(digits.into()),
        // Of an enum that is text too, some filters take the value and others what it prints as.
        _ if let Some(Instance { text: Some(text), data, extends, .. }) = Instance::of(value)
            && !(*extends && data.as_str().is_some() && data != text) =>
        {
            text_of(text).map(Cow::Borrowed)
        }
        _ => repr(state, value).map(Cow::Owned),
    }
}

pub fn repr(state: &mut State, value: &Value) -> Result<String> {
    let mut text = String::new();
    write_repr(state, &mut text, value, 0).map(|()| text)
}

fn write_repr(state: &mut State, out: &mut String, value: &Value, depth: usize) -> Result<()> {
    visit(state, value, depth)?;
    make_room(state, out.len())?;
    let mut write_items = |out: &mut String, opening: &str, closing: &str| {
        *out += opening;
        for (at, item) in items(state, value)?.iter().enumerate() {
            *out += if at > 0 { ", " } else { "" };
            write_repr(state, out, item, depth + 1)?;
        }
        *out += closing;
        Ok(())
    };
    match kind(value) {
        Py::Tuple if Instance::of(value).is_some() => return Err(unfit("cannot print", value)),
        Py::List => return write_items(out, "[", "]"),
        Py::Tuple => return write_items(out, "(", if value.len() == Some(1) { ",)" } else { ")" }),
        Py::View(name) => return write_items(out, &format!("{name}(["), "])"),
        Py::Dict => {
            out.push('{');
            for (at, (key, item)) in pairs(state, value)?.iter().enumerate() {
                *out += if at > 0 { ", " } else { "" };
                write_repr(state, out, key, depth + 1)?;
                *out += ": ";
                write_repr(state, out, item, depth + 1)?;
            }
            out.push('}');
        }
        Py::Text(text) if value.is_safe() => *out += &format!("Markup({})", in_quotes(text)),
        Py::Text(text) => *out += &in_quotes(text),
        // promptc's other templates keep their own rules for these three.
        _ if let Some((_, written)) =
            spelling::spelled(value).filter(|_| !dialect::is_jinja(state)) =>
        {
            *out += written;
        }
        Py::None if !dialect::is_jinja(state) => nulls::ensure_not_null(value)?,
        Py::Undefined | Py::Omitted if dialect::is_jinja(state) => *out += "Undefined",
        Py::None => *out += "None",
        Py::Bool(truth) => *out += if truth { "True" } else { "False" },
        Py::Int(number) => *out += &number.to_string(),
        Py::Float(number) => *out += &float(number),
        Py::Range(Range { start, stop, step: 1 }) => *out += &format!("range({start}, {stop})"),
        Py::Range(Range { start, stop, step }) => {
            *out += &format!("range({start}, {stop}, {step})")
        }
        _ => return Err(unfit("cannot print", value)),
    }
    Ok(())
}

pub fn in_quotes(text: &str) -> String {
    let quote = if text.contains('\'') && !text.contains('"') { '"' } else { '\'' };
    let mut out = String::from(quote);
    for c in text.chars() {
        match c {
            '\n' | '\r' | '\t' | '\\' => out.extend(c.escape_default()),
            _ if c == quote => out.extend(['\\', c]),
            _ if is_printable(c) => out.push(c),
            _ => write_escape(&mut out, c),
        }
    }
    out.push(quote);
    out
}

pub fn write_escape(out: &mut String, c: char) {
    let _ = match u32::from(c) {
        code @ ..0x100 => write!(out, "\\x{code:02x}"),
        code @ ..0x10000 => write!(out, "\\u{code:04x}"),
        code => write!(out, "\\U{code:08x}"),
    };
}

/// The conversions `s`, `r` and `a` of both kinds of format.
pub fn converted(state: &mut State, value: &Value, conversion: char) -> Result<String> {
    if conversion == 's' {
        visit(state, value, 0)?;
        return Ok(str(state, value)?.into_owned());
    }
    let mut out = String::new();
    for c in repr(state, value)?.chars() {
        if c.is_ascii() || conversion == 'r' { out.push(c) } else { write_escape(&mut out, c) }
    }
    Ok(out)
}

pub fn float(number: f64) -> String {
    if !number.is_finite() {
        return number.to_string().to_lowercase();
    }
    // Of two shortest forms that are as near, Python takes the even one.
    let shortest = format!("{number:e}");
    let digits =
        shortest.bytes().take_while(|byte| *byte != b'e').filter(u8::is_ascii_digit).count();
    let even = format!("{number:.*e}", digits - 1);
    let (mantissa, exponent) = in_parts(if even.parse() == Ok(number) { &even } else { &shortest });
    if !(-4..16).contains(&exponent) {
        return format!("{mantissa}e{exponent:+03}");
    }
    let (sign, digits) =
        (if number.is_sign_negative() { "-" } else { "" }, mantissa.replace(['-', '.'], ""));
    let Ok(whole) = usize::try_from(exponent).map(|exponent| exponent + 1) else {
        return format!("{sign}0.{}{digits}", "0".repeat(exponent.unsigned_abs() as usize - 1));
    };
    let digits = format!("{digits:0<width$}", width = whole + 1);
    format!("{sign}{}.{}", &digits[..whole], &digits[whole..])
}

/// The mantissa and exponent of what Rust's `{:e}` wrote.
pub fn in_parts(scientific: &str) -> (&str, i32) {
    let (mantissa, exponent) = scientific.split_once('e').unwrap_or((scientific, ""));
    (mantissa, exponent.parse().unwrap_or(0))
}

/// The text of a value as HTML, unless it is that already.
pub fn escaped(state: &mut State, value: &Value) -> Result<String> {
    let text = str(state, value)?;
    if value.is_safe() {
        return Ok(text.into_owned());
    }
    let marks = [("&", "&amp;"), ("<", "&lt;"), (">", "&gt;"), ("'", "&#39;"), ("\"", "&#34;")];
    make_room(state, text.len() + 4 * text.matches(['&', '<', '>', '\'', '"']).count())?;
    Ok(marks.iter().fold(text.into_owned(), |text, (mark, entity)| text.replace(mark, entity)))
}
