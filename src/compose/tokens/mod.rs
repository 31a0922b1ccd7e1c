//! Counting tokens, from tables that build.rs lays out, so that nothing is loaded first.

mod count;
mod layout;
mod split;

pub use count::{TOKENIZER, Tokenizer};
