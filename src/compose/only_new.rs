//! What a prompt adds to its base, for a program that has the base already.

use std::sync::Arc;

use foldhash::HashMap;

use super::{Absence, Block, Prompt, Reason, Sections, TextPart, block};
use crate::config::{Separator, Turn};
use crate::diagnostic::wording::quoted;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::order::Order;
use crate::origin::Origin;
use crate::section::SectionAction;
use crate::template::Destination;

impl Prompt {
    /// Keeps the blocks that `base` does not have, and warns of those that only `base` has.
    pub(crate) fn only_new(mut self, base: &Prompt) -> Result<Prompt> {
        let mut unmatched: HashMap<(Option<Turn>, &str), Vec<usize>> = HashMap::default();
        for (index, block) in base.blocks.iter().enumerate().rev() {
            unmatched.entry((block.entry.turn(), base.text_of(block))).or_default().push(index);
        }
        let mut follows_a_gap = false;
        for mut block in std::mem::take(&mut self.blocks) {
            let said = (block.entry.turn(), &self.text[block.range.clone()]);
            match unmatched.get_mut(&said).and_then(Vec::pop) {
                Some(index) => {
                    let by = base.blocks[index].entry.origin.clone();
                    self.left_out.insert(block.slot, Absence { reason: Reason::Duplicate, by });
                    follows_a_gap = true;
                }
                None => {
                    if let Some(index) = self.cut_to_appended(&mut block, base) {
                        let old = &base.blocks[index];
                        unmatched
                            .get_mut(&(old.entry.turn(), base.text_of(old)))
                            .and_then(Vec::pop);
                        follows_a_gap = true;
                    }
                    if std::mem::take(&mut follows_a_gap) {
                        block.separator = Separator::Paragraph;
                    }
                    self.blocks.extend((!block.content.is_empty()).then_some(block));
                }
            }
        }
        let mut gone: Vec<usize> = unmatched.into_values().flatten().collect();
        gone.order();
        let patched: HashMap<usize, Origin> = (self.blocks.iter())
            .filter_map(|it| Some((it.slot, it.section_changes().last()?.address.origin.clone())))
            .collect();
        for block in gone.into_iter().map(|index| &base.blocks[index]) {
            let message = format!(
                "the base's {} is changed or left out, but still applies",
                quoted(&block.name())
            );
            let mut warning = Diagnostic::warning(Code::BaseStillApplies, message);
            let cause =
                patched.get(&block.slot).cloned().or_else(|| self.last_change_to(block.slot));
            if let Some(cause) = cause.filter(|cause| {
                cause.span != block.entry.origin.span
                    || cause.source.name != block.entry.origin.source.name
            }) {
                warning = warning.at(&cause, "this cannot take it back");
            }
            self.warnings.push(warning.at(&block.entry.origin, "the program has this already").with_help(
                "only what is new is handed over; move the entry out of the base, or say outright what overrides it",
            ));
        }
        self.text = block::write_all(&mut self.blocks, Destination::Caller)?;
        Ok(self)
    }

    /// If a block only appends to the sections of one in `base`, keeps the new texts, each under its
    /// heading. Returns the index of that one.
    fn cut_to_appended(&self, block: &mut Block, base: &Prompt) -> Option<usize> {
        let sections = block.sections.clone().filter(|_| block.entry.turn().is_none())?;
        let index = base.blocks.iter().position(|old| old.slot == block.slot)?;
        let known = base.blocks[index].section_changes();
        let (earlier, later) = sections.changes.split_at_checked(known.len())?;
        let own = |block: &Block| {
            let texts = block.texts().filter(|(entry, _)| entry.section().is_none());
            texts
                .flat_map(|(_, text)| text.chars())
                .filter(|it| !it.is_whitespace())
                .collect::<String>()
        };
        let [old, new] = [&base.blocks[index], &*block].map(|it| it.entry.frame());
        if !earlier.iter().zip(known).all(|(one, other)| one.is_like(other))
            || later.iter().any(|change| change.action != SectionAction::Append)
            || old != new
            || own(block) != own(&base.blocks[index])
        {
            return None;
        }
        let entry = Arc::clone(&self.slots[later.first()?.patch?].entry);
        let texts = later.iter().filter(|change| !change.new.is_empty());
        let texts = texts.flat_map(|change| [change.heading.as_str(), &change.new]);
        let is_new = |part: &&TextPart| later.iter().any(|change| change.patch == Some(part.slot));
        let parts = sections.parts.iter().filter(is_new).cloned().collect();
        (block.entry, block.content) = (entry, Vec::from_iter(texts).join("\n\n").into());
        block.sections = Some(Arc::new(Sections { changes: later.to_vec(), parts }));
        Some(index)
    }

    /// The text without the blocks that are marked, as a program has those already.
    pub(crate) fn printed_without(mut self, marked: &[bool]) -> Result<String> {
        let (mut kept, mut follows_a_gap) = (Vec::new(), false);
        for (mut block, is_marked) in self.blocks.drain(..).zip(marked) {
            if follows_a_gap {
                block.separator = Separator::Paragraph;
            }
            follows_a_gap = *is_marked;
            kept.extend((!is_marked).then_some(block));
        }
        block::write_all(&mut kept, Destination::Caller)
    }

    /// The base's layers come first, so its slots have the same numbers here.
    fn last_change_to(&self, slot: usize) -> Option<Origin> {
        let slot = self.slots.get(slot)?;
        let dropped = slot.dropped.as_ref().map(|dropped| &dropped.by);
        dropped.or(slot.history().last().map(|patch| &patch.origin)).cloned()
    }
}
