//! A text that stands twice in one prompt.

use foldhash::HashMap;

use super::lint::{Lint, LintCheck};
use super::scripts::Scripts;
use crate::compose::Prompt;
use crate::diagnostic::wording::quoted;
use crate::diagnostic::{Code, Diagnostic, Severity};

pub const LINT: Lint = Lint {
    code: Code::DuplicateText,
    severity: Severity::Warning,
    summary: "The prompt says the same text twice, or two sources of a build give it to one \
        target.",
    check: LintCheck::Prompt(check),
};

fn check(prompt: &Prompt, _: &mut Scripts<'_>) -> Vec<Diagnostic> {
    let (mut first, mut found) = (HashMap::default(), Vec::new());
    // A dialogue may well say the same thing twice.
    for block in prompt.blocks.iter().filter(|block| block.entry.turn().is_none()) {
        let earlier = *first.entry(block.content.trim()).or_insert(block);
        if earlier.slot != block.slot {
            let message = format!("the prompt says the same text twice: {}", quoted(&block.name()));
            found.push(
                LINT.finding(message)
                    .at(&block.entry.origin, "again")
                    .at(&earlier.entry.origin, "first here")
                    .with_help("keep it in one file, and name that in `extends`"),
            );
        }
    }
    found
}
