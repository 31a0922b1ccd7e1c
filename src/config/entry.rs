//! One piece of a prompt, as a layer states it.

use std::sync::Arc;

use serde_json::{Value as Json, json};

use super::Attribute;
use super::fields::{Body, Cache, Fields, Turn};
use super::placeholder::Placeholder;
use super::reader::{KeyReader, WrittenIn};
use super::stated::StatedKey;
use super::table::Declared;
use crate::diagnostic::wording::shortened;
use crate::diagnostic::{Code, Diagnostic};
use crate::order::Order;
use crate::origin::{Located, Origin};
use crate::section::{SECTION_PREFIX, SectionAction};
use crate::syntax::{Node, Value};
use crate::text::Text;

/// An id that starts with this marks its entry as plain text.
pub const PLAIN_ID_PREFIX: &str = "text.";
const TASK: &str = "task";
const NAME_WORDS: usize = 6;
const NAME_CHARS: usize = 48;

#[derive(Clone, Debug)]
pub struct Entry {
    pub origin: Origin,
    /// Given as a bare string, or as a merge table's string.
    pub bare: bool,
    pub fields: Fields,
}

impl Entry {
    pub(super) fn of_text(content: Located<Text>, bare: bool) -> Self {
        let origin = content.origin.clone();
        Entry {
            origin,
            bare,
            fields: Fields { body: Some(Body::Content(content)), ..Fields::default() },
        }
    }

    pub fn has_text(&self) -> bool {
        self.fields.body.is_some() || self.fields.generated.is_some()
    }

    /// The text, if it is written in the entry itself.
    pub fn content(&self) -> Option<&Text> {
        match &self.fields.body {
            Some(Body::Content(content)) => Some(content),
            _ => None,
        }
    }

    pub fn id(&self) -> Option<&str> {
        self.fields.id.as_deref()
    }

    /// Each persona's task has an id of its own, such as `task.review`, so that personas stack. It also
    /// answers to `task`, so that one file can patch whichever is there.
    pub fn second_id(&self) -> Option<&'static str> {
        (self.id()?.split_once('.')?.0 == TASK && self.tag()? == TASK).then_some(TASK)
    }

    pub fn tag(&self) -> Option<&str> {
        self.fields.tag.as_deref().filter(|tag| !tag.trim().is_empty())
    }

    pub fn title(&self) -> Option<&str> {
        self.fields.title.as_deref().filter(|title| !title.is_empty())
    }

    /// The title, if it has something to fill in.
    pub fn title_template(&self) -> Option<Located<Text>> {
        let title =
            self.fields.title.as_ref().filter(|title| self.is_template() && title.contains('{'));
        title.map(|title| self.origin.holding(title.clone()))
    }

    pub fn attributes(&self) -> &[Attribute] {
        self.fields.attributes.as_deref().map_or(&[], Vec::as_slice)
    }

    /// The values of its attributes that have something to fill in.
    pub fn attribute_templates(&self) -> impl Iterator<Item = &Located<Text>> {
        let values = self.attributes().iter().map(|attribute| &attribute.value);
        values.filter(|value| self.is_template() && value.contains('{'))
    }

    /// Those and the title: all that is filled in besides its text.
    pub fn label_templates(&self) -> impl Iterator<Item = Located<Text>> {
        self.title_template().into_iter().chain(self.attribute_templates().cloned())
    }

    /// All that is written around its text, to compare with another entry's.
    pub fn frame(&self) -> (Option<&str>, Option<&str>, Vec<(&str, &str)>) {
        (self.tag(), self.title(), self.attributes().iter().map(Attribute::pair).collect())
    }

    pub fn when(&self) -> Option<&Located<Text>> {
        self.fields.when.as_deref().filter(|when| !when.is_blank())
    }

    pub fn for_each(&self) -> Option<&Located<Text>> {
        self.fields.for_each.as_deref().filter(|list| !list.is_blank())
    }

    /// The address of the section that its text goes into, if it is no block of its own.
    pub fn section(&self) -> Option<(SectionAction, &Located<Text>)> {
        let replaced =
            self.fields.replace_section.as_deref().map(|it| (SectionAction::Replace, it));
        replaced.or(self.fields.append_to_section.as_deref().map(|it| (SectionAction::Append, it)))
    }

    pub fn turn(&self) -> Option<Turn> {
        self.fields.turn
    }

    pub fn position(&self) -> i64 {
        self.fields.position.unwrap_or(0)
    }

    pub fn cache(&self) -> Cache {
        self.fields.cache.unwrap_or(Cache::Off)
    }

    pub fn is_raw(&self) -> bool {
        self.fields.raw == Some(true)
    }

    pub fn is_template(&self) -> bool {
        self.fields.template == Some(true)
    }

    /// Whether values can go into its text.
    pub fn takes_values(&self) -> bool {
        self.is_template() || !self.placeholders().is_empty()
    }

    /// An entry that states `template` has none.
    pub fn placeholders(&self) -> &[Placeholder] {
        let all = self.fields.placeholders.as_deref().filter(|_| self.fields.template.is_none());
        all.map_or(&[], Vec::as_slice)
    }

    pub fn placeholder_variables(&self) -> impl Iterator<Item = String> {
        self.placeholders().iter().filter_map(Placeholder::variable).map(str::to_owned)
    }

    pub fn is_locked(&self) -> bool {
        self.fields.locked == Some(true)
    }

    pub fn is_protected(&self) -> bool {
        self.is_locked() || self.fields.required == Some(true)
    }

    /// Whether a bare string swaps it.
    pub fn is_plain(&self) -> bool {
        self.bare || self.id().is_some_and(|id| id.starts_with(PLAIN_ID_PREFIX))
    }

    /// Each id that it asserts its place beside, with whether it must come before that one.
    pub fn assertions(&self) -> impl Iterator<Item = (&Located<Text>, bool)> {
        let sides = [(&self.fields.assert_before, true), (&self.fields.assert_after, false)];
        sides.into_iter().flat_map(|(ids, before)| {
            ids.iter().flat_map(|ids| ids.iter()).map(move |id| (id, before))
        })
    }

    /// Its keys besides its text, each in one spelling, so that two entries compare by meaning.
    pub fn stated(&self) -> Vec<StatedKey> {
        let mut fields = self.fields.clone();
        fields.when = fields.when.filter(|when| !when.is_blank());
        fields.for_each =
            self.for_each().map(|list| list.origin.holding(list.share(list.trim())).into());
        for ids in [&mut fields.assert_before, &mut fields.assert_after] {
            ids.take_if(|ids| ids.is_empty());
            if let Some(ids) = ids {
                Arc::make_mut(ids).order_by(|one, other| one.value.cmp(&other.value));
            }
        }
        fields.stated()
    }

    /// What a `remove` pattern is matched against.
    pub fn names(&self) -> impl Iterator<Item = &Text> {
        let Fields { id, tag, title, .. } = &self.fields;
        [id, tag, title].into_iter().flatten().filter(|name| !name.is_empty())
    }

    /// Its id, else title, else tag, else its section, else the first words of `rendered` or of its own text.
    pub fn name(&self, rendered: Option<&str>) -> String {
        if let Some(name) = self.id().or(self.title()).or(self.tag()) {
            return name.to_owned();
        }
        if let Some((_, address)) = self.section() {
            return format!("{SECTION_PREFIX}{}", address.value);
        }
        let text = rendered.unwrap_or(match (&self.fields.body, &self.fields.generated) {
            (Some(Body::Content(text) | Body::File(text)), _) => text,
            (None, Some(generated)) => &generated.name,
            (None, None) => "",
        });
        let opening = shortened(text.trim_start(), 4 * NAME_CHARS);
        let first_line = opening.lines().next().unwrap_or("(empty)");
        let words: Vec<&str> = first_line.split_whitespace().take(NAME_WORDS).collect();
        shortened(&words.join(" "), NAME_CHARS).into_owned()
    }

    /// This entry after `patch`. It takes its origin from whichever gave the text.
    pub fn patched(&self, patch: &Entry) -> Entry {
        let mut fields = self.fields.clone();
        if patch.has_text() {
            // These describe the old text, and go with it.
            (fields.generated, fields.optional, fields.template) = (None, None, None);
            fields.body.clone_from(&patch.fields.body);
            fields.placeholders.clone_from(&patch.fields.placeholders);
        }
        if patch.section().is_some() {
            (fields.replace_section, fields.append_to_section) = (None, None);
        }
        fields.overlay(&patch.fields);
        let origin = if patch.has_text() { &patch.origin } else { &self.origin };
        Entry { origin: origin.clone(), bare: self.bare, fields }
    }
}

/// Reads one item of a list of entries.
pub(super) fn read(reader: &mut KeyReader<'_>, node: &Node) -> Option<Entry> {
    if let Some(text) = node.as_text() {
        return Some(Entry::of_text(node.origin.holding(text.clone()), false));
    }
    if !matches!(node.value, Value::Table(_)) {
        reader.report(node.not_text("an entry", "text or a table"));
        return None;
    }
    let mut entry = Entry { origin: node.origin.clone(), bare: false, fields: Fields::default() };
    let whole = Fields::TABLE.read(&mut entry.fields, reader, node);
    let usable = entry.has_text() || entry.id().is_some();
    if whole && !usable && reader.written_in != WrittenIn::Stored {
        reader.report(
            Diagnostic::error(Code::MissingKey, "this entry has no text")
                .at(&node.origin, "no `content`, `file` or `generated`")
                .with_help("give it text, or the `id` of an earlier entry to patch"),
        );
    }
    (whole && usable).then_some(entry)
}

/// What `read` takes.
pub(super) fn schema() -> Json {
    let [content, file, generated] =
        ["content", "file", "generated"].map(|key| states(key, json!([null])));
    let mut table = Fields::TABLE.schema();
    table["anyOf"] = json!([content, file, generated, states("id", json!([null, ""]))]);
    table["not"] = json!({ "allOf": [content, file] });
    json!({ "anyOf": [{ "type": "string" }, table] })
}

/// The schema of a table that has `key`, with none of the values `except`.
fn states(key: &str, except: Json) -> Json {
    json!({ "required": [key], "properties": { key: { "not": { "enum": except } } } })
}
