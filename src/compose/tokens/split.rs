//! Splitting text into the pieces that no token spans, as the pattern of `o200k_base` does:
//!
//! ```text
//! LEAD? UPPER* LOWER+ CONTRACTION? | LEAD? UPPER+ LOWER* CONTRACTION? | NUMBER{1,3}
//!     | ' '? SYMBOL+ [\r\n/]* | SPACE* [\r\n]+ | SPACE+ (?!\S) | SPACE+
//! ```

use super::layout::{LEAD, LOWER, NUMBER, SPACE, SYMBOL, UPPER};
use super::tables;

/// Where the piece that begins at `start` ends.
pub fn piece_end(text: &str, start: usize) -> usize {
    let (first, second) = class_at(text, start);
    // A mark can lead a word or be part of one, with the same end either way.
    let word = if first & (UPPER | LOWER) == 0 && first & LEAD != 0 { second } else { start };
    let mut end = word_end(text, word);
    if end > word {
        end += contraction(&text[end..]);
        return end;
    }
    if first & NUMBER != 0 {
        end = second;
        for _ in 0..2 {
            let (class, next) = class_at(text, end);
            if class & NUMBER != 0 {
                end = next;
            }
        }
        return end;
    }
    let bytes = text.as_bytes();
    let symbols = if bytes[start] == b' ' { second } else { start };
    end = run_end(text, symbols, SYMBOL);
    if end > symbols {
        while matches!(bytes.get(end), Some(b'\r' | b'\n' | b'/')) {
            end += 1;
        }
        return end;
    }
    end = run_end(text, second, SPACE);
    match bytes[start..end].iter().rposition(|byte| matches!(byte, b'\r' | b'\n')) {
        Some(line_end) => start + line_end + 1,
        // The last space goes with what follows.
        None if end > second && end < text.len() => text.floor_char_boundary(end - 1),
        None => end,
    }
}

fn word_end(text: &str, start: usize) -> usize {
    let (mut end, mut after_caseless) = (start, None);
    loop {
        let (class, next) = class_at(text, end);
        match (class & UPPER != 0, class & LOWER != 0) {
            (true, true) => after_caseless = Some(next),
            (true, false) => {}
            (false, true) => return run_end(text, next, LOWER),
            (false, false) => return after_caseless.unwrap_or(end),
        }
        end = next;
    }
}

/// The length of the contraction that `text` starts with, in any case, or 0.
fn contraction(text: &str) -> usize {
    match text.as_bytes() {
        [b'\'', b's' | b'S' | b't' | b'T' | b'm' | b'M' | b'd' | b'D', ..] => 2,
        [b'\'', b'r' | b'R' | b'v' | b'V', b'e' | b'E', ..] => 3,
        [b'\'', b'l' | b'L', b'l' | b'L', ..] => 3,
        // The long `ſ` folds to `s`.
        [b'\'', 0xc5, 0xbf, ..] => 3,
        _ => 0,
    }
}

fn run_end(text: &str, mut end: usize, wanted: u8) -> usize {
    loop {
        let (class, next) = class_at(text, end);
        if class & wanted == 0 {
            return end;
        }
        end = next;
    }
}

/// A character's class, and where the next begins. The end of the text has no class.
#[inline(always)]
fn class_at(text: &str, at: usize) -> (u8, usize) {
    let bytes = text.as_bytes();
    if at < bytes.len() && bytes[at] < 0x80 {
        return (tables::loaded().classes[bytes[at] as usize], at + 1);
    }
    let Some(character) = text[at..].chars().next() else { return (0, at) };
    (
        tables::loaded().classes.get(character as usize).copied().unwrap_or(SYMBOL | LEAD),
        at + character.len_utf8(),
    )
}
