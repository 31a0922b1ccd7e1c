//! The headings of an entry. Only those that its author wrote count: one that a value brings into
//! a template's output is plain text.

use std::ops::Range;
use std::sync::Arc;

use crate::config::{Body, Entry};
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::load::Session;
use crate::merge::Slot;
use crate::origin::{Located, Origin};
use crate::syntax::markdown::{Heading, headings};
use crate::syntax::place_in_file;
use crate::template::{Includer, Template, printing_parts};
use crate::text::Text;

/// A heading of a text that may be patched.
#[derive(Clone)]
pub(super) struct Mark {
    pub heading: Heading,
    pub origin: Origin,
    /// The slot of a locked patch that wrote its section.
    pub locked_by: Option<usize>,
}

impl Mark {
    pub fn new(heading: Heading, origin: Origin) -> Self {
        Mark { heading, origin, locked_by: None }
    }
}

pub(super) fn headings_of(marks: &[Mark]) -> Arc<[Heading]> {
    marks.iter().map(|mark| mark.heading.clone()).collect()
}

/// `None` unless a conversation has kept the headings beside the text.
pub(super) fn stored_marks(slot: &Slot) -> Option<Vec<Mark>> {
    let mark = |heading: &Heading| Mark::new(heading.clone(), slot.entry.origin.clone());
    Some(slot.headings.as_ref()?.iter().map(mark).collect())
}

/// The entry's own text, if it can be read.
pub(super) fn text_of(entry: &Entry, session: &Session<'_>) -> Option<Located<Text>> {
    match entry.fields.body.as_ref()? {
        Body::Content(content) => Some(content.clone()),
        Body::File(path) => session.peek(path).map(|file| file.whole_text()),
    }
}

/// An entry's text with nothing evaluated, and its headings. A template has all its branches.
pub(super) fn as_written(entry: &Entry, session: &Session<'_>) -> Option<(Text, Vec<Mark>)> {
    let text = text_of(entry, session)?;
    if !entry.is_template() {
        return Some((text.value.clone(), marks_in(&text)));
    }
    let template = Includer::new(session).resolve_or_keep(text);
    let (plain, marks) = marks_in_template(&template);
    Some((plain.into(), marks.into_iter().map(|(mark, _)| mark).collect()))
}

pub(super) fn marks_in(text: &Located<Text>) -> Vec<Mark> {
    Vec::from_iter(headings(text).into_iter().map(|heading| {
        let origin = place(text, heading.range.clone());
        Mark::new(heading, origin)
    }))
}

/// Text in a string with escapes would be searched for each time, so it gets the string's place.
fn place(text: &Located<Text>, range: Range<usize>) -> Origin {
    let is_in_file = text.origin.source.text.range_of(text).is_some();
    is_in_file.then(|| place_in_file(text, range)).flatten().unwrap_or_else(|| text.origin.clone())
}

/// The template without the tags that print nothing, and each heading there with its range in the
/// template itself.
fn marks_in_template(template: &Template) -> (String, Vec<(Mark, Range<usize>)>) {
    let (mut plain, mut starts) = (String::new(), Vec::new());
    for (range, is_value) in printing_parts(&template.text) {
        starts.push((plain.len(), range.start));
        let part = template.text.get(range).unwrap_or_default();
        plain.extend(part.chars().map(|it| if is_value && it == '\n' { ' ' } else { it }));
    }
    let in_template = |offset: usize| {
        let (in_plain, start) = starts[starts.partition_point(|it| it.0 <= offset) - 1];
        start + offset - in_plain
    };
    let marks = Vec::from_iter(headings(&plain).into_iter().map(|heading| {
        let range = in_template(heading.range.start)..in_template(heading.range.end - 1) + 1;
        let (text, written) = template.written_at(range.clone());
        (Mark::new(heading, place(text, written)), range)
    }));
    (plain, marks)
}

/// Where a template's own headings are in its `output`. It is expanded once more with a sign around
/// each. The output holds no such sign, so no value can have brought one.
pub(super) fn marks_in_output(
    template: &Template,
    output: &str,
    expand: impl FnOnce(&Template) -> Result<String>,
) -> Result<Vec<Mark>> {
    let (source, (_, written)) = (&template.text, marks_in_template(template));
    if written.is_empty() {
        return Ok(Vec::new());
    }
    let lost = || {
        Diagnostic::error(
            Code::NothingToPatch,
            "this template changes the text of its own headings",
        )
        .at(&source.origin, "so its sections cannot be patched")
        .with_help("write each heading outside of any filter, or patch the whole entry by its `id`")
    };
    let private = '\u{f0000}'..='\u{10fffd}';
    let used = output.chars().chain(source.chars()).filter(|it| private.contains(it));
    let used: foldhash::HashSet<char> = used.collect();
    let sign = private.into_iter().find(|it| !used.contains(it)).ok_or_else(lost)?;

    let edges = written.iter().flat_map(|(_, range)| [range.start, range.end]).enumerate();
    let signs = Vec::from_iter(edges.map(|(number, at)| (at, format!("{sign}{number}{sign}"))));
    let signed = expand(&template.with_inserted(&signs).ok_or_else(lost)?)?;

    let (mut marks, mut offset, mut open) = (Vec::<Mark>::new(), 0, None);
    for (index, piece) in signed.split(sign).enumerate() {
        if index % 2 == 0 {
            output[offset..].starts_with(piece).then_some(()).ok_or_else(lost)?;
            offset += piece.len();
            continue;
        }
        let number: usize = piece.parse().map_err(|_| lost())?;
        let (mark, _) = written.get(number / 2).ok_or_else(lost)?;
        if number.is_multiple_of(2) {
            open = Some(number + 1);
            marks.push_mut(mark.clone()).heading.range = offset..offset;
        } else if let Some(last) = marks.last_mut().filter(|_| open.take() == Some(number)) {
            last.heading.range.end = offset;
        }
    }
    (offset == output.len()).then_some(marks).ok_or_else(lost)
}
