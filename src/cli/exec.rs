//! `promptc exec`.

use std::ffi::OsString;

use clap::Args;

use super::builtin_names::fall_back;
use super::first_word::{FirstWord, classify};
use super::flags::Compose;
use super::{Console, Outcome, Status, host};
use crate::handoff::{Handoff, Invocation, OwnPrompt, base_given_twice, known_programs};

#[derive(Args)]
#[command(
    override_usage = "promptc exec [OPTIONS] [PERSONA]... -- <PROGRAM>...",
    after_help = "\
It knows llm, aichat, claude, codex and gemini. For any other program, write {prompt_file}
where it takes a file's path.

Examples:
  git diff | promptc exec reviewer -- llm 'Review this'
  promptc exec architect -- claude
  promptc exec architect --append --as codex -- npx @openai/codex
  promptc exec writer -- wc -w {prompt_file}

Exit status: the program's own, or 2 if it was never started."
)]
pub(super) struct Exec {
    /// Print the command, and run nothing
    #[arg(long)]
    dry_run: bool,

    /// Replace claude's own system prompt, instead of adding to it
    #[arg(long)]
    replace: bool,

    /// Add to codex's own system prompt, instead of replacing it
    #[arg(long, conflicts_with = "replace")]
    append: bool,

    /// Treat PROGRAM as a wrapper that starts this one
    #[arg(long = "as", value_name = "TOOL", value_parser = known_programs())]
    wraps: Option<String>,

    /// Leave out what the base says already, for a program that has read it
    #[arg(long)]
    only_new: bool,

    #[command(flatten)]
    compose: Compose,

    /// The program and its arguments
    #[arg(value_name = "PROGRAM", required = true, trailing_var_arg = true)]
    command: Vec<OsString>,
}

impl Exec {
    /// Where its first word that is no flag stands among the command line's `words`. `None` if that
    /// follows a `--`, and so can only be the program.
    pub fn first_word_in(&self, words: &[OsString]) -> Option<usize> {
        let place = words.len().checked_sub(self.command.len())?;
        (words.get(place.checked_sub(1)?)? != "--").then_some(place)
    }

    pub fn classify_first_word(&self, console: &Console) -> Outcome<FirstWord> {
        Ok(classify(&self.command, self.dry_run, &self.compose.roots.workspace()?, console)?)
    }

    pub fn run(self, console: &Console) -> Outcome {
        let Some((program, arguments)) = self.command.split_first() else {
            return Ok(Status::Fine);
        };
        let temporary_folder = &host::temporary_folder();
        let own_prompt = match (self.append, self.replace) {
            (true, _) => OwnPrompt::Keep,
            (_, true) => OwnPrompt::Replace,
            _ => OwnPrompt::AsUsual,
        };
        let invocation =
            Invocation { program, arguments, wraps: self.wraps.as_deref(), own_prompt };
        let text = self.render(console, &invocation)?;
        let handoff = Handoff { text: &text, invocation, temporary_folder };
        if self.dry_run {
            let (command, warnings) = handoff.describe()?;
            console.report(&warnings);
            console.print(&format!("{command}\n"))?;
            return Ok(Status::Fine);
        }
        let status = handoff.run(|warnings| console.report(warnings))?;
        Ok(Status::Passed(u8::try_from(status).unwrap_or(1)))
    }

    /// Only the text is kept while the program runs, which may be for hours.
    fn render(&self, console: &Console, invocation: &Invocation<'_>) -> Outcome<String> {
        let (mut request, workspace) = self.compose.open(&[])?;
        fall_back(&mut request, [], &[&workspace], console);
        request.only_new = self.only_new;
        let prompt = workspace.compile(&request).into_result()?;
        console.report(&prompt.warnings);
        console.report_each(prompt.emptiness());
        if let Some((program, files)) = invocation.own_reading(&workspace.files().cwd) {
            console.report_each(base_given_twice(program, &files, &workspace, &request, &prompt));
        }
        Ok(prompt.into_printed())
    }
}
