//! Two prompts of one time, in the form of a review.

use super::review::{Edit, Review, Role, Row, TokenRange};
use super::{Change, Comparison, Presence};
use crate::compose::Tokenizer;

impl Comparison<'_> {
    pub fn review(&self, name: String, tokenizer: Tokenizer) -> Review {
        let (left, right) = (self.left.text(), self.right.text());
        let row = Row {
            name,
            role: Role::Other,
            presence: Presence::Both,
            is_equal: self.is_equal(),
            bytes: (left.len(), right.len()),
            besides_text: Default::default(),
            renamed_from: None,
            shared_prefix_bytes: self.shared_prefix_bytes(),
            variants: String::new(),
            tokens: tokens_added(left, right, tokenizer),
        };
        let changes = self.changes.iter().map(|change| edit(change, tokenizer)).collect();
        Review { changes, rows: vec![row], ..Review::default() }
    }
}

fn edit(change: &Change<'_>, tokenizer: Tokenizer) -> Edit {
    let [old, new] = [change.left, change.right].map(|side| side.map_or("", |side| side.text));
    Edit { tokens: tokens_added(old, new, tokenizer), ..Edit::of(change) }
}

fn tokens_added(old: &str, new: &str, tokenizer: Tokenizer) -> Option<TokenRange> {
    let added = tokenizer.count(new) as i64 - tokenizer.count(old) as i64;
    TokenRange::including(None, added).filter(|_| old != new)
}
