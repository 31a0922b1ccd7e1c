//! Where a change was written, and the condition under which it counts.

use super::definition::Definition;
use super::{Change, Edit, Side};

pub(super) fn as_written(change: &Change<'_>, definitions: [&Definition; 2]) -> Edit {
    let mut edit = Edit::of(change);
    edit.notes.extend(condition_of(change.latest()));
    if let Some(places) = places_in_files(change, definitions) {
        edit.places = places;
    }
    edit
}

/// For an edit to the text of an entry's `file`, the first line that differs there.
fn places_in_files(change: &Change<'_>, [then, now]: [&Definition; 2]) -> Option<Vec<String>> {
    let (old, new) = (change.left?.block, change.right?.block);
    let files = [then.included.get(&old.slot)?, now.included.get(&new.slot)?];
    let lines = old.content.lines().zip(new.content.lines());
    let line = 1 + lines.take_while(|(old, new)| old == new).count();
    let line = line.min(new.content.lines().count().max(1));
    let mut places = files.map(|file| format!("{file}:{line}")).to_vec();
    places.dedup();
    (old.content != new.content).then_some(places)
}

pub(super) fn condition_of(side: Option<Side<'_>>) -> Option<String> {
    side?.block.entry.when().map(|when| format!("when {}", when.value))
}

/// The condition of an entry that is on both sides, if it is another now.
pub(super) fn new_condition(old: Side<'_>, new: Side<'_>) -> Option<String> {
    let [old, new] = [old, new].map(|side| condition_of(Some(side)).unwrap_or("always".to_owned()));
    (old != new).then(|| format!("now {new}; before, {old}"))
}
