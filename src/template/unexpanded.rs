//! Template syntax that stands where nothing expands it.

use std::cell::LazyCell;
use std::ops::Range;

use super::parsed::locate;
use super::sandbox::include_tags::may_include;
use super::sandbox::program::Program;
use super::sandbox::scope::PROVIDED;
use crate::diagnostic::wording::quoted;
use crate::diagnostic::{Code, Diagnostic};
use crate::load::Session;
use crate::origin::Located;
use crate::syntax::markdown::CodeRanges;
use crate::text::Text;

const WAY_OUT: &str = "set `template` to true in the entry, or to false to keep the text as it is";

/// Only a tag whose file exists counts, so that a text may teach Jinja.
pub fn unexpanded_include(text: &Located<Text>, session: &Session<'_>) -> Option<Diagnostic> {
    // A request's own layer must not learn which files exist.
    if !may_include(text) || text.origin.source.is_untrusted {
        return None;
    }
    let program = Program::of_template(text).ok()?;
    let code = CodeRanges::spans_and_fences(text);
    let includes = program.include_tags().iter().filter(|tag| tag.imported.is_none());
    includes.filter(|tag| !code.holds(tag.range.start)).find_map(|tag| {
        let path = tag.path.as_deref()?;
        session.peek(&text.origin.holding(Text::from(path)))?;
        let message = format!("{} is not included, as this entry is not a template", quoted(path));
        Some(
            Diagnostic::error(Code::UnexpandedVariable, message)
                .at(&locate(text, tag.range.clone()), "the model would get this tag as it is")
                .with_help(WAY_OUT),
        )
    })
}

/// For the first placeholder whose variable `was_meant` for it.
pub fn unexpanded_placeholder(
    text: &Located<Text>,
    mut was_meant: impl FnMut(&str) -> bool,
) -> Option<Diagnostic> {
    let range = placeholders(text, |name| !PROVIDED.contains(&name) && was_meant(name)).next()?;
    let name = quoted(&text[range.clone()]);
    let message = format!("{name} is not filled in, as this entry is not a template");
    Some(
        Diagnostic::error(Code::UnexpandedVariable, message)
            .at(&locate(text, range), "the model would get this placeholder as it is")
            .with_help(WAY_OUT),
    )
}

/// Where a `{{ … }}`, an `if` or a `for` outside code starts with one of the names that count.
pub fn placeholders(
    text: &str,
    mut counts: impl FnMut(&str) -> bool,
) -> impl Iterator<Item = Range<usize>> {
    let code = LazyCell::new(|| CodeRanges::spans_and_fences(text));
    memchr::memchr_iter(b'{', text.as_bytes()).filter_map(move |at| {
        let name = name_in_tag(&text[at + 1..]).filter(|name| counts(name) && !code.holds(at))?;
        let start = name.as_ptr().addr() - text.as_ptr().addr();
        Some(start..start + name.len())
    })
}

/// `tag` is what follows a brace.
fn name_in_tag(tag: &str) -> Option<&str> {
    let (first, rest) = word(tag.strip_prefix(['{', '%'])?.trim_start_matches(['-', '+']));
    let (name, after) = match (tag.starts_with('{'), first, word(rest)) {
        (true, ..) => (first, rest),
        (_, "if" | "elif", ("not", rest)) => word(rest),
        (_, "if" | "elif", next) => next,
        (_, "for", (_, rest)) => word(rest.trim_start().strip_prefix("in ")?),
        _ => return None,
    };
    // In `{{name of the customer}}`, the first word is prose.
    let is_whole = matches!(word(after).0, "" | "and" | "or" | "if" | "in" | "is" | "not");
    (is_whole && !name.is_empty() && !after.starts_with(':')).then_some(name)
}

/// The next word, and what follows it.
fn word(text: &str) -> (&str, &str) {
    let text = text.trim_start();
    let end = text.find(|next: char| !next.is_alphanumeric() && next != '_');
    text.split_at(end.unwrap_or(text.len()))
}
