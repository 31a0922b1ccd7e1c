//! A compiler for LLM system prompts. The public interface is the command line and the file
//! formats; `docs/architecture.md` maps the code.

#![deny(clippy::unwrap_used, clippy::expect_used, clippy::panic, clippy::unreachable)]
#![deny(clippy::disallowed_methods, clippy::exit, clippy::print_stdout, clippy::print_stderr)]

mod cache;
mod check;
#[doc(hidden)]
pub mod cli;
mod compile;
mod compose;
mod config;
mod conversation;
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
mod request;
mod source;
mod store;
mod text;
mod workspace;

pub use diagnostic::{Diagnostic, Severity};
pub use load::Options;
pub use origin::Location;
pub use request::Request;
pub use workspace::{Compiled, Workspace};
