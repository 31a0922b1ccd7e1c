//! How many tokens each piece of a text merges into.

use foldhash::HashMap;

use super::long_piece::LongPieces;
use super::merger::{Merger, rank_of};
use super::split::piece_end;
use super::tables;
use crate::diagnostic::Result;

pub const TOKENIZER: &str = "o200k_base";

/// How many merged pieces one count remembers, as names and rules repeat within a text.
const REMEMBERED: usize = 1 << 14;
/// A piece with more bytes is long. Few words of any language are.
const SHORT_PIECE_BYTES: usize = 128;

#[derive(Clone, Copy)]
pub struct Tokenizer;

impl Tokenizer {
    pub fn ensure_available() -> Result<()> {
        tables::load()
    }

    #[cfg(all(target_family = "wasm", not(feature = "vocabulary")))]
    pub fn read_tables_with(read: fn(&str) -> Result<Vec<u8>>) {
        tables::read_with(read);
    }

    pub fn count(self, text: &str) -> usize {
        Counter::default().count(text)
    }
}

/// For several counts over the same text: a long word is merged only the first time.
#[derive(Default)]
pub struct Counter {
    merger: Merger,
    long_pieces: LongPieces,
}

impl Counter {
    pub fn count(&mut self, text: &str) -> usize {
        if tables::load().is_err() {
            // A token is at least one byte.
            return text.len();
        }
        let mut merged = HashMap::default();
        let (mut start, mut total) = (0, 0);
        while start < text.len() {
            let end = piece_end(text, start);
            let piece = &text.as_bytes()[start..end];
            if piece.len() > SHORT_PIECE_BYTES {
                total += self.long_pieces.count(piece, &mut self.merger);
            } else if piece.len() == 1 || rank_of(piece).is_some() {
                total += 1;
            } else {
                if merged.len() == REMEMBERED {
                    merged.clear();
                }
                total += *merged.entry(piece).or_insert_with(|| self.merger.merge(piece).count());
            }
            start = end;
        }
        total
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
    fn counts_of_long_pieces_equal_a_reference_tokenizer() {
        let reference = tiktoken::get_encoding(TOKENIZER).unwrap();
        let mut chance = TestRng::deterministic_rng(RngAlgorithm::ChaCha);
        let mut below = |bound: usize| chance.next_u32() as usize % bound;
        let alphabets =
            ["a", "ab", "etaoinshr", "ABC", " ", " \t", "\n ", "-", "-=*#", "日本語の", "👍🏽"];
        for alphabet in alphabets.map(|letters| Vec::from_iter(letters.chars())) {
            for longest_run in [1, 3, 40, 700] {
                let (mut text, size) = (String::new(), 1000 + below(5000));
                while text.len() < size {
                    let letter = alphabet[below(alphabet.len())];
                    text.extend(std::iter::repeat_n(letter, 1 + below(longest_run)));
                }
                assert_eq!(Tokenizer.count(&text), reference.count(&text), "{text:?}");
            }
        }
    }

    /// A long piece is never looked up whole.
    #[test]
    fn no_token_is_a_long_piece() {
        let reference = tiktoken::get_encoding(TOKENIZER).unwrap();
        for rank in 0..reference.vocab_size() as u32 {
            assert!(reference.decode(&[rank]).len() <= super::SHORT_PIECE_BYTES);
        }
    }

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
