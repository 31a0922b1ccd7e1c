//! The methods of Python's lists, tuples and dicts, and the way to those of text.

use std::sync::Arc;

use minijinja::tests::is_sameas;
use minijinja::value::Tuple;
use minijinja::{Error, ErrorKind, State, Value};

use super::arguments::{Call, UNNAMED};
use super::kinds::*;
use super::objects::{Contents, Flavour, Own, Pairs, dict, list, readers_of, sequence};
use super::order::{equal, found, key, sorted};
use super::{copies, dates, lookup, printing, text_methods};
use crate::diagnostic::wording::quoted;
use crate::template::sandbox::instance::Instance;
use crate::template::sandbox::{dialect, refusal, size};

/// MiniJinja asks this about each method that it does not know.
pub fn call(state: &mut State, this: &Value, name: &str, arguments: &[Value]) -> Result {
    if let Some(object) = this.downcast_object_ref() {
        return of_instance(state, object, name, arguments);
    }
    let call = Call::new(name, arguments);
    call.pay(state, 0)?;
    if name == "fromkeys"
        && state.env().globals().any(|(name, it)| name == "dict" && is_sameas(&it, this))
    {
        return of_dict(state, this, call);
    }
    let is_macro = || {
        this.get_attr(name)
            .is_ok_and(|item| item.as_object().is_some() && matches!(kind(&item), Py::Other))
    };
    if !lookup::has_method(this, name) || !dialect::is_jinja(state) && is_macro() {
        return Err(if is_missing(this) {
            unfit("there is no method of", this)
        } else {
            ErrorKind::UnknownMethod.into()
        });
    }
    let result = match (kind(this), name) {
        (Py::Text(_), _) => text_methods::call(state, this, call),
        (Py::Dict, _) => of_dict(state, this, call),
        (Py::List | Py::Tuple | Py::Range(_), _) => of_list(state, this, call),
        (Py::Float(number), "is_integer") => call.none().map(|()| (number.fract() == 0.0).into()),
        (other, "bit_length") if let Some(number) = other.int() => {
            call.none().map(|()| (u128::BITS - number.unsigned_abs().leading_zeros()).into())
        }
        _ => Err(ErrorKind::UnknownMethod.into()),
    };
    result.map_err(|error| match error.kind() {
        ErrorKind::UnknownMethod => unsupported(
            format!("the method `{name}`"),
            "do this in the application, and pass the result",
        ),
        _ => error,
    })
}

fn of_instance(state: &mut State, this: &Instance, name: &str, arguments: &[Value]) -> Result {
    let is_inherited = (this.extends || this.is_data) && lookup::has_method(&this.data, name);
    match dates::call(this, name, arguments) {
        Some(result) => result,
        None if is_inherited => call(state, &this.data, name, arguments),
        None if this.withholds(name) => Err(this.refusal(name)),
        None => Err(ErrorKind::UnknownMethod.into()),
    }
}

/// The list or dict, if it may change now.
fn changeable<'a, T: Contents + 'static>(
    state: &mut State,
    this: &'a Value,
    call: Call,
) -> Result<&'a Own<T>> {
    let method = call.name;
    match this.downcast_object_ref::<Own<T>>() {
        _ if !dialect::is_jinja(state) => Err(unsupported(
            format!("`{method}` outside a Jinja file"),
            "keep the value in a namespace, as in `{% set ns.all = ns.all + [item] %}`",
        )),
        None => {
            copies::ask_for(state);
            let help = "change a copy: `{% set NAME = NAME.copy() %}`";
            Err(unsupported(format!("`{method}` on a value that is shared"), help))
        }
        Some(own) if Arc::strong_count(&own.readers) > 1 => Err(unsupported(
            format!("`{method}` on a value that a loop or filter is still reading"),
            "let that read a copy, with `| list`",
        )),
        Some(own) => Ok(own),
    }
}

/// Refuses what could make `holder` hold itself, which would never be freed.
pub fn ensure_storable(
    state: &mut State,
    holder: &Value,
    value: &Value,
    depth: usize,
) -> Result<()> {
    visit(state, value, depth)?;
    let address = |value: &Value| readers_of(value).map(|it| Arc::as_ptr(&it));
    let inside = match kind(value) {
        Py::List | Py::Dict if address(value).is_some_and(|it| Some(it) == address(holder)) => {
            return Err(refusal::new("a list or dict cannot hold itself", "store a copy"));
        }
        _ if Instance::of(value).is_some() => return Ok(()),
        Py::List | Py::Tuple => items(state, value)?,
        Py::Dict => pairs(state, value)?.into_iter().map(|(_, item)| item).collect(),
        Py::View(_) | Py::Generator(_) | Py::Other => return Err(unfit("cannot store", value)),
        _ => return Ok(()),
    };
    inside.iter().try_for_each(|item| ensure_storable(state, holder, item, depth + 1))
}

fn position(state: &mut State, all: &[Value], sought: &Value) -> Result<usize> {
    for (at, item) in all.iter().enumerate() {
        if equal(state, item, sought)? {
            return Ok(at);
        }
    }
    Err(wrong("the list does not hold the value"))
}

fn of_list(state: &mut State, this: &Value, call: Call) -> Result {
    let length = length(this)?;
    let from_start = |at: i128| if at < 0 { at + length as i128 } else { at };
    let place = |at: i128| clamped(from_start(at)).min(length);
    match call.name {
        "copy" => call.none().and_then(|()| items(state, this)).map(list),
        "count" => {
            let (sought, all) = (call.only()?, items(state, this)?);
            let each = all.iter().map(|item| equal(state, item, &sought).map(usize::from));
            each.sum::<Result<usize>>().map(Value::from)
        }
        "index" => {
            let [sought, start, end] = call.bind([UNNAMED; 3], 1)?;
            let (start, end, all) =
                (place(start.int_or(0)?), place(end.int_or(i128::MAX)?), items(state, this)?);
            Ok((start + position(state, &all[start..end.max(start)], &sought)?).into())
        }
        name => {
            let contents = &changeable::<Vec<Value>>(state, this, call)?.contents;
            let insert = |state: &mut State, at: usize, new: Vec<Value>| {
                new.iter().try_for_each(|item| ensure_storable(state, this, item, 0))?;
                make_room(state, (length + new.len()) * size::ITEM_BYTES)?;
                pay_for_bytes(state, length - at)?;
                contents.lock().splice(at..at, new);
                Result::Ok(())
            };
            match name {
                "append" => insert(state, length, vec![call.only()?])?,
                "insert" => {
                    let [at, item] = call.bind([UNNAMED; 2], 2)?;
                    insert(state, place(int_of(&at)?), vec![item.clone()])?;
                }
                "extend" => {
                    let new = items(state, &call.only()?)?;
                    insert(state, length, new)?;
                }
                "pop" => {
                    let at = usize::try_from(from_start(call.bind([UNNAMED], 0)?[0].int_or(-1)?));
                    let at = at
                        .ok()
                        .filter(|at| *at < length)
                        .ok_or_else(|| wrong("the list has no such item"))?;
                    pay_for_bytes(state, length - at)?;
                    return Ok(contents.lock().remove(at));
                }
                "remove" => {
                    let all = items(state, this)?;
                    let at = position(state, &all, &call.only()?)?;
                    contents.lock().remove(at);
                }
                "sort" if call.positional.is_empty() => {
                    let is_reversed = call.bind(["reverse"], 0)?[0].int_or(0)? != 0;
                    let all =
                        items(state, this)?.into_iter().map(|item| (item.clone(), item)).collect();
                    let all = sorted(state, all, is_reversed)?;
                    *contents.lock() = all.into_iter().map(|(_, item)| item).collect();
                }
                _ => {
                    call.none()?;
                    pay_for_bytes(state, length)?;
                    if name == "clear" {
                        contents.lock().clear()
                    } else {
                        contents.lock().reverse()
                    }
                }
            }
            Ok(().into())
        }
    }
}

/// What `dict(…)` and `update(…)` are given.
pub fn given_pairs(state: &mut State, call: Call) -> Result<Pairs> {
    let [first] = Call { named: None, ..call }.bind([UNNAMED], 0)?;
    let first = first.0.map(|first| pairs_in(state, &first)).transpose()?;
    keyed(state, first.into_iter().flatten().chain(call.named_pairs()))
}

pub fn keyed(state: &mut State, all: impl IntoIterator<Item = (Value, Value)>) -> Result<Pairs> {
    all.into_iter().map(|(name, item)| Ok((key(state, &name)?, item))).collect()
}

pub fn as_tuples(pairs: Vec<(Value, Value)>) -> Vec<Value> {
    pairs.into_iter().map(|(key, item)| Tuple::from([key, item]).into()).collect()
}

fn of_dict(state: &mut State, this: &Value, call: Call) -> Result {
    let mut view = |name: &'static str, part: fn(Vec<(Value, Value)>) -> Vec<Value>| {
        call.none()?;
        Ok(sequence(Flavour::View(name), part(pairs(state, this)?), this))
    };
    match call.name {
        "items" => view("dict_items", as_tuples),
        "keys" => view("dict_keys", |all| all.into_iter().map(|(key, _)| key).collect()),
        "values" => view("dict_values", |all| all.into_iter().map(|(_, item)| item).collect()),
        "get" => {
            let [name, default] = call.bind([UNNAMED; 2], 1)?;
            Ok(found(state, this, &name)?.unwrap_or_else(|| default.or(())))
        }
        "copy" => {
            call.none().and_then(|()| pairs(state, this)).map(|all| dict(Pairs::from_iter(all)))
        }
        "fromkeys" => {
            let [names, item] = call.bind([UNNAMED; 2], 1)?;
            let (names, item) = (items(state, &names)?, item.or(()));
            keyed(state, names.into_iter().map(|name| (name, item.clone()))).map(dict)
        }
        _ => change_dict(state, this, call),
    }
}

fn change_dict(state: &mut State, this: &Value, call: Call) -> Result {
    let contents = &changeable::<Pairs>(state, this, call)?.contents;
    match call.name {
        "update" => {
            let new = given_pairs(state, call)?;
            new.values().try_for_each(|item| ensure_storable(state, this, item, 0))?;
            contents.lock().extend(new);
        }
        "setdefault" => {
            let [name, default] = call.bind([UNNAMED; 2], 1)?;
            let (name, default) = (key(state, &name)?, default.or(()));
            ensure_storable(state, this, &default, 0)?;
            return Ok(contents.lock().entry(name).or_insert(default).clone());
        }
        "pop" => {
            let [name, default] = call.bind([UNNAMED; 2], 1)?;
            let name = key(state, &name)?;
            pay_for_items(state, length(this)? / 8)?;
            let item = contents.lock().shift_remove(&name).or(default.0);
            return item.map_or_else(|| Err(no_key(state, &name)), Ok);
        }
        "popitem" => {
            let last = call.none().map(|()| contents.lock().pop())?;
            return last
                .map(|(key, item)| tuple(vec![key, item]))
                .ok_or_else(|| wrong("the dict is empty"));
        }
        _ => call.none().map(|()| contents.lock().clear())?,
    }
    Ok(().into())
}

fn no_key(state: &mut State, name: &Value) -> Error {
    let message =
        |name: std::borrow::Cow<str>| wrong(format!("the dict has no key {}", quoted(&name)));
    printing::str(state, name).map_or_else(|error| error, message)
}
