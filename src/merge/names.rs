//! Finding entries by id, tag or title.

use std::collections::BTreeMap;
use std::ops::Bound;

use super::Slot;
use crate::config::Entry;
use crate::text::Text;

pub(super) const EVERYTHING: &str = "*";
pub const PLAIN_TEXT: &str = "text.*";

/// Whether a `remove`, `--without` or `explain` pattern matches an entry.
pub fn matches(pattern: &str, entry: &Entry) -> bool {
    pattern == EVERYTHING
        || (pattern == PLAIN_TEXT && entry.is_plain())
        || entry.names().any(|name| matches_name(pattern, name))
}

/// `*` is the only wildcard, and titles hold every other one, so a glob crate does not fit.
pub fn matches_name(pattern: &str, name: &str) -> bool {
    let Some((first, rest)) = pattern.split_once('*') else { return pattern == name };
    let (middle, last) = rest.rsplit_once('*').unwrap_or(("", rest));
    let inner = name.strip_prefix(first).and_then(|inner| inner.strip_suffix(last));
    let consume = |inner| {
        middle.split('*').try_fold(inner, |rest: &str, piece| Some(rest.split_once(piece)?.1))
    };
    inner.and_then(consume).is_some()
}

/// Keeps many patterns over many entries from being quadratic. It is filled only when asked,
/// so a prompt with no `remove` pays nothing.
#[derive(Clone, Default)]
pub(super) struct NameIndex {
    slots_by_name: BTreeMap<Text, Vec<usize>>,
    indexed: usize,
    renamed: Vec<usize>,
}

impl NameIndex {
    pub fn note_patch(&mut self, slot: usize) {
        if slot < self.indexed {
            self.renamed.push(slot);
        }
    }

    /// The live slots with a name that matches.
    pub fn find(&mut self, pattern: &str, slots: &[Slot]) -> Vec<usize> {
        for index in self.renamed.drain(..).chain(self.indexed..slots.len()) {
            for name in slots[index].entry.names() {
                self.slots_by_name.entry(name.clone()).or_default().push(index);
            }
        }
        self.indexed = slots.len();

        let (fixed, is_exact) =
            pattern.split_once('*').map_or((pattern, true), |(fixed, _)| (fixed, false));
        let from_fixed =
            self.slots_by_name.range_mut::<str, _>((Bound::Included(fixed), Bound::Unbounded));
        let in_range =
            |name: &Text| if is_exact { **name == *fixed } else { name.starts_with(fixed) };
        let (mut found, mut spent) = (Vec::new(), Vec::new());
        for (name, indices) in from_fixed.take_while(|(name, _)| in_range(name)) {
            indices.retain(|&index| {
                slots[index].is_live() && slots[index].entry.names().any(|own| own == name)
            });
            if indices.is_empty() {
                spent.push(name.clone());
            } else if matches_name(pattern, name) {
                found.extend_from_slice(indices);
            }
        }
        for name in &spent {
            self.slots_by_name.remove(name);
        }
        found
    }
}
