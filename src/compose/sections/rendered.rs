//! The changes, made in the blocks of one prompt. Each patch's block goes into the one that it patches.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::outline::Outline;
use super::patching::Patcher;
use super::wish::Wish;
use super::{Written, mistakes};
use crate::compose::Sections;
use crate::compose::block::{Block, closes};
use crate::compose::filled::Filled;
use crate::compose::headings::{headings_of, marks_in, text_of};
use crate::compose::prompt::{Absence, Reason};
use crate::diagnostic::wording::quoted;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::load::{Session, Stage, Step};
use crate::merge::{DropReason, SectionRemoval, Slot};
use crate::section::SectionAction;
use crate::text::Text;

/// With `is_literal`, nothing was evaluated, so texts that exclude each other are all there.
pub(in crate::compose) fn patch_blocks(
    filled: &mut Filled,
    written: &Written,
    (slots, removals): (&[Slot], &[SectionRemoval]),
    steps: &[Step],
    is_literal: bool,
    session: &Session<'_>,
) -> Result<()> {
    let wishes = Wish::all(slots, removals);
    if wishes.is_empty() {
        return Ok(());
    }
    let (mut patches, texts): (BTreeMap<_, _>, _) = outlines(filled, written, slots, session)
        .partition(|(slot, _)| slots[*slot].entry.section().is_some());
    let mut patcher = Patcher::new(slots, texts);
    for wish in &wishes {
        let patch = wish.patch.and_then(|slot| {
            let entry = &slots[slot].entry;
            let is_blank = filled.left_out.get(&slot).is_some_and(|it| it.reason == Reason::Empty);
            // An optional file that is missing says nothing, and so empties no section.
            let blank = (is_blank && text_of(entry, session).is_some())
                .then(|| Outline::new(slot, entry, &Text::default(), Vec::new()));
            patches.remove(&slot).or(blank)
        });
        let mut leave_out = |reason, by| {
            filled.left_out.extend(wish.patch.map(|slot| (slot, Absence { reason, by })));
        };
        if let Some(by) = wish.patch.and_then(|slot| written.overtaken.get(&slot)) {
            leave_out(Reason::NoSection, by.clone());
            continue;
        }
        if wish.patch.is_some() && patch.is_none() {
            continue;
        }
        let hits = patcher.find(wish)?;
        if hits.len() > 1 && !is_literal {
            return Err(mistakes::ambiguous(wish, &hits, &patcher));
        }
        let Some(&hit) = hits.first() else {
            leave_out(Reason::NoSection, wish.origin().clone());
            continue;
        };
        let new = patch.as_ref().and_then(|it| it.parts.first()).map_or("", |part| &part.text);
        let is_stored = steps[slots[hit.0].text_step].stage == Stage::Stored;
        if is_stored && is_held(wish.action, patcher.body(hit), new) {
            leave_out(Reason::Duplicate, patcher.mark(hit).origin.clone());
            continue;
        }
        patcher.ensure_allowed(wish, hit, new.is_empty())?;
        patcher.make(wish, hit, patch.as_ref(), true)?;
        wish.patch.and_then(|slot| filled.left_out.remove(&slot));
    }

    let is_patch = |block: &mut Block| block.entry.section().is_some();
    let with_clock = filled.blocks.extract_if(.., is_patch).filter(|block| block.uses_clock);
    let with_clock = Vec::from_iter(with_clock.map(|block| block.slot));
    for block in &mut filled.blocks {
        let text = patcher.texts.remove(&block.slot);
        let Some(text) = text.filter(|text| !text.changes.is_empty()) else { continue };
        if let Some(last) = text.changes.last().filter(|_| text.parts.is_empty()) {
            let (reason, by) = (Reason::Dropped(DropReason::Removed), last.address.origin.clone());
            filled.left_out.insert(block.slot, Absence { reason, by });
        }
        block.uses_clock |= text.parts.iter().any(|part| with_clock.contains(&part.slot));
        take_text(block, text)?;
    }
    filled.blocks.retain(|block| !block.content.is_blank());
    Ok(())
}

fn outlines(
    filled: &mut Filled,
    written: &Written,
    slots: &[Slot],
    session: &Session<'_>,
) -> impl Iterator<Item = (usize, Outline)> + use<> {
    let mut all = Vec::new();
    for Block { slot, entry, content, .. } in &filled.blocks {
        let stated = &slots[*slot].entry;
        if !written.involved.contains(slot) && stated.section().is_none() {
            continue;
        }
        let own = text_of(stated, session).filter(|own| own.value == *content);
        let marks = filled.marks.remove(slot).or_else(|| own.as_ref().map(marks_in));
        // The title is an address as it was written, and not as it was filled in.
        let mut outline = Outline::new(*slot, stated, content, marks.unwrap_or_default());
        if let Some((part, own)) = outline.parts.first_mut().zip(own) {
            part.source = own.origin.source;
        }
        all.push((*slot, Outline { entry: Arc::clone(entry), ..outline }));
    }
    all.into_iter()
}

/// Whether a conversation's section says already what the change would make it say.
fn is_held(action: SectionAction, body: &str, new: &str) -> bool {
    match action {
        SectionAction::Replace => body == new,
        SectionAction::Append => format!("\n\n{body}\n").contains(&format!("\n\n{new}\n")),
        SectionAction::Remove => false,
    }
}

fn take_text(block: &mut Block, text: Outline) -> Result<()> {
    let Outline { mut entry, text, parts, changes, marks, has_title } = text;
    if block.headings.is_some() || parts.iter().any(|part| part.entry.takes_values()) {
        block.headings = Some(headings_of(&marks[usize::from(has_title)..]));
    }
    for part in parts.iter().filter(|part| part.slot != block.slot) {
        if let Some(tag) = entry.tag().filter(|_| entry.is_raw() && part.entry.takes_values())
            && closes(tag, &part.text)
        {
            let message = format!("this text would close the tag around it, {}", quoted(tag));
            return Err(Diagnostic::error(Code::TagClosedEarly, message)
                .at(&part.entry.origin, "this patch")
                .at(&entry.origin, "`raw`, so nothing shields a value")
                .with_help("pass the value through `| escape`"));
        }
        // The block goes to a budget or a conversation as one, so it takes its parts' protection.
        if part.entry.is_protected() {
            let fields = &mut Arc::make_mut(&mut entry).fields;
            (fields.required, fields.drop_order) = (Some(true), None);
            fields.locked = part.entry.is_locked().then_some(true).or(fields.locked);
        }
    }
    (block.entry, block.content) = (entry, text.into());
    block.sections = Some(Arc::new(Sections { changes, parts }));
    Ok(())
}
