//! The code, links and headings of a Markdown text, as CommonMark has it. Nothing else scans Markdown.

use std::borrow::Cow;
use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, LinkType, Parser, Tag, TagEnd};
use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

use crate::limits;
use crate::order::Order;

/// Parts of a text that are code, in order.
#[derive(Default)]
pub struct CodeRanges(Vec<Range<usize>>);

impl CodeRanges {
    /// The code blocks and code spans.
    pub fn of(text: &str) -> Self {
        CodeRanges::matching(text, |event| {
            matches!(event, Event::Code(_) | Event::Start(Tag::CodeBlock(_)))
        })
    }

    /// The same, also directly below a tag such as `<example>`.
    pub fn in_prompt(text: &str) -> Self {
        CodeRanges::of(&without_tags(text))
    }

    /// The code of a prompt that is marked as such. Indented text is not.
    pub fn spans_and_fences(text: &str) -> Self {
        CodeRanges::matching(&without_tags(text), |event| {
            matches!(event, Event::Code(_) | Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(_))))
        })
    }

    /// Only the fenced blocks of a prompt, with their fences.
    pub fn fenced(text: &str) -> Self {
        if !text.contains("```") && !text.contains("~~~") {
            return CodeRanges::default();
        }
        CodeRanges::matching(&without_tags(text), |event| {
            matches!(event, Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(_))))
        })
    }

    pub fn holds(&self, offset: usize) -> bool {
        let started = self.0.partition_point(|range| range.start <= offset);
        self.0[..started].last().is_some_and(|range| range.contains(&offset))
    }

    fn matching(text: &str, is_code: fn(&Event<'_>) -> bool) -> Self {
        let events = Parser::new(text).into_offset_iter();
        events.filter(|(event, _)| is_code(event)).map(|(_, range)| range).collect()
    }
}

/// For a reader with rules of its own. The ranges must be in order.
impl FromIterator<Range<usize>> for CodeRanges {
    fn from_iter<I: IntoIterator<Item = Range<usize>>>(ranges: I) -> Self {
        CodeRanges(Vec::from_iter(ranges))
    }
}

/// A link's path, with each `%20` and the like as the character that it stands for.
pub fn decoded_link(path: &str) -> String {
    let mut pieces = path.split('%');
    let mut bytes = pieces.next().unwrap_or_default().as_bytes().to_vec();
    for piece in pieces {
        match piece.get(..2).and_then(|digits| u8::from_str_radix(digits, 16).ok()) {
            Some(byte) => bytes.extend([byte].into_iter().chain(piece[2..].bytes())),
            None => bytes.extend("%".bytes().chain(piece.bytes())),
        }
    }
    String::from_utf8_lossy(&bytes).into_owned()
}

/// Where each link, image and definition of a link says what it leads to.
pub fn link_targets(text: &str) -> Vec<Range<usize>> {
    if !text.contains("](") && !text.contains("]:") {
        return Vec::new();
    }
    // A target may stand in angle brackets, which are no tag.
    let mut plain = without_tags(text).into_owned();
    let opens_target = |at: &usize| text[..*at].trim_end_matches(' ').ends_with(['(', ':']);
    for at in text.match_indices('<').map(|(at, _)| at).filter(opens_target) {
        plain.replace_range(at..=at, "<");
    }
    let events = Parser::new(&plain).into_offset_iter();
    let definitions = events.reference_definitions().iter();
    let mut all: Vec<_> =
        definitions.map(|(_, one)| (one.span.clone(), "]:", one.dest.to_string())).collect();
    for (event, whole) in events {
        if let Event::Start(
            Tag::Link { link_type: LinkType::Inline, dest_url, .. }
            | Tag::Image { link_type: LinkType::Inline, dest_url, .. },
        ) = event
        {
            all.push((whole, "](", dest_url.to_string()));
        }
    }
    let place = |(whole, mark, target): (Range<usize>, &str, String)| {
        text[whole.clone()].rmatch_indices(mark).find_map(|(at, _)| {
            let rest = text[whole.start + at + mark.len()..].trim_start().trim_start_matches('<');
            let start = text.len() - rest.len();
            rest.starts_with(&target).then(|| start..start + target.len())
        })
    };
    all.into_iter().filter_map(place).collect()
}

/// One spelling for words that look the same: single spaces, and composed accents.
pub fn heading_name(words: &str) -> String {
    Vec::from_iter(words.split_whitespace()).join(" ").nfc().collect()
}

/// A heading, or with no names, an edge that only ends sections.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Heading {
    /// From 1 to 6. An edge that ends every section has 0.
    pub level: usize,
    /// How many tags, such as `<rules>`, stand around it.
    pub depth: usize,
    /// With its underline, and without the space around it.
    pub range: Range<usize>,
    /// Its words as they are written, and without their markup if that differs.
    pub names: Vec<String>,
}

impl Heading {
    /// Whether the section of an earlier heading ends here, if it has not ended before.
    pub fn ends(&self, earlier: &Heading) -> bool {
        (self.depth, self.level) <= (earlier.depth, earlier.level)
    }
}

/// The headings of a prompt, in order. One in a quote or a list belongs to that, and is left out.
/// A section never holds one of a pair of tags without the other.
pub fn headings(text: &str) -> Vec<Heading> {
    let tags = paired_tags(text);
    let mut plain = without_tags(text).into_owned();
    for (line, _) in &tags {
        plain.replace_range(line.clone(), &" ".repeat(line.len()));
    }
    let mut found = headings_in(text, &plain).into_iter().peekable();
    let (mut all, mut depth) = (Vec::new(), 0);
    for (line, opens) in tags {
        while let Some(heading) = found.next_if(|it| it.range.start < line.start) {
            all.push(Heading { depth, ..heading });
        }
        // A tag around the next section is no part of this one, but an example is.
        let wrapped = found.peek().filter(|next| {
            text.get(line.end..next.range.start).is_some_and(|gap| gap.trim_start().is_empty())
                && !text[line.clone()].to_lowercase().contains("example")
        });
        let level = if opens { wrapped.map(|next| next.level) } else { Some(0) };
        all.extend(level.map(|level| Heading { level, depth, range: line, names: Vec::new() }));
        depth = if opens { depth + 1 } else { depth - 1 };
    }
    all.extend(found);
    all
}

fn headings_in(text: &str, plain: &str) -> Vec<Heading> {
    let (mut all, mut nesting) = (Vec::new(), 0);
    let (mut inner, mut words) = (None::<Range<usize>>, String::new());
    for (event, range) in Parser::new(plain).into_offset_iter() {
        match &event {
            Event::Start(_) => nesting += 1,
            Event::End(_) => nesting -= 1,
            Event::Text(_) => words += &text[range.clone()],
            Event::Code(_) => words += text[range.clone()].trim_matches('`'),
            _ => words += " ",
        }
        match event {
            Event::Start(Tag::Heading { .. }) => (inner, words) = (None, String::new()),
            Event::End(TagEnd::Heading(level)) if nesting == 0 => {
                let written = inner.take().map_or("", |inner| &text[inner]);
                let mut names = vec![heading_name(written), heading_name(&words)];
                names.retain(|name| !name.is_empty());
                names.dedup();
                let end = range.start + text[range.clone()].trim_end().len();
                let start = end - text[range.start..end].trim_start().len();
                all.push(Heading { level: level as usize, depth: 0, range: start..end, names });
            }
            _ => inner = Some(inner.map_or(range.clone(), |it| it.start..it.end.max(range.end))),
        }
    }
    all
}

/// Each line outside code that is one tag and has its partner, with whether it opens.
fn paired_tags(text: &str) -> Vec<(Range<usize>, bool)> {
    if !text.contains("</") {
        return Vec::new();
    }
    let (code, mut end) = (CodeRanges::fenced(text), 0);
    let (mut open, mut all) = (Vec::<(&str, Range<usize>)>::new(), Vec::new());
    for line in text.split_inclusive('\n') {
        end += line.len();
        let start = end - line.trim_start().len();
        let range = start..start + line.trim().len();
        let inside = line.trim().strip_prefix('<').and_then(|rest| rest.strip_suffix('>'));
        let Some(inside) = inside.filter(|it| !it.contains('<') && !code.holds(start)) else {
            continue;
        };
        let name = inside.split_whitespace().next().unwrap_or_default();
        let Some(name) = name.strip_prefix('/') else {
            open.push((name, range));
            continue;
        };
        if let Some(back) = open.iter().rev().take(limits::NESTING).position(|it| it.0 == name) {
            all.extend(open.drain(open.len() - 1 - back..).next().map(|it| (it.1, true)));
            all.push((range, false));
        }
    }
    all.order_by_key(|(range, _)| range.start);
    all
}

/// A prompt's tags only divide its text, but CommonMark would take all up to the next blank line
/// for HTML. Every offset stays.
fn without_tags(text: &str) -> Cow<'_, str> {
    let mut plain = Cow::Borrowed(text);
    for (at, _) in text.match_indices('<').filter(|(at, _)| !text[*at..].starts_with("<!--")) {
        plain.to_mut().replace_range(at..=at, "x");
    }
    plain
}
