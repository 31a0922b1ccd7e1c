//! Jinja2's global functions.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};

use minijinja::value::{Object, ObjectRepr};
use minijinja::{ErrorKind, State, Value};

use super::arguments::{Call, Function};
use super::kinds::*;
use super::methods::{ensure_storable, given_pairs};
use super::objects::{self, Held, Method, Range};
use crate::template::sandbox::size;

pub const FUNCTIONS: [(&str, Function); 5] = [
    ("cycler", cycler),
    ("dict", dict),
    ("joiner", joiner),
    ("lipsum", |_, _| Err(unsupported("`lipsum`", "write the text in the template"))),
    ("range", range),
];

fn range(state: &mut State, call: Call) -> Result {
    let bound = |value| {
        i64::try_from(int_of(value)?)
            .map_err(|_| unsupported("a range past 64 bits", "use smaller numbers"))
    };
    let range = match call.unnamed()?.iter().map(bound).collect::<Result<Vec<_>>>()?[..] {
        [stop] => Range { start: 0, stop, step: 1 },
        [start, stop] => Range { start, stop, step: 1 },
        [start, stop, step] if step != 0 => Range { start, stop, step },
        _ => return Err(wrong("`range` takes one to three integers, and no step of 0")),
    };
    make_room(state, range.len().saturating_mul(size::ITEM_BYTES))?;
    Ok(Value::from_object(range))
}

fn dict(state: &mut State, call: Call) -> Result {
    let table = objects::dict(given_pairs(state, call)?);
    size::measure(state, &table).map(|_| table)
}

#[derive(Debug)]
pub struct Cycler {
    items: Held<Vec<Value>>,
    at: AtomicUsize,
}

fn cycler(state: &mut State, call: Call) -> Result {
    let items = call.unnamed()?.to_vec();
    if items.is_empty() {
        return Err(wrong("`cycler` needs values to choose from"));
    }
    items.iter().try_for_each(|item| ensure_storable(state, &Value::UNDEFINED, item, 0))?;
    Ok(Value::from_object(Cycler { items: Held::new(items), at: AtomicUsize::new(0) }))
}

impl Object for Cycler {
    fn repr(self: &Arc<Self>) -> ObjectRepr {
        ObjectRepr::Plain
    }

    fn get_value(self: &Arc<Self>, key: &Value) -> Option<Value> {
        let (items, at) = (self.items.lock(), self.at.load(Relaxed));
        match key.as_str()? {
            "current" => items.get(at).cloned(),
            "items" => Some(tuple(items.clone())),
            "pos" => Some(at.into()),
            name @ ("next" | "reset") => Some(Value::from_object(Method(name.to_owned()))),
            _ => None,
        }
    }

    fn call_method(
        self: &Arc<Self>,
        _: &mut State<'_, '_>,
        name: &str,
        arguments: &[Value],
    ) -> Result {
        Call::new(name, arguments).none()?;
        let (items, at) = (self.items.lock(), self.at.load(Relaxed));
        let (result, next) = match name {
            "next" => (items[at].clone(), (at + 1) % items.len()),
            "reset" => (().into(), 0),
            _ => return Err(ErrorKind::UnknownMethod.into()),
        };
        self.at.store(next, Relaxed);
        Ok(result)
    }
}

#[derive(Debug)]
struct Joiner {
    separator: Value,
    is_used: AtomicBool,
}

fn joiner(_: &mut State, call: Call) -> Result {
    let [separator] = call.bind(["sep"], 0)?;
    separator.text_or("")?;
    Ok(Value::from_object(Joiner {
        separator: separator.or(", "),
        is_used: AtomicBool::new(false),
    }))
}

impl Object for Joiner {
    fn repr(self: &Arc<Self>) -> ObjectRepr {
        ObjectRepr::Plain
    }

    fn call(self: &Arc<Self>, _: &mut State<'_, '_>, arguments: &[Value]) -> Result {
        Call::new("joiner", arguments).none()?;
        Ok(if self.is_used.swap(true, Relaxed) { self.separator.clone() } else { "".into() })
    }
}
