//! The entries that `explain` shows, in the prompt or not.

use super::BuiltSource;
use crate::compose::{Absence, Block, Dropped, Prompt, Reason, SectionChange, Tokenizer};
use crate::diagnostic::wording::quoted;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::merge::{DropReason, Slot, matches, matches_name};
use crate::origin::Origin;
use crate::section::SECTION_PREFIX;
use crate::text::trimmed;

pub struct Explanation<'a> {
    pub(super) prompt: &'a Prompt,
    /// Those in the prompt, in its order, then those that are not.
    pub(super) rows: Vec<Row<'a>>,
    /// Whether a pattern chose the rows, so that each is shown in full.
    pub(super) is_chosen: bool,
    /// Of the whole prompt.
    pub(super) tokens: usize,
    /// The overlays that are sources of a build.
    pub(super) built: &'a [BuiltSource],
}

pub(super) struct Row<'a> {
    pub(super) name: String,
    pub(super) slot: &'a Slot,
    /// An entry that the budget dropped has one too.
    pub(super) block: Option<&'a Block>,
    pub(super) absence: Option<Absence>,
    /// Its block, or for an entry that is left out, its own text if it has any.
    pub(super) text: &'a str,
    pub(super) tokens: usize,
    /// The retired key puts it first, whatever its position.
    pub(super) leads: bool,
    /// The files that its template includes.
    pub(super) includes: Vec<&'a str>,
}

impl<'a> Explanation<'a> {
    pub fn new(
        prompt: &'a Prompt,
        built: &'a [BuiltSource],
        pattern: Option<&str>,
    ) -> Result<Self> {
        let included = |block: &'a Block| Row {
            name: name_of(block),
            slot: &prompt.slots[block.slot],
            block: Some(block),
            absence: None,
            text: prompt.text_of(block),
            tokens: 0,
            leads: block.leads,
            includes: prompt.included_in(block),
        };
        let shown = prompt.slots.iter().enumerate().filter(|(_, slot)| !slot.is_superseded);
        let missing = shown.filter_map(|(index, slot)| {
            let absence =
                Some(prompt.absence_of(index).filter(|absence| absence.reason != Reason::Budget)?);
            let text = slot.entry.content().map_or("", |text| text.trim());
            let (name, includes) = (slot.entry.name(None), prompt.included_by(index));
            Some(Row { name, slot, block: None, absence, text, tokens: 0, leads: false, includes })
        });
        let dropped = prompt.dropped().iter().map(|Dropped { block, .. }| Row {
            name: name_of(block),
            slot: &prompt.slots[block.slot],
            block: Some(block),
            absence: Some(Absence { reason: Reason::Budget, by: block.entry.origin.clone() }),
            text: trimmed(&block.content),
            tokens: 0,
            leads: false,
            includes: prompt.included_in(block),
        });
        let mut rows: Vec<Row<'a>> =
            prompt.blocks.iter().map(included).chain(dropped).chain(missing).collect();
        if let Some(pattern) = pattern {
            choose(&mut rows, &prompt.slots, pattern)?;
        }
        for row in rows.iter_mut().filter(|row| row.is_included()) {
            row.tokens = Tokenizer.count(row.text);
        }
        Ok(Explanation {
            prompt,
            rows,
            built,
            is_chosen: pattern.is_some(),
            tokens: prompt.texts().map(|text| Tokenizer.count(text)).sum(),
        })
    }
}

/// The blocks of one `for_each` are told apart by their index: `docs[2]`.
fn name_of(block: &Block) -> String {
    block.item.map_or_else(|| block.name(), |item| format!("{}[{item}]", block.name()))
}

/// Keeps the entries with a matching name; if there are none, those whose text holds the words.
fn choose(rows: &mut Vec<Row<'_>>, slots: &[Slot], pattern: &str) -> Result<()> {
    let words = |text: &str| text.to_lowercase().split_whitespace().collect::<Vec<_>>().join(" ");
    let wanted = words(pattern);
    let section = pattern.strip_prefix(SECTION_PREFIX).map(str::trim);
    let is_section = |change: &SectionChange| {
        let mut names = [change.address.as_str(), &change.path].into_iter();
        let own = change.path.rsplit(" > ").next();
        section.is_some_and(|it| own == Some(it) || names.any(|name| matches_name(it, name)))
    };
    let by_name = |row: &Row<'_>| {
        let mut patches = row.section_changes().iter().filter_map(|change| change.patch);
        matches(pattern, &row.slot.entry)
            || matches_name(pattern, &row.name)
            || row.section_changes().iter().any(is_section)
            || patches.any(|slot| matches(pattern, &slots[slot].entry))
    };
    let by_text = |row: &Row<'_>| {
        let earlier =
            row.slot.parts.iter().filter_map(|part| part.content()).map(|text| text.as_str());
        let overridden = row.section_changes().iter().map(|change| change.old.as_str());
        earlier.chain(overridden).chain([row.text]).any(|text| words(text).contains(&wanted))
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
        .with_flag_help(
            "`promptc explain` with no pattern names every entry; a persona is named with --cfg",
            "`explain` with no pattern names every entry; a persona is named as an overlay",
        ));
    }
    Ok(())
}

/// The deepest folder that holds all the paths, with its slash.
pub(super) fn shared_folder<'a>(paths: impl Iterator<Item = &'a str> + Clone) -> &'a str {
    let first = paths.clone().next().unwrap_or_default();
    let mut folders = first.rmatch_indices('/').map(|(at, _)| &first[..=at]);
    folders.find(|folder| paths.clone().all(|path| path.starts_with(folder))).unwrap_or_default()
}

impl Row<'_> {
    pub fn is_included(&self) -> bool {
        self.absence.is_none()
    }

    pub fn section_changes(&self) -> &[SectionChange] {
        self.block.map_or(&[], Block::section_changes)
    }

    pub fn status(&self) -> &'static str {
        self.absence.as_ref().map_or("included", |absence| absence.reason.status())
    }

    pub fn bytes(&self) -> usize {
        if self.is_included() { self.text.len() } else { 0 }
    }

    /// Why it is not in the prompt, in words that the place completes.
    pub fn why_absent(&self) -> Option<(String, &Origin)> {
        let absence = self.absence.as_ref()?;
        let why = match absence.reason {
            Reason::Dropped(DropReason::Replaced | DropReason::SetAside) => {
                "replaced by".to_owned()
            }
            Reason::Dropped(DropReason::Swapped) => "replaced by the string at".to_owned(),
            Reason::Dropped(DropReason::Removed | DropReason::RemovedAsText) => {
                "removed by".to_owned()
            }
            Reason::Dropped(DropReason::Discarded) => "a placeholder, discarded by".to_owned(),
            Reason::Duplicate => "a duplicate of".to_owned(),
            Reason::NoSection => "its section is not in the prompt, see".to_owned(),
            Reason::Empty => "empty, at".to_owned(),
            Reason::Budget => "dropped to fit the budget, by its `drop_order` at".to_owned(),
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
