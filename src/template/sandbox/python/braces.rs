//! Python's `str.format`.

use minijinja::{Error, State, Value};

use super::kinds::*;
use super::layout::{Layout, character, ensure_plain, take, take_number};
use super::printing::converted;
use super::{lookup, order};
use crate::diagnostic::wording::quoted;
use crate::template::sandbox::spelling;

struct Fields<'a> {
    positional: &'a [Value],
    named: Option<&'a Value>,
    /// How many `{}` there have been.
    counted: usize,
    has_numbered: bool,
}

pub fn formatted(
    state: &mut State,
    pattern: &Value,
    positional: &[Value],
    named: Option<&Value>,
) -> Result {
    ensure_plain(pattern)?;
    let mut fields = Fields { positional, named, counted: 0, has_numbered: false };
    fields.filled(state, text_of(pattern)?, 0).map(Value::from)
}

fn malformed(part: &str) -> Error {
    wrong(format!("{} is not a valid format here", quoted(part)))
}

impl Fields<'_> {
    fn filled(&mut self, state: &mut State, mut rest: &str, depth: usize) -> Result<String> {
        let mut out = String::new();
        while let Some(at) = rest.find(['{', '}']) {
            state.consume_fuel(4)?;
            (out, rest) = (out + &rest[..at], &rest[at..]);
            if rest.starts_with("{{") || rest.starts_with("}}") {
                (out, rest) = (out + &rest[..1], &rest[2..]);
                continue;
            }
            let mut open = 0;
            let end = rest.bytes().position(|byte| {
                open += i64::from(byte == b'{') - i64::from(byte == b'}');
                open <= 0
            });
            let end = end.filter(|end| *end > 0 && depth < 2).ok_or_else(|| malformed(rest))?;
            out += &self.field(state, &rest[1..end], depth)?;
            make_room(state, out.len())?;
            rest = &rest[end + 1..];
        }
        Ok(out + rest)
    }

    fn field(&mut self, state: &mut State, field: &str, depth: usize) -> Result<String> {
        let (head, layout) = field.split_once(':').unwrap_or((field, ""));
        let value = match head.split_once('!') {
            Some((name, how @ ("s" | "r" | "a"))) => {
                let value = self.value(state, name)?;
                converted(state, &value, how.chars().next().unwrap_or('s'))?.into()
            }
            Some(_) => return Err(malformed(field)),
            None => self.value(state, head)?,
        };
        let layout = self.filled(state, layout, depth + 1)?;
        laid_out(state, &value, &layout)
    }

    fn value(&mut self, state: &mut State, name: &str) -> Result {
        let lacking =
            || wrong(format!("the format has no value for {}", quoted(&format!("{{{name}}}"))));
        let key = |part: &str| match take_number(&mut { part }) {
            Some(at) if part.bytes().all(|byte| byte.is_ascii_digit()) => Value::from(at),
            _ => part.into(),
        };
        let (first, mut rest) = name.split_at(name.find(['.', '[']).unwrap_or(name.len()));
        let mut value = match (key(first).as_usize(), self.named) {
            _ if first.is_empty() => {
                self.counted += 1;
                self.positional.get(self.counted - 1).cloned()
            }
            (Some(at), _) => {
                self.has_numbered = true;
                self.positional.get(at).cloned()
            }
            (None, Some(named)) => order::found(state, named, &first.into())?,
            (None, None) => None,
        };
        if self.has_numbered && self.counted > 0 {
            return Err(wrong("a format cannot have both `{}` and `{0}`"));
        }
        while let Some(mark) = take(&mut rest, ".[") {
            state.consume_fuel(1)?;
            let (holder, part) = (value.ok_or_else(lacking)?, rest);
            value = if mark == '.' {
                rest = part.trim_start_matches(|c| !".[".contains(c));
                lookup::attribute(&holder, &part[..part.len() - rest.len()])?
            } else {
                let (part, after) = part.split_once(']').ok_or_else(|| malformed(name))?;
                rest = after;
                lookup::item(state, &holder, &key(part))?
            };
        }
        value.filter(|_| rest.is_empty()).ok_or_else(lacking)
    }
}

fn laid_out(state: &mut State, value: &Value, written: &str) -> Result<String> {
    if written.is_empty() {
        return converted(state, value, 's');
    }
    let (mut layout, mut rest, this) = (Layout::default(), written, kind(value));
    let mut after_fill = written.chars();
    if let (Some(fill), Some('<' | '>' | '=' | '^')) =
        (after_fill.next(), after_fill.clone().next())
    {
        (layout.fill, rest) = (Some(fill), after_fill.as_str());
    }
    layout.align = take(&mut rest, "<>=^");
    layout.sign = take(&mut rest, "+- ");
    if rest.starts_with('z') {
        return Err(unsupported("`z` in a format", "round the number first, and add 0.0"));
    }
    layout.is_alternate = take(&mut rest, "#").is_some();
    if layout.fill.is_none() && take(&mut rest, "0").is_some() {
        layout.fill = Some('0');
        layout.align = layout.align.or(this.float().map(|_| '='));
    }
    layout.width = take_number(&mut rest).unwrap_or(0);
    layout.separator = take(&mut rest, ",_");
    if take(&mut rest, ".").is_some() {
        layout.precision = Some(take_number(&mut rest).ok_or_else(|| malformed(written))?);
    }
    layout.style = take(&mut rest, "sbcdoxXneEfFgG%");
    let is_bare = layout.sign.is_none() && !layout.is_alternate && layout.separator.is_none();
    let whole = this.int().filter(|_| layout.precision.is_none());
    match (this, layout.style, layout.separator) {
        _ if !rest.is_empty() => Err(malformed(written)),
        (Py::Text(text), None | Some('s'), _) if is_bare && layout.align != Some('=') => {
            layout.text(state, text, '<')
        }
        (_, Some('n'), Some(_)) | (_, Some('b' | 'o' | 'x' | 'X'), Some(',')) => {
            Err(malformed(written))
        }
        (_, Some('c'), _) if let Some(code) = whole.filter(|_| is_bare) => {
            layout.text(state, &character(code)?, '>')
        }
        (_, None | Some('b' | 'd' | 'o' | 'x' | 'X' | 'n'), _) if let Some(number) = whole => {
            layout.integer(state, number)
        }
        (Py::Float(number), None | Some('n'), _) => layout.float(state, number),
        (_, Some('e' | 'E' | 'f' | 'F' | 'g' | 'G' | '%'), _)
            if let Some(number) = this.float() =>
        {
            layout.float(state, number)
        }
        // A `Decimal` rounds its digits, and not the nearest float, so this is only to pad it.
        (_, Some('f'), _)
            if let Some((number, digits)) = spelling::decimal(value)
                && let Some((before, after)) = digits.split_once('.')
                && layout.precision.is_some_and(|places| {
                    places >= after.len()
                        && before.len().saturating_add(places) <= f64::DIGITS as usize
                })
                && !after.contains('E') =>
        {
            layout.float(state, number)
        }
        _ => Err(unfit(&format!("the format {} does not suit", quoted(written)), value)),
    }
}
