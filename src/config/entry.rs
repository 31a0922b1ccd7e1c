//! One piece of a prompt, as a layer states it. A field left out is `None`, so it can be a patch.

use std::sync::Arc;

use serde::{Deserialize, Deserializer, de};
use serde_untagged::UntaggedEnumVisitor;

use super::reader::{Dialect, Reader};
use super::{HistoryName, Member, Node, Value, keys};
use crate::diagnostic::wording::{quoted, shortened};
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::origin::{Located, Origin};
use crate::text::Text;

/// An id that starts with this marks its entry as plain text.
pub const PLAIN_ID_PREFIX: &str = "text.";
const NAME_WORDS: usize = 6;
const NAME_CHARS: usize = 48;

#[derive(Clone, Debug, PartialEq)]
pub enum Body {
    Content(Located<Text>),
    File(Located<Text>),
}

/// A provider cache breakpoint, by lifetime.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cache {
    Off,
    Short,
    Hour,
}

impl<'de> Deserialize<'de> for Cache {
    fn deserialize<D: Deserializer<'de>>(value: D) -> Result<Self, D::Error> {
        UntaggedEnumVisitor::new()
            .bool(|on| Ok(if on { Cache::Short } else { Cache::Off }))
            .string(|lifetime| match lifetime {
                "1h" => Ok(Cache::Hour),
                other => Err(de::Error::unknown_variant(other, &["1h"])),
            })
            .deserialize(value)
    }
}

#[derive(Clone, Debug)]
pub struct Entry {
    pub origin: Origin,
    /// Given as a bare string, or as a merge table's string.
    pub bare: bool,
    pub fields: Fields,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Fields {
    pub body: Option<Body>,
    pub optional: Option<bool>,
    pub generated: Option<Arc<Located<HistoryName>>>,
    pub template: Option<bool>,
    pub id: Option<Text>,
    pub tag: Option<Text>,
    pub title: Option<Text>,
    pub raw: Option<bool>,
    pub position: Option<i64>,
    pub required: Option<bool>,
    pub locked: Option<bool>,
    pub assert_before: Option<Arc<[Located<Text>]>>,
    pub assert_after: Option<Arc<[Located<Text>]>>,
    pub when: Option<Arc<Located<Text>>>,
    pub cache: Option<Cache>,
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

    pub fn tag(&self) -> Option<&str> {
        self.fields.tag.as_deref().filter(|tag| !tag.trim().is_empty())
    }

    pub fn title(&self) -> Option<&str> {
        self.fields.title.as_deref().filter(|title| !title.is_empty())
    }

    pub fn when(&self) -> Option<&Located<Text>> {
        self.fields.when.as_deref().filter(|when| !when.is_blank())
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

    /// What a `remove` pattern is matched against.
    pub fn names(&self) -> impl Iterator<Item = &Text> {
        let Fields { id, tag, title, .. } = &self.fields;
        [id, tag, title].into_iter().flatten().filter(|name| !name.is_empty())
    }

    /// Its id, else title, else tag, else the first words of `rendered` or of its own text.
    pub fn name(&self, rendered: Option<&str>) -> String {
        if let Some(name) = self.id().or(self.title()).or(self.tag()) {
            return name.to_owned();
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
        let (old, new) = (self.fields.clone(), patch.fields.clone());
        let text = if patch.has_text() { patch } else { self };
        let fields = Fields {
            body: text.fields.body.clone(),
            generated: text.fields.generated.clone(),
            optional: new.optional.or(text.fields.optional),
            template: new.template.or(text.fields.template),
            id: old.id,
            tag: new.tag.or(old.tag),
            title: new.title.or(old.title),
            raw: new.raw.or(old.raw),
            position: new.position.or(old.position),
            required: new.required.or(old.required),
            locked: new.locked.or(old.locked),
            assert_before: new.assert_before.or(old.assert_before),
            assert_after: new.assert_after.or(old.assert_after),
            when: new.when.or(old.when),
            cache: new.cache.or(old.cache),
        };
        Entry { origin: text.origin.clone(), bare: self.bare, fields }
    }
}

impl Fields {
    /// Takes one member whose key is in `keys::ENTRY`.
    pub(super) fn set(&mut self, member: &Member) -> Result<()> {
        match member.name() {
            "content" | "file" if self.body.is_some() => {
                return Err(Diagnostic::error(
                    Code::ConflictingKeys,
                    "an entry takes its text from one place, not two",
                )
                .at(&member.key.origin, "a second text")
                .with_help("keep one of `content` and `file`, or make two entries"));
            }
            "content" => self.body = Some(Body::Content(member.text()?)),
            "file" => self.body = Some(Body::File(member.text()?)),
            "optional" => self.optional = Some(member.flag()?),
            "generated" => self.generated = Some(Arc::new(HistoryName::read(member)?)),
            "template" => self.template = Some(member.flag()?),
            "id" => self.id = Some(member.label()?).filter(|id| !id.is_empty()),
            "tag" => self.tag = Some(tag(member)?),
            "title" => self.title = Some(member.label()?),
            "raw" => self.raw = Some(member.flag()?),
            "position" => self.position = Some(member.scalar("an integer")?),
            "required" => self.required = Some(member.flag()?),
            "locked" => self.locked = Some(member.flag()?),
            "assert_before" => self.assert_before = Some(member.labels()?.into()),
            "assert_after" => self.assert_after = Some(member.labels()?.into()),
            "when" => self.when = Some(Arc::new(condition(member)?)),
            _ => self.cache = Some(member.scalar("true, false or \"1h\"")?),
        }
        Ok(())
    }
}

pub(super) fn condition(member: &Member) -> Result<Located<Text>> {
    Ok(member.node.origin.holding(member.label()?))
}

fn tag(member: &Member) -> Result<Text> {
    let tag = member.label()?;
    if tag.contains(['<', '>', '\n', '\r']) {
        return Err(Diagnostic::error(
            Code::InvalidValue,
            format!("{} cannot be a tag", quoted(&tag)),
        )
        .at(&member.node.origin, "holds `<`, `>` or a line break")
        .with_help("give the name alone: promptc writes the brackets"));
    }
    Ok(tag)
}

/// Reads one item of a list of entries.
pub(super) fn read(reader: &mut Reader<'_>, node: &Node) -> Option<Entry> {
    if let Some(text) = node.as_text() {
        return Some(Entry::of_text(node.origin.holding(text.clone()), false));
    }
    if !matches!(node.value, Value::Table(_)) {
        reader.report(node.mismatch("an entry", "text or a table"));
        return None;
    }
    let mut entry = Entry { origin: node.origin.clone(), bare: false, fields: Fields::default() };
    let whole = reader.fields(node, ("an entry", keys::ENTRY), |reader, member| {
        match (reader.dialect, member.name()) {
            (Dialect::Stored, "file") => reader.diagnostics.push(
                Diagnostic::warning(
                    Code::IgnoredKey,
                    "a stored entry names a file, which is not read",
                )
                .at(&member.key.origin, "left out")
                .with_help("store the text itself, as `content`"),
            ),
            (Dialect::Stored, "generated" | "template" | "when") => {}
            _ => entry.fields.set(member)?,
        }
        Ok(())
    });
    let usable = entry.has_text() || entry.id().is_some();
    if whole && !usable && reader.dialect != Dialect::Stored {
        reader.report(
            Diagnostic::error(Code::MissingKey, "this entry has no text")
                .at(&node.origin, "no `content`, `file` or `generated`")
                .with_help("give it text, or the `id` of an earlier entry to patch"),
        );
    }
    (whole && usable).then_some(entry)
}
