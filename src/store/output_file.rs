//! A file that holds a prompt, and is written only when the prompt changes.

use std::path::Path;

use super::atomic;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::limits;
use crate::source::{Files, decode, disk};

pub struct OutputFile<'a> {
    path: &'a Path,
    /// `None` if there is no such file. One that cannot be read can still be replaced.
    text: Result<Option<String>>,
}

impl<'a> OutputFile<'a> {
    /// Refuses a file that the prompt was made from.
    pub fn new(files: &Files, path: &'a Path) -> Result<Self> {
        let name = path.to_string_lossy();
        if files.find(&files.cwd.join(path))?.is_some_and(|found| files.was_read(&found.path)) {
            let message = format!("{name} is one of the files that this prompt is made from");
            return Err(Diagnostic::error(Code::OutputIsInput, message).with_help(
                "writing it would destroy that text, or repeat it each time; choose another file",
            ));
        }
        let read = || {
            let bytes = files.read_uncached(path, 2 * limits::PROMPT_BYTES);
            decode(&name, bytes.map_err(|error| disk::unreadable(&name, &error))?)
        };
        Ok(OutputFile { path, text: path.is_file().then(read).transpose() })
    }

    /// Git may have given the file other line ends, which does not make it stale.
    pub fn holds(&self, wanted: &str) -> bool {
        matches!(&self.text, Ok(Some(text)) if text == wanted || *text == wanted.replace("\r\n", "\n"))
    }

    pub fn write(self, wanted: &str) -> Result<()> {
        atomic::write(self.path, wanted.as_bytes())
    }

    pub fn into_text(self) -> Result<Option<String>> {
        self.text
    }
}
