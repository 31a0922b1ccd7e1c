//! A command line and environment on their way to a program.

use std::ffi::OsString;
use std::path::Path;

use crate::diagnostic::{Code, Diagnostic, Diagnostics};

pub(super) const PLACEHOLDER: &str = "{prompt_file}";
/// The file's name, without `.md`.
pub(super) const ROLE: &str = "promptc";

/// What is about to be run, for an adapter to adjust.
pub(super) struct Launch<'a> {
    pub text: &'a str,
    pub replace: bool,
    pub file: &'a Path,
    /// What the file holds ahead of the prompt.
    pub preamble: &'static str,
    pub arguments: Vec<OsString>,
    pub environment: Vec<(&'static str, OsString)>,
    pub warnings: Diagnostics,
}

impl Launch<'_> {
    pub fn prepend(&mut self, arguments: [OsString; 2]) {
        self.arguments.splice(0..0, arguments);
    }

    /// The first of these flags that the user passed.
    pub fn first_of(&self, flags: &[&'static str]) -> Option<&'static str> {
        let typed = self.arguments.iter().take_while(|argument| *argument != "--");
        let mut names = typed.filter_map(|argument| argument.to_str()?.split('=').next());
        names.find_map(|name| flags.iter().copied().find(|flag| *flag == name))
    }

    pub fn warn(&mut self, message: String, help: &str) {
        self.warnings.push(Diagnostic::warning(Code::PromptNotDelivered, message).with_help(help));
    }
}
