//! Running a program with the prompt in a private file that does not outlast it.

use std::ffi::{OsStr, OsString};
use std::io::Write;
use std::path::{Path, PathBuf};

use super::environment::Environment;
use super::failure::cannot_run;
use super::loan::{Loan, PREFIX, Placed};
use super::plan::Invocation;
use crate::cli::platform::{self, Signals};
use promptc::wording::{cause, shell_word};
use promptc::{Code, Diagnostic, Diagnostics, Result};

pub struct Handoff<'a> {
    pub text: &'a str,
    pub invocation: Invocation<'a>,
    /// Where the prompt's private folder is made.
    pub temporary_folder: &'a Path,
    pub environment: &'a Environment,
}

impl Handoff<'_> {
    /// The command as a shell would take it. Nothing is created.
    pub fn describe(&self) -> Result<String> {
        let file = file_in(&self.temporary_folder.join(format!("{PREFIX}XXXXXX")));
        let launch = self.invocation.plan(self.text, &file, self.environment)?;
        let word = |word: &OsStr| shell_word(&word.to_string_lossy());
        let settings =
            launch.environment.iter().map(|(name, value)| format!("{name}={}", word(value)));
        let command = std::iter::once(self.invocation.program)
            .chain(launch.arguments.iter().map(OsString::as_os_str));
        Ok(settings.chain(command.map(word)).collect::<Vec<_>>().join(" "))
    }

    /// The program's exit status. Warnings go to `report` once it has ended.
    pub fn run(&self, report: impl Fn(&Diagnostics)) -> Result<i32> {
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
            tempfile::Builder::new().prefix(PREFIX),
            self.temporary_folder,
        )
        .map_err(no_file)?;
        // The program may work in another folder.
        let file = file_in(&self.environment.current_folder.join(folder.path()));
        let launch = self.invocation.plan(self.text, &file, self.environment)?;
        let companion =
            launch.companion.iter().map(|(name, text)| (folder.path().join(name), text));
        for (path, text) in companion.chain([(file.clone(), &launch.text)]) {
            platform::create_private(&path)
                .and_then(|mut file| file.write_all(text.as_bytes()))
                .map_err(no_file)?;
        }
        let loan = launch.loan.map(Loan::place).transpose()?;

        let child = platform::command(self.invocation.program)
            .args(launch.arguments)
            .envs(launch.environment)
            .spawn();
        let status = child.and_then(|mut child| signals.wait(&mut child));
        if let Some(kept) = loan.and_then(Placed::take_back) {
            report(&kept.into());
        }
        drop(folder);
        signals.finish();
        status.map_err(|error| cannot_run(self.invocation.program, &error))
    }
}

fn file_in(folder: &Path) -> PathBuf {
    folder.join("promptc.md")
}
