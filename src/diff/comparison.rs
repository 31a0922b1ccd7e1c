//! Two prompts, and the changes that lead from one to the other.

use super::{Change, ChangeKind, SideEntry, pairing};
use crate::compose::Prompt;

pub struct Comparison<'a> {
    pub left: &'a Prompt,
    pub right: &'a Prompt,
    /// In the order of the right prompt, with each removed entry where it stood.
    pub changes: Vec<Change<'a>>,
}

impl<'a> Comparison<'a> {
    pub fn new(left: &'a Prompt, right: &'a Prompt) -> Self {
        let changes = if left.says_same_as(right) {
            Vec::new()
        } else {
            changes(&SideEntry::all_of(left), &SideEntry::all_of(right))
        };
        Comparison { left, right, changes }
    }

    pub fn is_equal(&self) -> bool {
        self.left.says_same_as(self.right)
    }

    /// What a provider's cache would keep.
    pub fn shared_prefix_bytes(&self) -> usize {
        let pairs = self.left.texts().zip(self.right.texts());
        let mut shared = 0;
        let roles = [self.left, self.right].map(|it| it.messages().next().map(|first| first.turn));
        // Roles alternate, so they are the same throughout if the first are.
        for (left, right) in pairs.take(if roles[0] == roles[1] { usize::MAX } else { 1 }) {
            shared +=
                left.bytes().zip(right.bytes()).take_while(|(one, other)| one == other).count();
            if left != right {
                break;
            }
        }
        shared
    }
}

pub(super) fn changes<'a>(left: &[SideEntry<'a>], right: &[SideEntry<'a>]) -> Vec<Change<'a>> {
    let pairs = pairing::pair(left, right);
    let stays = pairing::staying(left, right, &pairs.left_of);
    let removed = |range: std::ops::Range<usize>| {
        let gone = left[range].iter().filter(|side| pairs.right_of[side.index].is_none());
        gone.map(|side| Change {
            kind: ChangeKind::Removed,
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
        let follows_same = |old: SideEntry<'_>| {
            new.index > 0 && old.index > 0 && pairs.left_of[new.index - 1] == Some(old.index - 1)
        };
        let kind = match old {
            None => Some(ChangeKind::Added),
            Some(old) if old.text != new.text || old.turn() != new.turn() => {
                Some(ChangeKind::Changed)
            }
            Some(_) if moved => Some(ChangeKind::Moved),
            Some(old) => (old.block.separator != new.block.separator && follows_same(old))
                .then_some(ChangeKind::Changed),
        };
        changes.extend(kind.map(|kind| Change { kind, left: old, right: Some(*new), moved }));
        if let Some(old) = old.filter(|_| !moved) {
            changes.extend(removed(old.index..anchors.next().unwrap_or(left.len())));
        }
    }
    changes
}

/// The base, a persona or a built text on both sides: a review calls it a subject. Where
/// it did not exist, its prompt is empty.
pub struct PromptPair {
    pub name: String,
    pub presence: Presence,
    pub left: Prompt,
    pub right: Prompt,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Presence {
    Both,
    Added,
    Deleted,
    /// It was there before, but had errors.
    Repaired,
}

impl Presence {
    pub(super) fn of([was_there, is_there]: [bool; 2]) -> Self {
        match (was_there, is_there) {
            (false, true) => Presence::Added,
            (true, false) => Presence::Deleted,
            _ => Presence::Both,
        }
    }
}

impl PromptPair {
    pub fn compare(&self) -> Comparison<'_> {
        Comparison::new(&self.left, &self.right)
    }
}
