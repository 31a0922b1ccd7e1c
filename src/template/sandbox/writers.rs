//! Values that are written out as text, which MiniJinja's fuel and strictness let through.

use std::fmt::{self, Write};

use foldhash::HashSet;
use minijinja::value::{Kwargs, Rest, Value, ValueKind, ValueOrKwargs};
use minijinja::{AutoEscape, Environment, Error, ErrorKind, State, escape_formatter, filters};

use super::size::{self, is_container};
use super::{allowance, dialect, fields, nulls, python, refusal};
use crate::limits;

const BYTES_PER_FUEL: usize = 64;
const WIDEST_INDENT: usize = 16;
/// Indenting by this many levels can take 64 bytes.
const LEVELS_PER_FUEL: usize = 4;

/// Weighs each value before it becomes text. A list that holds another twice, forty times over,
/// costs nothing to build and terabytes to print; and an undefined item would print as nothing.
pub fn add_to(environment: &mut Environment<'static>) {
    environment.set_formatter(|output, state, value| {
        if let (Some(text), AutoEscape::None) = (value.as_str(), state.auto_escape()) {
            allowance::note_written(state, text.len())?;
            return Ok(output.write_str(text)?);
        } else if dialect::is_jinja(state) {
            return python::print(output, state, value);
        } else if is_container(value) {
            weigh(state, value, 0)?;
        }
        nulls::ensure_none_inside(value)?;
        allowance::note_written(state, value.as_str().map_or(0, str::len))?;
        if matches!(state.auto_escape(), AutoEscape::Html) && value.as_str().is_some() {
            let escaped = escape(state, value)?;
            return escape_formatter(output, state, &escaped);
        }
        escape_formatter(output, state, value)
    });
    environment.add_function("debug", debug);
    let writers = [
        ("e", Value::from_function(escape)),
        ("escape", Value::from_function(escape)),
        ("format", Value::from_function(format)),
        ("join", Value::from_function(join)),
        ("pprint", Value::from_function(filters::pprint)),
        ("string", Value::from_function(string)),
        ("tojson", Value::from_function(to_json)),
    ];
    for (name, filter) in writers {
        environment.add_filter(
            name,
            move |state: &mut State<'_, '_>, arguments: Rest<ValueOrKwargs>| {
                let arguments = arguments.into_values();
                arguments.iter().try_for_each(|argument| weigh(state, argument, 0))?;
                filter.call(state, &arguments)
            },
        );
    }
}

/// MiniJinja also escapes `/`, which closes nothing once `<` is escaped, and spoils an address.
fn escape(state: &mut State<'_, '_>, value: &Value) -> Result<Value, Error> {
    nulls::ensure_none_inside(value)?;
    let escaped = filters::escape(state, value)?;
    Ok(match escaped.as_str().filter(|_| !value.is_safe()) {
        Some(text) => Value::from_safe_string(text.replace("&#x2f;", "/")),
        None => escaped,
    })
}

fn string(state: &State<'_, '_>, value: &Value) -> Result<Value, Error> {
    nulls::ensure_none_inside(value)?;
    filters::string(state, value)
}

fn join(state: &mut State<'_, '_>, arguments: Rest<ValueOrKwargs>) -> Result<Value, Error> {
    let arguments = arguments.into_values();
    fields::ensure_known(state, "join", &arguments)?;
    // First, so that its fuel has paid for the look at each item.
    let joined = Value::from_function(filters::join).call(state, &arguments)?;
    let (items, field) = (arguments.first(), fields::named_by("join", &arguments));
    match (items.filter(|items| is_container(items)), field.as_ref().and_then(Value::as_str)) {
        (Some(items), field) => items.try_iter()?.try_for_each(|item| {
            let part = field.map_or_else(|| item.clone(), |field| fields::value_at(&item, field));
            weigh(state, &part, 0).and_then(|()| nulls::ensure_none_inside(&part))
        })?,
        (None, _) => items.map_or(Ok(()), nulls::ensure_not_null)?,
    }
    Ok(joined)
}

/// Refuses an argument that the pattern has no place for, or that is null in its place.
fn ensure_all_written(pattern: &str, arguments: &[Value]) -> Result<(), Error> {
    let (mut places, mut names) = (0, HashSet::default());
    let mut parts = pattern.split('%').skip(1);
    while let Some(part) = parts.next() {
        match part.strip_prefix('(').and_then(|rest| rest.split_once(')')) {
            Some((name, _)) => _ = names.insert(name),
            None if part.is_empty() => _ = parts.next(),
            None => places += 1,
        }
    }
    let has_spare = match arguments {
        [table] if !names.is_empty() => {
            let mut values = names.iter().filter_map(|name| table.get_attr(name).ok());
            values.try_for_each(|value| nulls::ensure_none_inside(&value))?;
            let is_spare = |key: Value| key.as_str().is_none_or(|key| !names.contains(key));
            table.is_kwargs() && table.try_iter()?.any(is_spare)
        }
        _ => {
            arguments.iter().try_for_each(nulls::ensure_none_inside)?;
            arguments.len() > places
        }
    };
    if has_spare {
        let help = "write a place such as `%s` or `%.2f` for each; `{}` is no place";
        return Err(refusal::mistake("`format` has no place for an argument", help));
    }
    Ok(())
}

/// `%(name)s` can write one value any number of times.
fn format(
    state: &mut State<'_, '_>,
    pattern: &Value,
    arguments: Rest<ValueOrKwargs>,
) -> Result<Value, Error> {
    let copies = pattern.as_str().map_or(0, |pattern| pattern.matches("%(").count());
    let arguments = arguments.into_values();
    if let Some(table) = arguments.first().filter(|_| copies > 1) {
        let bytes = size::measure(state, table)?.bytes;
        size::ensure_fits(state, bytes.saturating_mul(copies))?;
    }
    pattern.as_str().map_or(Ok(()), |pattern| ensure_all_written(pattern, &arguments))?;
    let arguments = [std::slice::from_ref(pattern), &arguments].concat();
    Value::from_function(filters::format).call(state, &arguments)
}

/// MiniJinja's own `debug()` would write every variable, whatever their size.
fn debug(state: &State<'_, '_>, values: Rest<Value>) -> Result<String, Error> {
    struct Bounded(String, usize);
    impl Write for Bounded {
        fn write_str(&mut self, text: &str) -> fmt::Result {
            if self.0.len() + text.len() > self.1 {
                return Err(fmt::Error);
            }
            self.0.write_str(text)
        }
    }
    let shown: &dyn fmt::Debug = match values.as_slice() {
        [] => state,
        [one] => one,
        _ => &values.0,
    };
    let most = allowance::value_bytes(state);
    let mut text = Bounded(String::new(), most);
    write!(text, "{shown:#?}").map_err(|_| refusal::too_large(most))?;
    Ok(text.0)
}

fn to_json(value: &Value, indent: Option<Value>, options: Kwargs) -> Result<Value, Error> {
    let indent = indent.map_or_else(|| options.get("indent"), |indent| Ok(Some(indent)))?;
    if indent.as_ref().and_then(Value::as_usize).is_some_and(|columns| columns > WIDEST_INDENT) {
        return Err(refusal::new(
            format!("`tojson` indents by at most {WIDEST_INDENT}"),
            "write `tojson(2)`",
        ));
    }
    let for_html = super::spelling::in_json(value, |it| filters::tojson(it, indent, options))?;
    Ok(Value::from_safe_string(respelt(&for_html)))
}

/// MiniJinja escapes four characters for HTML, and a model reads them better as they are. `</`
/// alone stays escaped, as `<\/`, so that a value cannot close a `raw` entry's tag.
fn respelt(json: &str) -> String {
    const ESCAPES: [(&str, &str); 6] = [
        (r"\\", r"\\"),
        (r"\u003c/", r"<\/"),
        (r"\u003c", "<"),
        (r"\u003e", ">"),
        (r"\u0026", "&"),
        (r"\u0027", "'"),
    ];
    let (mut plain, mut rest) = (String::with_capacity(json.len()), json);
    while let Some(at) = rest.find('\\') {
        let known = ESCAPES.into_iter().find(|(escape, _)| rest[at..].starts_with(escape));
        let (escape, written) = known.unwrap_or(("\\", "\\"));
        plain.extend([&rest[..at], written]);
        rest = &rest[at + escape.len()..];
    }
    plain + rest
}

fn weigh(state: &State<'_, '_>, value: &Value, depth: usize) -> Result<(), Error> {
    if value.is_undefined() {
        return Err(ErrorKind::UndefinedError.into());
    } else if depth > limits::NESTING {
        return Err(refusal::too_deep(limits::NESTING));
    }
    let text = value.as_str().map_or(0, str::len);
    state.consume_fuel((1 + depth / LEVELS_PER_FUEL + text / BYTES_PER_FUEL) as u64)?;
    for item in is_container(value).then(|| value.try_iter()).transpose()?.into_iter().flatten() {
        weigh(state, &item, depth + 1)?;
        if value.kind() == ValueKind::Map {
            weigh(state, &value.get_item(&item)?, depth + 1)?;
        }
    }
    Ok(())
}
