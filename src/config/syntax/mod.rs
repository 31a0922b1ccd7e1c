//! Each file format, parsed into `Node`s.

mod fault;
mod file;
pub mod json;
pub mod toml;
mod toml_events;
mod toml_fault;
mod toml_prose;
#[cfg(test)]
mod toml_tests;
mod toml_tree;
pub mod yaml;

use fault::{malformed, too_deep};
pub use file::parse;
