//! Users' text in Markdown, where it must stay text: no tag, link, image or mention.

use std::fmt::Write;

use crate::diagnostic::wording::{shortened, visible};

const INLINE_CHARS: usize = 300;

/// For a paragraph, a table's cell or a `<summary>`. Backticks would do nothing in the last.
/// GitHub looks for no mention, issue number or emoji inside `<code>`, and a character reference
/// is never markup.
pub(super) fn code(text: &str) -> String {
    let text = visible(&shortened(text, INLINE_CHARS)).replace('\n', "\\n");
    let mut html = String::from("<code>");
    for (at, character) in text.char_indices() {
        let is_markup = match character {
            // These two are what a bare web address is known by.
            ':' => text[at..].starts_with("://"),
            '.' => text[..at].ends_with("www"),
            '/' | '-' | ',' | '=' | '\'' => false,
            _ => character.is_ascii_punctuation(),
        };
        if is_markup {
            let _ = write!(html, "&#{};", u32::from(character));
        } else {
            html.push(character);
        }
        // A mail address is linked even when it is written in references, unless it is split.
        if character == '@' {
            html += "<!-- -->";
        }
    }
    html + "</code>"
}

/// A block of signed lines, in a fence that is longer than any run of backticks in them.
pub(super) fn fenced(lines: &str) -> String {
    let longest = lines.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}diff\n{}\n{fence}\n", visible(lines))
}
