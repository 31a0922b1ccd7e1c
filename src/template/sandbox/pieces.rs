//! A template without its comments and its spacing, to tell an edit from a new layout.

use minijinja::machinery::{Token, tokenize};

use super::lines::Lines;
use super::{environment, marks};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Piece {
    Text(String),
    Tag {
        /// One spelling for each meaning. It is for comparing, not for showing.
        code: String,
        /// Its variables, functions, fields and keywords.
        names: Vec<String>,
        /// Whether it can decide which text is written.
        branches: bool,
    },
}

pub fn pieces_of(template: &str) -> Vec<Piece> {
    pieces_in(template, &marks::masked(template), &Lines::of(template))
}

/// In a Jinja file, the spaces around a tag are text like any other.
pub fn pieces_of_jinja(template: &str) -> Vec<Piece> {
    pieces_in(template, template, &Lines::untouched(template))
}

fn pieces_in(template: &str, masked: &str, lines: &Lines<'_>) -> Vec<Piece> {
    let mut pieces = Vec::new();
    for token in tokenize(masked, false, environment::syntax()) {
        let Ok((token, span)) = token else { return vec![Piece::Text(template.to_owned())] };
        let (start, end) = (span.start_offset as usize, span.end_offset as usize);
        let token = match token {
            Token::TemplateData(_) => Token::TemplateData(lines.kept(start..end)),
            other => other,
        };
        match (token, pieces.last_mut()) {
            (Token::TemplateData(more), Some(Piece::Text(text))) => *text += more,
            (Token::TemplateData(""), _) => {}
            (Token::TemplateData(text), _) => pieces.push(Piece::Text(text.to_owned())),
            (start @ (Token::BlockStart | Token::VariableStart), _) => {
                let branches = matches!(start, Token::BlockStart);
                pieces.push(Piece::Tag { code: String::new(), names: Vec::new(), branches });
            }
            (Token::Ident(name), Some(Piece::Tag { code, names, branches })) => {
                code.extend([name, " "]);
                names.push(name.to_owned());
                *branches |= ["if", "and", "or"].contains(&name);
            }
            (Token::Str(text), Some(Piece::Tag { code, .. })) => *code += &format!("{text:?} "),
            (Token::String(text), Some(Piece::Tag { code, .. })) => *code += &format!("{text:?} "),
            (other, Some(Piece::Tag { code, .. })) => *code += &format!("{other:?} "),
            _ => {}
        }
    }
    pieces
}

/// The parts of a template that can reach its output: its text, and with `true` each `{{ … }}`.
pub fn printing_parts(template: &str) -> Vec<(std::ops::Range<usize>, bool)> {
    let (masked, lines) = (marks::masked(template), Lines::of(template));
    let (mut parts, mut opened) = (Vec::new(), 0);
    for (token, span) in tokenize(&masked, false, environment::syntax()).map_while(Result::ok) {
        let (start, end) = (span.start_offset as usize, span.end_offset as usize);
        match token {
            Token::TemplateData(_) => {
                let kept = lines.kept(start..end);
                let start = kept.as_ptr().addr().wrapping_sub(template.as_ptr().addr());
                parts.extend((!kept.is_empty()).then(|| (start..start + kept.len(), false)));
            }
            Token::VariableStart => opened = start,
            Token::VariableEnd => parts.push((opened..end, true)),
            _ => {}
        }
    }
    parts
}

/// A `when`, as the one tag that it would be in a template.
pub fn pieces_of_condition(condition: &str) -> Vec<Piece> {
    pieces_of(&format!("{{% if {condition} %}}"))
}

impl Piece {
    pub fn names(&self) -> &[String] {
        match self {
            Piece::Text(_) => &[],
            Piece::Tag { names, .. } => names,
        }
    }

    /// Whether trying every value of `inputs` takes each of its branches that can be taken.
    pub fn is_decided_by(&self, inputs: &[String]) -> bool {
        const KEYWORDS: [&str; 10] =
            ["if", "elif", "else", "endif", "and", "or", "not", "in", "true", "false"];
        let is_known = |name: &String| inputs.contains(name) || KEYWORDS.contains(&name.as_str());
        !matches!(self, Piece::Tag { branches: true, .. }) || self.names().iter().all(is_known)
    }
}
