//! How many tokens each piece of a text merges into.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use foldhash::HashMap;

use super::layout::{self, RANK_MASK, SLOTS};
use super::split::piece_end;

pub const TOKENIZER: &str = "o200k_base";

static TOKENS: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/tokens"));
static STARTS: &[[u8; 4]] = include_bytes!(concat!(env!("OUT_DIR"), "/starts")).as_chunks().0;
static TABLE: &[[u8; 4]] = include_bytes!(concat!(env!("OUT_DIR"), "/slots")).as_chunks().0;

/// How many merged pieces one count remembers, as names and rules repeat within a text.
const REMEMBERED: usize = 1 << 14;

#[derive(Clone, Copy)]
pub struct Tokenizer;

impl Tokenizer {
    pub fn count(self, text: &str) -> usize {
        let (mut merger, mut merged) = (Merger::default(), HashMap::default());
        let (mut start, mut total) = (0, 0);
        while start < text.len() {
            let end = piece_end(text, start);
            let piece = &text.as_bytes()[start..end];
            if piece.len() == 1 || rank_of(piece).is_some() {
                total += 1;
            } else {
                if merged.len() == REMEMBERED {
                    merged.clear();
                }
                total += *merged.entry(piece).or_insert_with(|| merger.count(piece));
            }
            start = end;
        }
        total
    }
}

fn rank_of(bytes: &[u8]) -> Option<u32> {
    let (mut slot, check) = layout::place(bytes);
    let start = |rank: u32| u32::from_le_bytes(STARTS[rank as usize]) as usize;
    loop {
        let held = u32::from_le_bytes(TABLE[slot]);
        let rank = (held & RANK_MASK).checked_sub(1)?;
        if held & !RANK_MASK == check && TOKENS[start(rank)..start(rank + 1)] == *bytes {
            return Some(rank);
        }
        slot = (slot + 1) % SLOTS;
    }
}

/// Joins neighbouring parts of a piece, the lowest rank first and the leftmost among equals.
#[derive(Default)]
struct Merger {
    /// By the byte at which each starts, and one more for the end.
    parts: Vec<Part>,
    /// The rank and start of each pair. With a heap, a long run is not quadratic.
    pairs: BinaryHeap<Reverse<(u32, usize)>>,
}

struct Part {
    previous: usize,
    next: usize,
    /// Of this part joined to the next.
    rank: Option<u32>,
}

impl Merger {
    fn count(&mut self, piece: &[u8]) -> usize {
        let byte = |at: usize| Part { previous: at.saturating_sub(1), next: at + 1, rank: None };
        self.parts.clear();
        self.parts.extend((0..=piece.len()).map(byte));
        for start in 0..piece.len() {
            self.rank_pair(piece, start);
        }
        let mut count = piece.len();
        while let Some(Reverse((rank, start))) = self.pairs.pop() {
            // One of the two has been joined to another since.
            if self.parts[start].rank != Some(rank) {
                continue;
            }
            let second = self.parts[start].next;
            let end = self.parts[second].next;
            self.parts[second].rank = None;
            self.parts[start].next = end;
            self.parts[end].previous = start;
            self.rank_pair(piece, start);
            if start > 0 {
                self.rank_pair(piece, self.parts[start].previous);
            }
            count -= 1;
        }
        count
    }

    fn rank_pair(&mut self, piece: &[u8], start: usize) {
        let end = self.parts[self.parts[start].next].next;
        self.parts[start].rank = piece.get(start..end).and_then(rank_of);
        if let Some(rank) = self.parts[start].rank {
            self.pairs.push(Reverse((rank, start)));
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::Rng;
    use proptest::test_runner::{RngAlgorithm, TestRng};

    use super::{TOKENIZER, Tokenizer};

    const BITS: &str = "a|the|Hello|HTTP|I|'|'s|'S|'ſ|'t|'Re|'vE|'m|'LL|'d|'l|’s|ǅ|ʰ|K|İ|É|é|\u{301}|\
        日本|の|한|Да|مرحبا|कि|ไทย|1|234|٣|½|👍|🏽|\u{200d}|\u{fe0f}|\u{10ffff}|\0|.|/|-|。| |  |\t|\n|\r|\
        \u{a0}|\u{85}|\u{3000}|\u{1c}";

    #[test]
    fn counts_equal_a_reference_tokenizer() {
        let reference = tiktoken::get_encoding(TOKENIZER).unwrap();
        let bits: Vec<_> = BITS.split('|').collect();
        let mut chance = TestRng::deterministic_rng(RngAlgorithm::ChaCha);
        let mut below = |bound: usize| chance.next_u32() as usize % bound;
        for _ in 0..5_000 {
            let mut text = String::new();
            for _ in 0..below(10) {
                match below(200) {
                    0 => text += &bits[below(bits.len())].repeat(below(300)),
                    1..10 => text.extend(char::from_u32(below(0x2_0000) as u32)),
                    _ => text += bits[below(bits.len())],
                }
            }
            assert_eq!(Tokenizer.count(&text), reference.count(&text), "{text:?}");
        }
    }
}
