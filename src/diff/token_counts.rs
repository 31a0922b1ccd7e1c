//! Counting the tokens of each changed text once, however many prompts hold it.

use std::hash::{DefaultHasher, Hash, Hasher};

use foldhash::HashMap;

use super::sightings::Sightings;
use crate::compose::Tokenizer;

#[derive(Default)]
pub(super) struct TokenCounts {
    by_hash: HashMap<u64, i64>,
}

impl TokenCounts {
    /// How many tokens each sighting adds.
    pub fn of(&mut self, seen: &Sightings) -> Vec<i64> {
        let mut count = |text: &Option<String>| {
            let Some(text) = text else { return 0 };
            let (tokenizer, mut hasher) = (Tokenizer, DefaultHasher::new());
            text.hash(&mut hasher);
            let known = self.by_hash.entry(hasher.finish());
            *known.or_insert_with(|| tokenizer.count(text) as i64)
        };
        seen.all.values().map(|one| count(&one.edit.new) - count(&one.edit.old)).collect()
    }
}
