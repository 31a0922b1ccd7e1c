//! Limits on the text of a template, and the stack that MiniJinja's recursive parser needs for it.

use std::collections::HashSet;

use std::thread;

use minijinja::machinery::{Token, tokenize};
use minijinja::{Error, ErrorKind};

use super::{environment, folding, marks, refusal};
use crate::diagnostic::wording::grouped;
use crate::limits;

/// A template with no more levels than this is parsed on the caller's stack.
const SHALLOW_LEVELS: usize = 24;
/// Enough for the deepest template within the limits, in a build without optimisation.
const LARGE_STACK_BYTES: usize = 64 * 1024 * 1024;

/// MiniJinja sets as much memory aside for a `block` as for this many tokens.
const TOKENS_PER_BLOCK: usize = 64;

pub struct TemplateShape {
    pub tokens: usize,
    pub is_deep: bool,
}

/// Each operator in a tag, each `elif` and each open block is a level of the parser's stack.
pub fn outline(template: &str, is_expression: bool) -> Result<TemplateShape, Error> {
    let (mut tokens, mut operators, mut branches, mut blocks, mut levels) = (0, 0, 0, 0_usize, 0);
    let mut starts_tag = false;
    // The parser reports what the tokenizer cannot read, and stops there too.
    for (token, span) in
        tokenize(template, is_expression, environment::syntax()).map_while(Result::ok)
    {
        match token {
            Token::VariableStart | Token::BlockStart => operators = 0,
            Token::Ident("elif") if starts_tag => branches += 1,
            Token::Ident(word) if starts_tag && word.starts_with("end") => {
                blocks = blocks.saturating_sub(1);
            }
            Token::Ident(word) if starts_tag => blocks += usize::from(word != "else"),
            _ => operators += usize::from(is_operator(&token)),
        }
        let is_block = starts_tag && matches!(token, Token::Ident("block"));
        tokens += if is_block { TOKENS_PER_BLOCK } else { 1 };
        starts_tag = matches!(token, Token::BlockStart);
        levels = levels.max(operators + branches + blocks);
        let (what, most) = if operators.max(branches) > limits::TEMPLATE_OPERATORS {
            ("an expression has more parts", limits::TEMPLATE_OPERATORS)
        } else if tokens > limits::TEMPLATE_TOKENS {
            ("there are more words and marks", limits::TEMPLATE_TOKENS)
        } else {
            continue;
        };
        let message = format!("{what} than the limit of {}", grouped(most));
        return Err(refusal::at(Some(span), message, "move data to a variable, and loop over it"));
    }
    Ok(TemplateShape { tokens, is_deep: levels > SHALLOW_LEVELS })
}

/// As `outline` counts them. It stops after `most`.
pub fn count_tokens(template: &str, most: usize) -> usize {
    let template = marks::masked(template);
    let tokens = tokenize(&template, false, environment::syntax()).map_while(Result::ok).take(most);
    let mut starts_tag = false;
    let weights = tokens.map(|(token, _)| {
        let is_block = starts_tag && matches!(token, Token::Ident("block"));
        starts_tag = matches!(token, Token::BlockStart);
        if is_block { TOKENS_PER_BLOCK } else { 1 }
    });
    weights.sum()
}

fn is_operator(token: &Token<'_>) -> bool {
    use Token::*;
    matches!(token, Ident("not" | "and" | "or" | "if" | "is" | "in"))
        || matches!(token, Plus | Minus | Mul | Div | FloorDiv | Pow | Mod | Tilde | Pipe | Dot)
        || matches!(token, Assign | Eq | Ne | Gt | Gte | Lt | Lte)
        || matches!(token, ParenOpen | BracketOpen | BraceOpen)
}

/// The caller's stack may be small, so deep work gets a thread with a large one.
pub fn with_stack<T: Send>(
    is_deep: bool,
    work: impl FnOnce() -> Result<T, Error> + Send,
) -> Result<T, Error> {
    // WebAssembly has no threads. There a full stack stops only the instance.
    if !is_deep || cfg!(target_family = "wasm") {
        return work();
    }
    thread::scope(|threads| {
        let worker =
            thread::Builder::new().stack_size(LARGE_STACK_BYTES).spawn_scoped(threads, work);
        let worker = worker.map_err(|error| {
            Error::new(ErrorKind::InvalidOperation, format!("cannot start a thread: {error}"))
        })?;
        worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

/// The variables that a template names and does not set.
pub fn variables_in(template: &str) -> Result<HashSet<String>, Error> {
    let template = &*marks::masked(template);
    with_stack(outline(template, false)?.is_deep, || {
        folding::parse(template)?;
        Ok(environment::shared().template_from_str(template)?.undeclared_variables(false))
    })
}
