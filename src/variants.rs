//! The variants of a prompt: every combination of the inputs' choices, `bool` values and nulls.

use std::collections::BTreeSet;
use std::time::{Duration, SystemTime};

use indexmap::IndexSet;

use crate::config::{Entry, Input, InputType, Settings};
use crate::diagnostic::wording::grouped;
use crate::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::limits::CHECK_COMBINATIONS;
use crate::origin::Source;
use crate::request::Request;
use crate::syntax::{Node, Value};
use crate::template::{Given, Mode, VarFlag};

pub struct Variant {
    pub flags: Vec<VarFlag>,
    /// The inputs that vary. One that keeps its own value has no flag.
    names: Vec<String>,
    /// The value of each, as text.
    words: Vec<String>,
    /// As it would be typed.
    pub shown: String,
}

impl Variant {
    /// Its flags come first, so that those of the request win.
    pub fn applied_to(&self, mut request: Request, mode: Mode) -> Request {
        request.runtime.mode = mode;
        request.runtime.vars.splice(0..0, self.flags.iter().cloned());
        request
    }

    pub fn value_of(&self, input: &str) -> Option<&str> {
        let index = self.names.iter().position(|name| name == input)?;
        Some(&self.words[index])
    }
}

/// The modes in which each variant is tried. The second only if it can give another prompt.
pub fn modes<'a>(
    mut entries: impl Iterator<Item = &'a Entry>,
    mut inputs: impl Iterator<Item = &'a Input>,
) -> &'static [Mode] {
    let has_second_path = entries.any(|entry| entry.fields.generated.is_some())
        || inputs.any(|input| input.example.is_some() && input.default.is_some());
    if has_second_path { &[Mode::Sampled, Mode::Examples] } else { &[Mode::Sampled] }
}

/// As if `--var` had given this value.
pub fn flag(name: &str, value: &Node) -> VarFlag {
    let name = Source::argument("--var", name).whole();
    VarFlag { name, given: Given::Value(value.clone().into()) }
}

/// The library reads no clock, so a request with no time gets a fixed one: the start of 2026.
pub fn with_sample_time(request: &Request) -> Request {
    match request.runtime.clock.instant {
        Some(_) => request.clone(),
        None => request.clone().now(SystemTime::UNIX_EPOCH + Duration::from_secs(1_767_225_600)),
    }
}

/// Inputs that the user has `fixed` are not varied.
pub fn of(settings: &Settings, fixed: &[VarFlag], warnings: &mut Diagnostics) -> Vec<Variant> {
    let is_free = |name: &str| fixed.iter().all(|flag| flag.variable() != name);
    let inputs = settings.inputs.iter().filter(|(name, _)| is_free(name));
    let axes: Vec<(&str, &Input, Vec<Option<Node>>)> =
        inputs.filter_map(|(name, input)| Some((name.as_str(), input, tried(input)?))).collect();
    let sizes: Vec<usize> = axes.iter().map(|(.., values)| values.len()).collect();
    let total = sizes.iter().fold(1_usize, |product, size| product.saturating_mul(*size));

    let counted_out = (0..total).map(|mut number| {
        let digit = |size: &usize| {
            let digit = number % size;
            number /= size;
            digit
        };
        sizes.iter().map(digit).collect::<Vec<usize>>()
    });
    // Past the cap, counting alone would never vary the last inputs.
    let longest = sizes.iter().copied().max().filter(|_| total > CHECK_COMBINATIONS).unwrap_or(0);
    let every_value = (0..longest).map(|turn| sizes.iter().map(|size| turn % size).collect());
    if let Some((_, last, _)) = axes.last().filter(|_| total > CHECK_COMBINATIONS) {
        let cap = grouped(CHECK_COMBINATIONS);
        warnings.push(
            Diagnostic::warning(
                Code::TooManyCombinations,
                format!("the inputs have more combinations than the {cap} that `check` tries"),
            )
            .at(&last.origin, "the last of them")
            .with_flag_help(
                "fix some with --var, and check the rest in another run",
                "give some of them fewer `choices`",
            ),
        );
    }
    let combination = |digits: Vec<usize>| {
        let chosen =
            || axes.iter().zip(&digits).map(|((name, _, values), &digit)| (*name, &values[digit]));

        let word = |value: &Node| {
            value.as_text().map_or_else(|| value.to_json().to_string(), |text| text.to_string())
        };
        let typed = |(name, value): (&str, &Node)| {
            format!("--var {name}{}={}", if value.is_null() { ":" } else { "" }, word(value))
        };
        let given = || chosen().filter_map(|(name, value)| Some((name, value.as_ref()?)));
        Variant {
            names: chosen().map(|(name, _)| name.to_owned()).collect(),
            flags: given().map(|(name, value)| flag(name, value)).collect(),
            words: chosen().map(|(_, value)| value.as_ref().map_or("set".into(), word)).collect(),
            shown: given().map(typed).collect::<Vec<_>>().join(" "),
        }
    };
    every_value.chain(counted_out).take(CHECK_COMBINATIONS).map(combination).collect()
}

/// `None` for an input that can hold anything.
pub fn values(input: &Input) -> Option<Vec<Node>> {
    let both = || {
        [false, true]
            .map(|truth| Node { origin: input.origin.clone(), value: Value::Bool(truth) })
            .into()
    };
    let mut all: Vec<Node> = input
        .choices
        .clone()
        .or_else(|| (input.value_type() == Some(InputType::Bool)).then(both))?;
    all.extend(null_for(input).filter(|_| !all.iter().any(Node::is_null)));
    Some(all)
}

/// What is tried for an input, where `None` stands for the value that it has anyway.
fn tried(input: &Input) -> Option<Vec<Option<Node>>> {
    match values(input) {
        Some(all) => Some(all.into_iter().map(Some).collect()),
        None => null_for(input).map(|null| vec![None, Some(null)]),
    }
}

fn null_for(input: &Input) -> Option<Node> {
    input.is_nullable().then(|| Node { origin: input.origin.clone(), value: Value::Null })
}

/// More alternatives than this are harder to read than a count.
const ALTERNATIVES_NAMED: usize = 3;

/// Names the `chosen` ones of `all` in few words, such as `lang=de, voice`. Empty if all are.
pub fn name_some(all: &[Variant], chosen: &BTreeSet<usize>) -> String {
    let Some(first) = all.first().filter(|_| chosen.len() < all.len()) else {
        return String::new();
    };
    let inputs = 0..first.words.len();
    let values_of = |input: usize| -> IndexSet<&str> {
        all.iter().map(|variant| variant.words[input].as_str()).collect()
    };
    let values: Vec<_> = inputs.clone().map(values_of).collect();
    let members = |allowed: &[Vec<&str>]| -> Vec<usize> {
        let fits = |variant: &Variant| {
            variant.words.iter().zip(allowed).all(|(word, words)| words.contains(&word.as_str()))
        };
        (0..all.len()).filter(|number| fits(&all[*number])).collect()
    };

    let (mut unnamed, mut alternatives) = (chosen.clone(), Vec::new());
    while let Some(start) = unnamed.pop_first() {
        if alternatives.len() == ALTERNATIVES_NAMED {
            return format!("{} of {} variants", grouped(chosen.len()), grouped(all.len()));
        }
        // From one variant, allow each further value that lets in only chosen ones.
        let mut allowed: Vec<Vec<&str>> =
            all[start].words.iter().map(|word| vec![word.as_str()]).collect();
        for input in inputs.clone() {
            for value in values[input].iter().filter(|value| **value != all[start].words[input]) {
                let kept = std::mem::replace(&mut allowed[input], vec![value]);
                let is_safe = members(&allowed).iter().all(|number| chosen.contains(number));
                allowed[input] = kept;
                allowed[input].extend(is_safe.then_some(value));
            }
        }
        for number in members(&allowed) {
            unnamed.remove(&number);
        }
        let narrowed = inputs.clone().filter(|input| allowed[*input].len() < values[*input].len());
        let parts = narrowed.map(|input| (first.names[input].as_str(), &allowed[input]));
        let parts = parts.map(|(name, some)| match some[..] {
            ["true"] => name.to_owned(),
            ["false"] => format!("not {name}"),
            _ => format!("{name}={}", some.join("|")),
        });
        alternatives.push(parts.collect::<Vec<_>>().join(", "));
    }
    alternatives.join("; or ")
}
