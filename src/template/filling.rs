//! Filling in the placeholders of another tool's prompt. A value is never read for placeholders.

use super::evaluator::Evaluator;
use super::parsed::{Template, locate};
use super::variables::Mode;
use crate::config::{Placeholder, Unset};
use crate::diagnostic::wording::{quoted, shell_word};
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::origin::Located;
use crate::text::Text;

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
                let error = missing(written, name.as_deref()).with_help(*way_out);
                return Err(error.at(&place(), "used here"));
            }
        };
        filled.push_str(text.get(end..range.start).unwrap_or_default());
        filled.push_str(&value);
        end = range.end;
        ends.push((end, filled.len()));
        ensure_room(filled.len()).map_err(|error| error.at(&place(), "this passes it"))?;
    }
    filled.push_str(text.get(end..).unwrap_or_default());
    Ok(FilledText { text: filled, ends })
}

fn missing(written: &str, name: Option<&str>) -> Diagnostic {
    let error = Diagnostic::error(Code::MissingInput, format!("{} has no value", quoted(written)));
    match name {
        Some(name) => error.with_flag_help(
            format!("give it one with --var {}=VALUE", shell_word(name)),
            &format!("give {} in the request's `vars`", quoted(name)),
        ),
        None => error,
    }
}
