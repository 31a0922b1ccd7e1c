//! Filling in the placeholders of another tool's prompt. A value is never read for placeholders.

use indexmap::{IndexMap, IndexSet};

use super::evaluator::Evaluator;
use super::parsed::{Template, locate};
use super::variables::Mode;
use crate::config::{Placeholder, Unset};
use crate::diagnostic::wording::{listed, shell_word};
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::origin::{Located, Origin};
use crate::text::Text;

/// The most placeholders that one error names.
const MOST_NAMED: usize = 20;

pub struct FilledText {
    pub text: String,
    /// Where each placeholder that was filled ended, and where its value ends.
    ends: Vec<(usize, usize)>,
}

impl FilledText {
    /// Where an offset of the written text, outside any placeholder, has moved to.
    pub fn moved(&self, offset: usize) -> usize {
        let earlier = &self.ends[..self.ends.partition_point(|(end, _)| *end <= offset)];
        earlier.last().map_or(offset, |(written, filled)| offset - written + filled)
    }
}

/// `ensure_room` is asked about the size as the text grows.
pub fn fill_placeholders(
    text: &Located<Text>,
    placeholders: &[Placeholder],
    evaluator: &mut Evaluator<'_>,
    mode: Mode,
    ensure_room: impl Fn(usize) -> Result<()>,
) -> Result<FilledText> {
    let (mut filled, mut end, mut ends) = (String::new(), 0, Vec::new());
    let mut unfilled = IndexMap::new();
    for Placeholder { range, name, otherwise } in placeholders {
        let place = || locate(text, range.clone());
        let value = match (name.as_ref().and_then(|name| evaluator.given(name)), otherwise) {
            (Some(value), _) => value,
            (None, Unset::Stays) => continue,
            (None, Unset::Becomes(value)) => value.to_string(),
            (None, Unset::Expands(code)) => {
                let template = Template::alone(text.origin.holding(Text::from(*code)));
                let expanded = evaluator.expand(&template, &text.origin.source);
                expanded.map_err(|error| {
                    Diagnostic { places: Vec::new(), ..error }.at(&place(), "used here")
                })?
            }
            // Nobody is there to give a value.
            (None, Unset::Refused(_)) if matches!(mode, Mode::Sampled | Mode::Examples) => continue,
            (None, Unset::Refused(way_out)) => {
                let written = text.get(range.clone()).unwrap_or_default();
                if unfilled.len() < MOST_NAMED {
                    let (name, way_out) = (name.as_deref(), *way_out);
                    let first = || Unfilled { written, name, way_out, place: place() };
                    unfilled.entry(name.unwrap_or(written)).or_insert_with(first);
                }
                continue;
            }
        };
        filled.push_str(text.get(end..range.start).unwrap_or_default());
        filled.push_str(&value);
        end = range.end;
        ends.push((end, filled.len()));
        ensure_room(filled.len()).map_err(|error| error.at(&place(), "this passes it"))?;
    }
    if !unfilled.is_empty() {
        return Err(missing(&Vec::from_iter(unfilled.into_values())));
    }
    filled.push_str(text.get(end..).unwrap_or_default());
    Ok(FilledText { text: filled, ends })
}

struct Unfilled<'a> {
    written: &'a str,
    name: Option<&'a str>,
    way_out: &'static str,
    place: Origin,
}

fn missing(all: &[Unfilled<'_>]) -> Diagnostic {
    let (verb, whom) = if all.len() == 1 { ("has", "it") } else { ("have", "each") };
    let message = format!("{} {verb} no value", listed(all.iter().map(|one| one.written)));
    let mut error = Diagnostic::error(Code::MissingInput, message);
    let names = Vec::from_iter(all.iter().filter_map(|one| one.name));
    if !names.is_empty() {
        let flags =
            Vec::from_iter(names.iter().map(|it| format!("--var {}=VALUE", shell_word(it))));
        error = error.with_flag_help(
            format!("give {whom} one with {}", flags.join(" ")),
            &format!("give {} in the request's `vars`", listed(names)),
        );
    }
    let ways_out: IndexSet<&str> = all.iter().map(|one| one.way_out).collect();
    let error = ways_out.into_iter().fold(error, Diagnostic::with_help);
    all.iter().fold(error, |error, one| error.at(&one.place, "used here"))
}
