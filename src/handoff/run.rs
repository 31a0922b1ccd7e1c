//! Running a program with the prompt in a private file that does not outlast it.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::Command;

use super::failure::cannot_run;
use super::launch::ROLE;
use super::plan::Invocation;
use crate::diagnostic::wording::{cause, shell_word};
use crate::diagnostic::{Code, Diagnostic, Diagnostics, Result};
use crate::platform::{self, Signals};

const FOLDER_PREFIX: &str = "promptc-";

pub struct Handoff<'a> {
    pub text: &'a str,
    pub invocation: Invocation<'a>,
    /// Where the prompt's private folder is made.
    pub temporary_folder: &'a Path,
}

impl Handoff<'_> {
    /// The command as a shell would take it. Nothing is created.
    pub fn describe(&self) -> Result<(String, Diagnostics)> {
        let file = file_in(&self.temporary_folder.join(format!("{FOLDER_PREFIX}XXXXXX")));
        let launch = self.invocation.plan(self.text, &file)?;
        let word = |word: &OsStr| shell_word(&word.to_string_lossy());
        let settings =
            launch.environment.iter().map(|(name, value)| format!("{name}={}", word(value)));
        let command = std::iter::once(self.invocation.program)
            .chain(launch.arguments.iter().map(OsString::as_os_str));
        Ok((settings.chain(command.map(word)).collect::<Vec<_>>().join(" "), launch.warnings))
    }

    /// The program's exit status. Warnings go to `report` before it starts.
    pub fn run(&self, report: impl FnOnce(&Diagnostics)) -> Result<i32> {
        let no_file = |error: std::io::Error| {
            Diagnostic::error(
                Code::WriteFailed,
                format!("cannot write the prompt to a temporary file: {}", cause(&error)),
            )
            .with_help("set TMPDIR to a folder with room in it")
        };
        // Caught before the file exists, so that no signal can leave it behind.
        let mut signals =
            Signals::catch().map_err(|error| cannot_run(self.invocation.program, &error))?;
        let folder = platform::private_folder(
            tempfile::Builder::new().prefix(FOLDER_PREFIX),
            self.temporary_folder,
        )
        .map_err(no_file)?;
        let file = file_in(folder.path());
        let launch = self.invocation.plan(self.text, &file)?;
        platform::write_private(&file, &launch.text).map_err(no_file)?;
        report(&launch.warnings);

        let child = Command::new(self.invocation.program)
            .args(launch.arguments)
            .envs(launch.environment)
            .spawn();
        let status = child.and_then(|mut child| signals.wait(&mut child));
        drop(folder);
        signals.finish();
        status.map_err(|error| cannot_run(self.invocation.program, &error))
    }
}

fn file_in(folder: &Path) -> PathBuf {
    folder.join(format!("{ROLE}.md"))
}
