//! The values that templates see: inputs' defaults, then `[vars]`, then flags.

use std::path::Path;
use std::sync::Arc;

use foldhash::HashSet;
use minijinja::value::{Serde, Value as TemplateValue, ValueKind};
use serde::de::IgnoredAny;
use serde_json::Value as Json;

use super::data::{Variable, plain_value_of, value_of};
use super::host_data::Data;
use super::input_types;
use super::sandbox::spelling::{as_written, unspelled};
use super::sandbox::values::Values;
use super::var_flag::{Given, VarFlag, mismatch};
use crate::config::{Input, InputType, Settings, yaml_slips_in_data};
use crate::diagnostic::wording::{listed, quoted};
use crate::diagnostic::{Code, Diagnostic, Diagnostics, Result};
use crate::load::{Memo, Session};
use crate::origin::{Origin, Source};
use crate::syntax::{self, Format, Member, Node, Value};
use crate::text::Text;

/// Where the values of inputs come from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mode {
    #[default]
    Real,
    /// As `Real`, but an input that nothing gives a value takes its `example`.
    Illustrated,
    /// Nobody is there to pass flags: an input with no value takes its `example`.
    Sampled,
    /// The other path for `check`: examples over defaults, and fallbacks over generated text.
    Examples,
    /// Nothing is evaluated, so that two stacks can be compared for all values at once.
    Literal,
}

#[derive(Default)]
pub struct Resolved {
    pub values: Values,
    /// The inputs whose value is their `example` alone.
    pub examples: Vec<Text>,
}

/// The values before any flag, and what is wrong with them.
pub struct Stated {
    values: Arc<Values>,
    faults: Diagnostics,
    slips: Vec<Diagnostic>,
}

impl Stated {
    /// The file of an input in `replaced` is not read.
    fn of(
        settings: &Settings,
        replaced: &HashSet<&str>,
        mode: Mode,
        session: &Session<'_>,
    ) -> Self {
        let mut variables = Variables { settings, values: Values::default(), slips: Vec::new() };
        let mut faults = Diagnostics::default();
        for (name, input) in &settings.inputs {
            let session = (!replaced.contains(name.as_str())).then_some(session);
            faults.ok_or_report(variables.start(name, input, mode, session));
        }
        for member in &settings.vars {
            faults.ok_or_report(variables.merge(member));
        }
        variables.values.close();
        Stated { values: Arc::new(variables.values), faults, slips: variables.slips }
    }
}

pub fn resolve(
    settings: &Settings,
    flags: &[VarFlag],
    mode: Mode,
    memo: Option<&Memo<Arc<Stated>>>,
    session: &Session<'_>,
    diagnostics: &mut Diagnostics,
) -> Resolved {
    let has_file = |name: &&str| settings.inputs.get(*name).is_some_and(|it| it.file.is_some());
    let replaced = match settings.inputs.values().any(|input| input.file.is_some()) {
        true => flags.iter().map(|flag| flag.name.written()).filter(has_file).collect(),
        false => HashSet::default(),
    };
    let stated = session.recall(memo.filter(|_| replaced.is_empty()), || {
        Ok(Arc::new(Stated::of(settings, &replaced, mode, session)))
    });
    let Some(stated) = diagnostics.ok_or_report(stated) else { return Resolved::default() };
    diagnostics.add_all(&stated.faults);
    let values = Values::over(Arc::clone(&stated.values), flags.len());
    let mut variables = Variables { settings, values, slips: stated.slips.clone() };
    for flag in flags {
        diagnostics.ok_or_report(variables.apply(flag, false));
    }
    if flags.iter().any(|it| matches!(&it.given, Given::Host(data) if data.with_objects.is_some()))
    {
        let values = Values::over(Arc::clone(&stated.values), flags.len());
        let mut again = Variables { settings, values, slips: Vec::new() };
        // Any fault has been reported above.
        flags.iter().for_each(|flag| drop(again.apply(flag, true)));
        again.values.close();
        variables.values.with_objects = Some(Box::new(again.values));
    }
    for (name, input) in settings.inputs.iter().filter(|_| mode == Mode::Illustrated) {
        if let Some(example) = &input.example
            && !variables.values.has(name)
        {
            diagnostics.ok_or_report(variables.set(&[name], example, false));
        }
    }
    diagnostics.extend(variables.slips);
    let (mut values, mut examples) = (variables.values, Vec::new());
    values.close();
    for (name, input) in &settings.inputs {
        if let Some((value, origin)) = values.with_origin(name) {
            diagnostics.ok_or_report(validate(name, input, &unspelled(value), origin, settings));
            if input.example.as_ref().is_some_and(|example| is_same_place(&example.origin, origin))
            {
                examples.push(name.clone());
            }
        }
    }
    Resolved { values, examples }
}

/// Errors go to logs, where a customer's words do not belong. So only a value that was typed, or
/// that stands in an overlay, is quoted.
fn is_private(origin: &Origin, input: &Input, settings: &Settings) -> bool {
    let samples = input.default.iter().chain(&input.example).chain(input.choices.iter().flatten());
    let mut stated = samples.chain(settings.vars.iter().map(|member| &member.node));
    origin.source.is_untrusted
        || !origin.source.is_flag() && !stated.any(|node| is_same_place(&node.origin, origin))
}

fn is_same_place(one: &Origin, other: &Origin) -> bool {
    Arc::ptr_eq(&one.source, &other.source) && one.span == other.span
}

struct Variables<'a> {
    settings: &'a Settings,
    values: Values,
    /// Values that a YAML file gives otherwise than they are written.
    slips: Vec<Diagnostic>,
}

impl Variables<'_> {
    /// Gives an input the value that it has before any `[vars]` or flag.
    fn start(
        &mut self,
        name: &str,
        input: &Input,
        mode: Mode,
        session: Option<&Session<'_>>,
    ) -> Result<()> {
        if let (Some(path), Some(session)) = (&input.file, session)
            && let Some(source) = session.include(path)?
        {
            let node = self.read(&source, Format::of(Path::new(path.as_str())), name)?;
            return self.set(&[name], &node, false);
        }
        let (default, example) = (input.default.as_ref(), input.example.as_ref());
        let node = match mode {
            Mode::Real | Mode::Illustrated | Mode::Literal => default,
            Mode::Sampled => default.or(example).or(input.choices.iter().flatten().next()),
            Mode::Examples => example.or(default),
        };
        node.map_or(Ok(()), |node| self.set(&[name], node, false))
    }

    fn merge(&mut self, member: &Member) -> Result<()> {
        self.set(&[member.name()], &member.node, true)
    }

    fn apply(&mut self, flag: &VarFlag, keeps_objects: bool) -> Result<()> {
        let whole = |data: &Data| {
            let objects = data.with_objects.as_ref().filter(|_| keeps_objects);
            Variable::Whole(objects.unwrap_or(&data.value).clone())
        };
        let name = flag.name.written();
        let path = || Vec::from_iter(name.split('.'));
        match &flag.given {
            Given::Value(node) => self.set(&path(), node, false),
            Given::Host(data) if !name.contains('.') => {
                let held = self.values.place(name, &flag.name);
                held.variable = whole(data);
                held.may_have_spelling = data.has_numeral;
                Ok(())
            }
            Given::Host(data) => {
                *self.place(&path(), &flag.name) = whole(data);
                Ok(())
            }
            Given::File(source, format) => {
                let node = self.read(source, *format, name)?;
                self.set(&path(), &node, false)
            }
        }
    }

    fn read(&mut self, source: &Arc<Source>, format: Option<Format>, name: &str) -> Result<Node> {
        let node = file_value(source, format, self.settings.inputs.get(name))?;
        if format == Some(Format::Yaml) {
            self.slips.extend(yaml_slips_in_data(&node));
        }
        Ok(node)
    }

    fn set(&mut self, path: &[&str], node: &Node, merges_tables: bool) -> Result<()> {
        let [name, inner @ ..] = path else { return Ok(()) };
        let input = self.settings.inputs.get(*name).filter(|_| inner.is_empty());
        let place = self.place(path, &node.origin);
        // For an input that holds text, the word stays a word.
        if let Value::Word(word) = &node.value
            && word.trim() == "null"
            && input.is_some_and(|input| {
                input.is_nullable() && input.value_type().is_some_and(|it| it != InputType::String)
            })
        {
            *place = Variable::Whole(().into());
            return Ok(());
        }
        assign(place, node, &path.join("."), input.and_then(Input::value_type), merges_tables)
    }

    /// The variable or field that `origin` is about to set.
    fn place(&mut self, path: &[&str], origin: &Origin) -> &mut Variable {
        let (name, inner) = path.split_first().unwrap_or((&"", &[]));
        let variable = &mut self.values.place(name, origin).variable;
        inner.iter().fold(variable, |place, key| place.field(key))
    }
}

fn assign(
    place: &mut Variable,
    node: &Node,
    name: &str,
    declared: Option<InputType>,
    merges_tables: bool,
) -> Result<()> {
    match &node.value {
        Value::Table(members)
            if merges_tables && (place.kind() == ValueKind::Map || !members.is_empty()) =>
        {
            for member in members {
                assign(place.field(member.name()), &member.node, member.name(), None, true)?;
            }
        }
        Value::Word(word) => {
            let value = typed(node, word, name, declared, place.kind())?;
            *place = Variable::Whole(as_written(value, word.trim()));
        }
        _ => *place = Variable::Whole(value_of(node)),
    }
    Ok(())
}

/// Command-line text, read as the input's type or that of the value it overrides.
fn typed(
    node: &Node,
    word: &str,
    name: &str,
    declared: Option<InputType>,
    overridden: ValueKind,
) -> Result<TemplateValue> {
    let number = || word.trim().parse::<i64>().ok().map(Json::from);
    let (wanted, value) = match (declared, overridden) {
        (Some(InputType::String), _) | (None, ValueKind::None | ValueKind::String) => {
            return Ok(word.into());
        }
        (Some(InputType::Bool), _) | (None, ValueKind::Bool) => {
            ("true or false", word.trim().to_lowercase().parse::<bool>().ok().map(Json::from))
        }
        (Some(InputType::Integer), _) => ("an integer", number()),
        (Some(InputType::Number), _) | (None, ValueKind::Number) => (
            "a number",
            number().or_else(|| serde_json::from_str(word).ok().filter(Json::is_number)),
        ),
        (Some(InputType::Data | InputType::List), _) | (None, _) => {
            let data = syntax::json::parse(&node.origin).map_err(|error| {
                error.with_help(format!(
                    "`{name}` holds data, so its value is JSON; for a file, use --var-file"
                ))
.with_help("if it is text, such as a version, give it `type = \"string\"` and quote its default")
            })?;
            return Ok(value_of(&data));
        }
    };
    value.map(|value| Serde(value).into()).ok_or_else(|| {
        let error = mismatch(node, &quoted(name), wanted);
        match declared {
            Some(_) => error,
            None => error.with_help(
                "that is the type of the value it overrides; for another, write `NAME:=JSON`",
            ),
        }
    })
}

fn file_value(source: &Arc<Source>, format: Option<Format>, input: Option<&Input>) -> Result<Node> {
    let text = source.text.clone();
    let stated = input.and_then(|input| input.stated_type);
    let value = match (format.filter(|format| format.is_data()), input.and_then(Input::value_type))
    {
        (Some(format), _) if stated != Some(InputType::String) => {
            return syntax::parse(source, format);
        }
        (_, Some(InputType::String)) if input.is_some_and(|input| input.choices.is_some()) => {
            Value::Text(text.share(text.trim()))
        }
        (_, Some(InputType::String) | None) => Value::Text(text),
        (_, Some(_)) => Value::Word(text),
    };
    Ok(Node { origin: source.whole(), value })
}

fn kind_of(value: &TemplateValue) -> &'static str {
    match value.kind() {
        ValueKind::String => "text",
        ValueKind::Bool => "true or false",
        ValueKind::Number if value.is_integer() => "an integer",
        ValueKind::Number => "a number with a fraction",
        ValueKind::Seq => "a list",
        ValueKind::Map => "a table",
        _ => "null",
    }
}

fn validate(
    name: &str,
    input: &Input,
    value: &TemplateValue,
    origin: &Origin,
    settings: &Settings,
) -> Result<()> {
    if value.is_none() && input.is_nullable() {
        return Ok(());
    }
    let shown = |value: &TemplateValue| match value.as_str() {
        Some(text) => text.to_owned(),
        None => serde_json::to_string(value).unwrap_or_default(),
    };
    let wrong = |wanted: String| {
        let is_private = is_private(origin, input, settings);
        // `3` in quotes would look just like the integer that was wanted.
        let looks_like_data =
            value.as_str().is_some_and(|text| serde_json::from_str::<IgnoredAny>(text).is_ok());
        let kind = if looks_like_data { "the text " } else { "" };
        let found = match (is_private, input_types::unmet(input, value)) {
            (false, _) => format!(", not {kind}{}", quoted(&shown(value))),
            (true, Some(_)) => format!(", not {}", kind_of(value)),
            (true, None) => String::new(),
        };
        let message = format!("the input `{name}` must be {wanted}{found}");
        let error = Diagnostic::error(Code::InvalidInput, message)
            .at(&if is_private { origin.without_text() } else { origin.clone() }, "given here")
            .at(&input.origin, "declared here");
        if value.is_none() { error.with_help("`nullable = true` allows null") } else { error }
    };
    if let Some(wanted) = input_types::unmet(input, value) {
        let help = "that is the type of its default or example; `type = \"data\"` allows any";
        let error = wrong(wanted.into());
        return Err(if input.stated_type.is_some() { error } else { error.with_help(help) });
    }
    let Some(choices) = &input.choices else { return Ok(()) };
    let mut texts = choices.iter().filter_map(Node::as_text);
    if value.as_str().is_some_and(|text| texts.any(|choice| choice.as_str() == text)) {
        return Ok(());
    }
    // Compared as JSON, since a template takes `1` and `1.0` for equal.
    let json = |value: &TemplateValue| serde_json::to_value(value).ok();
    let choices: Vec<TemplateValue> = choices.iter().map(plain_value_of).collect();
    if choices.iter().any(|choice| choice == value && json(choice) == json(value)) {
        return Ok(());
    }
    let names: Vec<String> = choices.iter().map(shown).collect();
    Err(wrong(format!("one of {}", listed(&names)))
        .suggest(&shown(value), names.iter().map(String::as_str)))
}
