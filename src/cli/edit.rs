//! `promptc edit`.

#![allow(clippy::disallowed_methods, reason = "the editor works on the disk")]

use std::fs;
use std::path::{Path, PathBuf};

use clap::{Args, ValueHint};

use super::flags::Roots;
use super::platform::Signals;
use super::{Console, Outcome, Status, host, users_program};
use promptc::ops::{self, CheckRequest, FileToEdit};
use promptc::wording::{cause, quoted, visible};
use promptc::{Code, Diagnostic, Result};

#[derive(Args)]
#[command(after_help = "\
It runs $VISUAL, or else $EDITOR. A new persona goes in the workspace, or without one in your user
root. For a built-in persona or a package's, it starts a file of yours that extends it.

Examples:
  promptc edit shell
  EDITOR='code --wait' promptc edit reviewer

Exit status: 0 if all is well, 1 if the persona has errors afterwards, 2 if the editor failed.")]
pub(super) struct Edit {
    /// A persona, or another overlay's name or path
    #[arg(value_name = "PERSONA", value_hint = ValueHint::FilePath)]
    name: String,

    #[command(flatten)]
    roots: Roots,
}

impl Edit {
    pub fn run(self, console: &Console) -> Outcome {
        let file = ops::file_to_edit(&self.roots.workspace()?, &self.name)?;
        let editor = editor()?;
        for other in &file.others {
            console.note(&format!("Editing {}. The name also means {other}.", file.shown));
        }
        let mut signals = Signals::catch().map_err(|error| cannot_run(&editor, &error))?;
        let mut open = || open_in(&editor, &file.path, &mut signals);
        let is_there = match &file.starter {
            Some(starter) => write_new(&file, starter, open),
            None => open().map(|()| true),
        };
        signals.finish();
        if !is_there? {
            console.note(&format!("Nothing was written, so there is no {}.", file.shown));
            console.note("If your editor returns at once, make it wait, as in `code --wait`.");
            return Ok(Status::Fine);
        }
        if file.starter.is_some() {
            console.print(&format!("created {}\n", visible(&file.shown)))?;
        }
        self.report_errors(&file, console)
    }

    fn report_errors(&self, file: &FileToEdit, console: &Console) -> Outcome {
        let workspace = self.roots.workspace()?;
        let all = CheckRequest::new(workspace.request(&host::command_line(None)?)?);
        let report = ops::check(&workspace, &file.name.iter().fold(all, |it, name| it.only(name)))?;
        console.report(&report.findings().collect());
        Ok(Status::found_if(report.errors() > 0))
    }
}

fn editor() -> Result<String> {
    let named = ["VISUAL", "EDITOR"].into_iter().filter_map(host::variable);
    let usual = if cfg!(unix) { "vi" } else { "notepad" };
    let usual = host::environment()?.has_terminal.then(|| usual.to_owned());
    named.chain(usual).find(|line| !line.trim().is_empty()).ok_or_else(|| {
        Diagnostic::error(Code::Usage, "no editor is set")
            .with_help("set VISUAL or EDITOR, as in `export EDITOR=nano`")
    })
}

fn open_in(editor: &str, path: &Path, signals: &mut Signals) -> Result<()> {
    match users_program::run(users_program::command(editor).arg(path), None, signals) {
        Ok(0) => Ok(()),
        Ok(status) => {
            let message = format!("the editor {} ended with status {status}", quoted(editor));
            Err(Diagnostic::error(Code::ProgramFailed, message)
                .with_help("VISUAL, or else EDITOR, names the editor"))
        }
        Err(error) => Err(cannot_run(editor, &error)),
    }
}

fn cannot_run(editor: &str, error: &std::io::Error) -> Diagnostic {
    let message = format!("cannot run the editor {}: {}", quoted(editor), cause(error));
    Diagnostic::error(Code::ProgramFailed, message)
        .with_help("set VISUAL or EDITOR to one that is installed")
}

/// Returns whether the file was written. If not, neither it nor a folder made for it stays: an
/// empty `personas/` would mark a workspace.
fn write_new(file: &FileToEdit, starter: &str, open: impl FnOnce() -> Result<()>) -> Result<bool> {
    let folders = file.path.ancestors().skip(1);
    let missing: Vec<PathBuf> = folders.take_while(|it| !it.exists()).map(Path::to_owned).collect();
    let created = missing.first().map_or(Ok(()), fs::create_dir_all);
    let created = created.and_then(|()| fs::write(&file.path, starter)).map_err(|error| {
        let message = format!("cannot write {}: {}", file.shown, cause(&error));
        Diagnostic::error(Code::WriteFailed, message)
    });
    let is_created = created.is_ok();
    let outcome = created.and_then(|()| open());
    let is_written = match fs::read(&file.path) {
        Ok(saved) => !["", starter.trim()].contains(&String::from_utf8_lossy(&saved).trim()),
        // What cannot be read may hold the user's text, as after an editor that runs as root.
        Err(error) => is_created && error.kind() != std::io::ErrorKind::NotFound,
    };
    if !is_written {
        _ = fs::remove_file(&file.path);
        missing.iter().for_each(|folder| _ = fs::remove_dir(folder));
    }
    outcome.map(|()| is_written)
}
