//! Everything that a layer sets besides entries: variables, inputs, tools and generators.

use indexmap::IndexMap;
use serde::Deserialize;

use super::entry::condition;
use super::reader::Reader;
use super::{Member, Node, Value, keys};
use crate::diagnostic::wording::quoted;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::origin::{Located, Origin};
use crate::text::Text;

type Named<T> = IndexMap<Text, T, foldhash::fast::RandomState>;

#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub token_budget: Option<Located<usize>>,
    /// In the order stated; `compose` merges them, as it knows their types.
    pub vars: Vec<Member>,
    pub inputs: Named<Input>,
    pub tools: Named<Tool>,
    pub generators: Named<Generator>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum InputType {
    String,
    Bool,
    Integer,
    Data,
}

#[derive(Clone, Debug)]
pub struct Input {
    pub origin: Origin,
    pub stated_type: Option<InputType>,
    pub choices: Option<Vec<Node>>,
    pub default: Option<Node>,
    pub example: Option<Node>,
    pub file: Option<Located<Text>>,
    pub description: Option<Text>,
}

#[derive(Clone, Debug, Default)]
pub struct Tool {
    pub description: Option<Text>,
    /// A schema, or the path of one.
    pub parameters: Option<Node>,
    pub when: Option<Located<Text>>,
}

#[derive(Clone, Debug)]
pub struct Generator {
    pub origin: Origin,
    pub prompt: Option<Vec<Located<Text>>>,
    pub sections: Option<Vec<Located<Text>>>,
    pub length: Option<Located<(usize, usize)>>,
}

/// `NAME` or `NAME@VERSION`, as an entry's `generated` gives it.
#[derive(Clone, Debug, PartialEq)]
pub struct HistoryName {
    pub name: Text,
    pub version: Option<u64>,
}

impl HistoryName {
    /// Generator names and keys become file names.
    pub fn validate(what: &str, name: &str) -> Result<()> {
        let allowed = |character: char| character.is_alphanumeric() || "_-.".contains(character);
        if !name.is_empty() && !name.starts_with('.') && name.chars().all(allowed) {
            return Ok(());
        }
        Err(Diagnostic::error(Code::InvalidValue, format!("{} cannot be {what}", quoted(name)))
            .with_help("use only letters, digits, `_`, `-` and `.`, and do not start with `.`"))
    }

    pub(super) fn read(member: &Member) -> Result<Located<HistoryName>> {
        let text = member.text()?;
        let (name, version) = text.split_once('@').map_or((&**text, None), |(n, v)| (n, Some(v)));
        Self::validate("a generator's name", name)
            .map_err(|error| error.at(&text.origin, "here"))?;
        let version = version.map(str::parse).transpose();
        let version =
            version.map_err(|_| member.node.mismatch("`generated`", "NAME or NAME@NUMBER"))?;
        Ok(text.origin.holding(HistoryName { name: name.into(), version }))
    }
}

impl Input {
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

fn overlay<T: Clone>(field: &mut Option<T>, later: &Option<T>) {
    if later.is_some() {
        field.clone_from(later);
    }
}

impl Settings {
    /// Lays a later layer's settings over these, field by field.
    pub fn overlay(&mut self, later: &Settings) {
        overlay(&mut self.token_budget, &later.token_budget);
        self.vars.extend_from_slice(&later.vars);
        for (name, new) in &later.inputs {
            let input = self.inputs.entry(name.clone()).or_insert_with(|| new.clone());
            overlay(&mut input.stated_type, &new.stated_type);
            overlay(&mut input.choices, &new.choices);
            overlay(&mut input.default, &new.default);
            overlay(&mut input.example, &new.example);
            overlay(&mut input.file, &new.file);
            overlay(&mut input.description, &new.description);
        }
        for (name, new) in &later.tools {
            self.overlay_tool(name, new);
        }
        for (name, new) in &later.generators {
            let generator = self.generators.entry(name.clone()).or_insert_with(|| new.clone());
            overlay(&mut generator.prompt, &new.prompt);
            overlay(&mut generator.sections, &new.sections);
            overlay(&mut generator.length, &new.length);
        }
    }

    pub fn overlay_tool(&mut self, name: &Text, new: &Tool) {
        let tool = self.tools.entry(name.clone()).or_default();
        overlay(&mut tool.description, &new.description);
        overlay(&mut tool.parameters, &new.parameters);
        overlay(&mut tool.when, &new.when);
    }

    pub(super) fn read_input(&mut self, reader: &mut Reader<'_>, declared: &Member) {
        let mut input = Input {
            origin: declared.key.origin.clone(),
            stated_type: None,
            choices: None,
            default: None,
            example: None,
            file: None,
            description: None,
        };
        if !declared.node.is_null() {
            reader.fields(&declared.node, ("an input", keys::INPUT), |_, member| {
                match member.name() {
                    "type" => {
                        let wanted = r#""string", "bool", "integer" or "data""#;
                        input.stated_type = Some(member.scalar(wanted)?);
                    }
                    "choices" if member.node.items().is_empty() => {
                        return Err(Diagnostic::error(
                            Code::InvalidValue,
                            "`choices` is empty, so no value is allowed",
                        )
                        .at(&member.node.origin, "list the values, or leave the key out"));
                    }
                    "choices" => input.choices = Some(member.node.items().to_vec()),
                    "default" => input.default = Some(member.node.clone()),
                    "example" => input.example = Some(member.node.clone()),
                    "file" => input.file = Some(member.text()?),
                    _ => input.description = Some(member.text()?.value),
                }
                Ok(())
            });
        }
        self.inputs.insert(declared.key.value.clone(), input);
    }

    pub(super) fn read_tool(&mut self, reader: &mut Reader<'_>, node: &Node) {
        let (mut name, mut tool) = (None, Tool::default());
        let whole = reader.fields(node, ("a tool", keys::TOOL), |_, member| {
            match (member.name(), &member.node.value) {
                ("name", _) => name = Some(member.text()?.value),
                ("description", _) => tool.description = Some(member.text()?.value),
                ("when", _) => tool.when = Some(condition(member)?),
                (_, Value::Table(_) | Value::Text(_) | Value::Word(_)) => {
                    tool.parameters = Some(member.node.clone());
                }
                _ => return Err(member.node.mismatch("`parameters`", "a JSON Schema or a path")),
            }
            Ok(())
        });
        match name {
            Some(name) => self.overlay_tool(&name, &tool),
            None if whole => {
                reader.report(
                    Diagnostic::error(Code::MissingKey, "a tool needs a `name`")
                        .at(&node.origin, "here"),
                );
            }
            None => {}
        }
    }

    pub(super) fn read_generator(&mut self, reader: &mut Reader<'_>, declared: &Member) {
        let origin = declared.key.origin.clone();
        let valid = HistoryName::validate("a generator's name", declared.name());
        reader.ok_or_report(valid.map_err(|error| error.at(&origin, "here")));
        let mut generator = Generator { origin, prompt: None, sections: None, length: None };
        reader.fields(&declared.node, ("a generator", keys::GENERATOR), |_, member| {
            match member.name() {
                "prompt" => generator.prompt = Some(member.labels()?),
                "sections" => generator.sections = Some(member.labels()?),
                _ => {
                    const WANTED: &str = "[least, most] characters, in that order";
                    let (least, most) = member.scalar(WANTED)?;
                    if least > most {
                        return Err(Diagnostic {
                            code: Code::InvalidRange,
                            ..member.node.mismatch("`length`", WANTED)
                        });
                    }
                    generator.length = Some(member.node.origin.holding((least, most)));
                }
            }
            Ok(())
        });
        self.generators.insert(declared.key.value.clone(), generator);
    }
}
