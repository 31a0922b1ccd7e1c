//! The cap on a prompt's tokens.

use std::cmp::Reverse;

use super::{Prompt, Runtime, TOKENIZER, Tokenizer};
use crate::diagnostic::wording::{counted, grouped, quoted};
use crate::diagnostic::{Code, Diagnostic, Diagnostics};

const LARGEST_SHOWN: usize = 5;

pub(super) fn verify(prompt: &Prompt, runtime: &Runtime, diagnostics: &mut Diagnostics) {
    let stated = prompt.settings.token_budget.as_ref().filter(|_| runtime.max_tokens.is_none());
    let Some(budget) = runtime.max_tokens.or(stated.map(|budget| budget.value)) else { return };
    // A token is at least one byte, so a short prompt needs no count.
    if prompt.text().len() <= budget {
        return;
    }
    let Some(tokenizer) = diagnostics.ok_or_report(Tokenizer::load()) else { return };
    let total = tokenizer.count(prompt.text());
    if total <= budget {
        return;
    }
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
        prompt.blocks.iter().map(|block| (tokenizer.count(prompt.text_of(block)), block)).collect();
    sizes.sort_by_key(|(size, _)| Reverse(*size));
    for (size, block) in sizes.into_iter().take(LARGEST_SHOWN) {
        error = error.with_help(format!(
            "{:>9}  {}  {}",
            grouped(size),
            quoted(&block.name()),
            block.entry.origin
        ));
    }
    error =
        error.with_help("nothing is cut to fit: shorten them, use --without, or raise the budget");
    diagnostics.push(match stated {
        Some(budget) if runtime.tolerates_stated_budget => {
            error.at(&budget.origin, "the budget").into_warning()
        }
        Some(budget) => error.at(&budget.origin, "the budget"),
        None => error,
    });
}
