//! A YAML template of `llm`'s. All its text becomes entries, in the order that the model gets it.

use std::sync::Arc;

use foldhash::HashMap;

use super::fields::{Body, Fields};
use super::placeholder::{self, INPUT, INPUT_IN_THE_MIDDLE, Placeholder, Unset};
use super::table::Declared;
use super::{Entry, Layer, List, Update, keys};
use crate::diagnostic::wording::{listed, quoted};
use crate::diagnostic::{Code, Diagnostic, Diagnostics, Result};
use crate::origin::Located;
use crate::syntax::{Member, Node, Value};
use crate::text::Text;

const OF_TEXT: [&str; 4] = ["system_fragments", "system", "fragments", "prompt"];
const OF_ATTACHMENTS: [&str; 2] = ["attachments", "attachment_types"];
const DEFAULTS: &str = "defaults";
/// These are for the program that calls the model.
const OF_SETTINGS: [&str; 8] =
    ["model", "options", "schema_object", "tools", "functions", "extract", "extract_last", "name"];

const MISSING: Unset = Unset::Refused("or add it under `defaults`; `$$` is a dollar sign");
const UNFIT_DEFAULT: Unset = Unset::Refused("or make its default a text, not a list or a table");

fn known() -> impl Iterator<Item = &'static str> {
    OF_TEXT.into_iter().chain([DEFAULTS]).chain(OF_ATTACHMENTS).chain(OF_SETTINGS)
}

fn is_ours(name: &str) -> bool {
    keys::find(Layer::TABLE.keys, name).is_some()
}

pub(super) fn is_template(document: &Node) -> bool {
    if let Some(text) = document.as_text() {
        return !is_broken_setting(text);
    }
    let names = || document.members().iter().map(Member::name);
    let has_text = names()
        .any(|name| OF_TEXT.contains(&name) || keys::misspelt(name, OF_TEXT.into_iter()).is_some());
    let is_only_llms = names().all(|name| known().any(|key| key == name)) && !names().all(is_ours);
    // Other tools may share the top level of a file of ours.
    (has_text || is_only_llms) && !names().any(|name| matches!(name, "assistant" | "extends"))
}

/// To YAML, `assistant.name = "x"` and `extends:base` are bare strings too.
fn is_broken_setting(text: &str) -> bool {
    let (word, rest) = text.split_at(name_at(text).len());
    let is_key = is_ours(word) || keys::misspelt(word, keys::names(Layer::TABLE.keys)).is_some();
    is_key && word.starts_with(char::is_lowercase) && rest.trim_start().starts_with(['.', ':', '='])
}

pub(super) fn read(document: &Node, diagnostics: &mut Diagnostics) -> Layer {
    let mut layer = Layer::empty(&document.origin.source);
    layer.is_template_or_role = true;
    for member in document.members().iter().filter(|member| !member.node.is_null()) {
        match member.name() {
            keys::DESCRIPTION => layer.description = diagnostics.ok_or_report(member.label()),
            _ => _ = diagnostics.ok_or_report(ensure_usable(member)),
        }
    }
    let defaults = document.get(DEFAULTS).map_or(&[][..], Node::members);
    let defaults: HashMap<&str, &Node> = defaults.iter().map(|it| (it.name(), &it.node)).collect();
    let mut entries = Vec::new();
    if let Some(text) = document.as_text() {
        entries.push(Ok(of_text(document.origin.holding(text.clone()), &defaults)));
    }
    for key in OF_TEXT {
        match (key, document.get(key)) {
            (_, None) => {}
            ("system" | "prompt", Some(node)) => {
                entries.push(node.text(&quoted(key)).map(|text| of_text(text, &defaults)));
            }
            (_, Some(node)) => entries.extend(node.items().iter().map(of_fragment)),
        }
    }
    let mut update =
        Update::appending(List::Prompts, document.origin.holding(keys::PROMPTS.into()));
    let entries = entries.into_iter().filter_map(|entry| diagnostics.ok_or_report(entry));
    update.entries = entries.map(Arc::new).collect();
    if diagnostics.errors() == 0 && !update.entries.is_empty() {
        layer.updates.push(update);
    }
    layer
}

fn ensure_usable(member: &Member) -> Result<()> {
    let (name, origin) = (member.name(), &member.key.origin);
    if name == DEFAULTS {
        member.table()?;
    } else if OF_ATTACHMENTS.contains(&name) && !member.node.items().is_empty() {
        return Err(Diagnostic::error(
            Code::InvalidValue,
            "a system prompt cannot hold an attachment",
        )
        .at(origin, "the model would not get this")
        .with_help("take it out of the template, and give it to the program, as with `llm -a`"));
    } else if !known().any(|key| key == name) {
        let message = format!("unknown key {} in a template of llm's", quoted(name));
        let help = match keys::misspelt(name, known().chain(keys::names(Layer::TABLE.keys))) {
            _ if is_ours(name) => "put promptc's keys in a file that `extends` this one".to_owned(),
            Some(meant) => format!("did you mean `{meant}`?"),
            None => format!("it takes {}", listed(known())),
        };
        return Err(Diagnostic::error(Code::UnknownKey, message)
            .at(origin, "unknown key")
            .with_help(help));
    }
    Ok(())
}

fn of_text(text: Located<Text>, defaults: &HashMap<&str, &Node>) -> Entry {
    let placeholders = placeholder::kept(placeholders(&text, defaults));
    let mut entry = Entry::of_text(text, false);
    entry.fields.placeholders = placeholders;
    entry
}

/// llm also takes a URL, a plugin's `prefix:`, and an alias or a hash from its database.
fn of_fragment(node: &Node) -> Result<Entry> {
    let path = node.text("a fragment")?;
    // One letter is a drive.
    let has_prefix = path.split_once(':').is_some_and(|(prefix, _)| prefix.len() > 1);
    if has_prefix || !path.contains(['.', '/', '\\']) {
        let message = format!("the fragment {} is not the path of a file", quoted(&path));
        return Err(Diagnostic::error(Code::InvalidValue, message)
            .at(&node.origin, "only llm can load this")
            .with_help(
                "save its text beside the template, and write its path, such as `./notes.md`",
            ));
    }
    let fields = Fields { body: Some(Body::File(path)), ..Fields::default() };
    Ok(Entry { origin: node.origin.clone(), bare: false, fields })
}

/// Those of Python's `string.Template`. A `$` that starts none, as in `$5`, is text.
fn placeholders(text: &str, defaults: &HashMap<&str, &Node>) -> Vec<Placeholder> {
    let (mut all, mut end) = (Vec::new(), 0);
    while let Some(start) = text[end..].find('$').map(|at| end + at) {
        end = start + 1;
        let after = &text[end..];
        if after.starts_with('$') {
            end += 1;
            all.push(Placeholder {
                range: start..end,
                name: None,
                otherwise: Unset::Becomes("$".into()),
            });
            continue;
        }
        let braced = after.strip_prefix('{');
        let name = name_at(braced.unwrap_or(after));
        if name.is_empty() || braced.is_some_and(|inside| !inside[name.len()..].starts_with('}')) {
            continue;
        }
        end += name.len() + braced.map_or(0, |_| "{}".len());
        all.push(match name {
            INPUT => Placeholder::of_input(text, start..end, INPUT_IN_THE_MIDDLE),
            _ => Placeholder::new(
                start..end,
                name,
                defaults.get(name).copied().map_or(MISSING, of_default),
            ),
        });
    }
    all
}

/// The name that `text` starts with, which may be empty.
fn name_at(text: &str) -> &str {
    let end = text.find(|next: char| !next.is_ascii_alphanumeric() && next != '_');
    let word = &text[..end.unwrap_or(text.len())];
    if word.starts_with(|first: char| first.is_ascii_digit()) { "" } else { word }
}

/// As Python prints it.
fn of_default(node: &Node) -> Unset {
    Unset::Becomes(match &node.value {
        Value::Text(text) | Value::Word(text) => text.clone(),
        Value::Number(number) => number.to_string().into(),
        Value::Bool(true) => "True".into(),
        Value::Bool(false) => "False".into(),
        Value::Null => "None".into(),
        Value::List(_) | Value::Table(_) => return UNFIT_DEFAULT,
    })
}
