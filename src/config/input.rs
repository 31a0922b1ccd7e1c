//! `inputs`: the values that a caller gives at run time.

use serde_json::{Value as Json, json};

use super::declare::record;
use super::reader::KeyReader;
use super::shape::{Choice, OneOf, Shape};
use super::stated::StatedKey;
use super::table::{Declared, or_null};
use crate::diagnostic::{Code, Diagnostic, Result, is_slip};
use crate::origin::{Located, Origin};
use crate::syntax::{Member, Node, Value};
use crate::text::Text;

record! {
    #[derive(Clone, Debug)]
    pub struct Input(origin: Origin) {}
    keys of "an input" {
        /// How --var text is read. Left out, it is that of the default, choices or example.
        key "type": OneOf<InputType> as stated_type;
        /// It may also be null, which `promptc check` then tries.
        key "nullable": bool as nullable;
        /// The only values allowed. `promptc check` tries each.
        key "choices": Choices as choices;
        /// The value when nothing else gives one.
        key "default": Node as default;
        /// The value that `check`, `diff` and `explain` use when none is given.
        key "example" [NotCompared]: Node as example;
        /// Read as by --var-file, when it exists.
        key "file": Located<Text> as file;
        /// It differs on each call, so `promptc check` warns if it is used ahead of a cache breakpoint.
        key "per_request": bool as per_request;
        /// Shown when the value is missing.
        key "description" [NotCompared]: Text as description;
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InputType {
    String,
    Bool,
    Integer,
    Number,
    List,
    Data,
}

impl Choice for InputType {
    const WORDS: &[(&str, Self)] = &[
        ("string", Self::String),
        ("bool", Self::Bool),
        ("integer", Self::Integer),
        ("number", Self::Number),
        ("list", Self::List),
        ("data", Self::Data),
    ];
}

impl Input {
    /// Its keys, each in one spelling, with the type that it has even if that is not stated.
    pub(super) fn stated_with_type(&self) -> Vec<StatedKey> {
        let mut input = self.clone();
        let implied = self.value_type().filter(|implied| *implied != InputType::String);
        input.stated_type = self.stated_type.or(implied);
        if let Some(choices) = &mut input.choices {
            choices.sort_by_cached_key(|choice| choice.to_json().to_string());
        }
        input.stated()
    }

    pub fn is_nullable(&self) -> bool {
        self.nullable == Some(true)
    }

    pub fn has_choice(&self, value: &Json) -> bool {
        self.is_nullable() && value.is_null()
            || self.choices.iter().flatten().any(|choice| choice.to_json() == *value)
    }

    /// The choice that a value misses by a slip of the fingers.
    pub fn choice_meant_by(&self, value: &Json) -> Option<&Text> {
        let typed = value.as_str().filter(|_| !self.has_choice(value))?;
        self.choices
            .iter()
            .flatten()
            .filter_map(Node::as_text)
            .find(|choice| is_slip(typed, choice))
    }

    /// The stated type, or else that of the values it was declared with.
    pub fn value_type(&self) -> Option<InputType> {
        let first_choice = self.choices.as_ref().and_then(|choices| choices.first());
        let sample = self.default.as_ref().or(first_choice).or(self.example.as_ref());
        self.stated_type.or(match &sample.map_or(&Value::Null, |sample| &sample.value) {
            Value::Null => None,
            Value::Bool(_) => Some(InputType::Bool),
            Value::Number(number) if !number.is_f64() => Some(InputType::Integer),
            Value::Text(_) | Value::Word(_) => Some(InputType::String),
            _ => Some(InputType::Data),
        })
    }
}

/// A list that is not empty, or one value.
pub struct Choices;

impl Shape for Choices {
    type Value = Vec<Node>;

    fn read(_: &mut KeyReader<'_>, member: &Member) -> Result<Vec<Node>> {
        if member.node.items().is_empty() {
            return Err(Diagnostic::error(
                Code::InvalidValue,
                "`choices` is empty, so no value is allowed",
            )
            .at(&member.node.origin, "list the values, or leave the key out"));
        }
        Ok(member.node.items().to_vec())
    }

    fn schema() -> Json {
        json!({ "minItems": 1 })
    }
}

/// A table of inputs by name. Null declares an input with no fields.
pub struct Inputs;

impl Shape for Inputs {
    type Value = Vec<(Text, Input)>;

    fn read(reader: &mut KeyReader<'_>, member: &Member) -> Result<Self::Value> {
        let mut inputs = Vec::new();
        for Member { key, node } in member.table()? {
            let mut input = Input::new(key.origin.clone());
            if !node.is_null() {
                Input::TABLE.read(&mut input, reader, node);
            }
            inputs.push((key.value.clone(), input));
        }
        Ok(inputs)
    }

    fn schema() -> Json {
        json!({ "type": "object", "additionalProperties": or_null(Input::TABLE.schema()) })
    }
}
