//! Counting tokens.

use crate::diagnostic::{Code, Diagnostic, Result};

pub const TOKENIZER: &str = "o200k_base";

#[derive(Clone, Copy)]
pub struct Tokenizer(&'static tiktoken::CoreBpe);

impl Tokenizer {
    /// The first call loads the vocabulary, which takes far longer than any render.
    pub fn load() -> Result<Self> {
        tiktoken::get_encoding(TOKENIZER).map(Tokenizer).ok_or_else(|| {
            Diagnostic::error(
                Code::Internal,
                format!("the {TOKENIZER} vocabulary cannot be loaded"),
            )
            .with_help("this build of promptc cannot count tokens; install it again")
        })
    }

    pub fn count(self, text: &str) -> usize {
        self.0.count(text)
    }
}
