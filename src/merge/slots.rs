//! The slots of a fold, with the indexes that keep each layer's work in proportion to its own size.

use std::mem::take;
use std::sync::Arc;

use foldhash::HashMap;

use super::names::NameIndex;
use super::{Dropped, Protection, SeparatorRule, Slot};
use crate::config::{Entry, List, Update};
use crate::diagnostic::Result;
use crate::text::Text;

/// Slots of one list that a later layer may drop all at once.
#[derive(Clone, Copy)]
pub(super) enum Group {
    All,
    Plain,
    Placeholders,
}

#[derive(Clone, Default)]
pub(super) struct Slots {
    pub all: Vec<Slot>,
    /// By list, then by group. Some may have been dropped since they were noted.
    groups: [[Vec<usize>; 3]; 3],
    /// By list: the ranks that are in use.
    ranks: [std::ops::Range<i64>; 3],
    last_with_id: HashMap<Text, usize>,
    with_second_id: HashMap<&'static str, Vec<usize>>,
    /// By the address of an entry as its layer states it: the last slot that it went into.
    last_with_entry: HashMap<usize, usize>,
    names: NameIndex,
    /// The slots that were patched or dropped since this was last emptied.
    pub touched: Vec<usize>,
}

fn address(entry: &Arc<Entry>) -> usize {
    Arc::as_ptr(entry).addr()
}

impl Slots {
    /// The first of `count` new ranks, ahead of all others in the list or behind them.
    pub fn new_ranks(&mut self, list: List, count: usize, is_ahead: bool) -> i64 {
        let (ranks, count) = (&mut self.ranks[list as usize], i64::try_from(count).unwrap_or(0));
        if is_ahead {
            ranks.start -= count;
            ranks.start
        } else {
            ranks.end += count;
            ranks.end - count
        }
    }

    pub fn push(
        &mut self,
        update: &Update,
        entry: &Arc<Entry>,
        rank: i64,
        separator: SeparatorRule,
        step: usize,
    ) -> &mut Slot {
        let index = self.all.len();
        let [all, plain, placeholders] = &mut self.groups[update.list as usize];
        all.push(index);
        plain.extend(entry.is_plain().then_some(index));
        placeholders.extend(update.placeholder.then_some(index));
        // An id stays with its first slot for as long as that is live.
        if let Some(id) = &entry.fields.id {
            let holder = self.last_with_id.entry(id.clone()).or_insert(index);
            if !self.all.get(*holder).is_some_and(Slot::is_live) {
                *holder = index;
            }
        }
        if let Some(id) = entry.second_id() {
            self.with_second_id.entry(id).or_default().push(index);
        }
        if let Some(earlier) = self.last_with_entry.insert(address(entry), index) {
            self.all[earlier].is_superseded = true;
        }
        self.all.push_mut(Slot {
            entry: Arc::clone(entry),
            parts: Vec::new(),
            list: update.list,
            rank,
            separator,
            step,
            text_step: step,
            locked_step: step,
            dropped: None,
            is_superseded: false,
            must_have_text: false,
            is_placeholder: update.placeholder,
            restores: None,
            headings: None,
        })
    }

    pub fn patch(
        &mut self,
        index: usize,
        entry: &Arc<Entry>,
        step: usize,
        protection: Protection,
    ) -> Result<()> {
        let is_restated = self.last_with_entry.insert(address(entry), index) == Some(index);
        self.touched.push(index);
        self.names.note_patch(index);
        self.all[index].patch(entry, is_restated, step, protection)
    }

    /// Drops those of `indices` that are live and that protection allows. Returns the survivors.
    pub fn drop_each(
        &mut self,
        mut indices: Vec<usize>,
        dropped: &Dropped,
        protection: Protection,
    ) -> Vec<usize> {
        indices.retain(|&index| {
            let slot = &mut self.all[index];
            if slot.is_live() && (protection == Protection::Waived || !slot.entry.is_protected()) {
                slot.dropped = Some(Box::new(dropped.clone()));
                self.touched.push(index);
            }
            slot.is_live()
        });
        indices
    }

    /// Empties the group, so that no later layer has to look at these slots again.
    pub fn take_group(&mut self, list: List, group: Group) -> Vec<usize> {
        take(&mut self.groups[list as usize][group as usize])
    }

    pub fn return_to_group(&mut self, list: List, group: Group, indices: Vec<usize>) {
        self.groups[list as usize][group as usize].extend(indices);
    }

    /// The live slots with an id, tag or title that matches.
    pub fn named(&mut self, pattern: &str) -> Vec<usize> {
        self.names.find(pattern, &self.all)
    }

    pub fn last_with_id(&self, id: &str) -> Option<&Slot> {
        self.all.get(*self.last_with_id.get(id)?)
    }

    /// The live slot that `entry` would patch.
    pub fn holder_of_id(&self, entry: &Entry) -> Option<usize> {
        let (id, is_live) = (entry.id()?, |index: &usize| self.all[*index].is_live());
        let by_second_id = || self.with_second_id.get(id)?.iter().copied().rfind(is_live);
        self.last_with_id.get(id).copied().filter(is_live).or_else(by_second_id)
    }

    /// The slot that this very entry last went into, if its file was applied before.
    pub fn last_with_entry(&self, entry: &Arc<Entry>) -> Option<usize> {
        self.last_with_entry.get(&address(entry)).copied()
    }
}
