//! The type that an input is held to: the stated one, or else that of its default or example.

use foldhash::HashSet;
use minijinja::value::{Value, ValueKind};

use super::sandbox::comparing::is_truth_word;
use crate::config::{Input, InputType, Settings};
use crate::syntax::{Node, Value as Parsed};

/// What the input's value must be, if `value` is something else.
pub fn unmet(input: &Input, value: &Value) -> Option<&'static str> {
    let kind = value.kind();
    let of_type = |wanted| match wanted {
        InputType::String => (kind != ValueKind::String).then_some("text"),
        InputType::Bool => (kind != ValueKind::Bool).then_some("true or false"),
        InputType::Integer => (!value.is_integer()).then_some("an integer"),
        InputType::Number => (kind != ValueKind::Number).then_some("a number"),
        InputType::List => (kind != ValueKind::Seq).then_some("a list"),
        InputType::Data => None,
    };
    let of_sample = |sample: &Node| match &sample.value {
        Parsed::Bool(_) => of_type(InputType::Bool),
        // Null is how an application leaves a value out, and no template prints it.
        _ if value.is_none() => None,
        Parsed::Number(number) if !number.is_f64() => of_type(InputType::Integer),
        Parsed::Number(_) => of_type(InputType::Number),
        Parsed::List(_) => of_type(InputType::List),
        Parsed::Table(_) => (kind != ValueKind::Map).then_some("a table"),
        _ => of_type(InputType::String),
    };
    match input.stated_type {
        Some(stated) => of_type(stated),
        None if input.choices.is_some() => None,
        // A default and an example of two types allow both.
        None => samples(input).map(of_sample).reduce(|first, next| next.and(first))?,
    }
}

/// The inputs that hold any text, and not a choice or a word for yes or no.
pub fn free_texts(settings: &Settings) -> HashSet<String> {
    let is_switch = |sample: &Node| sample.as_text().is_some_and(|text| is_truth_word(text));
    let texts = settings.inputs.iter().filter(|(_, input)| {
        input.value_type() == Some(InputType::String)
            && input.choices.is_none()
            && (input.stated_type.is_some() || !samples(input).any(is_switch))
    });
    texts.map(|(name, _)| name.to_string()).collect()
}

fn samples(input: &Input) -> impl Iterator<Item = &Node> {
    input.default.iter().chain(&input.example).filter(|sample| !sample.is_null())
}
