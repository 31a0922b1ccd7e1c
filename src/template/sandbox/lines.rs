//! The one rule for a tag's line: a line of nothing but tags and comments leaves no trace, and
//! every other line keeps its indentation and its line break.

use std::ops::Range;

use super::marks::{Kind, Mark, marks};

const SPACES: [char; 3] = [' ', '\t', '\r'];

pub struct Lines<'a> {
    text: &'a str,
    /// The white space of the lines that leave no trace, in order.
    dropped: Vec<Range<usize>>,
    alone: Vec<Alone>,
}

/// A value or an include that has its line to itself.
pub struct Alone {
    range: Range<usize>,
    /// What each line of its text starts with.
    pub indent: Range<usize>,
    /// Its line's break is dropped, so its text must bring one.
    pub ends_line: bool,
}

#[derive(Default)]
struct Line {
    start: usize,
    marks: Vec<Mark>,
    has_text: bool,
    /// A `-` on an earlier line has taken the indentation.
    is_joined: bool,
}

impl<'a> Lines<'a> {
    /// For a Jinja file, to which the rule does not apply.
    pub fn untouched(text: &'a str) -> Self {
        Lines { text, dropped: Vec::new(), alone: Vec::new() }
    }

    pub fn of(text: &'a str) -> Self {
        let mut lines = Lines::untouched(text);
        let (mut line, mut at) = (Line::default(), 0);
        for mark in marks(text).filter(|mark| mark.kind != Kind::Text).map(Some).chain([None]) {
            let next = mark.as_ref().map_or(text.len(), |mark| mark.range.start);
            let gap = &text[at..next];
            if let Some((first, last)) = gap.find('\n').zip(gap.rfind('\n')) {
                line.has_text |= !is_blank(&gap[..first]);
                lines.add(&line, at + first + 1);
                let is_joined = gap.trim().is_empty()
                    && line.marks.last().is_some_and(|last| lines.signs(last).1 == Some(b'-'));
                at += last + 1;
                line = Line { start: at, is_joined, ..Line::default() };
            }
            line.has_text |= !is_blank(&text[at..next]);
            let Some(mark) = mark else { break };
            line.has_text |=
                at < next && line.marks.last().is_some_and(|last| lines.means_space(last, &mark));
            at = mark.range.end;
            // Only the last mark of a line with text matters.
            if line.has_text {
                line.marks.clear();
            }
            line.marks.push(mark);
        }
        lines.add(&line, text.len());
        lines
    }

    /// What is written of `raw`, which stands between two tags in the text that was `parsed`.
    pub fn kept_of(&self, parsed: &str, raw: &str) -> &'a str {
        let start = raw.as_ptr().addr().saturating_sub(parsed.as_ptr().addr());
        self.kept(start..start + raw.len())
    }

    pub fn kept(&self, Range { mut start, mut end }: Range<usize>) -> &'a str {
        let first = self.dropped.partition_point(|dropped| dropped.end <= start);
        let limit = end;
        for dropped in self.dropped[first..].iter().take_while(|dropped| dropped.start < limit) {
            if dropped.start <= start {
                start = dropped.end;
            } else {
                end = dropped.start;
            }
        }
        self.text.get(start..end).unwrap_or_default()
    }

    /// For the tag that holds this offset.
    pub fn alone_at(&self, offset: usize) -> Option<&Alone> {
        let index = self.alone.partition_point(|alone| alone.range.end <= offset);
        self.alone.get(index).filter(|alone| alone.range.contains(&offset))
    }

    fn add(&mut self, line: &Line, end: usize) {
        let Some((first, last)) = line.marks.first().zip(line.marks.last()) else { return };
        if line.has_text {
            return;
        }
        let (left, right) = (self.signs(first).0, self.signs(last).1);
        let has_indent = left.is_none() && !line.is_joined;
        let indent = if has_indent { line.start..first.range.start } else { 0..0 };
        let mut values = line.marks.iter().filter(|mark| mark.kind == Kind::Value);
        if let Some(Mark { range, .. }) = values.next() {
            // Whoever writes `| indent` has counted the columns already.
            let mut filters = self.text[range.clone()].split('|').skip(1);
            let is_indented = filters.any(|filter| filter.trim_start().starts_with("indent"));
            if values.next().is_none() && !indent.is_empty() && !is_indented {
                self.alone.push(Alone { range: range.clone(), indent, ends_line: false });
            }
            return;
        }
        let mut at = if left.is_some() { first.range.start } else { line.start };
        for mark in &line.marks {
            self.dropped.extend((at < mark.range.start).then_some(at..mark.range.start));
            at = mark.range.end;
            if self.opens_with(mark, "include") {
                let ends_line = right.is_none() && self.signs(mark).1.is_none();
                self.alone.push(Alone {
                    range: mark.range.clone(),
                    indent: indent.clone(),
                    ends_line,
                });
            }
        }
        self.dropped.extend((right.is_none() && at < end).then_some(at..end));
    }

    /// The `-` or `+` on each side of a tag.
    fn signs(&self, Mark { range, .. }: &Mark) -> (Option<u8>, Option<u8>) {
        let sign = |at: usize| Some(self.text.as_bytes()[at]).filter(|byte| b"-+".contains(byte));
        (sign(range.start + 2), sign(range.end - 3))
    }

    /// Whether the space between two tags is text: it parts two files, or is all that a block holds.
    fn means_space(&self, before: &Mark, after: &Mark) -> bool {
        [("include", "include"), ("set", "endset"), ("macro", "endmacro"), ("raw", "endraw")]
            .iter()
            .any(|(one, next)| self.opens_with(before, one) && self.opens_with(after, next))
    }

    fn opens_with(&self, mark: &Mark, word: &str) -> bool {
        let inside = self.text[mark.range.start + 2..].trim_start_matches(['-', '+']);
        mark.kind == Kind::Block && inside.trim_start().starts_with(word)
    }
}

fn is_blank(text: &str) -> bool {
    text.trim_start_matches(SPACES).is_empty()
}
