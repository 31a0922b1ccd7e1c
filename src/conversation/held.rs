//! Leaving out each block of an overlay that the conversation holds already.

use foldhash::HashMap;

use crate::compose::{Block, Draft, Reason};
use crate::config::Separator;
use crate::diagnostic::Diagnostics;
use crate::load::{Stage, Step};
use crate::merge::{SeparatorRule, Slot};

pub fn leave_out_held(draft: &mut Draft, steps: &[Step], diagnostics: &mut Diagnostics) {
    let slots = &draft.slots;
    let is_stored = |slot: &Slot| steps[slot.step].stage == Stage::Stored;
    let stored_count = draft.blocks.iter().filter(|block| is_stored(&slots[block.slot])).count();
    if stored_count == 0 || stored_count == draft.blocks.len() {
        return;
    }
    let texts: Vec<String> = draft.blocks.iter().map(Block::written_out).collect();
    let all = || draft.blocks.iter().zip(texts.iter().map(String::as_str));
    let held: Vec<(&Block, &str)> =
        all().filter(|(block, _)| is_stored(&slots[block.slot])).collect();
    let by_text: HashMap<&str, &Block> = held.iter().map(|(block, text)| (*text, *block)).collect();
    let text_by_slot: HashMap<usize, &str> =
        held.iter().map(|(block, text)| (block.slot, *text)).collect();
    let live = slots.iter().enumerate().filter(|(_, slot)| slot.is_live() && is_stored(slot));
    let by_id: HashMap<&str, usize> =
        live.filter_map(|(index, slot)| Some((slot.entry.id()?, index))).collect();

    let mut duplicates = Vec::new();
    for (index, (block, text)) in
        all().enumerate().filter(|(_, (block, _))| !is_stored(&slots[block.slot]))
    {
        // The merge adds an entry beside a stored one with its id only if that is protected.
        if let Some(&protected) = block.entry.id().and_then(|id| by_id.get(id)) {
            let stored = &slots[protected];
            if text_by_slot.get(&protected) != Some(&text)
                || stored.entry.position() != block.entry.position()
            {
                let attempt = if stored.entry.is_locked() { "patched" } else { "given a `when`" };
                diagnostics.push(stored.refusal(attempt, &block.entry.origin));
            }
        }
        let rule = slots[block.slot].separator;
        let around =
            [rule.separator, draft.separator_before(index), draft.separator_before(index + 1)];
        let is_joined = around != [Separator::Paragraph; 3];
        // JP stores all plain text as one string, of which each layer's share is a part.
        let holds_part = |(holder, held): &&(&Block, &str)| match is_joined {
            true => holds_joined(held, text, rule),
            false => holder.entry.is_plain() && holds_paragraphs(held, text),
        };
        let may_be_part = is_joined || block.entry.is_plain();
        let as_part = || held.iter().find(holds_part).map(|(holder, _)| holder);
        if let Some(holder) = by_text.get(text).or_else(|| may_be_part.then(as_part).flatten()) {
            duplicates.push((block.slot, holder.entry.origin.clone()));
        }
    }
    draft.leave_out(duplicates, Reason::Duplicate);
}

/// Whether `part` stands in `whole` as it would if it had been joined on: `use emoji` on a line of
/// its own is not in `Never use emoji`.
fn holds_joined(whole: &str, part: &str, rule: SeparatorRule) -> bool {
    whole.match_indices(part).any(|(start, _)| {
        let (before, after) = (&whole[..start], &whole[start + part.len()..]);
        let (side, seam) = match rule.is_after {
            true => (after, &after[..after.len() - after.trim_start().len()]),
            false => (before, &before[before.trim_end().len()..]),
        };
        let separator = rule.separator;
        side.is_empty()
            || separator == Separator::Paragraph
            || seam.contains(separator.as_str())
            || seam.contains('\n')
    })
}

/// Whether `part` stands in `whole` with a blank line, or the edge, on both sides.
fn holds_paragraphs(whole: &str, part: &str) -> bool {
    let is_gap = |space: &str| space.matches('\n').count() >= 2;
    whole.match_indices(part).any(|(start, _)| {
        let (before, after) = (&whole[..start], &whole[start + part.len()..]);
        (before.is_empty() || is_gap(&before[before.trim_end().len()..]))
            && (after.is_empty() || is_gap(&after[..after.len() - after.trim_start().len()]))
    })
}
