//! What build.rs, which writes the tables, and the code that reads them agree on.
//!
//! `tokens` holds every token's bytes, and `starts` where each rank begins in it. `slots` is a
//! hash table. A slot is 0, or holds a token's rank plus one under a few bits of its hash.
//! `classes` has one byte for each character.

pub const SLOTS: usize = 1 << 18;
pub const RANK_MASK: u32 = (1 << 18) - 1;

// A character's class is a set of these. Marks and letters without case are both upper and lower.
pub const UPPER: u8 = 1;
pub const LOWER: u8 = 2;
pub const NUMBER: u8 = 4;
pub const SPACE: u8 = 8;
pub const SYMBOL: u8 = 16;
/// It may stand at the start of a word.
pub const LEAD: u8 = 32;

/// The first slot to try, and the bits that the token's slot has outside `RANK_MASK`.
pub fn place(token: &[u8]) -> (usize, u32) {
    let mut hash = 1_u64;
    for byte in token {
        hash = (hash ^ u64::from(*byte)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    }
    ((hash >> 46) as usize, (hash >> 14) as u32 & !RANK_MASK)
}
