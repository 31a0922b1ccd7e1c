//! Counting the tokens of each changed text once, however many prompts hold it.

use std::hash::{DefaultHasher, Hash, Hasher};

use foldhash::HashMap;

use super::sightings::Sightings;
use crate::compose::Tokenizer;
use crate::diagnostic::Result;

#[derive(Default)]
pub(super) struct TokenCounts {
    by_hash: HashMap<u64, i64>,
}

impl TokenCounts {
    /// How many tokens each sighting adds.
    pub fn of(&mut self, seen: &Sightings) -> Result<Vec<i64>> {
        let mut count = |text: &Option<String>| -> Result<i64> {
            let Some(text) = text else { return Ok(0) };
            let (tokenizer, mut hasher) = (Tokenizer, DefaultHasher::new());
            text.hash(&mut hasher);
            let known = self.by_hash.entry(hasher.finish());
            Ok(*known.or_insert_with(|| tokenizer.count(text) as i64))
        };
        seen.all.values().map(|one| Ok(count(&one.edit.new)? - count(&one.edit.old)?)).collect()
    }
}
