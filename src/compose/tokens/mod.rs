//! Counting tokens, from tables that build.rs lays out, so that nothing is loaded first.

mod count;
mod layout;
mod long_piece;
mod merger;
mod split;
mod tables;

pub use count::{Counter, TOKENIZER, Tokenizer};
