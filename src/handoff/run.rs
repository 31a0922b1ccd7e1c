//! Running a program with the prompt in a private file that does not outlast it.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::Command;

use super::adapters;
use super::failure::cannot_run;
use super::launch::{Launch, PLACEHOLDER, ROLE};
use crate::diagnostic::wording::{cause, shell_word};
use crate::diagnostic::{Code, Diagnostic, Diagnostics, Result};
use crate::platform::{self, Signals};

const FOLDER_PREFIX: &str = "promptc-";

pub struct Handoff<'a> {
    pub text: &'a str,
    pub program: &'a OsStr,
    pub arguments: &'a [OsString],
    /// In place of the program's own prompt, where it can also add to it.
    pub replace: bool,
    /// Where the prompt's private folder is made.
    pub temporary_folder: &'a Path,
}

impl Handoff<'_> {
    /// The command as a shell would take it. Nothing is created.
    pub fn describe(&self) -> (String, Diagnostics) {
        let file = file_in(&self.temporary_folder.join(format!("{FOLDER_PREFIX}XXXXXX")));
        let launch = self.plan(&file);
        let word = |word: &OsStr| shell_word(&word.to_string_lossy());
        let settings =
            launch.environment.iter().map(|(name, value)| format!("{name}={}", word(value)));
        let command =
            std::iter::once(self.program).chain(launch.arguments.iter().map(OsString::as_os_str));
        (settings.chain(command.map(word)).collect::<Vec<_>>().join(" "), launch.warnings)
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
        let mut signals = Signals::catch().map_err(|error| cannot_run(self.program, &error))?;
        let folder = platform::private_folder(
            tempfile::Builder::new().prefix(FOLDER_PREFIX),
            self.temporary_folder,
        )
        .map_err(no_file)?;
        let file = file_in(folder.path());
        let launch = self.plan(&file);
        platform::write_private(&file, &[launch.preamble, self.text].concat()).map_err(no_file)?;
        report(&launch.warnings);

        let child =
            Command::new(self.program).args(launch.arguments).envs(launch.environment).spawn();
        let status = child.and_then(|mut child| signals.wait(&mut child));
        drop(folder);
        signals.finish();
        status.map_err(|error| cannot_run(self.program, &error))
    }

    fn plan<'a>(&'a self, file: &'a Path) -> Launch<'a> {
        let filled = |argument: &OsString| {
            let pieces =
                argument.to_str().filter(|text| text.contains(PLACEHOLDER))?.split(PLACEHOLDER);
            Some(pieces.map(OsStr::new).collect::<Vec<_>>().join(file.as_os_str()))
        };
        let mut launch = Launch {
            text: self.text,
            replace: self.replace,
            file,
            preamble: "",
            arguments: self
                .arguments
                .iter()
                .map(|typed| filled(typed).unwrap_or_else(|| typed.clone()))
                .collect(),
            environment: vec![("PROMPTC_PROMPT_FILE", file.into())],
            warnings: Diagnostics::default(),
        };
        if launch.arguments == self.arguments {
            let name = Path::new(self.program).file_stem().unwrap_or_default();
            adapters::adapt(&mut launch, &name.to_string_lossy());
        }
        launch
    }
}

fn file_in(folder: &Path) -> PathBuf {
    folder.join(format!("{ROLE}.md"))
}
