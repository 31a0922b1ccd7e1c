//! An entry that is in the prompt, and how it is written out.

use std::ops::Range;
use std::sync::Arc;

use super::{SectionChange, Sections, TextPart};
use crate::config::{Attribute, Entry, Separator};
use crate::diagnostic::Result;
use crate::merge::Slot;
use crate::syntax::markdown::Heading;
use crate::template::Destination;
use crate::text::{Text, escape_attribute, trimmed};

/// About what a tag and its attributes take.
const ROOM_FOR_FRAME: usize = 128;
const LARGE_TEXT: usize = 1024 * 1024;

#[derive(Debug)]
pub struct Block {
    pub entry: Arc<Entry>,
    pub slot: usize,
    /// Which item of its `for_each` it stands for, from 0.
    pub item: Option<usize>,
    /// With files read and templates expanded.
    pub content: Text,
    /// Where it stands in the text.
    pub range: Range<usize>,
    /// What stands between it and the block before.
    pub separator: Separator,
    /// Plain text that the retired key puts first, whatever its position.
    pub leads: bool,
    pub uses_clock: bool,
    /// If later layers changed any of its sections.
    pub sections: Option<Arc<Sections>>,
    /// If values went into its content, and this was asked for: the headings that its author wrote.
    pub headings: Option<Arc<[Heading]>>,
}

impl Block {
    pub fn name(&self) -> String {
        self.entry.name(Some(&self.content))
    }

    /// For a diagnostic, which must not hold the values that were filled in.
    pub fn name_as_written(&self, slots: &[Slot]) -> String {
        match self.entry.takes_values() {
            true => slots[self.slot].entry.name(None),
            false => self.name(),
        }
    }

    pub fn section_changes(&self) -> &[SectionChange] {
        self.sections.as_ref().map_or(&[], |sections| &sections.changes)
    }

    /// Empty unless a section was changed.
    pub fn parts(&self) -> &[TextPart] {
        self.sections.as_ref().map_or(&[], |sections| &sections.parts)
    }

    /// Its own slot, and those of the patches that went into it.
    pub fn slots(&self) -> impl Iterator<Item = usize> {
        std::iter::once(self.slot).chain(self.section_changes().iter().filter_map(|it| it.patch))
    }

    /// Its content, in the parts that different entries gave.
    pub fn texts(&self) -> impl Iterator<Item = (&Arc<Entry>, &Text)> {
        let whole = self.sections.is_none().then_some((&self.entry, &self.content));
        whole.into_iter().chain(self.parts().iter().map(|part| (&part.entry, &part.text)))
    }

    /// Its text, with its tag or title.
    pub fn written_out(&self) -> String {
        let mut text = String::new();
        pieces(&self.entry, &self.content, |piece| text += piece);
        text
    }
}

/// A breakpoint belongs after the whole of a `for_each`, so only its last block keeps the `cache`.
pub(super) fn keep_last_breakpoints(blocks: &mut [Block]) {
    for items in blocks.chunk_by_mut(|one, next| one.slot == next.slot) {
        if let [earlier @ .., last] = items
            && !earlier.is_empty()
            && last.entry.fields.cache.is_some()
        {
            for block in earlier {
                Arc::make_mut(&mut block.entry).fields.cache = None;
            }
        }
    }
}

/// Writes the system text and then each message under its role, and tells each block where it stands.
pub(super) fn write_all(blocks: &mut [Block], destination: Destination) -> Result<String> {
    let ensure_room = |size, index: usize, block: &Block| {
        let fits = destination.ensure_holds(size, index + 1);
        fits.map_err(|error| error.at(&block.entry.origin, "this entry passes it"))
    };
    let room: usize = blocks.iter().map(|block| block.content.len() + ROOM_FOR_FRAME).sum();
    // Measured first: one file included many times must be refused before it is built.
    let mut size = 0;
    for (index, block) in blocks.iter().enumerate().take_while(|_| room > LARGE_TEXT) {
        size += block.separator.as_str().len();
        pieces(&block.entry, &block.content, |piece| size += piece.len());
        ensure_room(size, index, block)?;
    }
    let (mut text, mut size) = (String::with_capacity(size.max(room.min(LARGE_TEXT))), 0);
    let mut speaker = None;
    for (index, block) in blocks.iter_mut().enumerate() {
        match block.entry.turn().filter(|turn| speaker.replace(*turn) != Some(*turn)) {
            Some(turn) => {
                text.extend([if text.is_empty() { "[" } else { "\n\n[" }, turn.name(), "]\n"])
            }
            None => text += if text.is_empty() { "" } else { block.separator.as_str() },
        }
        let start = text.len();
        pieces(&block.entry, &block.content, |piece| text += piece);
        block.range = start..text.len();
        size += block.separator.as_str().len() + block.range.len();
        ensure_room(size, index, block)?;
    }
    text += if text.is_empty() { "" } else { "\n" };
    Ok(text)
}

fn pieces(entry: &Entry, content: &str, mut put: impl FnMut(&str)) {
    let Some(tag) = entry.tag() else {
        if let Some(title) = entry.title() {
            put("# ");
            put(title);
            put("\n\n");
        }
        return put(trimmed(content));
    };
    put("<");
    put(tag);
    if let Some(title) = entry.title() {
        put(" title=\"");
        put(&escape_attribute(title));
        put("\"");
    }
    for (name, value) in entry.attributes().iter().map(Attribute::pair) {
        [" ", name, "=\""].into_iter().for_each(&mut put);
        // The tag stays on one line, whatever a value holds.
        match value.bytes().any(|it| matches!(it, b'&' | b'<' | b'>' | b'"' | b'\n' | b'\r')) {
            true => put(&escape_attribute(value).replace('\n', "&#10;").replace('\r', "&#13;")),
            false => put(value),
        }
        put("\"");
    }
    put(">\n");
    if entry.is_raw() || !holds_markup(content) {
        put(trimmed(content));
    } else {
        put("<![CDATA[\n");
        for (index, part) in content.split("]]>").enumerate() {
            put(if index == 0 { "" } else { "]]]]><![CDATA[>" });
            put(part);
        }
        put("\n]]>");
    }
    put("\n</");
    put(tag);
    put(">");
}

fn holds_markup(content: &str) -> bool {
    memchr::memchr3(b'<', b'>', b'&', content.as_bytes()).is_some()
}

/// Whether markup closes a `tag` that it did not open.
pub(super) fn closes(tag: &str, markup: &str) -> bool {
    let name = tag.split_whitespace().next().unwrap_or(tag);
    let mut open = 0_usize;
    for rest in markup.split('<').skip(1) {
        let (is_closing, rest) = rest.strip_prefix('/').map_or((false, rest), |rest| (true, rest));
        let ends_name =
            |after: &str| after.starts_with(|next: char| next == '>' || next.is_whitespace());
        if rest.strip_prefix(name).is_some_and(ends_name) {
            match (is_closing, open) {
                (true, 0) => return true,
                (true, _) => open -= 1,
                (false, _) => open += 1,
            }
        }
    }
    false
}
