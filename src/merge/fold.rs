//! Applying each step to the three lists.

use std::mem::take;
use std::sync::Arc;

use foldhash::HashMap;

use super::names::{EVERYTHING, NameIndex, PLAIN_TEXT};
use super::{Absence, Joint, Reason, Slot};
use crate::config::{Entry, List, Separator, Settings, Strategy, Update};
use crate::diagnostic::wording::quoted;
use crate::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::limits;
use crate::load::{Role, Stage, Step};
use crate::origin::{Located, Origin};
use crate::text::Text;

#[derive(Default)]
pub struct Merged {
    /// Every entry that any layer gave, dropped ones too.
    pub slots: Vec<Slot>,
    /// For each list, whether `dedup` is on.
    pub dedup: [bool; 3],
    pub settings: Settings,
}

/// Folds the steps, then drops what matches `without`.
pub fn merge(steps: &[Step], without: &[Located<Text>], diagnostics: &mut Diagnostics) -> Merged {
    let mut fold = Fold::default();
    for (index, step) in steps.iter().enumerate() {
        if step.stage == Stage::Stored && !fold.trusted {
            fold.shelve_base(step);
        }
        (fold.step, fold.trusted) = (index, step.stage == Stage::Stored);
        fold.apply(step);
    }
    (fold.step, fold.trusted) = (steps.len(), false);
    for pattern in without {
        if !fold.remove(pattern) {
            let idle = Diagnostic { is_about_unused_flag: true, ..fold.matches_nothing(pattern) };
            fold.diagnostics.push(idle);
        }
    }
    diagnostics.add_all(&fold.diagnostics);
    fold.merged
}

/// Slots of one list that a later layer may drop wholesale. Each is taken out when looked at,
/// so no slot is scanned twice. Some have been dropped already.
#[derive(Default)]
struct Pending {
    all: Vec<usize>,
    plain: Vec<usize>,
    placeholders: Vec<usize>,
    shelved: Vec<usize>,
    first_rank: i64,
    last_rank: i64,
}

#[derive(Default)]
struct Fold {
    merged: Merged,
    diagnostics: Diagnostics,
    pending: [Pending; 3],
    /// The last slot that had each id.
    by_id: HashMap<Text, usize>,
    /// The last slot that each stated entry went into.
    homes: HashMap<*const Entry, usize>,
    names: NameIndex,
    step: usize,
    /// The step is a stored one, which replays as it is, whatever is protected.
    trusted: bool,
    suggestions_made: usize,
}

impl Fold {
    fn apply(&mut self, step: &Step) {
        let layer = &step.layer;
        if let Some(settings) = layer.settings.as_ref().filter(|_| step.gives_settings) {
            self.merged.settings.overlay(settings);
        }
        match step.role {
            Role::SettingsOnly => {}
            Role::ExtendedAgain => layer.updates.iter().for_each(|update| self.restore(update)),
            Role::First | Role::NamedAgain => {
                for pattern in &layer.remove {
                    // A file named again has already removed what it names.
                    if !self.remove(pattern) && step.role == Role::First && !self.trusted {
                        let warning = self.matches_nothing(pattern);
                        self.diagnostics.push(warning);
                    }
                }
                layer.updates.iter().for_each(|update| self.clear_for(update));
                layer.updates.iter().for_each(|update| self.add_entries(update));
            }
        }
    }

    /// Drops what an update's strategy drops. All of a layer's drops precede all of its entries.
    fn clear_for(&mut self, update: &Update) {
        let list = update.list as usize;
        self.discard_placeholders(update);
        if let Some(dedup) = update.dedup {
            self.merged.dedup[list] = dedup;
        }
        if *update.strategy == Strategy::Replace {
            let by = &update.strategy.origin;
            let all = take(&mut self.pending[list].all);
            self.pending[list].all = self.drop_all(all, Reason::Replaced, by);
            self.release_shelved(list, Reason::Replaced, |_| true);
        }
    }

    fn add_entries(&mut self, update: &Update) {
        let pending = &mut self.pending[update.list as usize];
        let count = i64::try_from(update.entries.len()).unwrap_or(0);
        let follows = *update.strategy == Strategy::Prepend;
        let first_rank = if follows {
            pending.first_rank -= count;
            pending.first_rank
        } else {
            pending.last_rank += count;
            pending.last_rank - count
        };
        let joint = Joint { separator: update.separator, follows, turn: self.step };
        for (rank, entry) in (first_rank..).zip(&update.entries) {
            if *update.strategy == Strategy::Swap {
                self.swap(update, entry, rank, joint);
            } else {
                self.place(update, entry, rank, joint);
            }
        }
    }

    fn swap(&mut self, update: &Update, entry: &Arc<Entry>, rank: i64, joint: Joint) {
        let plain = take(&mut self.pending[update.list as usize].plain);
        let slots = &self.merged.slots;
        let droppable = plain.iter().map(|&index| &slots[index]).filter(|slot| self.may_drop(slot));
        let first = droppable.min_by_key(|slot| slot.rank);
        let (rank, position, turn) = first.map_or((rank, None, joint.turn), |first| {
            (first.rank, first.entry.fields.position, first.joint.turn)
        });
        self.drop_all(plain, Reason::Swapped, &entry.origin);

        let index = self.push(update, entry, rank, Joint { turn, ..joint });
        if position.is_some() {
            Arc::make_mut(&mut self.merged.slots[index].entry).fields.position = position;
        }
    }

    /// Adds an entry, or patches the one that has its id.
    fn place(&mut self, update: &Update, entry: &Arc<Entry>, rank: i64, joint: Joint) {
        match self.holder_of_id(entry) {
            Some(index) if self.must_wait_for_rendering(index, entry) => {
                let added = self.push(update, entry, rank, joint);
                self.merged.slots[added].rival = Some(index);
                self.by_id.extend(entry.fields.id.clone().map(|id| (id, index)));
            }
            Some(index) => self.patch(index, entry),
            None if !entry.has_text() => {
                let error = self.patches_nothing(entry);
                self.diagnostics.push(error);
            }
            None if self.home_of(entry).is_some_and(|home| self.merged.slots[home].is_live()) => {}
            None => _ = self.push(update, entry, rank, joint),
        }
    }

    fn must_wait_for_rendering(&self, index: usize, entry: &Entry) -> bool {
        let held = &self.merged.slots[index];
        let looks_like_breach =
            held.entry.is_locked() || (held.entry.is_protected() && entry.when().is_some());
        held.stored && !self.trusted && entry.has_text() && looks_like_breach
    }

    fn patch(&mut self, index: usize, entry: &Arc<Entry>) {
        let outcome = self.merged.slots[index].patch(entry, self.step, self.trusted);
        self.diagnostics.ok_or_report(outcome);
        self.homes.insert(Arc::as_ptr(entry), index);
        self.names.note_patch(index);
    }

    /// `extends` reached a file that is in the stack: brings back what a `replace` took from it.
    fn restore(&mut self, update: &Update) {
        for entry in &update.entries {
            let slots = &self.merged.slots;
            let is_restorable =
                |home: &usize| slots[*home].reason().is_some_and(Reason::is_restorable);
            let Some(home) = self.home_of(entry).filter(is_restorable) else { continue };
            self.discard_placeholders(update);
            match self.holder_of_id(entry) {
                Some(index) if self.merged.slots[index].restores == Some(home) => {
                    self.patch(index, entry)
                }
                // A later layer has given the id other text, and that holds.
                Some(_) => {}
                None if entry.has_text() => {
                    let pending = &mut self.pending[update.list as usize];
                    let rank = pending.last_rank;
                    pending.last_rank += 1;
                    let was_prepended = *update.strategy == Strategy::Prepend;
                    let separator =
                        if was_prepended { Separator::Paragraph } else { update.separator };
                    let index = self.push(
                        update,
                        entry,
                        rank,
                        Joint { separator, follows: false, turn: self.step },
                    );
                    self.merged.slots[index].restores = Some(home);
                }
                None => {}
            }
        }
    }

    fn push(&mut self, update: &Update, entry: &Arc<Entry>, rank: i64, joint: Joint) -> usize {
        let index = self.merged.slots.len();
        let pending = &mut self.pending[update.list as usize];
        pending.all.push(index);
        pending.plain.extend(entry.is_plain().then_some(index));
        pending.placeholders.extend(update.placeholder.then_some(index));
        self.by_id.extend(entry.fields.id.clone().map(|id| (id, index)));
        if let Some(earlier) = self.homes.insert(Arc::as_ptr(entry), index) {
            self.merged.slots[earlier].hidden = true;
        }
        self.merged.slots.push(Slot {
            entry: Arc::clone(entry),
            parts: Vec::new(),
            list: update.list,
            rank,
            joint,
            step: self.step,
            text_step: self.step,
            stored: self.trusted,
            absence: None,
            hidden: false,
            restores: None,
            rival: None,
        });
        index
    }

    /// Drops what a pattern matches. False if it is a name that matches nothing.
    fn remove(&mut self, pattern: &Located<Text>) -> bool {
        let by = &pattern.origin;
        if &***pattern == EVERYTHING {
            for list in List::ALL.map(|list| list as usize) {
                let all = take(&mut self.pending[list].all);
                self.pending[list].all = self.drop_all(all, Reason::Removed, by);
            }
            return true;
        }
        let mut found = self.names.find(pattern, &self.merged.slots);
        if &***pattern == PLAIN_TEXT {
            for list in List::ALL.map(|list| list as usize) {
                found.append(&mut self.pending[list].plain);
                if !self.trusted {
                    self.release_shelved(list, Reason::RemovedAsText, Entry::is_plain);
                }
            }
            self.drop_all(found, Reason::RemovedAsText, by);
            return true;
        }
        let (is_name, matched) = (!pattern.contains('*'), !found.is_empty());
        for survivor in self.drop_all(found, Reason::Removed, by).into_iter().filter(|_| is_name) {
            self.diagnostics.push(self.merged.slots[survivor].refusal("removed", by));
        }
        matched || !is_name
    }

    fn discard_placeholders(&mut self, update: &Update) {
        let mut earlier = take(&mut self.pending[update.list as usize].placeholders);
        let own =
            earlier.extract_if(.., |index| self.merged.slots[*index].step == self.step).collect();
        self.pending[update.list as usize].placeholders = own;
        self.drop_all(earlier, Reason::Discarded, &update.key.origin);
    }

    fn may_drop(&self, slot: &Slot) -> bool {
        slot.is_live() && (self.trusted || !slot.entry.is_protected())
    }

    /// Returns the slots that survive because they are protected.
    fn drop_all(&mut self, mut indices: Vec<usize>, reason: Reason, by: &Origin) -> Vec<usize> {
        for &index in &indices {
            if self.may_drop(&self.merged.slots[index]) {
                let absence = Absence { reason, by: by.clone(), step: Some(self.step) };
                self.merged.slots[index].absence = Some(Box::new(absence));
            }
        }
        indices.retain(|&index| self.merged.slots[index].is_live());
        indices
    }

    /// A conversation takes the place of the base's entries, whose files stay in the stack.
    fn shelve_base(&mut self, first_stored: &Step) {
        let by = first_stored.layer.source.at(0..0);
        for (index, slot) in self.merged.slots.iter_mut().enumerate() {
            slot.hidden = true;
            if slot.is_live() {
                slot.leave_out(Reason::Shelved, &by);
                self.pending[slot.list as usize].shelved.push(index);
            }
        }
        self.merged.dedup = [false; 3];
    }

    /// Lets shelved entries count as dropped for `reason`, so that `extends` can bring them back.
    fn release_shelved(&mut self, list: usize, reason: Reason, applies: fn(&Entry) -> bool) {
        let slots = &mut self.merged.slots;
        self.pending[list].shelved.retain(|&index| {
            let slot = &mut slots[index];
            let released = slot.absence.as_mut().filter(|_| applies(&slot.entry));
            released.map(|absence| absence.reason = reason).is_none()
        });
    }

    fn home_of(&self, entry: &Arc<Entry>) -> Option<usize> {
        self.homes.get(&Arc::as_ptr(entry)).copied()
    }

    fn holder_of_id(&self, entry: &Entry) -> Option<usize> {
        self.by_id.get(entry.id()?).copied().filter(|&index| self.merged.slots[index].is_live())
    }

    fn patches_nothing(&mut self, patch: &Entry) -> Diagnostic {
        let id = patch.id().unwrap_or_default();
        let error = Diagnostic::error(
            Code::NothingToPatch,
            format!("no earlier entry has the id {}", quoted(id)),
        )
        .at(&patch.origin, "a patch with nothing to patch");
        let last =
            self.by_id.get(id).map(|&index| &self.merged.slots[index]).filter(|slot| !slot.hidden);
        let error = match last.and_then(|slot| slot.absence.as_ref()) {
            Some(absence) => error.at(&absence.by, "it was dropped here"),
            None => self.suggest(error, id, true),
        };
        error.with_help("to add a new entry instead, give it `content`")
    }

    fn matches_nothing(&mut self, pattern: &Located<Text>) -> Diagnostic {
        let warning = Diagnostic::warning(
            Code::NothingToRemove,
            format!("{} matches no entry", quoted(pattern)),
        )
        .at(&pattern.origin, "no id, tag or title is this");
        self.suggest(warning, pattern, false).with_help("`promptc explain` names every entry")
    }

    fn suggest(&mut self, diagnostic: Diagnostic, typed: &str, ids_only: bool) -> Diagnostic {
        self.suggestions_made += 1;
        if self.suggestions_made > limits::SUGGESTIONS {
            return diagnostic;
        }
        let live = self.merged.slots.iter().filter(|slot| slot.is_live());
        match ids_only {
            true => diagnostic.suggest(typed, live.filter_map(|slot| slot.entry.id())),
            false => diagnostic
                .suggest(typed, live.flat_map(|slot| slot.entry.names()).map(|name| &**name)),
        }
    }
}
