//! What differs between operating systems in running another program.

#![allow(
    clippy::disallowed_methods,
    clippy::disallowed_types,
    reason = "private files and signals"
)]

#[cfg(not(unix))]
mod other;
#[cfg(unix)]
mod unix;

#[cfg(not(unix))]
pub use other::{ARGUMENT_BYTES, Signals, command, create_private, private_folder};
#[cfg(unix)]
pub use unix::{ARGUMENT_BYTES, Signals, command, create_private, private_folder};
