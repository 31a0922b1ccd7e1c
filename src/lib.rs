//! A compiler for LLM system prompts. The public interface is the command line and the file
//! formats; `docs/architecture.md` maps the code.

#![deny(clippy::unwrap_used, clippy::expect_used, clippy::panic, clippy::unreachable)]

mod check;
#[doc(hidden)]
pub mod cli;
mod compile;
mod compose;
mod config;
mod diagnostic;
mod diff;
mod handoff;
mod limits;
mod load;
mod merge;
mod migrate;
mod origin;
mod output;
mod platform;
mod source;
mod store;
mod text;

pub use diagnostic::{Diagnostic, Severity};
pub use origin::Location;
