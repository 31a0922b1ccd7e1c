//! bash puts a completion on the line as it is, so promptc has to quote it.

use super::line::Words;

/// What to put in place of `replaced`, the end of `line`, to make each of `words` its last word.
/// bash replaces only what follows the last `=`, `:` or open quote.
pub fn replacements(line: &str, replaced: &str, words: &[String]) -> Option<Vec<String>> {
    let kept = Words::of(line.strip_suffix(replaced)?)?;
    let rests = words.iter().filter_map(|word| word.strip_prefix(&kept.last));
    Some(rests.filter_map(|rest| escaped(rest, kept.open_quote)).collect())
}

/// `None` if the text cannot be written without leaving the quotes that are open.
fn escaped(text: &str, open_quote: Option<char>) -> Option<String> {
    let mut escaped = String::new();
    for character in text.chars() {
        let is_special = match (open_quote, character) {
            (Some('\''), '\'') | (Some('"'), '"' | '!') => return None,
            (Some('\''), _) => false,
            (Some(_), _) => "$`\\".contains(character),
            (None, _) => " !\"#$&'()*;<>?[\\]^`{|}~".contains(character),
        };
        escaped.extend(is_special.then_some('\\').into_iter().chain([character]));
    }
    Some(escaped)
}
