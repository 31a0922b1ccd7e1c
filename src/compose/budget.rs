//! The cap on a prompt's tokens.

use std::cmp::Reverse;

use super::tokens::Counter;
use super::{Prompt, TOKENIZER};
use crate::config::Settings;
use crate::diagnostic::wording::{counted, grouped, quoted};
use crate::diagnostic::{Code, Diagnostic};
use crate::order::Order;
use crate::template::{Mode, Runtime};

const LARGEST_SHOWN: usize = 5;

/// `None` if there is none, or if that many bytes are sure to be within it: a token is at least one byte.
pub(super) fn at_risk(bytes: usize, settings: &Settings, runtime: &Runtime) -> Option<usize> {
    let stated = settings.token_budget.as_ref().map(|budget| budget.value);
    runtime.max_tokens.or(stated).filter(|budget| bytes > *budget && runtime.mode != Mode::Literal)
}

/// The error for a prompt of `total` tokens, from which nothing more can be dropped.
pub(super) fn overrun(
    prompt: &Prompt,
    runtime: &Runtime,
    mut counter: Counter,
    total: usize,
    budget: usize,
) -> Diagnostic {
    let stated = prompt.settings.token_budget.as_ref().filter(|_| runtime.max_tokens.is_none());
    let mut error = Diagnostic::error(
        Code::OverBudget,
        format!(
            "the prompt has {} ({TOKENIZER}), over the budget of {}",
            counted(total, "token"),
            grouped(budget)
        ),
    )
    .with_help("the largest entries:");
    let mut sizes: Vec<_> =
        prompt.blocks.iter().map(|block| (counter.count(prompt.text_of(block)), block)).collect();
    sizes.order_by_key(|(size, _)| Reverse(*size));
    for (size, block) in sizes.into_iter().take(LARGEST_SHOWN) {
        error = error.with_help(format!(
            "{:>9}  {}  {}",
            grouped(size),
            quoted(&block.name_as_written(&prompt.slots)),
            block.entry.origin
        ));
    }
    if !prompt.dropped.is_empty() {
        error = error.with_help("that is with every entry that has a `drop_order` left out;");
    }
    error = error.with_flag_help(
        "nothing is cut to fit: shorten them, use --without, or raise the budget",
        "nothing is cut to fit: shorten them, use `without`, or raise the budget",
    );
    match stated {
        Some(budget) if runtime.tolerates_stated_budget => {
            error.at(&budget.origin, "the budget").into_warning()
        }
        Some(budget) => error.at(&budget.origin, "the budget"),
        None => error,
    }
}
