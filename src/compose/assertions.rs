//! `assert_before` and `assert_after`. They never reorder: they only refuse.

use foldhash::HashMap;

use super::{Block, Prompt};
use crate::diagnostic::wording::quoted;
use crate::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::origin::Located;
use crate::text::Text;

pub(super) fn verify(prompt: &Prompt, diagnostics: &mut Diagnostics) {
    let asserts = |block: &Block| block.entry.assertions().next().is_some();
    if !prompt.blocks.iter().any(asserts) {
        return;
    }
    let blocks = prompt.blocks.iter().enumerate();
    // The blocks of a `for_each` stand together, so any of them gives the entry's place.
    let mut places: HashMap<&str, usize> =
        blocks.clone().filter_map(|(at, block)| Some((block.entry.id()?, at))).collect();
    for (id, at) in blocks.clone().filter_map(|(at, block)| Some((block.entry.second_id()?, at))) {
        places.entry(id).or_insert(at);
    }
    let shown = prompt.slots.iter().enumerate().filter(|(_, slot)| !slot.is_superseded);
    let last_slots: HashMap<&str, usize> =
        shown.filter_map(|(index, slot)| Some((slot.entry.id()?, index))).collect();

    let starts_entry =
        |&(at, block): &(usize, &Block)| at == 0 || prompt.blocks[at - 1].slot != block.slot;
    for (at, block) in blocks.filter(starts_entry) {
        for (other, is_before) in block.entry.assertions() {
            match places.get(other.as_str()) {
                Some(&there)
                    if prompt.blocks[there].slot != block.slot && is_before == (at < there) => {}
                Some(&there) => {
                    diagnostics.push(breach(prompt, block, other, is_before, &prompt.blocks[there]))
                }
                None => {
                    let absence =
                        last_slots.get(other.as_str()).and_then(|slot| prompt.absence_of(*slot));
                    if let Some(absence) = absence.filter(|absence| !absence.reason.is_own()) {
                        let (name, missing) =
                            (quoted(&block.name_as_written(&prompt.slots)), quoted(other));
                        diagnostics.push(
                            Diagnostic::warning(
                                Code::AssertedEntryDropped,
                                format!(
                                    "{name} asserts its place beside {missing}, which was dropped"
                                ),
                            )
                            .at(&other.origin, "asserted here")
                            .at(&absence.by, "dropped here")
                            .with_help("its text may refer to an entry that is no longer there"),
                        );
                    }
                }
            }
        }
    }
}

fn breach(
    prompt: &Prompt,
    block: &Block,
    named: &Located<Text>,
    is_before: bool,
    other: &Block,
) -> Diagnostic {
    let side = if is_before { "before" } else { "after" };
    let (name, other_name) = (quoted(&block.name_as_written(&prompt.slots)), quoted(named));
    let (own_position, other_position) = (block.entry.position(), other.entry.position());
    let placed_by = |block: &Block| {
        let history = prompt.slots[block.slot].history();
        let moved = history.iter().skip(1).rfind(|patch| patch.fields.position.is_some());
        moved.map(|patch| patch.origin.clone())
    };
    let mut error = Diagnostic::error(
        Code::AssertionFailed,
        format!("{name} must come {side} {other_name}, and does not"),
    )
    .at(&named.origin, "asserted here")
    .at(
        &placed_by(other).unwrap_or(other.entry.origin.clone()),
        format!("{other_name} is at position {other_position}"),
    );
    if let Some(patch) = placed_by(block) {
        error = error.at(&patch, format!("{name} is moved to position {own_position}"));
    }
    error.with_help(format!(
        "{name} is at position {own_position}; change a `position`, as assertions never reorder"
    ))
}
