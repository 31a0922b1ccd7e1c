//! An object of the application's, such as a dataclass, an enum or a date. A Jinja file sees it as
//! what it was. promptc's other templates see the data that it stands for.

use std::cell::Cell;
use std::sync::Arc;

use minijinja::Error;
use minijinja::value::{Enumerator, Object, ObjectRepr, Value, ValueKind};

use super::refusal;
use crate::diagnostic::wording::quoted;

const WAY_OUT: &str =
    "promptc runs none of an object's code: pass the result as a variable or field";

thread_local! {
    /// MiniJinja gives a test of truth no way to fail, so the run is refused afterwards.
    static TRUTH_WAS_GUESSED: Cell<bool> = const { Cell::new(false) };
}

#[derive(Clone, Debug)]
pub struct Instance {
    /// The name of its class, and then of each attribute that was not taken, with spaces between.
    pub names: Arc<str>,
    /// It holds no instance but those that are `is_data`.
    pub data: Value,
    /// A table.
    pub attributes: Value,
    /// What it prints as.
    pub text: Option<Value>,
    /// What it is compared by, with another of its class.
    pub rank: Option<Value>,
    pub truth: Option<bool>,
    /// Its class extends the type of `data`, as that of a named tuple does.
    pub extends: bool,
    /// It is a table for promptc's other templates, which only knows what it lacks.
    pub is_data: bool,
}

impl Instance {
    pub fn of(value: &Value) -> Option<&Instance> {
        value.downcast_object_ref::<Instance>().filter(|it| !it.is_data)
    }

    /// A dict whose keys were enums. A Jinja file can do nothing with it, as they are now text.
    pub fn with_enum_keys(data: Value) -> Instance {
        let (truth, attributes) = (Some(true), Value::from(()));
        let (names, text, rank) = ("dict[Enum] *".into(), None, None);
        Instance { names, data, attributes, text, rank, truth, extends: false, is_data: false }
    }

    pub fn class(&self) -> &str {
        self.names.split(' ').next().unwrap_or_default()
    }

    /// `*` stands for a class that makes attributes up.
    pub fn withholds(&self, name: &str) -> bool {
        self.names.split(' ').skip(1).any(|one| one == name || one == "*")
    }

    pub fn refusal(&self, name: &str) -> Error {
        let (name, class) = (quoted(name), quoted(self.class()));
        refusal::mistake(format!("{name} of {class} is not available to a template"), WAY_OUT)
    }

    pub fn attribute(&self, name: &str) -> Result<Option<Value>, Error> {
        match self.attributes.as_object().and_then(|it| it.get_value_by_str(name)) {
            None if self.withholds(name) => Err(self.refusal(name)),
            found => Ok(found),
        }
    }

    pub fn as_data(&self) -> Value {
        let is_table = |value: &Value| value.kind() == ValueKind::Map;
        let has_fields = is_table(&self.data) && is_table(&self.attributes) && self.rank.is_none();
        if !has_fields || !self.names.contains(' ') {
            return self.data.clone();
        }
        let attributes = self.data.clone();
        Value::from_object(Instance { attributes, is_data: true, ..self.clone() })
    }
}

/// The text or number that an enum also is, or else the value itself.
pub fn extended(value: &Value) -> &Value {
    let is_scalar = |it: &&Instance| it.extends && !it.data.is_tuple();
    Instance::of(value).filter(is_scalar).map_or(value, |it| &it.data)
}

/// An error if, since the last call, a template has asked for a truth that only code could give.
pub fn ensure_no_truth_was_guessed() -> Result<(), Error> {
    let message = "an object with its own `__bool__` or `__len__` is used as a condition";
    if TRUTH_WAS_GUESSED.take() { Err(refusal::mistake(message, WAY_OUT)) } else { Ok(()) }
}

impl Object for Instance {
    fn repr(self: &Arc<Self>) -> ObjectRepr {
        match self.is_data {
            true => ObjectRepr::Map,
            false if self.extends && self.data.is_tuple() => ObjectRepr::Seq,
            false => ObjectRepr::Plain,
        }
    }

    fn get_value(self: &Arc<Self>, key: &Value) -> Option<Value> {
        let all = self.attributes.as_object()?;
        match self.repr() {
            ObjectRepr::Seq => Some(all.try_iter_pairs()?.nth(key.as_usize()?)?.1),
            _ => all.get_value(key),
        }
    }

    fn get_value_by_str(self: &Arc<Self>, name: &str) -> Option<Value> {
        self.attribute(name).unwrap_or_else(|error| Some(error.into()))
    }

    fn enumerate(self: &Arc<Self>) -> Enumerator {
        match (self.repr(), self.data.as_object()) {
            (ObjectRepr::Map, Some(table)) => table.enumerate(),
            (ObjectRepr::Seq, _) => Enumerator::Seq(self.data.len().unwrap_or(0)),
            _ => Enumerator::NonEnumerable,
        }
    }

    fn is_true(self: &Arc<Self>) -> bool {
        if self.is_data {
            return self.data.is_true();
        }
        self.truth.unwrap_or_else(|| TRUTH_WAS_GUESSED.replace(true))
    }
}
