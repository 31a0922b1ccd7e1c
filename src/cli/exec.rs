//! `promptc exec`.

use std::ffi::{OsStr, OsString};

use clap::Args;

use super::flags::Compose;
use super::{Console, Failure, Outcome, Status, host};
use crate::cli::handoff::{Handoff, Invocation, OwnPrompt, known_programs};
use promptc::ops::{OwnReading, unread_text};
use promptc::wording::{quoted, shell_word};
use promptc::{Code, Diagnostic, Diagnostics};

#[derive(Args)]
#[command(
    override_usage = "promptc exec [OPTIONS] [PERSONA]... -- <PROGRAM>...",
    after_help = "\
It knows llm, aichat, claude, codex and gemini. For any other program, write {prompt_file}
where it takes a file's path.

Examples:
  git diff | promptc exec reviewer -- llm 'Review this'
  promptc exec architect -- claude
  promptc exec architect --as codex -- npx @openai/codex
  promptc exec writer -- wc -w {prompt_file}

Exit status: the program's own, or 2 if it was never started."
)]
pub(super) struct Exec {
    #[command(flatten)]
    compose: Compose,

    /// Print the command, and run nothing
    #[arg(long)]
    dry_run: bool,

    /// Replace the program's own system prompt, instead of adding to it
    #[arg(long)]
    replace: bool,

    /// Add to the program's own system prompt, which is the default
    #[arg(long, conflicts_with = "replace")]
    append: bool,

    /// Treat PROGRAM as a wrapper that starts this one
    #[arg(long = "as", value_name = "TOOL", value_parser = known_programs())]
    wraps: Option<String>,

    /// PROGRAM reads the file that $PROMPTC_PROMPT_FILE names
    #[arg(long, conflicts_with = "wraps")]
    reads_env: bool,

    /// Leave out the shared base, for a program that reads it in a way that promptc does not know
    #[arg(long)]
    only_new: bool,

    /// The program and its arguments
    #[arg(value_name = "PROGRAM", required = true, trailing_var_arg = true)]
    command: Vec<OsString>,

    #[arg(skip)]
    pub other_reading: Option<OtherReading>,

    /// No `--` marks where promptc's own words end.
    #[arg(skip)]
    pub lacks_dashes: bool,
}

/// For a line with personas before its `--`: the first of them may have been meant as the program.
pub(super) struct OtherReading {
    pub help: String,
    pub is_likely: bool,
}

impl Exec {
    /// Where its first word that is no flag stands among the command line's `words`. `None` if that
    /// follows a `--`, and so can only be the program.
    pub fn first_word_in(&self, words: &[OsString]) -> Option<usize> {
        let place = words.len().checked_sub(self.command.len())?;
        (words.get(place.checked_sub(1)?)? != "--").then_some(place)
    }

    /// With a `--`, the words before it are always personas.
    pub fn first_persona_in(&self, words: &[OsString]) -> Option<usize> {
        self.first_word_in(words).filter(|_| self.command.iter().any(|word| word == "--"))
    }

    pub fn other_reading(&self, words: &[OsString]) -> Option<OtherReading> {
        let (own, command) = words.split_at(self.first_persona_in(words)?);
        let first = command.first()?;
        let line = own.iter().skip(1).map(OsString::as_os_str).chain([OsStr::new("--")]);
        let line = line.chain(command.iter().map(OsString::as_os_str));
        let line: Vec<_> = line.map(|word| shell_word(&word.to_string_lossy())).collect();
        let help = format!(
            "the words before `--` are personas; to run {}, write `{}`",
            quoted(&first.to_string_lossy()),
            line.join(" ")
        );
        let program = command.iter().skip_while(|word| *word != "--").nth(1);
        Some(OtherReading { help, is_likely: !program.is_some_and(|program| is_known(program)) })
    }

    pub fn run(self, console: &Console) -> Outcome {
        self.start(console).map_err(|failure| match failure {
            Failure::Refused(errors) => {
                errors.iter().map(|error| self.explained(error)).collect::<Diagnostics>().into()
            }
            other => other,
        })
    }

    fn start(&self, console: &Console) -> Outcome {
        let Some((program, arguments)) = self.command.split_first() else {
            return Ok(Status::Fine);
        };
        self.refuse_misplaced_flags(program, arguments)?;
        let environment = &host::environment()?;
        let temporary_folder = &host::temporary_folder();
        let invocation = Invocation {
            program,
            arguments,
            wraps: self.wraps.as_deref(),
            reads_variable: self.reads_env,
            own_prompt: if self.replace { OwnPrompt::Replace } else { OwnPrompt::Keep },
            is_dry_run: self.dry_run,
        };
        let text = self.render(console, invocation.own_reading(environment)?)?;
        let handoff = Handoff { text: &text, invocation, temporary_folder, environment };
        if self.dry_run {
            console.print(&format!("{}\n", handoff.describe()?))?;
            return Ok(Status::Fine);
        }
        let status = handoff.run(|warnings| console.report(warnings))?;
        Ok(Status::Passed(u8::try_from(status).unwrap_or(1)))
    }

    fn refuse_misplaced_flags(&self, program: &OsStr, arguments: &[OsString]) -> Outcome<()> {
        let name = program.to_string_lossy();
        if let Some(other) = self.other_reading.as_ref().filter(|_| name.starts_with('-')) {
            let message = format!("{} is a flag, not a program", quoted(&name));
            return Err(Diagnostic::error(Code::Usage, message).with_help(&other.help).into());
        }
        // Some programs have a `--dry-run` too, and a wrong guess would start one for real.
        if self.lacks_dashes && !self.dry_run && arguments.iter().any(|word| word == "--dry-run") {
            let message = format!("`--dry-run` may be meant for promptc or for {}", quoted(&name));
            return Err(Diagnostic::error(Code::Usage, message)
.with_help("put `--` before the program: what is before it is promptc's, and what follows is not")
.with_help("for example, `exec reviewer --dry-run -- llm`").into());
        }
        Ok(())
    }

    /// Says so where an error may come from a `--` that is missing, or in the wrong place.
    fn explained(&self, error: &Diagnostic) -> Diagnostic {
        let first = self.command.first().map(|word| word.to_string_lossy()).unwrap_or_default();
        match (error.kind(), &self.other_reading) {
            (
                Code::UnknownName | Code::ProgramFailed | Code::UnknownProgram | Code::EmptyPrompt,
                Some(other),
            ) if other.is_likely => error.clone().with_help(&other.help),
            (Code::ProgramFailed | Code::UnknownProgram | Code::EmptyPrompt, None)
                if self.lacks_dashes && self.is_persona(&first) =>
            {
                let message = format!("{} is a persona, not a program", quoted(&first));
                let word = shell_word(&first);
                Diagnostic::error(Code::Usage, message)
                    .with_help(format!("put `--` before the program: `exec {word} -- llm`"))
            }
            _ => error.clone(),
        }
    }

    fn is_persona(&self, word: &str) -> bool {
        !is_known(word.as_ref())
            && self.compose.roots.workspace().is_ok_and(|here| here.can_name(word))
    }

    /// Only the text is kept while the program runs, which may be for hours.
    fn render(&self, console: &Console, known: Option<OwnReading>) -> Outcome<String> {
        let (request, workspace) = self.compose.open(&[])?;
        let request = request.text_only();
        let prompt = workspace.compile(&request).into_result()?;
        console.report(prompt.warnings());
        // An agent that reads all of the prompt by itself has it, with nothing added.
        let may_be_empty = known.is_some() && !self.replace;
        let said = if self.only_new { OwnReading::SharedBase } else { OwnReading::Nothing };
        let text = unread_text(&workspace, &request, prompt, &known.unwrap_or(said))?;
        if text.is_empty() && !may_be_empty {
            let message = "the prompt is empty without what the program reads by itself";
            let help = "name a persona that adds to it, or leave out --replace and --only-new";
            return Err(Diagnostic::error(Code::EmptyPrompt, message).with_help(help).into());
        }
        Ok(text)
    }
}

fn is_known(program: &OsStr) -> bool {
    known_programs().iter().any(|name| program == *name)
}
