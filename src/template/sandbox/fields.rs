//! The filters that take the name of a field. MiniJinja's pass over one that no item has.

use minijinja::value::{Rest, Value, ValueKind, ValueOrKwargs};
use minijinja::{Environment, Error, State, filters};

use super::spelling::unspelled;
use super::{comparing, python, refusal};
use crate::diagnostic::is_slip;
use crate::diagnostic::wording::quoted;

const BYTES_PER_FUEL: usize = 64;
/// How many fields of the first item are compared with a name that may well be missing.
const FIELDS_COMPARED: usize = 50;

/// The filters that would take text for a list of its letters.
pub const OF_LISTS: [&str; 15] = [
    "batch",
    "chain",
    "groupby",
    "join",
    "map",
    "max",
    "min",
    "reject",
    "rejectattr",
    "select",
    "selectattr",
    "slice",
    "sort",
    "unique",
    "zip",
];

pub fn add_to(environment: &mut Environment<'static>) {
    // With each, the number of its arguments when it is given no test.
    let all = [
        ("max", Value::from_function(filters::max), None),
        ("min", Value::from_function(filters::min), None),
        ("reject", Value::from_function(filters::reject), Some(1)),
        ("rejectattr", Value::from_function(filters::rejectattr), Some(2)),
        ("select", Value::from_function(filters::select), Some(1)),
        ("selectattr", Value::from_function(filters::selectattr), Some(2)),
        ("unique", Value::from_function(filters::unique), None),
    ];
    for (name, filter, without_test) in all {
        environment.add_filter(
            name,
            move |state: &mut State<'_, '_>, arguments: Rest<ValueOrKwargs>| {
                let mut arguments = arguments.into_values();
                ensure_known(state, name, &arguments)?;
                if without_test == Some(arguments.len()) {
                    arguments.push(comparing::HOLDS.into());
                }
                filter.call(state, &arguments)
            },
        );
    }
}

/// An argument that is given by its name.
pub fn named(arguments: &[Value], name: &str) -> Option<Value> {
    arguments.last().filter(|last| last.is_kwargs())?.get_attr(name).ok()
}

/// The field that a call of `filter` names, if it names one.
pub fn named_by(filter: &str, arguments: &[Value]) -> Option<Value> {
    let in_place = match filter {
        "groupby" | "rejectattr" | "selectattr" | "sum" => arguments.get(1),
        "join" => arguments.get(2),
        _ => None,
    };
    let is_text = |field: &Value| field.kind() == ValueKind::String;
    in_place.cloned().filter(is_text).or_else(|| named(arguments, "attribute").filter(is_text))
}

/// A path such as `author.name` or `rows.0`.
pub fn value_at(item: &Value, path: &str) -> Value {
    let found = path.split('.').try_fold(item.clone(), |value, part| match part.parse() {
        _ if value.kind() == ValueKind::Invalid => Ok(value),
        Ok(index) => value.get_item_by_index(index),
        Err(_) => value.get_attr(part),
    });
    found.unwrap_or_default()
}

/// Refuses text for a list, a field that no item has, and an order among text and numbers.
pub fn ensure_known(state: &State<'_, '_>, filter: &str, arguments: &[Value]) -> Result<(), Error> {
    let Some(items) = arguments.first().filter(|items| items.try_iter().is_ok()) else {
        return Ok(());
    };
    let gives_same_text =
        filter == "join" && arguments.get(1).is_none_or(|between| between.as_str() == Some(""));
    if OF_LISTS.contains(&filter) && !gives_same_text {
        comparing::ensure_not_text(items)?;
    }
    let orders = matches!(filter, "max" | "min" | "sort");
    let Some(fields) = named_by(filter, arguments) else {
        return if orders { ensure_one_order(state, filter, items, None) } else { Ok(()) };
    };
    let test = arguments.get(2).and_then(Value::as_str).filter(|_| filter.ends_with("attr"));
    let may_be_missing = matches!(test, Some("defined" | "undefined"))
        || named(arguments, "default").is_some_and(|default| !default.is_undefined());
    let fields = fields.as_str().unwrap_or_default().split(|next| next == ',' && filter == "sort");
    for field in fields.map(str::trim).filter(|field| !field.is_empty()) {
        ensure_some_item_has(state, items, field, may_be_missing)?;
        if orders {
            ensure_one_order(state, filter, items, Some(field))?;
        }
    }
    Ok(())
}

fn ensure_some_item_has(
    state: &State<'_, '_>,
    items: &Value,
    field: &str,
    may_be_missing: bool,
) -> Result<(), Error> {
    let mut first = None;
    for item in items.try_iter()? {
        if !key_of(state, &item, Some(field))?.is_undefined() {
            return Ok(());
        }
        first.get_or_insert(item);
    }
    let Some(first) = first else { return Ok(()) };
    let keys = first.try_iter().ok().filter(|_| first.kind() == ValueKind::Map);
    let keys = keys.into_iter().flatten().take(FIELDS_COMPARED).collect::<Vec<_>>();
    state.consume_fuel(keys.len() as u64)?;
    let is_short = |name: &&str| name.len().max(field.len()) <= BYTES_PER_FUEL;
    let mut names = keys.iter().filter_map(Value::as_str).filter(is_short);
    let meant = match names.find(|name| is_slip(field, name)) {
        Some(name) => format!(", but one has {}", quoted(name)),
        None if may_be_missing => return Ok(()),
        None => String::new(),
    };
    Err(refusal::mistake(
        format!("no item has the field {}{meant}", quoted(field)),
        "mend the name; if every item may lack it, write `for x in LIST if x.FIELD | default(false)`",
    ))
}

/// Numerals in text are refused only where the result as numbers would be another.
fn ensure_one_order(
    state: &State<'_, '_>,
    filter: &str,
    items: &Value,
    field: Option<&str>,
) -> Result<(), Error> {
    let (mut first, mut numerals) = (None, Some(Vec::new()));
    for item in items.try_iter()? {
        let key = unspelled(&key_of(state, &item, field)?);
        if key.is_number() || key.kind() == ValueKind::String {
            comparing::ensure_same_sort(first.get_or_insert_with(|| key.clone()), &key)?;
        }
        match (&mut numerals, comparing::number_in(&key)) {
            (Some(all), Some(_)) => all.push(key),
            _ => numerals = None,
        }
    }
    let mut all = numerals.unwrap_or_default();
    all.sort();
    let rival = |at: usize| match filter {
        "max" => all.len() - 1,
        "min" => 0,
        _ => at.saturating_sub(1),
    };
    let is_tie =
        |at: &usize| comparing::number_in(&all[*at]) == comparing::number_in(&all[rival(*at)]);
    (0..all.len())
        .filter(|at| !is_tie(at))
        .try_for_each(|at| comparing::ensure_ordered(&all[at], &all[rival(at)]))
}

fn key_of(state: &State<'_, '_>, item: &Value, field: Option<&str>) -> Result<Value, Error> {
    state.consume_fuel(1 + (field.map_or(0, str::len) / BYTES_PER_FUEL) as u64)?;
    python::valid(field.map_or_else(|| item.clone(), |field| value_at(item, field)))
}
