//! Putting users' text and numbers into a message: short, harmless to a terminal, well phrased.

use std::borrow::Cow;
use std::fmt::Write;

use crate::limits;
use crate::order::Order;

const QUOTED_CHARS: usize = 120;

/// Whether a terminal would act on this character instead of showing it.
pub(crate) fn drives_terminal(character: char) -> bool {
    let reorders = matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    reorders || (character.is_control() && !matches!(character, '\n' | '\t'))
}

/// The text with every control character spelled out.
pub fn visible(text: &str) -> Cow<'_, str> {
    if !text.contains(drives_terminal) {
        return Cow::Borrowed(text);
    }
    let mut shown = String::with_capacity(text.len() + 8);
    for character in text.chars() {
        if drives_terminal(character) {
            let _ = write!(shown, "{}", character.escape_default());
        } else {
            shown.push(character);
        }
    }
    Cow::Owned(shown)
}

/// At most this many characters, and then an ellipsis.
pub fn shortened(text: &str, chars: usize) -> Cow<'_, str> {
    match text.char_indices().nth(chars) {
        Some((end, _)) => Cow::Owned(format!("{}…", &text[..end])),
        None => Cow::Borrowed(text),
    }
}

/// In backticks, on one line, and shortened if it is long.
pub fn quoted(text: &str) -> String {
    format!("`{}`", shortened(text, QUOTED_CHARS).replace('\n', "\\n"))
}

/// A word as a shell must be given it.
pub fn shell_word(word: &str) -> String {
    let is_plain = |character: char| character.is_alphanumeric() || "_-./=:,+@".contains(character);
    if !word.is_empty() && word.chars().all(is_plain) {
        word.to_owned()
    } else {
        shlex::try_quote(word).unwrap_or_default().into_owned()
    }
}

/// Each name quoted, with commas between.
pub fn listed<S: AsRef<str>>(names: impl IntoIterator<Item = S>) -> String {
    let names: Vec<String> = names.into_iter().map(|name| quoted(name.as_ref())).collect();
    names.join(", ")
}

/// `1234567` as `1,234,567`.
pub fn grouped(number: usize) -> String {
    match number / 1000 {
        0 => number.to_string(),
        thousands => format!("{},{:03}", grouped(thousands), number % 1000),
    }
}

/// `1 entry`, `2 entries`.
pub fn counted(number: usize, noun: &str) -> String {
    match (number, noun.strip_suffix('y')) {
        (1, _) => format!("1 {noun}"),
        (_, Some(stem)) => format!("{} {stem}ies", grouped(number)),
        (_, None) => format!("{} {noun}s", grouped(number)),
    }
}

/// The number of edits between two names, if it is at most `most`.
pub(crate) fn edits_within(typed: &str, known: &str, most: usize) -> Option<usize> {
    // The distance is quadratic in the lengths, and what was typed may be any size.
    let comparable = typed.len() <= 256 && typed.len().abs_diff(known.len()) <= most * 4;
    comparable.then(|| strsim::osa_distance(typed, known)).filter(|&edits| edits <= most)
}

/// The known names that `typed` might have been meant as, best first.
pub(crate) fn closest<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Vec<&'a str> {
    let lower = typed.to_lowercase();
    // An empty name is one edit from every single letter, and means none of them.
    let most = (typed.len() / 3).clamp(1, 4).min(typed.len());
    let mut work = 0;
    let mut near: Vec<(usize, &str)> = known
        .into_iter()
        // A request can bring so many long names that a hint is not worth the time.
        .take_while(|name| {
            let is_compared = name.len().abs_diff(typed.len()) <= most * 4;
            work += name.len() * if is_compared { typed.len().min(256) } else { 1 };
            work <= limits::SUGGESTION_WORK
        })
        .filter(|name| *name != typed)
        .filter_map(|name| Some((edits_within(&lower, &name.to_lowercase(), most)?, name)))
        .collect();
    near.order();
    near.dedup();
    near.into_iter().map(|(_, name)| name).collect()
}

/// An I/O error without the number that the system appends.
pub fn cause(error: &std::io::Error) -> String {
    let text = error.to_string();
    let number = error.raw_os_error().map(|number| format!(" (os error {number})"));
    text.strip_suffix(&number.unwrap_or_default()).unwrap_or(&text).to_lowercase()
}
