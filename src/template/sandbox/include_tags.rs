//! Finds the `include`, `import` and `from` tags of a text, and what each one names.

use std::ops::Range;

use minijinja::machinery::{Token, tokenize};

use super::environment;
use super::lines::Lines;

const KEYWORDS: [&str; 3] = ["include", "import", "from"];

pub struct Tag {
    /// From `{%` to `%}`.
    pub range: Range<usize>,
    /// `None` unless the tag names one path in quotes.
    pub path: Option<String>,
    /// For `import` and `from`, the place of the path. That file is run apart, and not pasted.
    pub imported: Option<Range<usize>>,
    pub ignores_missing: bool,
    pub refuses_context: bool,
    /// `None` if its line has other text. Else what goes before each line of the file.
    pub indent: Option<Range<usize>>,
    /// Its line leaves no break, so the file must bring one.
    pub ends_line: bool,
}

/// A quick look, which spares most templates all further work. It may be wrong only in a yes.
pub fn may_include(text: &str) -> bool {
    memchr::memchr_iter(b'%', text.as_bytes()).any(|at| {
        let inside = || text[at + 1..].trim_start_matches(['-', '+']).trim_start();
        text[..at].ends_with('{') && KEYWORDS.iter().any(|word| inside().starts_with(word))
    })
}

/// Whether a tag of the text has the word `tree`, by which it could list a folder.
pub fn names_tree(text: &str) -> bool {
    let mut tokens = tokenize(text, false, environment::syntax()).map_while(Result::ok);
    tokens.any(|(token, _)| matches!(token, Token::Ident("tree")))
}

/// The text must be a valid template.
pub fn tags_in(text: &str, lines: &Lines<'_>) -> Vec<Tag> {
    let mut tags: Vec<Tag> = Vec::new();
    if !may_include(text) {
        return tags;
    }
    let mut tokens = tokenize(text, false, environment::syntax()).map_while(Result::ok);
    while let Some((token, opening)) = tokens.next() {
        if matches!(token, Token::BlockStart)
            && let Some((Token::Ident(word), keyword)) = tokens.next()
            && KEYWORDS.contains(&word)
        {
            let inside = tokens.by_ref().take_while(|(it, _)| !matches!(it, Token::BlockEnd));
            let (words, spans): (Vec<_>, Vec<_>) = inside.unzip();
            let last = spans.last().unwrap_or(&keyword).end_offset as usize;
            let end = text[last..].find("%}").map_or(text.len(), |at| last + at + 2);
            let path = spans.first().filter(|_| word != "include");
            let imported = path.map(|it| it.start_offset as usize..it.end_offset as usize);
            let is_after_path = |it: &Token<'_>| matches!(it, Token::Ident("as" | "import"));
            let count = words.iter().position(|it| imported.is_some() && is_after_path(it));
            let words = &words[..count.unwrap_or(words.len())];
            tags.push(Tag { imported, ..read(lines, opening.start_offset as usize..end, words) });
        }
    }
    tags
}

fn read(lines: &Lines<'_>, range: Range<usize>, words: &[Token<'_>]) -> Tag {
    let has = |word: &str| words.iter().any(|it| matches!(it, Token::Ident(one) if *one == word));
    let is_option = |token: &Token<'_>| {
        matches!(token, Token::Ident("ignore" | "missing" | "with" | "without" | "context"))
    };
    let path = match words {
        [Token::Str(path), rest @ ..] if rest.iter().all(is_option) => Some(path.to_string()),
        [Token::String(path), rest @ ..] if rest.iter().all(is_option) => Some(path.to_string()),
        _ => None,
    };
    let alone = lines.alone_at(range.start);
    Tag {
        path,
        imported: None,
        ignores_missing: has("missing"),
        refuses_context: has("without"),
        indent: alone.map(|alone| alone.indent.clone()),
        ends_line: alone.is_some_and(|alone| alone.ends_line),
        range,
    }
}
