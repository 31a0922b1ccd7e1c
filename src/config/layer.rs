//! One file, argument or stored step: everything that it says.

use std::sync::Arc;

use foldhash::HashMap;

use super::reader::{Dialect, Reader};
use super::{
    Entry, Extend, List, Member, Node, Settings, Update, extends, keys, markdown, slips, syntax,
};
use crate::diagnostic::wording::{listed, quoted};
use crate::diagnostic::{Code, Diagnostic, Diagnostics, Result};
use crate::origin::{Located, Source};
use crate::source::Format;
use crate::text::Text;

#[derive(Debug)]
pub struct Layer {
    pub source: Arc<Source>,
    pub description: Option<Text>,
    pub assistant_name: Option<Text>,
    pub extends: Vec<Extend>,
    pub load_paths: Vec<Located<Text>>,
    pub allow_read: Vec<Located<Text>>,
    pub remove: Vec<Located<Text>>,
    /// At most one for each list, in list order.
    pub updates: Vec<Update>,
    pub settings: Option<Box<Settings>>,
}

impl Layer {
    pub(super) fn empty(source: &Arc<Source>) -> Self {
        Layer {
            source: Arc::clone(source),
            description: None,
            assistant_name: None,
            extends: Vec::new(),
            load_paths: Vec::new(),
            allow_read: Vec::new(),
            remove: Vec::new(),
            updates: Vec::new(),
            settings: None,
        }
    }

    /// Reads as much as it can; what is wrong goes to `diagnostics`.
    pub fn parse(source: &Arc<Source>, format: Format, diagnostics: &mut Diagnostics) -> Self {
        let document = match format {
            Format::Markdown | Format::Text => return markdown::read(source, format, diagnostics),
            Format::Toml => syntax::toml::parse(source, |key| keys::FOREIGN_TOP.contains(&key)),
            _ => syntax::parse(source, format),
        };
        match diagnostics.ok_or_report(document) {
            Some(document) => Layer::read(&mut Reader::new(Dialect::File, diagnostics), &document),
            None => Layer::empty(source),
        }
    }

    /// Reads one step of a conversation from its `assistant` object: the lists and `remove` only.
    pub fn stored(assistant: &Node, diagnostics: &mut Diagnostics) -> Self {
        let mut layer = Layer::empty(&assistant.origin.source);
        let reader = &mut Reader::new(Dialect::Stored, diagnostics);
        if !assistant.is_null() {
            let members = reader.ok_or_report(assistant.table("`assistant`")).unwrap_or_default();
            let ours = |member: &&Member| {
                member.name() == "remove" || List::of_key(member.name()).is_some()
            };
            layer.read_assistant(reader, members.iter().filter(ours));
        }
        layer
    }

    pub fn update(&self, list: List) -> Option<&Update> {
        self.updates.iter().find(|update| update.list == list)
    }

    pub fn entries(&self) -> impl Iterator<Item = &Arc<Entry>> {
        self.updates.iter().flat_map(|update| &update.entries)
    }

    pub fn affects_entries(&self) -> bool {
        !self.updates.is_empty() || !self.remove.is_empty()
    }

    pub fn has_old_keys(&self) -> bool {
        self.updates.iter().any(Update::has_old_key)
    }

    pub(super) fn read(reader: &mut Reader<'_>, document: &Node) -> Self {
        let mut layer = Layer::empty(&document.origin.source);
        if !document.is_null() {
            for member in
                reader.ok_or_report(document.table("a configuration file")).unwrap_or_default()
            {
                if TOP_LEVEL.admits(reader, member) {
                    let outcome = layer.set(reader, member);
                    reader.ok_or_report(outcome);
                }
            }
        }
        layer.refuse_repeated_ids(reader);
        if reader.dialect == Dialect::File {
            reader.diagnostics.extend(slips::find(document, &layer));
        }
        layer
    }

    /// Takes one member whose key is in `keys::TOP`.
    pub(super) fn set(&mut self, reader: &mut Reader<'_>, member: &Member) -> Result<()> {
        match member.name() {
            "extends" => self.extends = extends::read(reader, &member.node),
            "config_load_paths" => self.load_paths = member.labels()?,
            "allow_read" => self.allow_read = member.labels()?,
            "description" => self.description = Some(member.label()?),
            "assistant" => {
                let members = member.table()?.iter();
                let admitted: Vec<_> =
                    members.filter(|key| ASSISTANT.admits(reader, key)).collect();
                self.read_assistant(reader, admitted.into_iter());
            }
            "vars" => self.settings().vars = member.table()?.to_vec(),
            "inputs" => {
                member.table()?.iter().for_each(|one| self.settings().read_input(reader, one))
            }
            "tools" => {
                member.node.items().iter().for_each(|one| self.settings().read_tool(reader, one))
            }
            _ => member.table()?.iter().for_each(|one| self.settings().read_generator(reader, one)),
        }
        Ok(())
    }

    fn settings(&mut self) -> &mut Settings {
        self.settings.get_or_insert_default()
    }

    fn read_assistant<'a>(
        &mut self,
        reader: &mut Reader<'_>,
        members: impl Iterator<Item = &'a Member>,
    ) {
        for member in members.filter(|member| !member.node.is_null()) {
            let outcome = self.set_assistant(reader, member);
            reader.ok_or_report(outcome);
        }
        self.updates.sort_by_key(|update| update.list);
    }

    fn set_assistant(&mut self, reader: &mut Reader<'_>, member: &Member) -> Result<()> {
        match (List::of_key(member.name()), member.name()) {
            (Some(list), _) => {
                if let Some(first) = self.update(list) {
                    return Err(Diagnostic::error(
                        Code::ConflictingKeys,
                        "`system_prompt` is an alias of `system_prompts`, and both are set",
                    )
                    .at(&member.key.origin, "set again")
                    .at(&first.key.origin, "set here")
                    .with_help("put both texts in one `system_prompts` list"));
                }
                self.updates.push(Update::read(reader, list, member));
            }
            (None, "name") => self.assistant_name = Some(member.label()?),
            (None, "remove") => self.remove = member.labels()?,
            (None, _) => {
                let budget = member.scalar("a whole number of tokens")?;
                self.settings().token_budget = Some(member.node.origin.holding(budget));
            }
        }
        Ok(())
    }

    fn refuse_repeated_ids(&self, reader: &mut Reader<'_>) {
        let mut seen = HashMap::default();
        for entry in self.entries() {
            if let Some(id) = entry.id()
                && let Some(first) = seen.insert(id, &entry.origin)
            {
                reader.report(
                    Diagnostic::error(
                        Code::DuplicateId,
                        format!("the id {} is used twice in one file", quoted(id)),
                    )
                    .at(&entry.origin, "this would overwrite the first")
                    .at(first, "first used here")
                    .with_help("give each entry an id of its own"),
                );
            }
        }
    }
}

/// One of the two open tables, where other tools' keys stand beside ours.
struct Level {
    prefix: &'static str,
    own: &'static [keys::Key],
    /// Accepted, but not canonical.
    also: &'static [&'static str],
    foreign: &'static [&'static str],
}

const TOP_LEVEL: Level =
    Level { prefix: "", own: keys::TOP, also: &[], foreign: keys::FOREIGN_TOP };
const ASSISTANT: Level = Level {
    prefix: "assistant.",
    own: keys::ASSISTANT,
    also: &[keys::ALIAS, keys::RETIRED],
    foreign: keys::FOREIGN_ASSISTANT,
};

impl Level {
    fn names(&self) -> impl Iterator<Item = &'static str> {
        keys::names(self.own).chain(self.also.iter().copied())
    }

    /// Whether the member is ours to read. If it is not, reports what there is to say.
    fn admits(&self, reader: &mut Reader<'_>, member: &Member) -> bool {
        let name = member.name();
        if self.names().any(|known| known == name) {
            return !member.node.is_null();
        }
        if !self.foreign.contains(&name) {
            reader.report(self.stray(member));
        } else if reader.dialect == Dialect::CommandLine {
            reader.report(
                Diagnostic::warning(
                    Code::IgnoredKey,
                    format!("`{}{name}` has no effect on the prompt", self.prefix),
                )
                .at(&member.key.origin, "one of JP's keys, which promptc ignores"),
            );
        }
        false
    }

    fn stray(&self, member: &Member) -> Diagnostic {
        let name = member.name();
        let full_name = quoted(&format!("{}{name}", self.prefix));
        let other = if self.prefix.is_empty() { &ASSISTANT } else { &TOP_LEVEL };
        let unknown = Diagnostic::error(Code::UnknownKey, format!("unknown key {full_name}"));
        let origin = &member.key.origin;
        let elsewhere = other.names().find(|known| *known == name);
        if let Some(meant) = keys::misspelt(name, self.names()).filter(|_| elsewhere.is_none()) {
            let meant = if meant == keys::ALIAS { keys::PROMPTS } else { meant };
            return unknown.at(origin, "unknown key").with_help(format!("did you mean `{meant}`?"));
        }
        let long_names = other.names().filter(|known| known.len() >= 8);
        match elsewhere.or_else(|| keys::misspelt(name, long_names)) {
            Some(meant) => {
                Diagnostic::error(Code::MisplacedKey, format!("{full_name} is at the wrong level"))
                    .at(origin, "not a key here")
                    .with_help(match other.prefix {
                        "" => format!(
                            "`{meant}` is a top-level key: in TOML, put it above the first [header]"
                        ),
                        prefix => format!("write `{prefix}{meant}`"),
                    })
            }
            None if name.starts_with("assistant.") => unknown
                .at(origin, "one key with a dot in it")
                .with_help("nest the keys: `assistant` holds the rest"),
            None => (unknown.into_warning().at(origin, "ignored"))
                .with_help(format!("the keys here are {}", listed(keys::names(self.own)))),
        }
    }
}
