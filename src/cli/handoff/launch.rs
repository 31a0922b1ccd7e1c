//! A command line and environment on their way to a program.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use super::arguments::{Argument, Syntax, is_among};
use super::environment::Environment;
use super::loan::Loan;
use crate::cli::platform::ARGUMENT_BYTES;
use promptc::ops::StartUp;
use promptc::system::Disk;
use promptc::wording::grouped;
use promptc::{Code, Diagnostic, Result};

pub(super) const PLACEHOLDER: &str = "{prompt_file}";

/// What becomes of the program's own system prompt.
#[derive(Clone, Copy, PartialEq)]
pub enum OwnPrompt {
    Keep,
    Replace,
}

/// A program that promptc can hand a prompt to.
pub(super) struct Program {
    pub name: &'static str,
    /// What `npx` and its like call it.
    pub package: &'static str,
    pub syntax: Syntax,
    pub adapt: fn(&mut Launch<'_>) -> Result<()>,
    /// Where it looks for instruction files when it is started like this, if it does.
    pub reads: fn(&Launch<'_>) -> Result<Option<StartUp>>,
}

/// What is about to be run, for an adapter to adjust.
pub(super) struct Launch<'a> {
    /// What the file will hold.
    pub text: String,
    pub own_prompt: OwnPrompt,
    pub file: &'a Path,
    /// The user gave the file to a flag, so an adapter only checks.
    pub is_placed: bool,
    /// The program's own arguments, without a wrapper's.
    pub arguments: Vec<OsString>,
    /// The same, as read before an adapter adds to them.
    pub typed: Vec<Argument>,
    /// The command that is run, and a wrapper's arguments: all that precedes the program's own.
    pub starter: Vec<OsString>,
    /// The command is only shown, so nothing may be started to plan it.
    pub is_dry_run: bool,
    pub inherited: Environment,
    /// What is set on top of that.
    pub environment: Vec<(&'static str, OsString)>,
    pub loan: Option<Loan>,
    /// A second file in the prompt's private folder, with its text.
    pub companion: Option<(&'static str, String)>,
}

impl Launch<'_> {
    /// The last of these flags that the user passed, which is the one that counts.
    pub fn last_of(&self, flags: &str) -> Option<Argument> {
        self.typed.iter().rfind(|argument| is_among(flags, &argument.flag)).cloned()
    }

    /// The words that stand alone, where a subcommand would be. Empty past the last.
    pub fn word(&self, index: usize) -> String {
        let mut words = self.typed.iter().filter(|word| word.flag.is_empty() && !word.is_literal);
        words.nth(index).map(Argument::text).unwrap_or_default().to_owned()
    }

    pub fn insert(&mut self, at: usize, flag: &str, value: impl Into<OsString>) {
        self.arguments.splice(at..at, [flag.into(), value.into()]);
    }

    /// Call it before `insert`, which moves the words.
    pub fn set_value(&mut self, argument: &Argument, value: impl AsRef<OsStr>) {
        let mut word = OsString::from(&argument.prefix);
        word.push(value);
        self.arguments[argument.at] = word;
    }

    /// Takes out flags with their values. Each is a word or two of its own, and they are in order.
    pub fn remove(&mut self, arguments: &[Argument]) {
        for argument in arguments.iter().rev() {
            self.arguments.drain(argument.start()..=argument.at);
        }
    }

    /// That of the prompt's private folder, which no other run has.
    pub fn run_name(&self) -> String {
        let name = self.file.parent().and_then(Path::file_name);
        name.unwrap_or_default().to_string_lossy().into_owned()
    }

    /// For a program that takes one text where the user gave another: theirs follows the prompt.
    pub fn add_text(&mut self, text: &str) {
        let gap = match self.text.chars().last() {
            None => "",
            Some('\n') => "\n",
            Some(_) => "\n\n",
        };
        self.text.extend([gap, text]);
    }

    pub fn add_file(&mut self, path: &Path) -> Result<()> {
        let missing = || {
            Diagnostic::error(
                Code::ReadFailed,
                format!("cannot read {}: no such file or directory", path.display()),
            )
        };
        self.add_text(&Disk.read_text(path)?.ok_or_else(missing)?);
        Ok(())
    }

    /// The real path of a folder that is named from the current one.
    pub fn folder(&self, path: impl AsRef<Path>) -> PathBuf {
        let path = self.inherited.current_folder.join(path);
        dunce::canonicalize(&path).unwrap_or(path)
    }
}

/// The refusal to start a program that would drop or change the prompt.
pub(super) fn undelivered<T>(message: impl Into<String>, help: &str) -> Result<T> {
    Err(Diagnostic::error(Code::PromptNotDelivered, message).with_help(help))
}

/// For a subcommand such as `login`.
pub(super) fn takes_no_prompt<T>(command: &str, others: &str) -> Result<T> {
    undelivered(
        format!("`{command}` takes no system prompt"),
        &format!("run it without promptc, or use {others}"),
    )
}

/// For a command that takes the prompt itself as an argument, and not a file.
pub(super) fn fit_in_argument(command: &str, word: &str, help: &str) -> Result<()> {
    if word.len() <= ARGUMENT_BYTES {
        return Ok(());
    }
    let (size, limit) = (grouped(word.len()), grouped(ARGUMENT_BYTES));
    let message = format!(
        "{command} takes the prompt only as an argument, which holds {limit} bytes, and this needs {size}"
    );
    Err(Diagnostic::error(Code::ProgramFailed, message).with_help(help))
}
