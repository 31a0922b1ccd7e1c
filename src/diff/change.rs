//! What happened to one entry.

use anstyle::Style;
use serde::Serialize;

use crate::compose::{Block, Prompt, SectionChange};
use crate::config::Turn;
use crate::diagnostic::wording::{grouped, quoted};
use crate::output::style;

#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum ChangeKind {
    Added,
    Removed,
    Changed,
    Moved,
}

#[derive(Clone, Copy)]
pub struct Change<'a> {
    pub kind: ChangeKind,
    pub left: Option<SideEntry<'a>>,
    pub right: Option<SideEntry<'a>>,
    /// A changed entry may have moved as well.
    pub moved: bool,
}

/// An entry of the left prompt or of the right.
#[derive(Clone, Copy)]
pub struct SideEntry<'a> {
    pub block: &'a Block,
    pub text: &'a str,
    pub index: usize,
}

impl<'a> SideEntry<'a> {
    pub fn all_of(prompt: &'a Prompt) -> Vec<Self> {
        let blocks = prompt.blocks.iter().enumerate();
        blocks
            .map(|(index, block)| SideEntry { block, text: prompt.text_of(block), index })
            .collect()
    }

    pub fn turn(&self) -> Option<Turn> {
        self.block.entry.turn()
    }
}

impl ChangeKind {
    /// Such as `2 added` and `1 moved`, for each kind that occurs.
    pub fn tally(kinds: impl Iterator<Item = Self> + Clone) -> Vec<String> {
        let counted = |kind: Self| {
            let count = kinds.clone().filter(|one| *one == kind).count();
            (count > 0).then(|| format!("{} {}", grouped(count), kind.name()))
        };
        [Self::Added, Self::Removed, Self::Changed, Self::Moved]
            .into_iter()
            .filter_map(counted)
            .collect()
    }

    pub fn sign(self) -> (&'static str, Style) {
        match self {
            ChangeKind::Added => ("+", style::ADDED),
            ChangeKind::Removed => ("-", style::REMOVED),
            ChangeKind::Changed => ("~", style::CHANGED),
            ChangeKind::Moved => (">", style::ACCENT),
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            ChangeKind::Added => "added",
            ChangeKind::Removed => "removed",
            ChangeKind::Changed => "changed",
            ChangeKind::Moved => "moved",
        }
    }
}

impl<'a> Change<'a> {
    /// The entry as it is now, or as it last was.
    pub fn latest(&self) -> Option<SideEntry<'a>> {
        self.right.or(self.left)
    }

    pub fn name(&self) -> String {
        self.latest().map(|side| side.block.name()).unwrap_or_default()
    }

    /// Where it was and where it is, or one place if they are the same.
    pub fn places(&self) -> Vec<String> {
        let sides = self.left.iter().chain(&self.right);
        let mut places: Vec<_> = sides.map(|side| side.block.entry.origin.to_string()).collect();
        places.dedup();
        places
    }

    /// What its texts do not show: a role, a move, a new separator, and who changed which section.
    pub fn note(&self) -> Option<String> {
        let sections = self.sections().into_iter().map(|(change, is_gone)| {
            let once = if is_gone { "no longer " } else { "" };
            format!("section {} {once}{}", quoted(&change.path), change.told())
        });
        let all = Vec::from_iter(self.role().into_iter().chain(self.placement()).chain(sections));
        (!all.is_empty()).then(|| all.join("; "))
    }

    /// The changes to its sections that only one side has, each with whether that is the left.
    fn sections(&self) -> Vec<(&'a SectionChange, bool)> {
        let [old, new] = [self.left, self.right]
            .map(|side| side.map_or(&[][..], |it| it.block.section_changes()));
        let is_edited = |one: &SectionChange, other: &SectionChange| {
            one.path == other.path
                && one.address.origin.source.name == other.address.origin.source.name
        };
        let made = new.iter().filter(|one| !old.iter().any(|other| one.is_like(other)));
        let gone = old.iter().filter(|one| {
            self.right.is_some() && !new.iter().any(|it| one.is_like(it) || is_edited(one, it))
        });
        made.map(|one| (one, false)).chain(gone.map(|one| (one, true))).collect()
    }

    fn role(&self) -> Option<String> {
        let told = |turn: Option<Turn>| match turn {
            Some(turn) => format!("{} turn", turn.name()),
            None => "system text".to_owned(),
        };
        match self.left.zip(self.right).filter(|(old, new)| old.turn() != new.turn()) {
            Some((old, new)) => Some(format!("{} → {}", told(old.turn()), told(new.turn()))),
            None => self.latest()?.turn().map(|turn| told(Some(turn))),
        }
    }

    fn placement(&self) -> Option<String> {
        let (old, new) = self.left.zip(self.right)?;
        let place = |side: SideEntry<'_>| {
            format!("entry {} (position {})", side.index + 1, side.block.entry.position())
        };
        if self.moved {
            return Some(format!("from {} to {}", place(old), place(new)));
        }
        let (before, after) = (old.block.separator.name(), new.block.separator.name());
        (old.text == new.text && before != after)
            .then(|| format!("the separator before it: {before} → {after}"))
    }
}
