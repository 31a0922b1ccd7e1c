//! Whether the first word of `promptc exec WORD … -- …` is a persona or the program.
//!
//! `exec llm -- -hi` passes its `--` to `llm`, and `exec reviewer -- llm` ends its personas with it.

use std::ffi::{OsStr, OsString};
use std::path::Path;

use super::{Console, host};
use crate::diagnostic::wording::{quoted, shell_word};
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::handoff::known_programs;
use crate::source::Format;
use crate::workspace::Workspace;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum FirstWord {
    Program,
    Persona,
    /// It can be neither run nor found. It is read as a persona, whose error suggests names.
    Neither,
}

/// `command` is all that follows promptc's own flags, with no `--` in front.
pub(super) fn classify(
    command: &[OsString],
    is_dry_run: bool,
    workspace: &Workspace,
    console: &Console,
) -> Result<FirstWord> {
    let Some(first) = command.first().and_then(|word| word.to_str()) else {
        return Ok(FirstWord::Program);
    };
    let dashes = command.iter().position(|word| word == "--");
    let can_run = host::can_run(first);
    if can_run && dashes.is_none() {
        return Ok(FirstWord::Program);
    }
    let is_persona = names_a_prompt(first, workspace);
    let Some(dashes) = dashes else {
        if is_persona && !is_dry_run && !is_known(first.as_ref()) {
            let message = format!("{} is a persona, not a program", quoted(first));
            let help = format!("put `--` before the program: `exec {} -- llm`", shell_word(first));
            return Err(Diagnostic::error(Code::Usage, message).with_help(help));
        }
        return Ok(FirstWord::Program);
    };
    if can_run && is_persona {
        let message =
            format!("{} is both a program and a persona, so the program runs", quoted(first));
        let name = shell_word(first);
        let help = format!("for the persona, write `-c {name}`; for the program, `-- {name}`");
        console.report_each([Diagnostic::warning(Code::AmbiguousName, message).with_help(help)]);
    }
    // A dry run shows the command of a program that is not installed, too.
    let is_only_shown = is_dry_run && !command.get(dashes + 1).is_some_and(|next| is_known(next));
    Ok(if can_run {
        FirstWord::Program
    } else if is_persona {
        FirstWord::Persona
    } else if is_known(first.as_ref()) || is_only_shown || Path::new(first).is_file() {
        FirstWord::Program
    } else {
        FirstWord::Neither
    })
}

fn is_known(program: &OsStr) -> bool {
    known_programs().iter().any(|name| program == *name)
}

/// A script's path is no prompt, although `--cfg` would try to read it as one.
fn names_a_prompt(word: &str, workspace: &Workspace) -> bool {
    Format::of(Path::new(word)).is_some() || workspace.can_name(word)
}
