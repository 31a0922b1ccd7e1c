//! Python's `%` on text, which is also the `format` filter.

use minijinja::{State, Value};

use super::kinds::*;
use super::layout::{Layout, character, ensure_plain, take, take_number};
use super::order::found;
use super::printing::converted;
use crate::template::sandbox::spelling;

pub fn formatted(state: &mut State, pattern: &Value, values: &Value) -> Result {
    ensure_plain(pattern)?;
    let is_tuple = matches!(kind(values), Py::Tuple);
    let mut unused =
        if is_tuple { items(state, values)? } else { vec![values.clone()] }.into_iter();
    let (mut out, mut rest) = (String::new(), text_of(pattern)?);
    while let Some((plain, after)) = rest.split_once('%') {
        state.consume_fuel(4)?;
        (out, rest) = (out + plain, after);
        if take(&mut rest, "%").is_some() {
            out.push('%');
            continue;
        }
        if take(&mut rest, "(").is_some() {
            let (Some((name, after)), Py::Dict) = (rest.split_once(')'), kind(values)) else {
                return Err(unfit("`%(name)s` needs a dict, not", values));
            };
            let value = found(state, values, &name.into())?;
            let value =
                value.ok_or_else(|| wrong(format!("the format has no value for `{name}`")))?;
            (unused, rest) = (vec![value].into_iter(), after);
        }
        let mut next = || unused.next().ok_or_else(|| wrong("the format has too few values"));
        let layout = layout(&mut rest, &mut next)?;
        out += &field(state, layout, &next()?)?;
        make_room(state, out.len())?;
    }
    // Python takes all that has items for a dict, whose keys need not be used.
    let is_keyed =
        matches!(kind(values), Py::Dict | Py::List | Py::Range(_) | Py::Undefined | Py::Omitted);
    if unused.len() > 0 && !is_keyed {
        return Err(wrong("the format has no place such as `%s` for a value"));
    }
    Ok((out + rest).into())
}

fn layout(rest: &mut &str, next: &mut dyn FnMut() -> Result) -> Result<Layout> {
    let mut flags = String::from_iter(std::iter::from_fn(|| take(rest, "-+ #0")));
    let mut number = |rest: &mut &str| match take(rest, "*") {
        Some(_) => int_of(&next()?),
        None => Ok(take_number(rest).unwrap_or(0) as i128),
    };
    let width = number(rest)?;
    flags += if width < 0 { "-" } else { "" };
    let precision = take(rest, ".").map(|_| number(rest).map(clamped)).transpose()?;
    take(rest, "hlL");
    let style = take(rest, "sracdiuoxXeEfFgG");
    let is_zeroed = flags.contains('0')
        && !flags.contains('-')
        && !matches!(style, Some('s' | 'r' | 'a' | 'c'));
    Ok(Layout {
        fill: is_zeroed.then_some('0'),
        align: if is_zeroed { Some('=') } else { flags.contains('-').then_some('<') },
        sign: ['+', ' '].into_iter().find(|sign| flags.contains(*sign)),
        is_alternate: flags.contains('#'),
        width: clamped(width.saturating_abs()),
        separator: None,
        precision,
        style,
    })
}

fn field(state: &mut State, layout: Layout, value: &Value) -> Result<String> {
    match (layout.style, kind(value)) {
        (None, _) => Err(wrong("a `%` in the format starts no place; `%%` writes the sign itself")),
        (Some(style @ ('s' | 'r' | 'a')), _) => {
            let text = converted(state, value, style)?;
            layout.text(state, &text, '>')
        }
        (Some('c'), this) => {
            let text = match this {
                Py::Text(text) if text.chars().count() == 1 => text.to_owned(),
                _ => character(int_of(value)?)?,
            };
            Layout { precision: None, ..layout }.text(state, &text, '>')
        }
        (Some('d' | 'i' | 'u'), Py::Float(number)) => layout.integer(state, truncated(number)?),
        (Some('d' | 'i' | 'u' | 'o' | 'x' | 'X'), _) => layout.integer(state, int_of(value)?),
        _ if let Some((number, _)) = spelling::decimal(value) => layout.float(state, number),
        (_, this) => layout
            .float(state, this.float().ok_or_else(|| unfit("a number is needed, not", value))?),
    }
}
