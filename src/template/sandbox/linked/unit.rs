//! One file of a linked template, and what is known of it without running it.

use std::ops::Range;
use std::sync::Arc;

use minijinja::machinery::{Token, tokenize};

use crate::template::sandbox::dialect::{JINJA, names_jinja};
use crate::template::sandbox::{environment, marks};
use crate::text::Text;

pub struct Unit {
    /// Its place among the files.
    pub index: usize,
    /// That of its instructions, by which an error finds the file.
    pub name: String,
    pub written: Text,
    /// What MiniJinja reads. Every offset is that of `written`.
    pub readable: String,
    /// Where a Jinja file's names are looked up.
    pub folder: Option<usize>,
    pub survey: Arc<Survey>,
    /// Those of the instructions of each of its blocks.
    keys: Vec<String>,
}

#[derive(Default)]
pub struct Survey {
    pub blocks: Vec<String>,
    pub references: Vec<Reference>,
    /// How each computed name starts, if that is written out, and the place of that text.
    pub openings: Vec<(String, Range<usize>)>,
    /// The first tag that computes a file's name.
    pub computed_at: Option<Range<usize>>,
    /// The variables that it reads and does not set.
    pub names: Vec<String>,
}

/// A file's name that is written out in a tag.
pub struct Reference {
    pub name: String,
    pub range: Range<usize>,
    pub may_be_missing: bool,
}

impl Unit {
    pub fn new(index: usize, written: Text, folder: Option<usize>) -> Self {
        let (kind, readable) = match folder {
            Some(_) => {
                let mut text = written.replace('\r', "\n");
                text.truncate(text.strip_suffix('\n').unwrap_or(&text).len());
                (JINJA, without_colons(text))
            }
            None => ("<linked>", marks::masked(&written).into_owned()),
        };
        let name = format!("{kind}{index}");
        Unit { index, name, written, readable, folder, survey: Arc::default(), keys: Vec::new() }
    }

    pub fn with(self, survey: Arc<Survey>) -> Self {
        let keys = survey.blocks.iter().map(|block| format!("{} {block}", self.name)).collect();
        Unit { survey, keys, ..self }
    }

    pub fn is_jinja(&self) -> bool {
        names_jinja(&self.name)
    }

    pub fn key_of_block(&self, name: &str) -> Option<&str> {
        Some(&self.keys[self.survey.blocks.iter().position(|own| own == name)?])
    }
}

/// Jinja2 lets a tag that opens a body end in a colon, as in Python.
fn without_colons(mut text: String) -> String {
    const OPENING: [&str; 9] =
        ["if", "elif", "else", "for", "macro", "call", "with", "filter", "block"];
    let has_colon = |before: &str| before.trim_end_matches(['-', '+']).trim_end().ends_with(':');
    if !text.split("%}").any(has_colon) {
        return text;
    }
    let (mut colons, mut opens_body, mut last) = (Vec::new(), false, (Token::BlockEnd, 0));
    for (token, span) in tokenize(&text, false, environment::syntax()).map_while(Result::ok) {
        match (&last.0, &token) {
            (Token::BlockStart, Token::Ident(word)) => opens_body = OPENING.contains(word),
            (Token::Colon, Token::BlockEnd) if opens_body => colons.push(last.1),
            _ => {}
        }
        last = (token, span.start_offset as usize);
    }
    drop(last);
    colons.into_iter().for_each(|at| text.replace_range(at..=at, " "));
    text
}
