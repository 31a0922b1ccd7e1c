//! promptc's own JSON: the parts that every command's output shares.

use std::fmt::Write;

use serde::{Serialize, Serializer};

use crate::compose::{Block, Message, Prompt};
use crate::config::{Attribute, Cache, Turn};
use crate::diagnostic::wording::drives_terminal;
use crate::digest::{Digest, Sha256, in_hex};
use crate::origin::Origin;

/// Fields are only ever added under one version.
pub const VERSION: u32 = 1;

#[derive(Serialize)]
pub struct Place<'a> {
    path: &'a str,
    line: usize,
}

impl<'a> From<&'a Origin> for Place<'a> {
    fn from(origin: &'a Origin) -> Self {
        Place { path: &origin.source.name, line: origin.line() }
    }
}

/// For an entry with patched sections: each change, and where each part of its text is from.
#[derive(Default, Serialize)]
pub struct Patched<'a> {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    sections: Vec<Section<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    parts: Vec<Part<'a>>,
}

#[derive(Serialize)]
struct Section<'a> {
    name: &'a str,
    change: &'static str,
    source: Place<'a>,
    heading: Place<'a>,
}

#[derive(Serialize)]
struct Part<'a> {
    source: Place<'a>,
    bytes: usize,
}

impl<'a> Patched<'a> {
    pub fn of(block: &'a Block) -> Self {
        let sections = block.section_changes().iter().map(|change| Section {
            name: &change.path,
            change: change.action.outcome(),
            source: (&change.address.origin).into(),
            heading: (&change.heading.origin).into(),
        });
        let parts = block.parts().iter().map(|part| Part {
            source: Place { path: &part.source.name, line: part.origin().line() },
            bytes: part.text.len(),
        });
        Patched { sections: sections.collect(), parts: parts.collect() }
    }
}

#[derive(Serialize)]
pub struct Rendered<'a> {
    text: &'a str,
    id: Option<&'a str>,
    tag: Option<&'a str>,
    #[serde(skip_serializing_if = "Vec::is_empty", serialize_with = "as_object")]
    attributes: Vec<(&'a str, &'a str)>,
    title: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    turn: Option<&'static str>,
    position: i64,
    source: Place<'a>,
    #[serde(flatten)]
    patched: Patched<'a>,
    /// For a cache breakpoint: of the prompt's text up to its end.
    #[serde(skip_serializing_if = "Option::is_none")]
    prefix_hash: Option<String>,
}

impl<'a> Rendered<'a> {
    pub fn new(block: &'a Block, text: &'a str) -> Self {
        let entry = &block.entry;
        Rendered {
            text,
            id: entry.id(),
            tag: entry.tag(),
            attributes: entry.attributes().iter().map(Attribute::pair).collect(),
            title: entry.title(),
            turn: entry.turn().map(Turn::name),
            position: entry.position(),
            source: (&entry.origin).into(),
            patched: Patched::of(block),
            prefix_hash: None,
        }
    }
}

fn as_object<S: Serializer>(pairs: &[(&str, &str)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(pairs.iter().copied())
}

pub fn prompt(prompt: &Prompt) -> String {
    document(&record(prompt))
}

/// The fields of `render --format json`.
pub fn record(prompt: &Prompt) -> impl Serialize {
    #[derive(Serialize)]
    struct Whole<'a> {
        version: u32,
        text: &'a str,
        #[serde(skip_serializing_if = "Vec::is_empty")]
        messages: Vec<Message<'a>>,
        entries: Vec<Rendered<'a>>,
        dropped: Vec<LeftOut>,
        fingerprint: String,
    }
    #[derive(Serialize)]
    struct LeftOut {
        name: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        index: Option<usize>,
        tokens: usize,
    }
    let dropped = prompt.dropped().iter().map(|one| LeftOut {
        name: one.name(),
        index: one.index(),
        tokens: one.tokens(),
    });
    let (mut prefix, mut hashed_to) = (Sha256::new(), 0);
    let entries = prompt.blocks.iter().map(|block| {
        let prefix_hash = (block.entry.cache() != Cache::Off).then(|| {
            prefix.update(&prompt.transcript()[hashed_to..block.range.end]);
            hashed_to = block.range.end;
            in_hex(prefix.clone())
        });
        Rendered { prefix_hash, ..Rendered::new(block, prompt.text_of(block)) }
    });
    Whole {
        version: VERSION,
        text: prompt.text(),
        messages: prompt.messages().collect(),
        entries: entries.collect(),
        dropped: dropped.collect(),
        fingerprint: prompt.fingerprint(),
    }
}

/// Indented, with a final newline.
pub fn document(value: &impl Serialize) -> String {
    harmless(serde_json::to_string_pretty(value).unwrap_or_default() + "\n")
}

/// A JSON string.
pub fn string(text: &str) -> String {
    serde_json::to_string(text).unwrap_or_default()
}

/// Escapes the control characters that JSON allows as they are. The value stays the same.
fn harmless(json: String) -> String {
    if !json.contains(drives_terminal) {
        return json;
    }
    json.chars().fold(String::with_capacity(json.len()), |mut escaped, character| {
        match drives_terminal(character) {
            true => _ = write!(escaped, "\\u{:04x}", u32::from(character)),
            false => escaped.push(character),
        }
        escaped
    })
}
