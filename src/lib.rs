//! A compiler for LLM system prompts. It layers a base prompt, personas and knowledge, all kept in
//! files, into the text that a model receives.
//!
//! ```
//! use promptc::{Request, Workspace};
//!
//! let workspace = Workspace::open(".")?;
//! let compiled = workspace.compile(&Request::new().cfg("personas/reviewer"));
//! println!("{}", compiled.prompt()?.text());
//! # Ok::<(), promptc::Diagnostic>(())
//! ```
//!
//! The library never prints or exits. It reads no environment variable, clock or standard input,
//! so the same files and the same [`Request`] give the same prompt.
//!
//! The default feature, `cli`, builds the `promptc` program. Turn it off to use the library alone.

#![deny(missing_docs)]
#![deny(clippy::unwrap_used, clippy::expect_used, clippy::panic, clippy::unreachable)]
#![deny(clippy::disallowed_methods, clippy::disallowed_types)]
#![deny(clippy::exit, clippy::print_stdout, clippy::print_stderr)]

mod agents;
mod body;
mod body_patch;
mod bounded;
mod build;
mod cache;

mod compile;
mod compiled;
mod compose;
mod config;
mod conversation;
mod diagnostic;
mod diff;
mod digest;

mod edits;
mod import;
mod limits;
mod lints;
mod load;
mod merge;
mod near_misses;
pub mod ops;
mod order;
mod origin;
mod output;
mod parallel;
mod partials;
mod plan;
mod preload;
mod request;
mod section;
mod source;
mod stored;
mod syntax;
pub mod system;
mod template;
mod text;
mod variants;
mod workspace;
mod writing;

pub use body::Body;
pub use body_patch::{BodyEdit, BodyPatch, BodyValue, BodyView};
pub use compiled::Compiled;
pub use compose::{Dropped, Message, Prompt, PromptCopy, PromptEntry};
pub use diagnostic::{Code, Diagnostic, Diagnostics, Excerpt, Result, Severity, wording};
pub use load::Options;
pub use origin::Location;
pub use output::Look;
pub use request::{CommandLine, Request, Variable};
pub use template::{Data, HostObject, HostValue, Shape};
pub use workspace::Workspace;

/// Has `cargo test` compile the manual's Rust examples.
#[cfg(doctest)]
#[allow(rustdoc::invalid_codeblock_attributes, reason = "a title names the example's file")]
#[doc = include_str!("../docs/library.md")]
struct Manual;
