//! TOML.

use std::path::Path;
use std::sync::Arc;

use serde_json::Number;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::{malformed, too_deep};
use crate::config::{Member, Node, Value};
use crate::diagnostic::{Diagnostic, Result};
use crate::limits;
use crate::origin::Source;
use crate::source::Format;

/// The values of top-level keys that are `unused` are checked for syntax, but not built.
pub fn parse(source: &Arc<Source>, unused: fn(&str) -> bool) -> Result<Node> {
    let table = DeTable::parse(&source.text).map_err(|error| invalid(source, &error))?;
    let members = members(source, table.into_inner(), 0, unused)?;
    Ok(Node { origin: source.at(0..0), value: Value::Table(members) })
}

fn invalid(source: &Arc<Source>, error: &toml::de::Error) -> Diagnostic {
    let origin = source.at(error.span().unwrap_or_default());
    let cause = error.message();
    if cause.contains("recurs") {
        return too_deep(&origin);
    }
    let failure = malformed("TOML", cause, &origin);
    if Format::of(Path::new(&source.name)).is_none() {
        failure.with_help("with no known extension it is read as TOML; for text, use .md or .txt, or `assistant.system_prompts+=…`")
    } else if cause.contains("escape") || cause.contains("unicode value") {
        failure.with_help("write a backslash as \\\\, or use a literal string: '…' or '''…'''")
    } else if cause.contains("duplicate") {
        failure.with_help("state each key once; several entries each take a [[double]] header")
    } else {
        failure
    }
}

fn members(
    source: &Arc<Source>,
    table: DeTable<'_>,
    depth: usize,
    unused: fn(&str) -> bool,
) -> Result<Vec<Member>> {
    let mut members = Vec::with_capacity(table.len());
    for (key, value) in table {
        let key = source.at(key.span()).holding(source.text.adopt(key.into_inner()));
        let node = if unused(&key) {
            Node { origin: key.origin.clone(), value: Value::Null }
        } else {
            convert(source, value, depth + 1)?
        };
        members.push(Member { key, node });
    }
    Ok(members)
}

fn convert(source: &Arc<Source>, value: Spanned<DeValue<'_>>, depth: usize) -> Result<Node> {
    let origin = source.at(value.span());
    if depth > limits::NESTING {
        return Err(too_deep(&origin));
    }
    // Dates, and numbers that JSON cannot hold, stay as written.
    let number_or_text = |number: Option<Number>| {
        number.map_or_else(|| Value::Text(source.text.share(origin.written())), Value::Number)
    };
    let value = match value.into_inner() {
        DeValue::String(string) => Value::Text(source.text.adopt(string)),
        DeValue::Boolean(truth) => Value::Bool(truth),
        DeValue::Integer(integer) => {
            let parsed = i64::from_str_radix(integer.as_str(), integer.radix());
            number_or_text(parsed.ok().map(Number::from))
        }
        DeValue::Float(float) => {
            number_or_text(float.as_str().parse().ok().and_then(Number::from_f64))
        }
        DeValue::Datetime(_) => number_or_text(None),
        DeValue::Array(items) => {
            let items = items.into_iter().map(|item| convert(source, item, depth + 1));
            Value::List(items.collect::<Result<_>>()?)
        }
        DeValue::Table(table) => Value::Table(members(source, table, depth, |_| false)?),
    };
    Ok(Node { origin, value })
}
