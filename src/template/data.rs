//! Parsed data in the form that templates see. No JSON tree stands in between, as that would take
//! more memory than both of the others.

use indexmap::IndexMap;
use minijinja::value::{Serde, Value, ValueKind};

use super::sandbox::instance::Instance;
use super::sandbox::spelling::{as_written, unspelled};
use crate::syntax::{Node, Value as Parsed};

pub fn value_of(node: &Node) -> Value {
    converted(node, as_written)
}

/// The same with plain numbers, for a value that is compared or is a schema.
pub fn plain_value_of(node: &Node) -> Value {
    converted(node, |number, _| number)
}

fn converted(node: &Node, spell: fn(Value, &str) -> Value) -> Value {
    let value_of = |node| converted(node, spell);
    match &node.value {
        Parsed::Null => Value::from(()),
        Parsed::Bool(truth) => Value::from(*truth),
        Parsed::Number(number) => spell(Serde(number).into(), node.origin.written()),
        Parsed::Text(text) | Parsed::Word(text) => Value::from(text.as_str()),
        Parsed::List(items) => Value::from(Vec::from_iter(items.iter().map(value_of))),
        Parsed::Table(members) => {
            Value::from_pairs(members.iter().map(|member| (member.name(), value_of(&member.node))))
        }
    }
}

pub type Fields = IndexMap<String, Variable>;

/// A value whose fields can still be set one by one.
pub enum Variable {
    Whole(Value),
    Opened(Fields),
}

impl Default for Variable {
    fn default() -> Self {
        Variable::Whole(Value::from(()))
    }
}

impl Variable {
    pub fn kind(&self) -> ValueKind {
        match self {
            Variable::Whole(value) => unspelled(value).kind(),
            Variable::Opened(_) => ValueKind::Map,
        }
    }

    /// Anything but a table gives way to one.
    pub fn field(&mut self, key: &str) -> &mut Variable {
        match self {
            Variable::Opened(fields) => fields.entry(key.to_owned()).or_default(),
            Variable::Whole(value) => {
                let object = Instance::of(value).filter(|it| it.data.kind() == ValueKind::Map);
                let value = object.map_or(&*value, |it| &it.attributes);
                let table = value.as_object().filter(|_| value.kind() == ValueKind::Map);
                let pairs = table.and_then(|table| table.try_iter_pairs()).into_iter().flatten();
                let fields = pairs.map(|(key, value)| (key.to_string(), Variable::Whole(value)));
                *self = Variable::Opened(fields.collect());
                self.field(key)
            }
        }
    }

    pub fn into_value(self) -> Value {
        match self {
            Variable::Whole(value) => value,
            Variable::Opened(fields) => {
                Value::from_pairs(fields.into_iter().map(|(key, field)| (key, field.into_value())))
            }
        }
    }
}
