//! An entry that reads the clock, at or before a cache breakpoint.

use super::lint::{Lint, LintCheck};
use super::scripts::Scripts;
use crate::compose::Prompt;
use crate::config::{Cache, Separator};
use crate::diagnostic::wording::quoted;
use crate::diagnostic::{Code, Diagnostic, Severity};

pub const LINT: Lint = Lint {
    code: Code::Lint("cached-clock"),
    severity: Severity::Warning,
    summary: "An entry reads the clock at or before a cache breakpoint.",
    check: LintCheck::Prompt(check),
};

fn check(prompt: &Prompt, _: &mut Scripts<'_>) -> Vec<Diagnostic> {
    // A breakpoint follows its whole element, so blocks joined on after it are cached too.
    let (mut found, mut pending) = (Vec::new(), Vec::new());
    for run in prompt.blocks.chunk_by(|_, next| next.separator != Separator::Paragraph) {
        pending.extend(run.iter().filter(|block| block.uses_clock));
        let breakpoint = run.iter().find(|block| block.entry.cache() != Cache::Off);
        let Some(breakpoint) = breakpoint else { continue };
        found.extend(pending.drain(..).map(|block| {
            let name = quoted(&block.name());
            LINT.finding(format!("{name} reads the clock at or before a cache breakpoint"))
                .at(&block.entry.origin, "changes with the time")
                .at(&breakpoint.entry.origin, "so this cache keeps missing")
                .with_help("give it a `position` after the last breakpoint")
        }));
    }
    found
}
