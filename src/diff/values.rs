//! What a subject states besides its entries' text, each as a name and a value.

use std::collections::BTreeMap;
use std::path::Path;

use serde_json::{Value as Json, json};

use crate::compose::Block;
use crate::config::{CheckSettings, Entry, HistoryName, Settings, StatedKey, keys};
use crate::load::{History, Session};
use crate::order::Order;
use crate::origin::{Located, Origin};
use crate::syntax::{self, Format, Node};
use crate::template::Runtime;
use crate::text::Text;

pub(super) type Values = BTreeMap<String, Value>;

pub(super) struct Value {
    pub json: Json,
    pub origin: Option<Origin>,
    /// For data, the names by which an entry can read it.
    pub read_as: Vec<String>,
}

impl Value {
    pub fn text(&self) -> String {
        self.json.as_str().map_or_else(|| self.json.to_string(), str::to_owned)
    }
}

impl PartialEq for Value {
    /// As text, since a loop over a table shows the order of its keys.
    fn eq(&self, other: &Value) -> bool {
        self.json == other.json && self.text() == other.text()
    }
}

/// Null stands for a value that is not set.
fn put(values: &mut Values, name: String, json: Json, origin: Option<&Origin>, read_as: &[&str]) {
    if !json.is_null() {
        let read_as = read_as.iter().map(|name| (*name).to_owned()).collect();
        values.insert(name, Value { json, origin: origin.cloned(), read_as });
    }
}

/// `origin` stands in for the place of each key, if it is given.
fn values_of(keys: impl IntoIterator<Item = StatedKey>, origin: Option<&Origin>) -> Values {
    let mut values = Values::new();
    for key in keys {
        put(&mut values, key.name, key.value, origin.or(key.origin.as_ref()), &[]);
    }
    values
}

/// The guards on a subject's prompts.
pub(super) fn settings_of(
    settings: &Settings,
    allowed: &[Located<Text>],
    runtime: &Runtime,
) -> Values {
    let mut settings = settings.clone();
    for (name, input) in &mut settings.inputs {
        input.default.take_if(|_| is_fixed(name, runtime));
    }
    let mut values = values_of(settings.stated(), None);
    if let Some(first) = allowed.first() {
        let mut codes = allowed.to_vec();
        codes.order_by(|one, other| one.value.cmp(&other.value));
        codes.dedup();
        let stated = CheckSettings { allow: Some(codes) }.stated().into_iter();
        values.extend(values_of(stated.map(|key| key.under(keys::CHECK)), Some(&first.origin)));
    }
    values
}

/// The guards on one entry, and what decides how its text is made.
pub(super) fn settings_of_entry(block: &Block) -> Values {
    let mut entry = Entry::clone(&block.entry);
    // It only decides whether a value that holds markup is shielded.
    let takes_values = entry.takes_values() || entry.fields.generated.is_some();
    entry.fields.raw.take_if(|_| !takes_values);
    entry.fields.template.take_if(|_| !block.content.contains('{'));
    values_of(entry.stated(), Some(&entry.origin))
}

/// What entries can turn into text: variables, inputs' files, tools and generated versions.
pub(super) fn data_of(
    settings: &Settings,
    blocks: &[Block],
    runtime: &Runtime,
    session: &Session<'_>,
) -> Values {
    let mut values = Values::new();
    for member in settings.vars.iter().filter(|member| !is_fixed(member.name(), runtime)) {
        let name = format!("{}.{}", keys::VARS, member.name());
        let earlier = values.remove(&name).map_or(Json::Null, |value| value.json);
        let json = overlaid(earlier, member.node.to_json());
        put(&mut values, name, json, Some(&member.key.origin), &[member.name()]);
    }
    for (name, input) in settings.inputs.iter().filter(|(name, _)| !is_fixed(name, runtime)) {
        if let Some(path) = &input.file {
            let json = json!(file_value(path, session).as_ref().map(Node::to_json));
            put(&mut values, format!("{}.{name}", keys::INPUTS), json, Some(&path.origin), &[name]);
        }
    }
    const TOOL_READERS: &[&str] = &["tools", "tools_xml", "has_tool"];
    let names: Vec<&str> = settings.tools.keys().map(Text::as_str).collect();
    put(&mut values, keys::TOOLS.to_owned(), json!(names), None, TOOL_READERS);
    for (name, tool) in &settings.tools {
        let mut tool = tool.clone();
        if let Some(path) = tool.parameters.as_ref().and_then(|node| node.text("a path").ok()) {
            tool.parameters = file_value(&path, session);
        }
        for key in tool.stated().into_iter().map(|key| key.under(name).under(keys::TOOLS)) {
            put(&mut values, key.name, key.value, key.origin.as_ref(), TOOL_READERS);
        }
    }
    for wanted in blocks.iter().filter_map(|block| block.entry.fields.generated.as_deref()) {
        put_versions(&mut values, wanted, runtime, session);
    }
    values
}

/// The version in use, for the key that was given, or else for every key that has a history.
fn put_versions(
    values: &mut Values,
    wanted: &Located<HistoryName>,
    runtime: &Runtime,
    session: &Session<'_>,
) {
    let mut keys = vec![runtime.key.clone()];
    if runtime.key.is_none() {
        let folder =
            History::path(session.snapshot.home_of(&wanted.origin.source), &wanted.name, None)
                .with_extension("");
        for (file, _) in session.files.list(&folder).unwrap_or_default().iter() {
            let key = file.to_str().and_then(|file| file.strip_suffix(".jsonl"));
            keys.extend(key.map(|key| Some(key.to_owned())));
        }
    }
    for key in keys {
        let Ok(history) = session.snapshot.history_for(wanted, key.as_deref()) else { continue };
        let version = wanted.version.map_or(history.latest(), |one| history.version(one).ok());
        let Some(version) = version else { continue };
        let origin = history.source.at(history.source.line_span(version.line).unwrap_or_default());
        let mut name = history.source.name.clone();
        // Two entries can ask for two versions of one history.
        while values.contains_key(&name) {
            name += "+";
        }
        put(values, name, json!(version.instructions.trim()), Some(&origin), &[&wanted.name]);
    }
}

fn is_fixed(name: &str, runtime: &Runtime) -> bool {
    runtime.vars.iter().any(|flag| flag.name.written() == name)
}

/// What a file holds, as if written in the place of its path. A data file is parsed, so that its
/// comments and layout do not count.
fn file_value(path: &Located<Text>, session: &Session<'_>) -> Option<Node> {
    let source = session.include(path).ok()??;
    let format = Format::of(Path::new(path.as_str())).filter(|format| format.is_data());
    let parsed = format.and_then(|format| syntax::parse(&source, format).ok());
    let value = parsed.map_or_else(|| syntax::Value::Text(source.text.clone()), |node| node.value);
    Some(Node { origin: path.origin.clone(), value })
}

/// Tables merge key by key, as `[vars]` do.
fn overlaid(earlier: Json, later: Json) -> Json {
    match (earlier, later) {
        (Json::Object(mut all), Json::Object(more)) => {
            for (key, value) in more {
                let place = all.entry(key).or_insert(Json::Null);
                *place = overlaid(place.take(), value);
            }
            Json::Object(all)
        }
        (_, later) => later,
    }
}

/// Each name whose value differs, with the old value and the new.
pub(super) fn differing<'a>(
    old: &'a Values,
    new: &'a Values,
) -> impl Iterator<Item = (&'a String, [Option<&'a Value>; 2])> {
    let names = new.keys().chain(old.keys().filter(|name| !new.contains_key(*name)));
    names.map(|name| (name, [old.get(name), new.get(name)])).filter(|(_, [old, new])| old != new)
}
