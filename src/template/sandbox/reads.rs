//! What a template or a condition reads, and what it compares that with, told without running it.

use std::ops::Range;

use minijinja::machinery::{Token, tokenize};
use serde_json::{Value as Json, json};

use super::{environment, marks, outline};
use crate::order::Order;

/// A variable that is tested against a written value, by `==`, `!=` or `in` a list.
pub struct Compared {
    pub name: String,
    pub literal: Json,
    /// Where the literal stands in the text.
    pub span: Range<usize>,
}

/// The variables and functions that a template names and does not set. `None` if it is malformed.
pub fn names_in_template(template: &str) -> Option<Vec<String>> {
    let mut names = Vec::from_iter(outline::variables_in(template).ok()?);
    names.order();
    Some(names)
}

/// Only whole operands count, so `lang | upper == 'DE'` and `user.lang == 'de'` are not among them.
pub fn comparisons_in(text: &str, is_expression: bool) -> Vec<Compared> {
    use Token::*;
    let text = if is_expression { text.into() } else { marks::masked(text) };
    let (tokens, spans): (Vec<_>, Vec<_>) =
        tokenize(&text, is_expression, environment::syntax()).map_while(Result::ok).unzip();
    let is_edge = |at: usize| tokens.get(at).is_none_or(ends_an_operand);
    let mut found = Vec::new();
    let mut add = |name: &str, at: usize| {
        let span = spans[at].start_offset as usize..spans[at].end_offset as usize;
        let compared = |literal| Compared { name: name.to_owned(), literal, span };
        found.extend(literal_of(&tokens[at]).map(compared));
    };
    for at in (0..tokens.len()).filter(|at| *at == 0 || is_edge(at - 1)) {
        let (name, first) = match &tokens[at..] {
            [Ident(name), Eq | Ne, other, ..] if is_edge(at + 3) && !matches!(other, Ident(_)) => {
                add(name, at + 2);
                continue;
            }
            [_, Eq | Ne, Ident(name), ..] if is_edge(at + 3) => {
                add(name, at);
                continue;
            }
            [Ident(name), Ident("in"), BracketOpen | ParenOpen, ..] => (name, at + 3),
            [Ident(name), Ident("not"), Ident("in"), BracketOpen | ParenOpen, ..] => (name, at + 4),
            _ => continue,
        };
        let is_item = |token: &&Token<'_>| matches!(token, Comma) || literal_of(token).is_some();
        let end = first + tokens[first..].iter().take_while(is_item).count();
        // `('a')` is a text, in which `in` looks for a part.
        let is_list = match tokens.get(end) {
            Some(BracketClose) => true,
            Some(ParenClose) => end > first + 1,
            _ => false,
        };
        if is_list && is_edge(end + 1) {
            (first..end).for_each(|item| add(name, item));
        }
    }
    let bound = names_bound(&tokens);
    found.retain(|compared| !bound.contains(compared.name.as_str()));
    found
}

fn ends_an_operand(token: &Token<'_>) -> bool {
    use Token::*;
    matches!(token, BlockEnd | VariableStart | VariableEnd | ParenOpen | ParenClose)
        || matches!(token, Comma | Assign | Ident("if" | "elif" | "else" | "and" | "or" | "not"))
}

fn literal_of(token: &Token<'_>) -> Option<Json> {
    match token {
        Token::Str(text) => Some(json!(text)),
        Token::String(text) => Some(json!(text)),
        Token::Int(number) => Some(json!(number)),
        _ => None,
    }
}

/// The names that the template gives a meaning of its own, anywhere in it.
fn names_bound<'a>(tokens: &[Token<'a>]) -> foldhash::HashSet<&'a str> {
    use Token::*;
    let (mut bound, mut is_binding) = (foldhash::HashSet::default(), false);
    for pair in tokens.windows(2) {
        match pair {
            [BlockStart, Ident("for" | "set" | "macro" | "call")] => is_binding = true,
            [Ident(name), Assign] => {
                bound.insert(*name);
                is_binding = false;
            }
            [_, Ident("in") | BlockEnd] => is_binding = false,
            [_, Ident(name)] if is_binding => _ = bound.insert(*name),
            _ => {}
        }
    }
    bound
}
