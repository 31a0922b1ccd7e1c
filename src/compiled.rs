//! The result of one compile.

use std::path::Path;

use crate::compose::Prompt;
use crate::diagnostic::{Diagnostic, Diagnostics, Result};
use crate::load::Reads;

/// What one compile gave: the prompt if there is one, the diagnostics, and the files that it read.
///
/// ```
/// use promptc::{Request, Workspace};
///
/// let compiled = Workspace::open(".")?.compile(&Request::new().without("no-such-id"));
/// for diagnostic in compiled.diagnostics() {
///     println!("{}: {diagnostic}", diagnostic.code());
/// }
/// assert!(compiled.files().any(|path| path.ends_with("personas/default.toml")));
/// # Ok::<(), promptc::Diagnostic>(())
/// ```
#[derive(Debug)]
#[must_use]
pub struct Compiled {
    pub(crate) outcome: Result<Prompt, Diagnostics>,
    pub(crate) reads: Reads,
}

impl Compiled {
    /// The prompt, or else the first error. [`diagnostics`](Self::diagnostics) has all of them.
    pub fn prompt(&self) -> Result<&Prompt, Diagnostic> {
        self.outcome.as_ref().map_err(Diagnostics::first_error)
    }

    /// Every error and warning, in the order found. There can be warnings beside a prompt.
    pub fn diagnostics(&self) -> impl Iterator<Item = &Diagnostic> {
        match &self.outcome {
            Ok(prompt) => prompt.warnings.iter(),
            Err(errors) => errors.iter(),
        }
    }

    /// The real path of each file whose content this compile used, once, also if it then failed.
    /// Built-in files have no path, and are left out.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.reads
            .files()
            .filter_map(|source| source.path.as_deref())
            .filter(|path| path.has_root())
    }

    /// The prompt, or else every error, with the warnings that were found beside them.
    pub fn into_result(self) -> Result<Prompt, Diagnostics> {
        self.outcome
    }
}
