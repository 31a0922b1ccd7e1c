//! Asking git.

mod command;

pub use command::Git;
