//! A conversation's prompt from step to step, at a cost that depends only on what each step touches.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Bound::{Excluded, Unbounded};
use std::sync::Arc;

use foldhash::HashMap;

use super::StoredStep;
use crate::compose::{Draft, Prompt};
use crate::config::{Entry, List};
use crate::diagnostic::Result;
use crate::merge::{Fold, SeparatorRule, Slot};

/// How many untouched entries on each side of a change go with it, to show what moved.
const CONTEXT: usize = 4;

/// Sorts as the prompt does: whether it trails the leading text, position, list, rank and slot.
type Place = (bool, i64, List, i64, usize);
type Shown = BTreeMap<Place, (Arc<Entry>, SeparatorRule)>;
/// What `dedup` compares: list, text, frame and position.
type Likeness = (List, String, String, i64);

#[derive(Default)]
pub struct Timeline {
    fold: Fold,
    shown: Shown,
    places: HashMap<usize, Place>,
    /// The live slots, each with its likeness if `dedup` is on for it.
    live: HashMap<usize, Option<(Likeness, Seniority)>>,
    equals: HashMap<Likeness, BTreeSet<Seniority>>,
    sections: BTreeSet<usize>,
    /// The size of the whole prompt.
    pub bytes: usize,
}

/// Of equal entries the least stays: whether it is unprotected, its rank and its slot.
type Seniority = (bool, i64, usize);

impl Timeline {
    /// Takes one more step. Returns the part of the prompt around what it touched, before and after.
    pub fn advance(&mut self, step: &StoredStep) -> Result<(Prompt, Prompt)> {
        let mut before = Shown::new();
        let mut after = Shown::new();
        for index in self.touched_by(step) {
            let place = self.places.remove(&index);
            before.extend(place.and_then(|place| self.shown.remove_entry(&place)));
            if self.is_shown(index) {
                let slot = &self.fold.slots()[index];
                let leads = !self.sections.is_empty()
                    && slot.list == List::Prompts
                    && slot.entry.is_plain();
                let place = (!leads, slot.entry.position(), slot.list, slot.rank, index);
                self.places.insert(index, place);
                after.insert(place, (Arc::clone(&slot.entry), slot.separator));
            }
        }
        let mut context = Shown::new();
        for place in before.keys().chain(after.keys()) {
            let earlier = self.shown.range(..place).rev().take(CONTEXT);
            let later = self.shown.range((Excluded(place), Unbounded)).take(CONTEXT);
            context.extend(earlier.chain(later).map(|(place, entry)| (*place, entry.clone())));
        }
        self.shown.extend(after.clone());
        before.extend(context.clone());
        after.extend(context);
        let (before, after) = (Draft::excerpt(before.values())?, Draft::excerpt(after.values())?);
        self.bytes = (self.bytes + after.text().len()).saturating_sub(before.text().len());
        Ok((before, after))
    }

    /// Applies the step, and returns each slot that may stand otherwise in the prompt now.
    fn touched_by(&mut self, step: &StoredStep) -> BTreeSet<usize> {
        let (known, dedup) = (self.fold.slots().len(), self.fold.dedup());
        let had_sections = !self.sections.is_empty();
        step.replay_on(&mut self.fold);
        let mut touched: BTreeSet<usize> = self.fold.take_touched().into_iter().collect();
        touched.extend(known..self.fold.slots().len());
        if dedup != self.fold.dedup() {
            touched.extend(self.live.keys());
        }
        for index in touched.clone() {
            self.note(index, &mut touched);
        }
        // The retired key decides whether plain text leads.
        if had_sections == self.sections.is_empty() {
            touched.extend(self.live.keys());
        }
        touched
    }

    /// Brings the indexes up to date for a slot. One that it hid or hides is touched too.
    fn note(&mut self, index: usize, touched: &mut BTreeSet<usize>) {
        if let Some((likeness, seniority)) = self.live.remove(&index).flatten() {
            let equals = self.equals.entry(likeness).or_default();
            equals.remove(&seniority);
            touched.extend(equals.first().map(|first| first.2));
        }
        self.sections.remove(&index);
        let slot = &self.fold.slots()[index];
        if !slot.is_live() {
            return;
        }
        if slot.list == List::Sections {
            self.sections.insert(index);
        }
        let seniority = (!slot.entry.is_protected(), slot.rank, index);
        let likeness = self.fold.dedup()[slot.list as usize].then(|| likeness_of(slot));
        if let Some(likeness) = &likeness {
            let equals = self.equals.entry(likeness.clone()).or_default();
            touched.extend(equals.first().map(|first| first.2));
            equals.insert(seniority);
        }
        self.live.insert(index, likeness.map(|likeness| (likeness, seniority)));
    }

    fn is_shown(&self, index: usize) -> bool {
        let entry = &self.fold.slots()[index].entry;
        let stays = |(likeness, seniority): &(Likeness, Seniority)| {
            entry.is_protected() || self.equals[likeness].first() == Some(seniority)
        };
        entry.content().is_some_and(|text| !text.is_blank())
            && self.live.get(&index).is_some_and(|compared| compared.as_ref().is_none_or(stays))
    }
}

fn likeness_of(Slot { list, entry, .. }: &Slot) -> Likeness {
    let text = entry.content().map_or("", |text| text.trim()).to_owned();
    (*list, text, format!("{:?}", entry.frame()), entry.position())
}
