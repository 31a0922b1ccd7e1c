//! Entries that were removed by name. As with no conversation, `extends` does not bring them back.

use std::collections::BTreeSet;

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use crate::config::Entry;
use crate::digest::{Digest, Sha256};
use crate::load::{Role, Stage, Step};
use crate::merge::{DropReason, Fold, Slot, is_made_up_id};

/// The key of a stored step that lists its `Removal`s.
pub const REMOVED_KEY: &str = "removed";

/// Enough to know an entry again, without storing the text that was to be left out.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Removal {
    name: String,
    sha256: String,
}

impl Removal {
    fn of(entry: &Entry) -> Self {
        let mut entry = entry.clone();
        entry.fields.id.take_if(|id| is_made_up_id(id));
        let digest = Sha256::digest(entry.content().map_or("", |text| text.trim()));
        Removal {
            name: entry.name(None),
            sha256: digest.iter().map(|byte| format!("{byte:02x}")).collect(),
        }
    }

    /// A patched entry is known by each text that it has had.
    pub fn all_in<'a>(slots: impl Iterator<Item = &'a Slot>) -> BTreeSet<Self> {
        let removed = slots.filter(|slot| {
            slot.dropped.as_ref().is_some_and(|dropped| dropped.reason == DropReason::Removed)
        });
        removed
            .flat_map(Slot::history)
            .filter(|entry| entry.has_text())
            .map(|entry| Removal::of(entry))
            .collect()
    }
}

pub(super) struct Removed {
    /// By name, the digests of the texts.
    texts: HashMap<String, BTreeSet<String>>,
    /// The slots that have been looked at.
    seen: usize,
}

impl Removed {
    /// For a fold that has taken the base.
    pub fn after(fold: &Fold) -> Self {
        Removed { texts: HashMap::default(), seen: fold.slots().len() }
    }

    /// For a fold that has just taken `step`, which stored these removals.
    pub fn follow(&mut self, fold: &mut Fold, step: &Step, stored: &[Removal]) {
        let touched = fold.take_touched();
        let dropped = Removal::all_in(touched.iter().map(|&index| &fold.slots()[index]));
        for Removal { name, sha256 } in dropped.into_iter().chain(stored.iter().cloned()) {
            self.texts.entry(name).or_default().insert(sha256);
        }
        let new = std::mem::replace(&mut self.seen, fold.slots().len())..fold.slots().len();
        if self.texts.is_empty() {
            return;
        }
        let mut unwanted = Vec::new();
        for index in new {
            let entry = &fold.slots()[index].entry;
            let Removal { name, sha256 } = Removal::of(entry);
            let Some(texts) = self.texts.get_mut(&name).filter(|texts| !texts.is_empty()) else {
                continue;
            };
            // What is stored of a template or a file is not what the entry says, so its id must do.
            let is_rendered = entry.takes_values() || entry.content().is_none();
            let is_same = texts.contains(&sha256)
                || step.role == Role::ExtendedAgain
                || (is_rendered && entry.id().is_some());
            if step.stage != Stage::Overlay || step.depth == 0 {
                texts.remove(&sha256);
            } else if is_same {
                unwanted.push(index);
            }
        }
        fold.remove_again(unwanted, &step.layer.source.at(0..0));
    }
}
