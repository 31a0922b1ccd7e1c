//! Two prompts, and the changes that lead from one to the other.

use super::{Change, Kind, Side, moves, pairing};
use crate::compose::Prompt;

pub struct Comparison<'a> {
    pub left: &'a Prompt,
    pub right: &'a Prompt,
    /// In the order of the right prompt, with each removed entry where it stood.
    pub changes: Vec<Change<'a>>,
}

impl<'a> Comparison<'a> {
    pub fn new(left: &'a Prompt, right: &'a Prompt) -> Self {
        let changes = if left.text() == right.text() {
            Vec::new()
        } else {
            changes(&Side::all_of(left), &Side::all_of(right))
        };
        Comparison { left, right, changes }
    }

    pub fn is_equal(&self) -> bool {
        self.left.text() == self.right.text()
    }

    /// What a provider's cache would keep.
    pub fn shared_prefix_bytes(&self) -> usize {
        let pairs = self.left.text().bytes().zip(self.right.text().bytes());
        pairs.take_while(|(left, right)| left == right).count()
    }
}

pub(super) fn changes<'a>(left: &[Side<'a>], right: &[Side<'a>]) -> Vec<Change<'a>> {
    let pairs = pairing::pair(left, right);
    let stays = moves::staying(left, right, &pairs.left_of);
    let removed = |range: std::ops::Range<usize>| {
        let gone = left[range].iter().filter(|side| pairs.right_of[side.index].is_none());
        gone.map(|side| Change {
            kind: Kind::Removed,
            left: Some(*side),
            right: None,
            moved: false,
        })
    };
    // What was removed comes right after the entry that it followed, ahead of what was added there.
    let mut anchors =
        right.iter().filter(|side| stays[side.index]).filter_map(|side| pairs.left_of[side.index]);
    let mut changes: Vec<_> = removed(0..anchors.next().unwrap_or(left.len())).collect();
    for new in right {
        let old = pairs.left_of[new.index].map(|index| left[index]);
        let moved = old.is_some() && !stays[new.index];
        let follows_same = |old: Side<'_>| {
            new.index > 0 && old.index > 0 && pairs.left_of[new.index - 1] == Some(old.index - 1)
        };
        let kind = match old {
            None => Some(Kind::Added),
            Some(old) if old.text != new.text => Some(Kind::Changed),
            Some(_) if moved => Some(Kind::Moved),
            Some(old) => (old.block.separator != new.block.separator && follows_same(old))
                .then_some(Kind::Changed),
        };
        changes.extend(kind.map(|kind| Change { kind, left: old, right: Some(*new), moved }));
        if let Some(old) = old.filter(|_| !moved) {
            changes.extend(removed(old.index..anchors.next().unwrap_or(left.len())));
        }
    }
    changes
}
