//! A macro that takes its arguments as Jinja2's does, and the `loop` of a recursive loop.

use std::fmt;
use std::sync::Arc;

use indexmap::IndexMap;
use minijinja::value::{Enumerator, Object, ObjectRepr, Tuple};
use minijinja::{Error, ErrorKind, State, Value};

use super::run::deeper;
use crate::diagnostic::wording::quoted;
use crate::template::sandbox::{python, refusal, size};

#[derive(Debug, Default)]
pub struct Signature {
    /// `None` for the body of a `call`.
    pub name: Option<String>,
    pub parameters: Vec<String>,
    /// So many of the last parameters have one.
    pub defaults: usize,
    /// Those of `caller`, `kwargs` and `varargs` that its body reads and that are no parameters.
    pub extras: Vec<&'static str>,
}

#[derive(Debug)]
pub struct Macro {
    pub signature: Arc<Signature>,
    /// MiniJinja's. It takes whether each default applies, from the last; each parameter; each extra.
    pub body: Value,
}

impl Macro {
    fn bound(&self, state: &mut State<'_, '_>, arguments: &[Value]) -> Result<Vec<Value>, Error> {
        let Signature { name, parameters, defaults, extras } = &*self.signature;
        let (mut placed, mut named) = (arguments, IndexMap::new());
        if let [rest @ .., last] = arguments
            && last.is_kwargs()
        {
            placed = rest;
            named.extend(last.as_object().and_then(|it| it.try_iter_pairs()).into_iter().flatten());
        }
        let mut take =
            |name: &str| (!named.is_empty()).then(|| named.shift_remove(&Value::from(name)))?;
        let given = parameters
            .iter()
            .enumerate()
            .map(|(at, name)| placed.get(at).cloned().or_else(|| take(name)));
        let given = Vec::from_iter(given);
        let mut all =
            Vec::from_iter(given.iter().rev().take(*defaults).map(|it| it.is_none().into()));
        all.extend(given.into_iter().map(Option::unwrap_or_default));
        let mut spare = placed.get(parameters.len()..).unwrap_or_default();
        for extra in extras {
            let value = match *extra {
                "caller" => named
                    .shift_remove(&Value::from("caller"))
                    .filter(|it| !it.is_none())
                    .unwrap_or_default(),
                "kwargs" => python::dict(named.drain(..).collect()),
                _ => Tuple::from(std::mem::take(&mut spare).to_vec()).into(),
            };
            size::measure(state, &value)?;
            all.push(value);
        }
        let wrong = match (named.keys().next(), spare) {
            (Some(key), _) => format!("cannot take {} by name", quoted(&key.to_string())),
            (None, [_, ..]) => format!("takes no more than {} arguments", parameters.len()),
            (None, []) => return Ok(all),
        };
        let message = format!("the macro {} {wrong}", quoted(name.as_deref().unwrap_or("caller")));
        Err(refusal::mistake(message, "mend the call, or the macro's parameters"))
    }
}

impl Object for Macro {
    fn repr(self: &Arc<Self>) -> ObjectRepr {
        ObjectRepr::Plain
    }

    fn get_value(self: &Arc<Self>, key: &Value) -> Option<Value> {
        let Signature { name, parameters, extras, .. } = &*self.signature;
        Some(match key.as_str()? {
            "name" => name.clone().into(),
            "arguments" => Tuple::from(Vec::from_iter(parameters.iter().map(Value::from))).into(),
            "caller" => extras.contains(&"caller").into(),
            "catch_kwargs" => extras.contains(&"kwargs").into(),
            "catch_varargs" => extras.contains(&"varargs").into(),
            _ => return None,
        })
    }

    fn call(
        self: &Arc<Self>,
        state: &mut State<'_, '_>,
        arguments: &[Value],
    ) -> Result<Value, Error> {
        let arguments = self.bound(state, arguments)?;
        deeper(state, |state| self.body.call(state, &arguments))
    }

    fn render(self: &Arc<Self>, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.signature.name {
            Some(name) => write!(formatter, "<Macro '{name}'>"),
            None => formatter.write_str("<Macro anonymous>"),
        }
    }
}

/// The sandbox knows a loop by the name of its type.
#[derive(Debug)]
pub struct Loop {
    pub plain: Value,
    /// A macro that takes the items and the depth.
    pub again: Value,
    pub depth: usize,
}

impl Object for Loop {
    fn get_value(self: &Arc<Self>, key: &Value) -> Option<Value> {
        match key.as_str()? {
            "depth" => Some((self.depth + 1).into()),
            "depth0" => Some(self.depth.into()),
            _ => self.plain.as_object()?.get_value(key),
        }
    }

    fn enumerate(self: &Arc<Self>) -> Enumerator {
        self.plain.as_object().map_or(Enumerator::NonEnumerable, |plain| plain.enumerate())
    }

    fn call(
        self: &Arc<Self>,
        state: &mut State<'_, '_>,
        arguments: &[Value],
    ) -> Result<Value, Error> {
        match arguments {
            [items] if !items.is_kwargs() => {
                self.again.call(state, &[items.clone(), (self.depth + 1).into()])
            }
            _ => Err(Error::new(ErrorKind::InvalidOperation, "loop() takes one argument")),
        }
    }

    fn call_method(
        self: &Arc<Self>,
        state: &mut State<'_, '_>,
        name: &str,
        arguments: &[Value],
    ) -> Result<Value, Error> {
        self.plain.call_method(state, name, arguments)
    }
}
