//! Counting tokens in WebAssembly that is built without the feature `vocabulary`.

use crate::compose::{Prompt, Tokenizer};
use crate::diagnostic::{Diagnostic, Result};

/// Has `read` give the tables when tokens are first counted. It gets the name of a file that this
/// crate's build script wrote in its `OUT_DIR`.
pub fn read_vocabulary_with(read: fn(&str) -> Result<Vec<u8>, Diagnostic>) {
    Tokenizer::read_tables_with(read);
}

/// What `Prompt::tokens` gives in other builds.
pub fn tokens_of(prompt: &Prompt) -> Result<usize, Diagnostic> {
    Tokenizer::ensure_available()?;
    Ok(prompt.texts().map(|text| Tokenizer.count(text)).sum())
}
