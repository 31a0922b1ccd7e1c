//! The code in an entry, as it is written: its template, its `when` and its `for_each`.

use std::collections::BTreeSet;
use std::ops::Range;

use super::sandbox::include_tags::may_include;
use super::sandbox::scope::PROVIDED;
use super::{ITEM, Includer, LOOP, Template, names_in_condition, names_in_template};
use crate::config::Entry;
use crate::load::Session;
use crate::origin::{Located, Origin};
use crate::text::Text;

/// A template, or else an expression: a `when` or a `for_each`.
pub struct Script {
    pub code: Template,
    pub is_expression: bool,
}

/// Whether a template has a value for this name even if nobody sets it.
pub fn is_provided(name: &str) -> bool {
    name == ITEM || name == LOOP || PROVIDED.contains(&name)
}

impl Script {
    pub fn expression(text: &Located<Text>) -> Self {
        Script { code: Template::alone(text.clone()), is_expression: true }
    }

    pub fn all_in(entry: &Entry, session: &Session<'_>) -> Vec<Script> {
        let body =
            session.peek_template(entry).map(|text| Includer::new(session).resolve_or_keep(text));
        let labels = entry.label_templates().map(Template::alone);
        let expressions = entry.when().into_iter().chain(entry.for_each()).map(Script::expression);
        let templates =
            body.into_iter().chain(labels).map(|code| Script { code, is_expression: false });
        expressions.chain(templates).collect()
    }

    /// The variables and functions that it names and does not set. `None` if it is malformed.
    pub fn names(&self) -> Option<Vec<String>> {
        if let Some(links) = &self.code.links {
            return Some(Vec::from_iter(BTreeSet::from_iter(links.names()).into_iter().cloned()));
        }
        let read = if self.is_expression { names_in_condition } else { names_in_template };
        read(&self.code.text)
    }

    /// The same, but also `None` if its includes are broken.
    pub fn all_names(&self) -> Option<Vec<String>> {
        self.names().filter(|_| self.code.links.is_some() || !may_include(&self.code.text))
    }

    /// Each word in its tags, with any `.field` after it, but for calls. It is far quicker than
    /// `names`, and also gives keywords, filters and the words in quotes.
    pub fn dotted_words(&self) -> impl Iterator<Item = &str> {
        let text = self.code.text.as_str();
        let mut rest = if self.is_expression { "" } else { text };
        let tags = std::iter::from_fn(move || {
            let is_opening = |at: &usize| rest[at + 1..].starts_with(['{', '%']);
            let start = memchr::memchr_iter(b'{', rest.as_bytes()).find(is_opening)?;
            let closing = if rest[start + 1..].starts_with('{') { "}}" } else { "%}" };
            let inside = &rest[start + 2..];
            let (tag, after) = inside.split_once(closing).unwrap_or((inside, ""));
            rest = after;
            Some(tag)
        });
        let is_outside = |sign: char| !sign.is_alphanumeric() && !matches!(sign, '_' | '.');
        let code = self.is_expression.then_some(text).into_iter().chain(tags);
        code.flat_map(move |code| code.split_inclusive(is_outside))
            .filter(|word| !word.ends_with('('))
            .map(move |word| word.trim_end_matches(is_outside))
            .filter(|word| !word.is_empty())
    }

    /// Where a part of its text was written.
    pub fn origin_of(&self, span: Range<usize>) -> Origin {
        let (text, span) = self.code.written_at(span);
        let source = &text.origin.source;
        // A string with escapes is no part of the file's text, so the whole of it is marked.
        let span = text.get(span).and_then(|part| source.text.range_of(part));
        span.map_or_else(|| text.origin.clone(), |span| source.at(span))
    }
}
