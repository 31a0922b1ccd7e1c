//! Python's classes of characters, and its changes of case.

use unicode_normalization::char::is_combining_mark;

use super::kinds::{Result, unsupported};

pub fn is_space(c: char) -> bool {
    c.is_whitespace() || ('\x1c'..='\x1f').contains(&c)
}

/// Rust also counts some marks, numerals and framed letters.
pub fn is_letter(c: char) -> bool {
    let is_framed = matches!(c, '\u{24b6}'..='\u{24e9}' | '\u{1f130}'..='\u{1f189}');
    c.is_ascii_alphabetic()
        || c.is_alphabetic() && !is_combining_mark(c) && !c.is_numeric() && !is_framed
}

pub fn is_in_word(c: char) -> bool {
    is_letter(c) || c.is_numeric() || c == '_'
}

pub fn is_printable(c: char) -> bool {
    // After another character, Rust escapes just those that Python does.
    (' '..='~').contains(&c) || !c.is_ascii() && format!("a{c}").escape_debug().count() == 2
}

fn is_title_case(c: char) -> bool {
    !c.is_uppercase() && c.to_lowercase().ne([c])
}

fn is_cased(c: char) -> bool {
    c.is_lowercase() || c.is_uppercase() || is_title_case(c)
}

pub fn is_lower(text: &str) -> bool {
    text.chars().any(is_cased) && text.chars().filter(|c| is_cased(*c)).all(char::is_lowercase)
}

pub fn is_upper(text: &str) -> bool {
    text.chars().any(is_cased) && text.chars().filter(|c| is_cased(*c)).all(char::is_uppercase)
}

pub fn is_title(text: &str) -> bool {
    let mut words = text.split(|c| !is_cased(c)).filter(|word| !word.is_empty()).peekable();
    words.peek().is_some()
        && words.all(|word| word.char_indices().all(|(at, c)| c.is_lowercase() == (at > 0)))
}

/// Whether all are digits. Which characters past ASCII are depends on tables that Rust lacks.
pub fn is_digits(text: &str, method: &str) -> Result<bool> {
    let is_ideograph = |c: char| method == "isnumeric" && c >= '\u{3400}' && is_letter(c);
    if text.is_empty() || !text.chars().all(|c| c.is_numeric() || is_ideograph(c)) {
        return Ok(false);
    }
    ensure_plain_digits(text).map(|()| true)
}

pub fn ensure_plain_digits(text: &str) -> Result<()> {
    if text.is_ascii() { Ok(()) } else { Err(unsupported("a numeral past ASCII", "use 0 to 9")) }
}

pub fn capitalized(text: &str) -> Result<String> {
    let Some(first) = text.chars().next() else { return Ok(String::new()) };
    let mut result = match first {
        'ß' => "Ss".to_owned(),
        // Georgian has capitals, but does not begin a word with them.
        '\u{10d0}'..='\u{10ff}' => first.to_string(),
        _ if first.to_uppercase().len() > 1 || matches!(first, 'Ǆ'..='ǌ' | 'Ǳ'..='ǳ') => {
            return Err(unsupported(format!("the title case of `{first}`"), "use `upper`"));
        }
        _ => first.to_uppercase().collect(),
    };
    // The whole is lowered, as a sigma depends on its neighbours.
    result.extend(text.to_lowercase().chars().skip(first.to_lowercase().len()));
    Ok(result)
}

pub fn titled(text: &str) -> Result<String> {
    text.split_inclusive(|c| !is_cased(c)).map(capitalized).collect()
}

pub fn swapped(text: &str) -> String {
    let (lowered, mut result) = (text.to_lowercase(), String::new());
    let mut lowered = lowered.chars();
    for c in text.chars() {
        let lower: String = lowered.by_ref().take(c.to_lowercase().len()).collect();
        match c {
            _ if c.is_uppercase() => result += &lower,
            _ if c.is_lowercase() => result.extend(c.to_uppercase()),
            _ => result.push(c),
        }
    }
    result
}

pub fn folded(text: &str) -> Result<String> {
    let fold = |c: char| match c {
        'ı' => Ok(c.to_string()),
        'ẞ' => Ok("ss".to_owned()),
        '\u{13a0}'..='\u{13fd}' | '\u{ab70}'..='\u{abbf}' => {
            Err(unsupported("`casefold` of Cherokee", "use `lower`"))
        }
        _ => Ok(c.to_uppercase().flat_map(char::to_lowercase).collect()),
    };
    text.chars().map(fold).collect()
}

/// Python's `splitlines`.
pub fn lines(mut rest: &str, keeps_ends: bool) -> impl Iterator<Item = &str> + Clone {
    let is_break =
        |c| matches!(c, '\n'..='\r' | '\x1c'..='\x1e' | '\u{85}' | '\u{2028}' | '\u{2029}');
    std::iter::from_fn(move || {
        let whole = Some(rest).filter(|rest| !rest.is_empty())?;
        let (end, mark) = whole.match_indices(is_break).next().unwrap_or((whole.len(), ""));
        let next = end + if whole[end..].starts_with("\r\n") { 2 } else { mark.len() };
        rest = &whole[next..];
        Some(&whole[..if keeps_ends { next } else { end }])
    })
}

/// Where the character with this number starts, or the end.
pub fn offset(text: &str, characters: usize) -> usize {
    text.char_indices().nth(characters).map_or(text.len(), |(at, _)| at)
}
