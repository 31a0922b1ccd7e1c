//! One file that is not as a build would leave it.

use std::path::PathBuf;

use super::region::{BEGIN, END};
use crate::diagnostic::wording::listed;
use crate::diagnostic::{Code, Diagnostic};

const SOURCES_NAMED: usize = 5;

/// Who wrote the text that is to go.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Author {
    Build,
    /// A build wrote the file, and then someone changed it.
    Editor,
    Person,
}

pub struct Change {
    /// From the workspace.
    pub path: PathBuf,
    /// `None` if the file is missing.
    pub old: Option<Vec<u8>>,
    /// `None` if the file is to be deleted.
    pub new: Option<Vec<u8>>,
    pub author: Author,
    /// Its source has gone.
    pub is_left_over: bool,
    pub(super) real: PathBuf,
    pub(super) is_executable: bool,
    /// Only a marked region is promptc's.
    pub(super) has_region: bool,
    pub(super) sources: Vec<String>,
}

impl Change {
    pub fn name(&self) -> String {
        self.path.to_string_lossy().into_owned()
    }

    pub fn state(&self) -> &'static str {
        match self.author {
            Author::Editor => "edited",
            Author::Person => "hand-written",
            Author::Build if self.is_left_over => "left over",
            Author::Build if self.old.is_none() => "missing",
            Author::Build => "stale",
        }
    }

    /// Why only `--force` may make this change, if that is so.
    pub fn refusal(&self) -> Option<Diagnostic> {
        let name = self.name();
        let part = if self.has_region { format!("the marked part of {name}") } else { name };
        let message = match self.author {
            Author::Build => return None,
            Author::Editor => format!("{part} was edited after it was built"),
            Author::Person => format!("{part} holds text that no build wrote"),
        };
        let mut error = Diagnostic::error(Code::EditedOutput, message);
        let more = if self.sources.len() > SOURCES_NAMED { ", …" } else { "" };
        let sources = listed(self.sources.iter().take(SOURCES_NAMED));
        if self.is_left_over {
            error =
                error.with_help("its source has gone: move what you still need to another file");
        } else if !sources.is_empty() {
            error = error.with_help(format!("that text belongs in its source: {sources}{more}"));
        }
        if self.has_region {
            error = error.with_help("text outside the markers is yours, and stays");
        } else if self.author == Author::Person && self.name().ends_with(".md") {
            error = error
                .with_help("`promptc import` makes sources of the files that agents read")
                .with_help(format!("to keep the file, add the lines {BEGIN} and {END}"));
        }
        Some(error.with_help("--force goes on, and keeps a copy of what git does not have"))
    }
}
