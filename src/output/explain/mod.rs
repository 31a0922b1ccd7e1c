//! Where each entry came from, what it costs, and why one is missing.

mod detail;
mod json;
mod layers;
mod overview;

use crate::compose::{Block, Prompt, tokens};
use crate::diagnostic::wording::quoted;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::merge::{Reason, Slot, matches, matches_name};
use crate::origin::Origin;

pub struct Explanation<'a> {
    prompt: &'a Prompt,
    /// Those in the prompt, in its order, then those that are not.
    rows: Vec<Row<'a>>,
    /// Whether a pattern chose the rows, so that each is shown in full.
    is_chosen: bool,
}

struct Row<'a> {
    name: String,
    slot: &'a Slot,
    /// Its block, or for an entry that is left out, its own text if it has any.
    text: &'a str,
    tokens: usize,
    /// The retired key puts it first, whatever its position.
    leads: bool,
}

impl<'a> Explanation<'a> {
    pub fn new(prompt: &'a Prompt, pattern: Option<&str>) -> Result<Self> {
        let included = |block: &'a Block| Row {
            name: block.name(),
            slot: &prompt.slots[block.slot],
            text: prompt.text_of(block),
            tokens: 0,
            leads: block.leads,
        };
        let missing =
            prompt.slots.iter().filter(|slot| !slot.is_live() && !slot.hidden).map(|slot| {
                let text = slot.entry.content().map_or("", |text| text.trim());
                Row { name: slot.entry.name(None), slot, text, tokens: 0, leads: false }
            });
        let mut rows: Vec<Row<'a>> = prompt.blocks.iter().map(included).chain(missing).collect();
        if let Some(pattern) = pattern {
            choose(&mut rows, pattern)?;
        }
        rows.iter_mut()
            .filter(|row| row.slot.is_live())
            .for_each(|row| row.tokens = tokens(row.text));
        Ok(Explanation { prompt, rows, is_chosen: pattern.is_some() })
    }

    pub fn view(&self, look: super::Look) -> String {
        let mut page = super::Page::new(look);
        if self.is_chosen {
            self.rows.iter().for_each(|row| detail::write(&mut page, self.prompt, row));
        } else {
            layers::write(&mut page, &self.prompt.steps);
            overview::write(&mut page, self);
        }
        page.finish()
    }
}

/// Keeps the entries with a matching name; if there are none, those whose text holds the words.
fn choose(rows: &mut Vec<Row<'_>>, pattern: &str) -> Result<()> {
    let words = |text: &str| text.to_lowercase().split_whitespace().collect::<Vec<_>>().join(" ");
    let wanted = words(pattern);
    let by_name =
        |row: &Row<'_>| matches(pattern, &row.slot.entry) || matches_name(pattern, &row.name);
    let by_text = |row: &Row<'_>| {
        let earlier = row.slot.parts.iter().filter_map(|part| part.content()).map(|text| &**text);
        earlier.chain([row.text]).any(|text| words(text).contains(&wanted))
    };
    if rows.iter().any(by_name) {
        rows.retain(by_name);
    } else if rows.iter().any(by_text) {
        rows.retain(by_text);
    } else {
        return Err(Diagnostic::error(
            Code::UnknownName,
            format!("no entry is named {}, or holds that text", quoted(pattern)),
        )
        .suggest(pattern, rows.iter().map(|row| row.name.as_str()))
        .with_help(
            "`promptc explain` with no pattern names every entry; a persona is named with --cfg",
        ));
    }
    Ok(())
}

/// The deepest folder that holds all the paths, with its slash.
fn shared_folder<'a>(paths: impl Iterator<Item = &'a str> + Clone) -> &'a str {
    let first = paths.clone().next().unwrap_or_default();
    let mut folders = first.rmatch_indices('/').map(|(at, _)| &first[..=at]);
    folders.find(|folder| paths.clone().all(|path| path.starts_with(folder))).unwrap_or_default()
}

impl Row<'_> {
    fn status(&self) -> &'static str {
        self.slot.reason().map_or("included", Reason::status)
    }

    fn bytes(&self) -> usize {
        if self.slot.is_live() { self.text.len() } else { 0 }
    }

    /// Why it is not in the prompt, in words that the place completes.
    fn absence(&self) -> Option<(String, &Origin)> {
        let absence = self.slot.absence.as_ref()?;
        let why = match absence.reason {
            Reason::Replaced | Reason::Shelved => "replaced by".to_owned(),
            Reason::Swapped => "replaced by the string at".to_owned(),
            Reason::Removed | Reason::RemovedAsText => "removed by".to_owned(),
            Reason::Discarded => "a placeholder, discarded by".to_owned(),
            Reason::Duplicate => "a duplicate of".to_owned(),
            Reason::Empty => "empty, at".to_owned(),
            Reason::Condition => {
                format!(
                    "the condition {} is false, at",
                    quoted(self.slot.entry.when().map_or("", |when| when.trim()))
                )
            }
        };
        Some((why, &absence.by))
    }
}
