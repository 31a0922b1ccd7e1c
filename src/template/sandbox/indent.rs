//! Indenting: the `indent` filter, an included file, and a value that is alone on its line.

use minijinja::value::{Rest, Value, ValueOrKwargs};
use minijinja::{Environment, Error, State, filters};

use super::fields::named;
use super::size;

/// This name is written into the text that is compiled, so it must be a plain word.
pub const INCLUDED: &str = "_included";
pub const LATER_LINES: &str = "<later-lines>";

/// Spaces are paid for before they are made, at this many to a step.
const SPACES_PER_FUEL: usize = 64;
const USUAL_WIDTH: usize = 4;

pub fn add_to(environment: &mut Environment<'static>) {
    environment.add_filter("indent", indent);
    environment.add_filter(INCLUDED, included);
    environment.add_filter(LATER_LINES, later_lines);
}

/// MiniJinja's own drops the last line break.
fn indent(state: &mut State<'_, '_>, arguments: Rest<ValueOrKwargs>) -> Result<Value, Error> {
    let arguments = arguments.into_values();
    let Some(value) = arguments.first() else {
        return Value::from_function(filters::indent).call(state, &arguments);
    };
    let stated = arguments.get(1).filter(|width| !width.is_kwargs() && !width.is_none());
    let width = stated.cloned().or_else(|| named(&arguments, "width"));
    let width = width.and_then(|width| usize::try_from(width).ok()).unwrap_or(USUAL_WIDTH);
    let text = value.as_str().unwrap_or_default();
    pay_for(state, text, width)?;
    let indented = Value::from_function(filters::indent).call(state, &arguments)?;
    Ok(match ["\r\n", "\n"].into_iter().find(|end| text.ends_with(end)) {
        Some(end) => like(value, format!("{indented}{end}")),
        None => indented,
    })
}

/// The result is marked safe, or an `autoescape` block would escape it a second time.
fn included(
    state: &mut State<'_, '_>,
    text: &str,
    indent: &str,
    ends_line: bool,
) -> Result<Value, Error> {
    let text = without_last_breaks(text);
    pay_for(state, text, indent.len())?;
    let mut whole = indented(text, indent, 0);
    whole += if ends_line && !text.is_empty() { "\n" } else { "" };
    Ok(Value::from_safe_string(whole))
}

/// The template's own text has indented the first line.
fn later_lines(state: &mut State<'_, '_>, value: &Value, indent: &str) -> Result<Value, Error> {
    let Some(text) = value.as_str().filter(|text| text.contains('\n')) else {
        return Ok(value.clone());
    };
    pay_for(state, text, indent.len())?;
    Ok(like(value, indented(text, indent, 1)))
}

fn indented(text: &str, indent: &str, first: usize) -> String {
    let mut whole = String::with_capacity(text.len());
    whole.extend(pieces(text, indent, first));
    whole
}

/// The text with `indent` before each line that is not empty, from the line `first` on.
pub fn pieces<'a>(text: &'a str, indent: &'a str, first: usize) -> impl Iterator<Item = &'a str> {
    text.split_inclusive('\n').enumerate().flat_map(move |(index, line)| {
        let is_empty = matches!(line, "\n" | "\r\n");
        [if index < first || is_empty { "" } else { indent }, line]
    })
}

fn pay_for(state: &mut State<'_, '_>, text: &str, width: usize) -> Result<(), Error> {
    let spaces = width.saturating_mul(1 + memchr::memchr_iter(b'\n', text.as_bytes()).count());
    state.consume_fuel((spaces / SPACES_PER_FUEL) as u64)?;
    size::ensure_fits(state, spaces)
}

fn like(original: &Value, text: String) -> Value {
    if original.is_safe() { Value::from_safe_string(text) } else { text.into() }
}

/// Blank lines at the end of a file are an editor's doing, as they are at the end of an entry.
pub fn without_last_breaks(text: &str) -> &str {
    let last_word_end = text.trim_end().len();
    text[last_word_end..].find('\n').map_or(text, |at| &text[..last_word_end + at])
}
