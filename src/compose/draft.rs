//! The blocks of a prompt, in order and with their text, before they are written out.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::fill::fill;
use super::filled::Filled;
use super::fit::fit;
use super::message::{messages_in, split_at_turns, text_across};
use super::recipe::kept;
use super::sections::patch_blocks;
use super::tokens::Counter;
use super::{
    Absence, Block, Dropped, NamedFiles, Prompt, Reason, Recipe, assertions, block, budget, dropped,
};
use crate::config::{Entry, Separator, Settings};
use crate::diagnostic::{Diagnostics, Result};
use crate::load::{Session, Step};
use crate::merge::{SeparatorRule, Slot};
use crate::order::Order;
use crate::origin::Origin;
use crate::template::{Destination, Mode, Runtime};
use crate::text::Text;

pub struct Draft {
    /// As the merge left them.
    pub slots: Arc<[Slot]>,
    pub blocks: Vec<Block>,
    /// By slot: the entries that no layer dropped, and that are left out all the same.
    left_out: HashMap<usize, Absence>,
    pub settings: Arc<Settings>,
    examples: Vec<Text>,
    named_files: Arc<NamedFiles>,
}

impl Draft {
    pub fn new(
        recipe: &Recipe,
        runtime: &Runtime,
        session: &Session<'_>,
        diagnostics: &mut Diagnostics,
    ) -> Result<Self, Diagnostics> {
        let Recipe { slots, steps, written, section_removals, without, .. } = recipe;
        let mut settings = Arc::clone(&recipe.settings);
        for (name, tool) in &runtime.tools {
            Arc::make_mut(&mut settings).overlay_tool(name, tool);
        }
        let mut filled = fill(recipe, &settings, runtime, session, diagnostics)?;
        // Only now, as a file that cannot be read says more than a heading that is missing.
        diagnostics.add_all(&written.errors);
        diagnostics.stop_on_error()?;
        let (asked, is_literal) = ((&**slots, &**section_removals), runtime.mode == Mode::Literal);
        diagnostics.ok_or_report(patch_blocks(
            &mut filled,
            written,
            asked,
            steps,
            is_literal,
            session,
        ));
        diagnostics.stop_on_error()?;
        let Filled { blocks, left_out, examples, included, .. } = filled;
        let gather = || {
            let settings = &recipe.settings;
            Arc::new(NamedFiles::gather(slots, settings, without, included, runtime, session))
        };
        let named_files = kept(recipe.named_files(runtime.key.as_deref()), gather).into_owned();
        let slots = Arc::clone(slots);
        let mut draft = Draft { slots, blocks, left_out, settings, examples, named_files };
        draft.leave_out(draft.duplicates(recipe.dedup), Reason::Duplicate);
        Ok(draft)
    }

    /// These stored entries alone, written out in the order given.
    pub fn excerpt<'a>(
        entries: impl Iterator<Item = &'a (Arc<Entry>, SeparatorRule)>,
    ) -> Result<Prompt> {
        let (mut blocks, mut previous) = (Vec::new(), None);
        for (slot, (entry, rule)) in entries.enumerate() {
            let before = previous.replace(*rule);
            blocks.push(Block {
                entry: Arc::clone(entry),
                slot,
                item: None,
                content: entry.content().cloned().unwrap_or_default(),
                range: 0..0,
                separator: before
                    .map_or(Separator::Paragraph, |before| SeparatorRule::between(before, *rule)),
                leads: false,
                uses_clock: false,
                sections: None,
                headings: None,
            });
        }
        Ok(Prompt {
            text: block::write_all(&mut blocks, Destination::Caller)?,
            blocks,
            ..Prompt::default()
        })
    }

    /// Takes out the blocks of these slots, each with the place that caused it.
    pub fn leave_out(&mut self, slots: Vec<(usize, Origin)>, reason: Reason) {
        if !slots.is_empty() {
            self.left_out
                .extend(slots.into_iter().map(|(slot, by)| (slot, Absence { reason, by })));
            self.blocks.retain(|block| !self.left_out.contains_key(&block.slot));
        }
    }

    /// A paragraph for the first block, that of each message, and past the last.
    pub fn separator_before(&self, index: usize) -> Separator {
        let turn = |index: usize| self.blocks.get(index).and_then(|block| block.entry.turn());
        if turn(index.saturating_sub(1)) != turn(index) {
            return Separator::Paragraph;
        }
        let rule = |index: usize| Some(self.slots[self.blocks.get(index)?.slot].separator);
        let neighbours = index.checked_sub(1).and_then(rule).zip(rule(index));
        neighbours
            .map_or(Separator::Paragraph, |(first, second)| SeparatorRule::between(first, second))
    }

    /// Writes the text, fits it to its budget, and holds it to its assertions.
    pub fn finish(
        mut self,
        steps: Arc<[Step]>,
        runtime: &Runtime,
        mut diagnostics: Diagnostics,
    ) -> Result<Prompt, Diagnostics> {
        let mut text =
            diagnostics.ok_or_report(self.write(runtime.destination)).unwrap_or_default();
        diagnostics.stop_on_error()?;
        let (mut dropped, mut overrun) = (Vec::new(), None);
        let system = split_at_turns(&self.blocks).0;
        let sent = text_across(&text, system);
        let turns = || messages_in(&text, &self.blocks).map(|message| message.content());
        let bytes = sent.len() + turns().map(str::len).sum::<usize>();
        if let Some(budget) = budget::at_risk(bytes, &self.settings, runtime) {
            super::tokens::Tokenizer::ensure_available()?;
            let mut counter = Counter::default();
            let rules: Vec<_> =
                system.iter().map(|block| self.slots[block.slot].separator).collect();
            let fixed: usize = turns().map(|text| counter.count(text)).sum();
            let room = budget.saturating_sub(fixed);
            let fitted = fit(sent, system, &rules, room, |text| counter.count(text))?;
            let total = fitted.total + fixed;
            overrun = (total > budget).then_some((counter, total, budget));
            if !fitted.dropped.is_empty() {
                dropped = self.take_out(&fitted.dropped);
                text = self.write(runtime.destination)?;
                diagnostics.extend(
                    dropped::warning(&dropped, &self.slots, budget).filter(|_| overrun.is_none()),
                );
            }
        }
        block::keep_last_breakpoints(&mut self.blocks);

        let Draft { slots, blocks, left_out, settings, examples, named_files } = self;
        let warnings = Diagnostics::default();
        let prompt = Prompt {
            text,
            blocks,
            slots,
            left_out,
            dropped,
            steps,
            named_files,
            settings,
            examples,
            warnings,
        };
        if runtime.mode != Mode::Literal {
            assertions::verify(&prompt, &mut diagnostics);
        }
        if let Some((counter, total, budget)) = overrun {
            diagnostics.push(budget::overrun(&prompt, runtime, counter, total, budget));
        }
        diagnostics.stop_on_error()?;
        Ok(Prompt { warnings: diagnostics, ..prompt })
    }

    fn write(&mut self, destination: Destination) -> Result<String> {
        for index in 0..self.blocks.len() {
            self.blocks[index].separator = self.separator_before(index);
        }
        block::write_all(&mut self.blocks, destination)
    }

    /// Takes out the blocks at these indices, each given with its tokens.
    fn take_out(&mut self, chosen: &[(usize, usize)]) -> Vec<Dropped> {
        let mut all: Vec<_> = self.blocks.drain(..).map(Some).collect();
        let take =
            |&(index, tokens): &(usize, usize)| Some(Dropped { block: all[index].take()?, tokens });
        let dropped: Vec<Dropped> = chosen.iter().filter_map(take).collect();
        self.blocks.extend(all.into_iter().flatten());
        let kept: HashSet<usize> = self.blocks.iter().map(|block| block.slot).collect();
        for Dropped { block, .. } in dropped.iter().filter(|one| !kept.contains(&one.block.slot)) {
            let absence = Absence { reason: Reason::Budget, by: block.entry.origin.clone() };
            self.left_out.insert(block.slot, absence);
        }
        dropped
    }

    /// In each list with `dedup` on, the first of equal entries stays, or the protected one.
    /// A dialogue may well say the same thing twice.
    fn duplicates(&self, dedup: [bool; 3]) -> Vec<(usize, Origin)> {
        let slot_of = |block: &Block| &self.slots[block.slot];
        let mut candidates: Vec<&Block> = self
            .blocks
            .iter()
            .filter(|block| dedup[slot_of(block).list as usize] && block.item.is_none())
            .filter(|block| block.entry.turn().is_none())
            .collect();
        // Few prompts repeat a text, and most texts differ in length, so they need not be read.
        let mut texts = Vec::from_iter(candidates.iter().map(|block| block.content.trim()));
        texts.sort_unstable_by_key(|text| (text.len(), *text));
        if texts.windows(2).all(|pair| pair[0] != pair[1]) {
            return Vec::new();
        }
        candidates.order_by_key(|block| (!block.entry.is_protected(), slot_of(block).rank));
        let (mut firsts, mut duplicates) = (HashMap::default(), Vec::new());
        for block in candidates {
            let entry = &block.entry;
            let key = (slot_of(block).list, block.content.trim(), entry.frame(), entry.position());
            let first = *firsts.entry(key).or_insert(block);
            if first.slot != block.slot && !entry.is_protected() {
                duplicates.push((block.slot, first.entry.origin.clone()));
            }
        }
        duplicates
    }
}
