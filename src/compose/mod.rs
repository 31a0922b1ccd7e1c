//! From merged entries to the `Prompt`: inputs, conditions, templates, order, assertions, tokens.

mod assertions;
mod block;
mod budget;
mod content;
mod order;
mod prompt;
mod repeats;
pub mod runtime;

pub use budget::{TOKENIZER, tokens};
pub use order::LEADING_POSITION;
pub use prompt::{Block, Prompt};
pub use runtime::{Mode, Runtime};

use crate::diagnostic::{Code, Diagnostic, Diagnostics, Result};
use crate::load::Session;
use crate::load::Step;
use crate::merge::Merged;

pub fn compose(
    steps: Vec<Step>,
    merged: Merged,
    runtime: &Runtime,
    session: &Session<'_>,
    mut diagnostics: Diagnostics,
) -> Result<Prompt, Diagnostics> {
    let Merged { mut slots, dedup, mut settings } = merged;
    for (name, tool) in &runtime.tools {
        settings.overlay_tool(name, tool);
    }
    let order = order::arrange(&slots);
    let mut blocks =
        content::fill(order, &mut slots, &settings, runtime, session, &mut diagnostics)?;
    repeats::drop_duplicates(&mut blocks, &mut slots, dedup);
    repeats::drop_held(&mut blocks, &mut slots, &mut diagnostics);
    order::join(&mut blocks, &slots);
    let text = diagnostics.ok_or_report(block::write_all(&mut blocks)).unwrap_or_default();
    diagnostics.stop_on_error()?;

    let mut prompt =
        Prompt { text, blocks, slots, steps, settings, warnings: Diagnostics::default() };
    if runtime.mode != Mode::Literal {
        assertions::verify(&prompt, &mut diagnostics);
        budget::verify(&prompt, runtime, &mut diagnostics);
    }
    diagnostics.stop_on_error()?;
    prompt.warnings = diagnostics;
    Ok(prompt)
}

impl Prompt {
    /// The warning for a command that is about to hand over nothing.
    pub fn emptiness(&self) -> Option<Diagnostic> {
        self.text.is_empty().then(|| {
            Diagnostic::warning(Code::EmptyPrompt, "the prompt is empty").with_help(
                match self.slots.is_empty() {
                    true => {
                        "name a persona with --cfg, or write a base prompt in personas/default.md"
                    }
                    false => "`promptc explain` says why each entry is left out",
                },
            )
        })
    }
}
