//! `tojson` and `pprint`, which both sort the keys of a dict.

use minijinja::{State, Value};

use super::arguments::Call;
use super::kinds::*;
use super::letters::{is_space, lines};
use super::objects::{Flavour, Pairs, Sequence, dict, list};
use super::operators::multiply;
use super::order::sorted;
use super::printing::{float, in_quotes, repr};
use crate::template::sandbox::instance::{Instance, extended};

const LINE_WIDTH: usize = 80;

pub fn to_json(state: &mut State, call: Call) -> Result {
    let [value, indent] = call.bind(["value", "indent"], 1)?;
    let indent = match indent.stated() {
        Some(width) if width.as_str().is_none() => Some(multiply(state, &" ".into(), width)?),
        text => text.cloned(),
    };
    let mut json = Json { out: String::new(), indent: indent.as_ref().and_then(Value::as_str) };
    if indent.as_ref().is_some_and(Value::is_safe)
        || json.indent.is_some_and(|it| it.contains(['<', '>', '&', '\'']))
    {
        return Err(unsupported("an indent that needs escapes", "give a number"));
    }
    pay_for_bytes(state, json.indent.map_or(0, str::len))?;
    json.value(state, &value, 0)?;
    Ok(Value::from_safe_string(json.out))
}

struct Json<'a> {
    out: String,
    indent: Option<&'a str>,
}

impl Json<'_> {
    fn value(&mut self, state: &mut State, value: &Value, depth: usize) -> Result<()> {
        visit(state, value, depth)?;
        let value = extended(value);
        let (members, opening, closing): (Vec<_>, _, _) = match kind(value) {
            Py::List | Py::Tuple => {
                (items(state, value)?.into_iter().map(|item| (None, item)).collect(), '[', ']')
            }
            Py::Dict => (
                by_key(state, value)?.into_iter().map(|(key, item)| (Some(key), item)).collect(),
                '{',
                '}',
            ),
            Py::Text(text) => return self.text(state, text),
            _ => return scalar(value).map(|word| self.out += &word),
        };
        self.out.push(opening);
        for (at, (key, item)) in members.iter().enumerate() {
            self.out += if at == 0 {
                ""
            } else if self.indent.is_some() {
                ","
            } else {
                ", "
            };
            self.new_line(state, depth + 1)?;
            if let Some(key) = key {
                self.text(
                    state,
                    &key.as_str().map_or_else(|| scalar(key), |text| Ok(text.to_owned()))?,
                )?;
                self.out += ": ";
            }
            self.value(state, item, depth + 1)?;
        }
        if !members.is_empty() {
            self.new_line(state, depth)?;
        }
        self.out.push(closing);
        Ok(())
    }

    fn new_line(&mut self, state: &mut State, depth: usize) -> Result<()> {
        let Some(indent) = self.indent else { return Ok(()) };
        make_room(state, self.out.len().saturating_add(indent.len().saturating_mul(depth)))?;
        self.out.extend(std::iter::once("\n").chain(std::iter::repeat_n(indent, depth)));
        Ok(())
    }

    fn text(&mut self, state: &mut State, text: &str) -> Result<()> {
        self.out.push('"');
        for c in text.chars() {
            match c {
                '"' | '\\' | '\n' | '\r' | '\t' => self.out.extend(c.escape_default()),
                '\x08' => self.out += "\\b",
                '\x0c' => self.out += "\\f",
                ' '..='~' if !matches!(c, '<' | '>' | '&' | '\'') => self.out.push(c),
                _ => {
                    self.out.extend(
                        c.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}")),
                    );
                    make_room(state, self.out.len())?;
                }
            }
        }
        self.out.push('"');
        make_room(state, self.out.len())
    }
}

fn scalar(value: &Value) -> Result<String> {
    Ok(match kind(value) {
        Py::None => "null".to_owned(),
        Py::Bool(truth) => truth.to_string(),
        Py::Int(number) => number.to_string(),
        Py::Float(number) => float(number).replace("nan", "NaN").replace("inf", "Infinity"),
        _ => return Err(unfit("JSON has no form for", value)),
    })
}

fn by_key(state: &mut State, table: &Value) -> Result<Vec<(Value, Value)>> {
    let all = pairs(state, table)?;
    sorted(state, all, false)
}

pub fn pretty(state: &mut State, call: Call) -> Result {
    let (value, mut out) = (in_order(state, &call.only()?, 0)?, String::new());
    write_pretty(state, &mut out, &value, 0, 0)?;
    Ok(out.into())
}

/// A copy, with the keys of each dict sorted.
fn in_order(state: &mut State, value: &Value, depth: usize) -> Result {
    visit(state, value, depth)?;
    let mut each = |all: Vec<Value>| {
        Result::from_iter(all.iter().map(|item| in_order(state, item, depth + 1)))
    };
    match kind(value) {
        _ if value
            .downcast_object_ref::<Sequence>()
            .is_some_and(|it| it.flavour == Flavour::Group) =>
        {
            Err(unsupported("`pprint` of a group", "print its `grouper` and its `list`"))
        }
        _ if Instance::of(value).is_some() => Ok(value.clone()),
        Py::List => each(value.try_iter()?.collect()).map(list),
        Py::Tuple => each(value.try_iter()?.collect()).map(tuple),
        Py::Dict => {
            let all = by_key(state, value)?
                .into_iter()
                .map(|(key, item)| Ok((key, in_order(state, &item, depth + 1)?)));
            all.collect::<Result<Pairs>>().map(dict)
        }
        _ => Ok(value.clone()),
    }
}

/// The value starts at `column`, and `after` characters follow it on its last line.
fn write_pretty(
    state: &mut State,
    out: &mut String,
    value: &Value,
    column: usize,
    after: usize,
) -> Result<()> {
    let whole = repr(state, value)?;
    make_room(state, out.len() + column)?;
    let (members, opening, closing): (Vec<_>, _, _) = match kind(value) {
        _ if column + whole.chars().count() + after <= LINE_WIDTH => {
            (Vec::new(), whole.as_str(), "")
        }
        Py::Text(text) if !value.is_safe() && !text.is_empty() => {
            return write_long_text(state, out, text, column, after);
        }
        Py::Dict => (
            pairs(state, value)?.into_iter().map(|(key, item)| (Some(key), item)).collect(),
            "{",
            "}",
        ),
        this @ (Py::List | Py::Tuple) => {
            let all = items(state, value)?.into_iter().map(|item| (None, item)).collect();
            let closing = if value.len() == Some(1) { ",)" } else { ")" };
            if let Py::List = this { (all, "[", "]") } else { (all, "(", closing) }
        }
        _ => (Vec::new(), whole.as_str(), ""),
    };
    *out += opening;
    for (at, (key, item)) in members.iter().enumerate() {
        if at > 0 {
            out.extend([",\n", &" ".repeat(column + 1)]);
        }
        let label = key
            .as_ref()
            .map(|key| repr(state, key))
            .transpose()?
            .map_or_else(String::new, |key| key + ": ");
        *out += &label;
        let after = if at + 1 == members.len() { after + closing.len() } else { 1 };
        write_pretty(state, out, item, column + 1 + label.chars().count(), after)?;
    }
    *out += closing;
    Ok(())
}

/// It is cut into literals, after line breaks and spaces.
fn write_long_text(
    state: &mut State,
    out: &mut String,
    text: &str,
    column: usize,
    after: usize,
) -> Result<()> {
    pay_for_bytes(state, text.len().saturating_mul(LINE_WIDTH / 4))?;
    let brackets = usize::from(column == 0);
    let (mut literals, mut done) = (Vec::new(), 0);
    for line in lines(text, true) {
        let fits = |start: usize, end: usize| {
            let after = if done + end == text.len() { after + brackets } else { 0 };
            column + brackets + in_quotes(&line[start..end]).chars().count() + after <= LINE_WIDTH
        };
        let starts_word =
            |(at, c): &(usize, char)| !is_space(*c) && line[..*at].ends_with(is_space);
        let (mut start, mut end) = (0, 0);
        let cuts = line.char_indices().filter(starts_word).map(|(at, _)| at);
        let is_long = !fits(0, line.len());
        for next in cuts.take_while(|_| is_long).chain([line.len()]) {
            if start < end && !fits(start, next) {
                literals.push(in_quotes(&line[start..end]));
                start = end;
            }
            end = next;
        }
        literals.push(in_quotes(&line[start..]));
        done += line.len();
        make_room(state, literals.len().saturating_mul(column + LINE_WIDTH))?;
    }
    let joined = literals.join(&format!("\n{}", " ".repeat(column + brackets)));
    *out += &if brackets > 0 && literals.len() > 1 { format!("({joined})") } else { joined };
    Ok(())
}
