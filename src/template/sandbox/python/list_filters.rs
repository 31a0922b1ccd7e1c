//! Jinja2's filters of lists and dicts.

use std::cmp::Ordering;

use minijinja::{State, Value};

use super::arguments::{Call, Given};
use super::kinds::*;
use super::lookup::{self, Path};
use super::methods::as_tuples;
use super::objects::{Flavour, list, sequence};
use super::operators::add;
use super::order::{Keyed, equal, key, order, sorted};
use super::printing::str;
use crate::template::sandbox::instance::extended;

pub fn generator(items: Vec<Value>, source: &Value) -> Value {
    sequence(Flavour::Generator, items, source)
}

fn cased(state: &State, value: Value, keeps_case: bool) -> Result {
    visit(state, &value, 0)?;
    let lowered = extended(&value).as_str().filter(|_| !keeps_case).map(str::to_lowercase);
    Ok(lowered.map_or(value, Value::from))
}

fn with_keys(
    state: &mut State,
    all: &Value,
    path: &Path,
    default: Option<&Value>,
    keeps_case: &Given,
) -> Result<Vec<Keyed>> {
    let keeps_case = keeps_case.flag_or(false)?;
    let keyed = |state: &mut State, item: Value| {
        let key = path.follow(state, &item, default)?;
        Ok((cased(state, key, keeps_case)?, item))
    };
    items(state, all)?.into_iter().map(|item| keyed(state, item)).collect()
}

fn without_keys(all: Vec<Keyed>) -> Value {
    list(all.into_iter().map(|(_, item)| item).collect())
}

pub fn default(_: &mut State, call: Call) -> Result {
    let [value, default, if_false] = call.bind(["value", "default_value", "boolean"], 1)?;
    let is_replaced = is_missing(&value) || if_false.flag_or(false)? && !value.is_true();
    Ok(if is_replaced { default.or("") } else { value.clone() })
}

pub fn attribute(_: &mut State, call: Call) -> Result {
    let [value, name] = call.bind(["obj", "name"], 2)?;
    Ok(lookup::attribute(&value, text_of(&name)?)?.unwrap_or_default())
}

pub fn first(_: &mut State, call: Call) -> Result {
    let value = call.only()?;
    let first = match kind(&value) {
        Py::Generator(generator) => generator.reversed.lock().pop().map(valid).transpose()?,
        Py::Omitted => None,
        _ if is_iterable(&value) => value.try_iter()?.next(),
        _ => return Err(unfit("there is no first item of", &value)),
    };
    Ok(first.unwrap_or_default())
}

pub fn last(state: &mut State, call: Call) -> Result {
    let value = call.only()?;
    let last = match kind(&value) {
        Py::Dict | Py::View(_) | Py::Omitted => items(state, &value)?.pop(),
        Py::Text(_) | Py::List | Py::Tuple | Py::Range(_) => {
            lookup::item(state, &value, &(-1).into())?
        }
        _ => return Err(unfit("there is no last item of", &value)),
    };
    Ok(last.unwrap_or_default())
}

/// Chance has no part in a prompt, or it could not be replayed.
pub fn random(state: &mut State, call: Call) -> Result {
    let value = call.only()?;
    match (kind(&value), length(&value)?) {
        (_, 0) => Ok(Value::UNDEFINED),
        (Py::Text(_) | Py::List | Py::Tuple | Py::Range(_), 1) => {
            lookup::by_brackets(state, &value, &0.into())
        }
        _ => Err(unsupported(
            "`random`",
            "choose in the application, so that a prompt can be replayed",
        )),
    }
}

pub fn reverse(state: &mut State, call: Call) -> Result {
    let value = call.only()?;
    if let Some(text) = value.as_str() {
        return Ok(like(&value, String::from_iter(text.chars().rev())));
    }
    let all = items(state, &value)?.into_iter().rev().collect();
    Ok(if let Py::Generator(_) = kind(&value) { list(all) } else { generator(all, &value) })
}

pub fn dict_items(state: &mut State, call: Call) -> Result {
    let value = call.only()?;
    let all = if is_missing(&value) { Vec::new() } else { as_tuples(pairs(state, &value)?) };
    Ok(generator(all, &value))
}

pub fn join(state: &mut State, call: Call) -> Result {
    let [all, between, attribute] = call.bind(["value", "d", "attribute"], 1)?;
    let (path, between, mut out) =
        (Path::new(state, attribute.stated())?, between.or(""), String::new());
    let between = str(state, &between)?;
    for (at, item) in items(state, &all)?.iter().enumerate() {
        let item = path.follow(state, item, None)?;
        out.extend([if at > 0 { &between } else { "" }, &str(state, &item)?]);
        make_room(state, out.len())?;
    }
    Ok(out.into())
}

pub fn sum(state: &mut State, call: Call) -> Result {
    let [all, attribute, start] = call.bind(["iterable", "attribute", "start"], 1)?;
    if start.as_str().is_some() {
        return Err(wrong("`sum` cannot add text; `join` does"));
    }
    let path = Path::new(state, attribute.stated())?;
    items(state, &all)?.iter().try_fold(start.or(0), |total, item| {
        let item = path.follow(state, item, None)?;
        add(state, &total, &item)
    })
}

pub fn sort(state: &mut State, call: Call) -> Result {
    let [all, reverse, keeps_case, attribute] =
        call.bind(["value", "reverse", "case_sensitive", "attribute"], 1)?;
    let paths: Vec<Path> = match attribute.as_str() {
        Some(names) => {
            pay_for_items(state, names.len())?;
            names
                .split(',')
                .map(|name| Path::new(state, Some(&name.into())))
                .collect::<Result<_>>()?
        }
        None => vec![Path::new(state, attribute.stated())?],
    };
    let (keeps_case, mut keyed) = (keeps_case.flag_or(false)?, Vec::new());
    for item in items(state, &all)? {
        let keys = paths.iter().map(|path| {
            path.follow(state, &item, None).and_then(|key| cased(state, key, keeps_case))
        });
        keyed.push((keys.collect::<Result<Vec<_>>>()?.into(), item));
    }
    sorted(state, keyed, reverse.int_or(0)? != 0).map(without_keys)
}

pub fn dict_sort(state: &mut State, call: Call) -> Result {
    let [table, keeps_case, by, reverse] =
        call.bind(["value", "case_sensitive", "by", "reverse"], 1)?;
    let by = by.text_or("key")?;
    let at = ["key", "value"].iter().position(|name| *name == by);
    let at = at.ok_or_else(|| wrong("`dictsort` sorts by `key` or by `value`"))?;
    let (all, path) =
        (as_tuples(pairs(state, &table)?).into(), Path::new(state, Some(&at.into()))?);
    let keyed = with_keys(state, &all, &path, None, &keeps_case)?;
    sorted(state, keyed, reverse.int_or(0)? != 0).map(without_keys)
}

/// The items of a call of `unique`, `min` or `max`, with their keys.
fn compared(state: &mut State, call: Call) -> Result<Vec<Keyed>> {
    let [all, keeps_case, attribute] = call.bind(["value", "case_sensitive", "attribute"], 1)?;
    let path = Path::new(state, attribute.stated())?;
    with_keys(state, &all, &path, None, &keeps_case)
}

pub fn unique(state: &mut State, call: Call) -> Result {
    let (mut seen, mut kept) = (foldhash::HashSet::default(), Vec::new());
    for (name, item) in compared(state, call)? {
        kept.extend(seen.insert(key(state, &name)?).then_some(item));
    }
    Ok(generator(kept, call.positional.first().unwrap_or(&Value::UNDEFINED)))
}

pub fn extreme(state: &mut State, call: Call) -> Result {
    let better = Some(if call.name == "max" { Ordering::Greater } else { Ordering::Less });
    let mut all = compared(state, call)?.into_iter();
    let Some(mut best) = all.next() else { return Ok(Value::UNDEFINED) };
    for next in all {
        if order(state, &next.0, &best.0)? == better {
            best = next;
        }
    }
    Ok(best.1)
}

pub fn group_by(state: &mut State, call: Call) -> Result {
    let [all, attribute, default, keeps_case] =
        call.bind(["value", "attribute", "default", "case_sensitive"], 2)?;
    let path = Path::new(state, attribute.stated())?;
    let keyed = with_keys(state, &all, &path, default.stated(), &keeps_case)?;
    let mut groups: Vec<(Value, Vec<Value>)> = Vec::new();
    for (key, item) in sorted(state, keyed, false)? {
        match groups.last_mut() {
            Some((last, members)) if equal(state, last, &key)? => members.push(item),
            _ => groups.push((key, vec![item])),
        }
    }
    let group = |(_, members): (Value, Vec<Value>)| {
        let name = path.follow(state, &members[0], default.stated())?;
        Ok(sequence(Flavour::Group, vec![name, list(members)], &Value::UNDEFINED))
    };
    groups.into_iter().map(group).collect::<Result<_>>().map(list)
}

pub fn batch(state: &mut State, call: Call) -> Result {
    let [all, count, fill] = call.bind(["value", "linecount", "fill_with"], 2)?;
    let count @ 1.. = clamped(int_of(&count)?) else {
        return Err(unsupported("a batch of no items", "give a count of 1 or more"));
    };
    let mut batches = Vec::from_iter(items(state, &all)?.chunks(count).map(<[Value]>::to_vec));
    if let Some((last, fill)) = batches.last_mut().zip(fill.stated()) {
        pay_for_items(state, count)?;
        last.resize(count, fill.clone());
    }
    pay_for_items(state, 4 * batches.len())?;
    Ok(generator(batches.into_iter().map(list).collect(), &all))
}

pub fn slices(state: &mut State, call: Call) -> Result {
    let [source, count, fill] = call.bind(["value", "slices", "fill_with"], 2)?;
    let (all, count) = (items(state, &source)?, int_of(&count)?);
    if count == 0 {
        return Err(wrong("`slice` cannot make 0 slices"));
    }
    let (length, count, mut rest) = (all.len(), clamped(count), all.into_iter());
    pay_for_items(state, count.saturating_mul(4))?;
    let slice = |number: usize| {
        let is_longer = number < length % count;
        let own = rest.by_ref().take(length / count + usize::from(is_longer));
        list(own.chain(fill.stated().filter(|_| !is_longer).cloned()).collect())
    };
    Ok(generator((0..count).map(slice).collect(), &source))
}
