//! Leaving out each block of an overlay that the conversation holds already.

use std::ops::Range;

use aho_corasick::AhoCorasick;
use foldhash::{HashMap, HashSet};

use crate::compose::{Block, Draft, Reason};
use crate::config::Separator;
use crate::diagnostic::Diagnostics;
use crate::load::{Stage, Step};
use crate::merge::{SeparatorRule, Slot};
use crate::origin::Origin;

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
    let mut parts: HashMap<&str, Vec<Part>> = HashMap::default();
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
        // Its items are the request's data, and one that is held must not take the others with it.
        // A conversation holds no turn.
        if block.item.is_some() || block.entry.turn().is_some() {
            continue;
        }
        let rule = slots[block.slot].separator;
        let around =
            [rule.separator, draft.separator_before(index), draft.separator_before(index + 1)];
        let is_joined = around != [Separator::Paragraph; 3];
        // Two ids name two entries, whatever they say.
        let is_same = |holder: &&&Block| {
            own_id(holder).zip(own_id(block)).is_none_or(|(held, new)| held == new)
        };
        if let Some(holder) = by_text.get(text).filter(is_same) {
            duplicates.push((block.slot, holder.entry.origin.clone()));
        } else if is_joined || block.entry.is_plain() {
            let part = Part { slot: block.slot, joined_by: is_joined.then_some(rule) };
            parts.entry(text).or_default().push(part);
        }
    }
    // A text that a file gives as one entry was not joined from parts.
    let in_files = slots.iter().filter(|slot| !is_stored(slot));
    let single: HashSet<&str> =
        in_files.filter_map(|slot| Some(slot.entry.content()?.trim())).collect();
    let wholes: Vec<_> = held.into_iter().filter(|(_, text)| !single.contains(text)).collect();
    duplicates.extend(held_as_parts(parts, &wholes));
    draft.leave_out(duplicates, Reason::Duplicate);
}

/// An overlay's block that may be part of a stored one.
struct Part {
    slot: usize,
    joined_by: Option<SeparatorRule>,
}

fn own_id(block: &Block) -> Option<&str> {
    block.entry.id().filter(|_| !block.entry.is_plain())
}

/// JP stores all plain text as one string, and an older conversation of promptc's has joined blocks
/// as one entry with no name. Each is searched once, for all the parts together.
fn held_as_parts(parts: HashMap<&str, Vec<Part>>, held: &[(&Block, &str)]) -> Vec<(usize, Origin)> {
    let is_nameless =
        |block: &Block| block.entry.is_plain() || block.entry.names().next().is_none();
    let wholes: Vec<_> = held.iter().filter(|(block, _)| is_nameless(block)).collect();
    let longest = wholes.iter().map(|(_, whole)| whole.len()).max().unwrap_or(0);
    let (texts, mut parts): (Vec<&str>, Vec<Vec<Part>>) =
        parts.into_iter().filter(|(text, _)| text.len() < longest).unzip();
    let mut found = Vec::new();
    // It fails only on gigabytes of text, which is far over the limit of a prompt.
    let Some(searcher) = AhoCorasick::new(&texts).ok().filter(|_| !texts.is_empty()) else {
        return found;
    };
    for (holder, whole) in wholes {
        for place in searcher.find_overlapping_iter(whole) {
            parts[place.pattern().as_usize()].retain(|part| {
                let [before, after] = seams(whole, place.range());
                let is_held = match part.joined_by {
                    Some(rule) if rule.is_after => is_joined_on(after, before, rule.separator),
                    Some(rule) => is_joined_on(before, after, rule.separator),
                    None => holder.entry.is_plain() && is_gap(before) && is_gap(after),
                };
                found.extend(is_held.then(|| (part.slot, holder.entry.origin.clone())));
                !is_held
            });
        }
    }
    found
}

/// The whitespace on each side of a part. `None` at the edge of the whole.
fn seams(whole: &str, part: Range<usize>) -> [Option<&str>; 2] {
    let (before, after) = (&whole[..part.start], &whole[part.end..]);
    [
        (!before.is_empty()).then(|| &before[before.trim_end().len()..]),
        (!after.is_empty()).then(|| &after[..after.len() - after.trim_start().len()]),
    ]
}

/// Whether a part stands as it would if it had been joined on: `use emoji` on a line of its own is
/// not in `Never use emoji`, nor `Rule 1` in `Rule 12`.
fn is_joined_on(near: Option<&str>, far: Option<&str>, separator: Separator) -> bool {
    let fits = |seam: &str| {
        separator == Separator::Paragraph
            || seam.contains(separator.as_str())
            || seam.contains('\n')
    };
    near.is_none_or(fits) && far.is_none_or(fits)
}

fn is_gap(seam: Option<&str>) -> bool {
    seam.is_none_or(|seam| seam.matches('\n').count() >= 2)
}
