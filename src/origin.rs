//! Where something was written. Errors, `explain` and `diff` all point through an `Origin`.

use std::fmt;
use std::ops::{Deref, Range};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use crate::digest::{Digest, Sha256};
use crate::text::Text;

/// Columns are counted from the nearest stretch, as a JSON file may be one very long line.
const STRETCH: usize = 1024;

/// One decoded file, pipe or command-line argument.
pub struct Source {
    /// What users see: a path relative to the workspace, or a flag.
    pub name: String,
    /// The real path. Pipes and arguments have none.
    pub path: Option<PathBuf>,
    /// The git revision that it was read from, if not the working tree.
    pub revision: Option<Arc<str>>,
    /// It came with a request, so it may read no file.
    pub is_untrusted: bool,
    pub text: Text,
    /// Its size in bytes before decoding.
    pub saved_size: usize,
    digest: OnceLock<[u8; 32]>,
    line_starts: OnceLock<Vec<usize>>,
    /// How many characters come before each stretch of `STRETCH` bytes.
    characters_before: OnceLock<Vec<usize>>,
}

impl Source {
    pub fn new(name: String, path: Option<PathBuf>, text: Text) -> Self {
        Source {
            name,
            path,
            revision: None,
            is_untrusted: false,
            saved_size: text.len(),
            text,
            digest: OnceLock::new(),
            line_starts: OnceLock::new(),
            characters_before: OnceLock::new(),
        }
    }

    pub fn argument(flag: &str, text: &str) -> Arc<Self> {
        Arc::new(Source::new(flag.to_owned(), None, text.into()))
    }

    /// Whether it was typed on the command line.
    pub fn is_flag(&self) -> bool {
        self.path.is_none() && !self.is_untrusted && self.name.starts_with("--")
    }

    /// The SHA-256 of its decoded text, so that neither line ends nor a BOM count.
    pub fn digest(&self) -> &[u8; 32] {
        self.digest.get_or_init(|| Sha256::digest(self.text.as_bytes()).into())
    }

    /// What relative paths in it start from; `None` means the current folder.
    pub fn folder(&self) -> Option<&Path> {
        self.path.as_deref()?.parent()
    }

    pub fn at(self: &Arc<Self>, span: Range<usize>) -> Origin {
        Origin { source: Arc::clone(self), span }
    }

    /// The place of `part`, which is borrowed from this source's text.
    pub fn at_part(self: &Arc<Self>, part: &str) -> Origin {
        self.at(self.text.range_of(part).unwrap_or_default())
    }

    pub fn whole(self: &Arc<Self>) -> Origin {
        self.at(0..self.text.len())
    }

    pub fn whole_text(self: &Arc<Self>) -> Located<Text> {
        self.whole().holding(self.text.clone())
    }

    /// The line that holds a byte offset, counted from 1.
    pub fn line_of(&self, offset: usize) -> usize {
        self.line_starts().partition_point(|&start| start <= offset)
    }

    /// The bytes of a line, counted from 1, without its line break.
    pub fn line_span(&self, line: usize) -> Option<Range<usize>> {
        let start = *self.line_starts().get(line.checked_sub(1)?)?;
        let end = self.line_starts().get(line).map_or(self.text.len(), |next| next - 1);
        Some(start..end)
    }

    /// The line and the column of a byte offset, both counted from 1.
    fn line_and_column(&self, offset: usize) -> (usize, usize) {
        let line = self.line_of(offset);
        let line_start = self.line_span(line).map_or(offset, |span| span.start);
        (line, 1 + self.characters_up_to(offset) - self.characters_up_to(line_start))
    }

    fn characters_up_to(&self, offset: usize) -> usize {
        let bytes = self.text.as_bytes();
        // Every byte starts a character, but for those of the form 10xxxxxx.
        let count = |bytes: &[u8]| bytes.iter().filter(|byte| **byte & 0xc0 != 0x80).count();
        let totals = self.characters_before.get_or_init(|| {
            let mut totals = vec![0];
            for (index, stretch) in bytes.chunks(STRETCH).enumerate() {
                totals.push(totals[index] + count(stretch));
            }
            totals
        });
        totals[offset / STRETCH] + count(&bytes[offset - offset % STRETCH..offset])
    }

    fn line_starts(&self) -> &[usize] {
        self.line_starts.get_or_init(|| {
            let after_breaks = self.text.match_indices('\n').map(|(at, _)| at + 1);
            std::iter::once(0).chain(after_breaks).collect()
        })
    }
}

#[derive(Clone, Debug)]
pub struct Origin {
    pub source: Arc<Source>,
    pub span: Range<usize>,
}

impl Origin {
    /// The same file and line, for a diagnostic that must not show what stands there.
    pub fn without_text(&self) -> Origin {
        let text = "\n".repeat(self.line().saturating_sub(1)) + "…";
        let span = text.len() - "…".len()..text.len();
        let source = Source::new(self.source.name.clone(), self.source.path.clone(), text.into());
        Arc::new(Source { revision: self.source.revision.clone(), ..source }).at(span)
    }

    pub fn line(&self) -> usize {
        if self.span.start == 0 { 1 } else { self.source.line_of(self.span.start) }
    }

    pub fn location(&self) -> Location {
        let source = &self.source;
        // A parser's span may end inside a character, or past the end of the text.
        let start = source.text.floor_char_boundary(self.span.start);
        let end = source.text.ceil_char_boundary(self.span.end).max(start);
        let (line, column) = source.line_and_column(start);
        let (end_line, end_column) = source.line_and_column(end);
        Location { path: source.name.clone(), line, column, end_line, end_column }
    }

    /// The source text under the span.
    pub fn written(&self) -> &str {
        self.source.text.get(self.span.clone()).unwrap_or_default()
    }

    pub fn holding<T>(&self, value: T) -> Located<T> {
        Located { value, origin: self.clone() }
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.source.path {
            Some(_) => write!(formatter, "{}:{}", self.source.name, self.line()),
            None => formatter.write_str(&self.source.name),
        }
    }
}

impl fmt::Debug for Source {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Source").field("name", &self.name).finish_non_exhaustive()
    }
}

/// A range of text. Lines and columns count from 1, and columns count characters.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Location {
    /// The file, relative to the workspace; or the part of the request that held the text.
    pub path: String,
    /// The line of the first character.
    pub line: usize,
    /// The column of the first character.
    pub column: usize,
    /// The line on which the range ends.
    pub end_line: usize,
    /// The column just past the last character.
    pub end_column: usize,
}

/// `path:line:column`, as editors and terminals know it.
impl fmt::Display for Location {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}:{}:{}", self.path, self.line, self.column)
    }
}

/// A value with the place that stated it. Equality ignores the place.
#[derive(Clone, Debug)]
pub struct Located<T> {
    pub value: T,
    pub origin: Origin,
}

impl<T: PartialEq> PartialEq for Located<T> {
    fn eq(&self, other: &Self) -> bool {
        self.value == other.value
    }
}

impl<T> Deref for Located<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

#[cfg(test)]
mod tests {
    use super::Source;

    fn range(text: &str, span: std::ops::Range<usize>) -> [usize; 4] {
        let at = Source::argument("a", text).at(span).location();
        [at.line, at.column, at.end_line, at.end_column]
    }

    #[test]
    fn columns_count_characters_on_lines_of_any_length() {
        assert_eq!(range("a\néé key\nz", 7..10), [2, 4, 2, 7]);
        assert_eq!(range("a\nbc\nd", 3..6), [2, 2, 3, 2]);
        assert_eq!(range(&format!("x\n{}key", "€".repeat(2000)), 6002..6005), [2, 2001, 2, 2004]);
    }

    #[test]
    fn a_span_inside_a_character_or_past_the_end_is_clamped() {
        assert_eq!(range("é", 0..1), [1, 1, 1, 2]);
        assert_eq!(range("ab", 5..6), [1, 3, 1, 3]);
        assert_eq!(range("", 0..1), [1, 1, 1, 1]);
    }
}
