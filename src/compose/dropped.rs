//! A block that was left out to fit the token budget, and the warning that names it.

use indexmap::IndexMap;

use super::Block;
use crate::diagnostic::wording::{counted, grouped, quoted};
use crate::diagnostic::{Code, Diagnostic};
use crate::merge::Slot;

const NAMES_SHOWN: usize = 10;

/// An entry, or one item of a `for_each`, that was left out to fit the token budget.
#[derive(Debug)]
pub struct Dropped {
    pub(crate) block: Block,
    pub(super) tokens: usize,
}

impl Dropped {
    /// The entry's id, else its title, its tag or its first words.
    pub fn name(&self) -> String {
        self.block.name()
    }

    /// For an item of a `for_each`, its place in the list, from 0.
    pub fn index(&self) -> Option<usize> {
        self.block.item
    }

    /// The tokens of its own text.
    pub fn tokens(&self) -> usize {
        self.tokens
    }
}

pub(super) fn warning(dropped: &[Dropped], slots: &[Slot], budget: usize) -> Option<Diagnostic> {
    let mut by_entry: IndexMap<usize, (&Dropped, usize)> = IndexMap::new();
    for one in dropped {
        by_entry.entry(one.block.slot).or_insert((one, 0)).1 += 1;
    }
    let described = by_entry.values().take(NAMES_SHOWN).map(|(first, count)| {
        let entry = &first.block.entry;
        match entry.for_each() {
            Some(list) => {
                format!("{} of {}", counted(*count, "item"), quoted(entry.id().unwrap_or(list)))
            }
            None => quoted(&first.block.name_as_written(slots)),
        }
    });
    let mut names = described.collect::<Vec<_>>().join(", ");
    if by_entry.len() > NAMES_SHOWN {
        names += &format!(" and {} more", grouped(by_entry.len() - NAMES_SHOWN));
    }
    let message = format!("left out to fit the budget of {}: {names}", counted(budget, "token"));
    Some(
        Diagnostic::warning(Code::DroppedToFit, message)
            .at(&dropped.first()?.block.entry.origin, "dropped first, by its `drop_order`"),
    )
}
