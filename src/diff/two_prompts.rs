//! Two prompts of one time, in the form of a review.

use super::review::{Edit, Presence, Reach, Review, Row, TokenRange};
use super::{Change, Comparison, Side, WorkspaceDiff};
use crate::compose::Tokenizer;

impl Comparison<'_> {
    pub fn review(&self, name: String, tokenizer: Tokenizer) -> Review {
        let (left, right) = (self.left.text(), self.right.text());
        let row = Row {
            name,
            is_persona: false,
            presence: Presence::Both,
            is_equal: self.is_equal(),
            bytes: (left.len(), right.len()),
            shared_prefix_bytes: self.shared_prefix_bytes(),
            variants: String::new(),
            tokens: tokens_added(left, right, tokenizer),
        };
        let changes = self.changes.iter().map(|change| edit(change, tokenizer)).collect();
        Review { changes, rows: vec![row], ..Review::default() }
    }
}

impl WorkspaceDiff {
    pub fn review(&self, tokenizer: Tokenizer) -> Review {
        let (mut rows, mut edits) = (Vec::new(), indexmap::IndexMap::new());
        for (index, subject) in std::iter::once(&self.base).chain(&self.personas).enumerate() {
            let one = subject.compare().review(subject.name.clone(), tokenizer);
            let (is_persona, presence, is_equal) =
                (index > 0, subject.presence, subject.is_equal());
            rows.extend(one.rows.into_iter().map(|row| Row {
                is_persona,
                presence,
                is_equal,
                ..row
            }));
            for edit in one.changes {
                let key = (edit.places.clone(), edit.old.clone(), edit.new.clone());
                let reach = Reach { subject: subject.name.clone(), variants: String::new() };
                edits.entry(key).or_insert(edit).reach.push(reach);
            }
        }
        Review { changes: edits.into_values().collect(), rows, ..Review::default() }
    }
}

fn edit(change: &Change<'_>, tokenizer: Tokenizer) -> Edit {
    let sides = [change.left, change.right];
    let mut places: Vec<String> =
        sides.iter().flatten().map(|side| side.block.entry.origin.to_string()).collect();
    places.dedup();
    let mut notes = Vec::new();
    if let [Some(old), Some(new)] = sides {
        let place = |side: Side<'_>| {
            format!("entry {} (position {})", side.index + 1, side.block.entry.position())
        };
        if change.moved {
            notes.push(format!("from {} to {}", place(old), place(new)));
        } else if old.text == new.text {
            let (before, after) = (old.block.separator.name(), new.block.separator.name());
            notes.push(format!("the separator before it: {before} → {after}"));
        }
    }
    let [old, new] = sides.map(|side| side.map(|side| side.text));
    Edit {
        kind: change.kind,
        name: change.name(),
        places,
        old: old.map(str::to_owned),
        new: new.map(str::to_owned),
        notes,
        reach: Vec::new(),
        tokens: tokens_added(old.unwrap_or_default(), new.unwrap_or_default(), tokenizer),
    }
}

fn tokens_added(old: &str, new: &str, tokenizer: Tokenizer) -> Option<TokenRange> {
    let added = tokenizer.count(new) as i64 - tokenizer.count(old) as i64;
    TokenRange::including(None, added).filter(|_| old != new)
}
