//! Where a change was written, and the condition under which it counts.

use foldhash::HashMap;
use indexmap::IndexSet;

use super::definition::Definition;
use super::{Change, Edit, Side};
use crate::compose::Block;

pub(super) fn as_written(change: &Change<'_>, definitions: [&Definition; 2]) -> Edit {
    let mut edit = Edit::of(change);
    edit.notes.extend(condition_of(change.latest()));
    if let Some((old, new)) = change.left.zip(change.right) {
        move_to_files(&mut edit.places, [old.block, new.block], definitions);
    }
    edit
}

/// For an edit to an entry's `file`, or to a file that it includes, the first line that differs there.
fn move_to_files(places: &mut Vec<String>, blocks: [&Block; 2], definitions: [&Definition; 2]) {
    let assembled = [0, 1].map(|at| definitions[at].assembled.get(&blocks[at].slot));
    let [old, new] = [0, 1].map(|at| assembled[at].map_or(&blocks[at].content, |it| &it.own_text));
    if old != new
        && let [Some(then), Some(now)] =
            [0, 1].map(|at| definitions[at].included.get(&blocks[at].slot))
    {
        let line = first_difference(old, new);
        *places = [then, now].map(|file| format!("{file}:{line}")).to_vec();
        places.dedup();
    }
    let [Some(then), Some(now)] = assembled else { return };
    let earlier: HashMap<_, _> = then.files.iter().map(|file| (&file.name, &file.text)).collect();
    let edited = now.files.iter().filter_map(|file| {
        let before = earlier.get(&file.name).filter(|before| ***before != file.text)?;
        Some(format!("{}:{}", file.name, first_difference(before, &file.text)))
    });
    let edited: IndexSet<String> = edited.collect();
    if old == new && !edited.is_empty() {
        places.clear();
    }
    places.extend(edited);
}

fn first_difference(old: &str, new: &str) -> usize {
    let line = 1 + old.lines().zip(new.lines()).take_while(|(old, new)| old == new).count();
    line.min(new.lines().count().max(1))
}

pub(super) fn condition_of(side: Option<Side<'_>>) -> Option<String> {
    side?.block.entry.when().map(|when| format!("when {}", when.value))
}

/// The condition of an entry that is on both sides, if it is another now.
pub(super) fn new_condition(old: Side<'_>, new: Side<'_>) -> Option<String> {
    let [old, new] = [old, new].map(|side| condition_of(Some(side)).unwrap_or("always".to_owned()));
    (old != new).then(|| format!("now {new}; before, {old}"))
}
