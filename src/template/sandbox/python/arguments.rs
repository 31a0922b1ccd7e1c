//! The arguments of a call, bound to parameters as Python binds them.

use std::ops::Deref;

use minijinja::{State, Value};

use super::kinds::{BYTES_PER_FUEL, Result, int_of, pay_for_bytes, text_of, truth, wrong};
use crate::diagnostic::wording::quoted;

pub type Function = fn(&mut State, Call) -> Result;

/// The name of a parameter that can be given only by its position.
pub const UNNAMED: &str = "";

#[derive(Clone, Copy)]
pub struct Call<'a> {
    pub name: &'a str,
    pub positional: &'a [Value],
    pub named: Option<&'a Value>,
}

impl<'a> Call<'a> {
    pub fn new(name: &'a str, all: &'a [Value]) -> Self {
        match all.split_last() {
            Some((last, rest)) if last.is_kwargs() => {
                Call { name, positional: rest, named: Some(last) }
            }
            _ => Call { name, positional: all, named: None },
        }
    }

    /// Pays for reading the texts among these. MiniJinja charges only for the value before a `|` or dot.
    pub fn pay(self, state: &State, skipped: usize) -> Result<()> {
        let bytes = |value: &Value| value.as_str().map_or(0, str::len);
        let named: usize =
            self.named_pairs().map(|(_, value)| BYTES_PER_FUEL + bytes(&value)).sum();
        pay_for_bytes(
            state,
            self.positional.iter().skip(skipped).map(bytes).fold(named, usize::saturating_add),
        )
    }

    pub fn named_pairs(self) -> impl Iterator<Item = (Value, Value)> {
        self.named.and_then(|named| named.as_object()?.try_iter_pairs()).into_iter().flatten()
    }

    /// The first `required` of `names` must be given.
    pub fn bind<const N: usize>(self, names: [&str; N], required: usize) -> Result<[Given; N]> {
        let name = self.name;
        if self.positional.len() > N {
            return Err(wrong(format!("`{name}` is given too many arguments")));
        }
        let mut bound = std::array::from_fn(|at| Given(self.positional.get(at).cloned()));
        for (key, value) in self.named_pairs() {
            let key = key.as_str().unwrap_or_default();
            let at = names.iter().position(|name| *name == key && key != UNNAMED);
            let Some(Given(slot @ None)) = at.map(|at| &mut bound[at]) else {
                let fault = if at.is_some() { "is given two values for" } else { "takes no" };
                return Err(wrong(format!("`{name}` {fault} {}", quoted(key))));
            };
            *slot = Some(value);
        }
        if bound[..required].iter().any(|given| given.0.is_none()) {
            return Err(wrong(format!("`{name}` lacks an argument")));
        }
        Ok(bound)
    }

    pub fn only(self) -> Result {
        self.bind([UNNAMED], 1).map(|[only]| only.0.unwrap_or_default())
    }

    pub fn none(self) -> Result<()> {
        self.bind([], 0).map(drop)
    }

    /// For a function that takes any number of values.
    pub fn unnamed(self) -> Result<&'a [Value]> {
        Call { positional: &[], ..self }.none().map(|()| self.positional)
    }
}

/// An argument. It reads as an undefined value if it was left out.
pub struct Given(pub Option<Value>);

impl Deref for Given {
    type Target = Value;

    fn deref(&self) -> &Value {
        static UNDEFINED: Value = Value::UNDEFINED;
        self.0.as_ref().unwrap_or(&UNDEFINED)
    }
}

impl Given {
    /// For a parameter whose default is `None`.
    pub fn stated(&self) -> Option<&Value> {
        self.0.as_ref().filter(|value| !value.is_none())
    }

    pub fn or(self, default: impl Into<Value>) -> Value {
        self.0.unwrap_or_else(|| default.into())
    }

    pub fn int_or(&self, default: i128) -> Result<i128> {
        self.0.as_ref().map_or(Ok(default), int_of)
    }

    pub fn flag_or(&self, default: bool) -> Result<bool> {
        self.0.as_ref().map_or(Ok(default), truth)
    }

    pub fn text_or<'a>(&'a self, default: &'a str) -> Result<&'a str> {
        self.0.as_ref().map_or(Ok(default), text_of)
    }
}
