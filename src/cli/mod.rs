//! The command line: one file for each command, and all the printing.

mod add;
mod apply;
mod build;
mod check;
mod commands;
mod completion;
mod console;
mod diff;
mod edit;
mod edits;
mod exec;
mod explain;
mod flags;
mod generate;
mod handoff;
mod help;
mod history;
mod host;
mod import;
mod init;
mod list;
mod migrate;
mod outcome;
mod overlays;
mod pager;
mod platform;
mod reference;
mod render;
mod reporter;
mod serve;
mod start;
mod update;
mod users_program;
mod variables;

use flags::OutputFormat;
use outcome::Outcome;

pub use commands::Cli;
pub use console::Console;
pub use outcome::{Failure, Status};
