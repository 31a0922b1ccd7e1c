//! Merging bytes into tokens, by the ranks of the vocabulary.

use std::iter::successors;

use super::layout::{self, RANK_MASK, SLOTS};
use super::tables::{self, Tables};

/// A pair is its rank above this many bits of its start, so the least is the next to be joined.
const START_BITS: u32 = 40;
const NO_PAIR: u64 = u64::MAX;

pub(super) fn rank_of(bytes: &[u8]) -> Option<u32> {
    let Tables { tokens, starts, slots, .. } = *tables::loaded();
    let (mut slot, check) = layout::place(bytes);
    let start = |rank: u32| u32::from_le_bytes(starts[rank as usize]) as usize;
    loop {
        let held = u32::from_le_bytes(slots[slot]);
        let rank = (held & RANK_MASK).checked_sub(1)?;
        if held & !RANK_MASK == check && tokens[start(rank)..start(rank + 1)] == *bytes {
            return Some(rank);
        }
        slot = (slot + 1) % SLOTS;
    }
}

/// Joins neighbouring parts, the lowest rank first and the leftmost among equals.
#[derive(Default)]
pub(super) struct Merger {
    /// By the byte at which each starts, and one more for the end.
    parts: Vec<Part>,
    /// A tournament. Its second half holds the pair that starts at each byte, and each place `n`
    /// before that the lesser of `2n` and `2n + 1`. So place 1 holds the least of all.
    pairs: Vec<u64>,
}

struct Part {
    previous: usize,
    next: usize,
}

impl Merger {
    /// The length of each token. `bytes` is not empty.
    pub fn merge(&mut self, bytes: &[u8]) -> impl Iterator<Item = usize> {
        let size = bytes.len();
        self.parts.clear();
        self.parts
            .extend((0..=size).map(|at| Part { previous: at.saturating_sub(1), next: at + 1 }));
        self.pairs.resize(2 * size, NO_PAIR);
        for start in 0..size {
            self.pairs[size + start] = self.pair_at(bytes, start);
        }
        for place in (1..size).rev() {
            self.pairs[place] = self.pairs[2 * place].min(self.pairs[2 * place + 1]);
        }
        while let Some(&least) = self.pairs.get(1).filter(|least| **least != NO_PAIR) {
            let start = (least & ((1 << START_BITS) - 1)) as usize;
            let (before, second) = (self.parts[start].previous, self.parts[start].next);
            let end = self.parts[second].next;
            self.parts[start].next = end;
            self.parts[end].previous = start;
            let (own, earlier) = (self.pair_at(bytes, start), self.pair_at(bytes, before));
            self.enter(size + second, NO_PAIR);
            self.enter(size + start, own);
            self.enter(size + before, earlier);
        }
        let parts = &self.parts;
        let starts = successors(Some(0), |&start| parts.get(start).map(|part| part.next));
        starts.take_while(move |&start| start < size).map(|start| parts[start].next - start)
    }

    /// The part at `start`, joined to the next.
    fn pair_at(&self, bytes: &[u8], start: usize) -> u64 {
        let end = self.parts[self.parts[start].next].next;
        let rank = bytes.get(start..end).and_then(rank_of);
        rank.map_or(NO_PAIR, |rank| u64::from(rank) << START_BITS | start as u64)
    }

    fn enter(&mut self, mut place: usize, mut pair: u64) {
        self.pairs[place] = pair;
        while place > 1 {
            pair = pair.min(self.pairs[place ^ 1]);
            place /= 2;
            self.pairs[place] = pair;
        }
    }
}
