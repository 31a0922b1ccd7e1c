//! One file, argument or stored step: everything that it says.

use std::sync::Arc;

use foldhash::HashMap;
use serde_json::{Value as Json, json};

use super::declare::{key_table, record};
use super::extends::Extends;
use super::fields::Fields;
use super::generator::Generators;
use super::input::Inputs;
use super::instruction::Instruction;
use super::keys::{
    self, ALIAS, BUILD, CHECK, DESCRIPTION, GENERATORS, INPUTS, INSTRUCTIONS, JINJA, PATHS,
    PROMPTS, RETIRED, TOKEN_BUDGET, TOOLS, VARS,
};
use super::metadata::{Globs, OutputPaths, Shown, ShownKey};
use super::open_table::{OpenTable, OpenTables};
use super::package::{PackageItem, PackageItems};
use super::reader::{KeyReader, WrittenIn};
use super::settings::{CheckSettings, JinjaSettings, Vars};
use super::shape::{Label, Labels, TokenCount};
use super::table::{Declared, KeyTable, defined_as, or_null};
use super::target::{Targets, with_targets};
use super::tool::Tools;
use super::{Build, Entry, Extend, List, Metadata, Settings, Target, Update, entry, prompts};
use crate::diagnostic::wording::quoted;
use crate::diagnostic::{Code, Diagnostic, Diagnostics, Result};
use crate::order::Order;
use crate::origin::{Located, Origin, Source};
use crate::syntax::{Member, Node};
use crate::text::Text;

/// `record!`, with one more key for each target: the table of that tool's own header keys.
macro_rules! record_with_tables {
    (
        [$($variant:ident $module:ident $word:literal $title:literal,)+]
        #[$derive:meta] pub struct Layer $given:tt $fields:tt keys of $what:literal {$($keys:tt)+}
    ) => {
        record! {
            #[$derive] pub struct Layer $given $fields keys of $what {
                $($keys)+
                $(
                    #[doc = "Keys for this source's header in "]
                    #[doc = $title]
                    #[doc = ", passed on as they are written."]
                    key $word [Metadata]: Shown<Vars> => |layer, (shown, keys)| {
                        layer.metadata(shown).tables.push((Target::$variant, keys));
                    };
                )+
            }
        }
    };
}

with_targets! {
    record_with_tables,
    #[derive(Debug)]
    pub struct Layer(source: Arc<Source>) {
        pub assistant_name: Option<Text>,
        pub extends: Vec<Extend>,
        pub load_paths: Vec<Located<Text>>,
        pub allow_read: Vec<Located<Text>>,
        pub packages: Vec<PackageItem>,
        pub remove: Vec<Located<Text>>,
        /// At most one for each list, in list order.
        pub updates: Vec<Update>,
        pub settings: Option<Box<Settings>>,
        /// It is a template of llm's or a role of aichat's.
        pub is_template_or_role: bool,
        pub(super) metadata: Option<Box<Metadata>>,
    }
    keys of "a configuration file" {
        /// Files that apply before this one: paths or globs, relative to it.
        key "extends" [FrontMatter]: Extends => |layer, all| layer.extends = all;
        /// Folders, relative to each root, that --cfg names are looked up in. Read from the base.
        key "config_load_paths": Labels => |layer, paths| layer.load_paths = paths;
        /// One line about this file, for `promptc list`.
        key DESCRIPTION [FrontMatter]: Label as description;
        /// The prompt.
        key "assistant" by(Layer::read_assistant, || defined_as("assistant"));
        /// Values for templates and conditions, merged key by key through the layers.
        key VARS [FrontMatter]: Vars => |layer, vars| layer.settings().vars = vars;
        /// Declared values that the caller gives at run time.
        key INPUTS [FrontMatter]: Inputs => |layer, inputs| for (name, input) in inputs {
            layer.settings().inputs.insert(name, input);
        };
        /// Tools that templates can describe and test for.
        key TOOLS: Tools => |layer, tools| for (name, tool) in tools {
            layer.settings().overlay_tool(&name, &tool);
        };
        /// Jinja2's options for white space, for .j2 files.
        key JINJA: JinjaSettings => |layer, jinja| layer.settings().jinja = jinja;
        /// Recipes for layers that a model writes.
        key GENERATORS: Generators => |layer, all| for (name, generator) in all {
            layer.settings().generators.insert(name, generator);
        };
        /// Further folders that any project may read. Only in the user root's promptc.toml.
        key "allow_read": Labels => |layer, folders| layer.allow_read = folders;
        /// Prompt files from other repositories, which apply before these. Only in a root's promptc.toml.
        key "packages": PackageItems => |layer, items| layer.packages = items;
        /// The files that `promptc build` writes.
        key BUILD: Build => |layer, build| layer.settings().build = Some(Arc::new(build));
        /// For a source of a build: its name in the header. The default is the file's stem.
        key "name" [Metadata]: Shown<Located<Label>>
            => |layer, (shown, name)| layer.metadata(shown).name = Some(name);
        /// For a rule: the globs that it applies to. With none, it is always on.
        key PATHS [Metadata]: Shown<Globs>
            => |layer, (shown, globs)| layer.metadata(shown).paths = globs;
        /// For a skill or a rule: only a person starts it.
        key "manual" [Metadata]: Shown<Located<bool>>
            => |layer, (shown, value)| layer.metadata(shown).manual = Some(value);
        /// For a rule: the model picks it by its description.
        key "on_demand" [Metadata]: Shown<Located<bool>>
            => |layer, (shown, value)| layer.metadata(shown).on_demand = Some(value);
        /// For an agent: it can neither edit nor run.
        key "read_only" [Metadata]: Shown<Located<bool>>
            => |layer, (shown, value)| layer.metadata(shown).read_only = Some(value);
        /// For a source of a build: only these targets get it.
        key "targets" [Metadata]: Shown<Targets>
            => |layer, (shown, all)| layer.metadata(shown).targets = Some(all);
        /// For a source of a build: where a target's file goes, if not in the usual place.
        key "output" [Metadata]: Shown<OutputPaths>
            => |layer, (shown, paths)| layer.metadata(shown).outputs = paths;
        /// Findings to accept: in the workspace's promptc.toml, or in one source of a build.
        key CHECK: CheckSettings as check;
    }
}

pub(super) const ASSISTANT: KeyTable<Layer> = key_table! {
    "`assistant`" for Layer;
    /// The prompt's entries. A string swaps the plain text, a list appends, a merge table says how.
    key PROMPTS by(Layer::read_update, || defined_as("prompts"));
    /// Lists of rules, each rendered as an entry tagged `instruction`.
    key INSTRUCTIONS by(Layer::read_update, || defined_as("instructions"));
    /// The assistant's name, for `promptc list`. It is not part of the prompt.
    key "name" [NotStored]: Label => |layer, name| layer.assistant_name = Some(name);
    /// Drops earlier entries by id, tag or title. `*` is the only wildcard.
    key "remove" [FrontMatter]: Labels => |layer, patterns| layer.remove = patterns;
    /// The most o200k_base tokens that the prompt may have.
    key TOKEN_BUDGET [NotStored, FrontMatter]: Located<TokenCount>
        => |layer, budget| layer.settings().token_budget = Some(budget);
    /// Another spelling of `system_prompts`.
    key ALIAS [Old] by(Layer::read_update, || defined_as("prompts"));
    /// A second list of entries, which `promptc migrate` folds into the first.
    key RETIRED [Old] by(Layer::read_update, || defined_as("prompts"));
};

pub(super) const OPEN_TABLES: OpenTables = OpenTables {
    top: OpenTable { prefix: "", keys: Layer::TABLE.keys, foreign: keys::FOREIGN_TOP },
    assistant: OpenTable {
        prefix: "assistant.",
        keys: ASSISTANT.keys,
        foreign: keys::FOREIGN_ASSISTANT,
    },
    inner: &[
        ("an entry in `assistant.system_prompts`", Fields::TABLE.keys),
        ("a merge table in `assistant.system_prompts`", prompts::MERGE.keys),
        ("`build`", Build::TABLE.keys),
        ("`jinja`", JinjaSettings::TABLE.keys),
        ("`check`", CheckSettings::TABLE.keys),
    ],
};

impl Layer {
    pub(super) fn empty(source: &Arc<Source>) -> Self {
        Layer::new(Arc::clone(source))
    }

    /// Reads one step of a conversation from its `assistant` object: the lists and `remove` only.
    pub fn stored(assistant: &Node, diagnostics: &mut Diagnostics) -> Self {
        let mut layer = Layer::empty(&assistant.origin.source);
        let reader = &mut KeyReader::new(WrittenIn::Stored, &OPEN_TABLES, diagnostics);
        if !assistant.is_null() {
            let outcome = layer.read_assistant_table(reader, assistant);
            reader.ok_or_report(outcome);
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

    /// Where it first says that a built file goes to a place of its own.
    pub fn first_output(&self) -> Option<&Origin> {
        Some(&self.metadata.as_ref()?.outputs.first()?.1.origin)
    }

    pub fn has_old_keys(&self) -> bool {
        self.updates.iter().any(Update::has_old_key)
    }

    pub(super) fn read(
        document: &Node,
        written_in: WrittenIn,
        diagnostics: &mut Diagnostics,
    ) -> Self {
        let mut layer = Layer::empty(&document.origin.source);
        let reader = &mut KeyReader::new(written_in, &OPEN_TABLES, diagnostics);
        if !document.is_null() {
            for member in reader.ok_or_report(document.table(Layer::TABLE.what)).unwrap_or_default()
            {
                if reader.is_ours_or_report(&OPEN_TABLES.top, member) {
                    let outcome = (Layer::TABLE.read_member)(&mut layer, reader, member);
                    reader.ok_or_report(outcome);
                }
            }
        }
        layer.refuse_repeated_ids(reader);
        layer
    }

    fn settings(&mut self) -> &mut Settings {
        self.settings.get_or_insert_default()
    }

    /// It takes the key to show, so that none can be stored without `diff` and `explain` having it.
    fn metadata(&mut self, shown: ShownKey) -> &mut Metadata {
        let metadata = self.metadata.get_or_insert_default();
        let rank = Layer::TABLE.keys.iter().position(|key| key.name == shown.name.as_str());
        metadata.show(rank.unwrap_or_default(), shown);
        metadata
    }

    fn read_assistant(&mut self, reader: &mut KeyReader<'_>, member: &Member) -> Result<()> {
        self.read_assistant_table(reader, &member.node)
    }

    fn read_assistant_table(&mut self, reader: &mut KeyReader<'_>, table: &Node) -> Result<()> {
        let members = table.table(ASSISTANT.what)?.iter();
        // Collected first, so that a misspelt key is reported ahead of the faults in values.
        let ours: Vec<_> = members
            .filter(|member| reader.is_ours_or_report(&OPEN_TABLES.assistant, member))
            .collect();
        for member in ours {
            let outcome = (ASSISTANT.read_member)(self, reader, member);
            reader.ok_or_report(outcome);
        }
        self.updates.order_by_key(|update| update.list);
        Ok(())
    }

    fn read_update(&mut self, reader: &mut KeyReader<'_>, member: &Member) -> Result<()> {
        let Some(list) = List::of_key(member.name()) else { return Ok(()) };
        if let Some(first) = self.update(list) {
            return Err(Diagnostic::error(
                Code::ConflictingKeys,
                "`system_prompt` is an alias of `system_prompts`, and both are set",
            )
            .at(&member.key.origin, "set again")
            .at(&first.key.origin, "set here")
            .with_help("put both texts in one `system_prompts` list"));
        }
        self.updates.push(prompts::read(reader, list, member));
        Ok(())
    }

    fn refuse_repeated_ids(&self, reader: &mut KeyReader<'_>) {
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

/// The JSON Schema of a configuration file, put together from the declared keys.
pub fn schema() -> Json {
    let mut schema = json!({
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "promptc configuration",
        "definitions": {
            "assistant": with_foreign_keys(ASSISTANT.schema(), OPEN_TABLES.assistant.foreign),
            "prompts": prompts::schema(defined_as("entry")),
            "entry": entry::schema(),
            "instructions": prompts::schema(defined_as("instruction")),
            "instruction": Instruction::TABLE.schema(),
        },
    });
    // An empty YAML file is null.
    let top = or_null(with_foreign_keys(Layer::TABLE.schema(), OPEN_TABLES.top.foreign));
    if let (Json::Object(all), Json::Object(top)) = (&mut schema, top) {
        all.extend(top);
    }
    schema
}

fn with_foreign_keys(mut table: Json, names: &[&str]) -> Json {
    for name in names {
        table["properties"][name] =
            json!({ "description": "Another tool's key. promptc ignores it." });
    }
    table
}
