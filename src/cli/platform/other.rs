//! Windows. `unix.rs` says what each function is for.

use std::ffi::OsStr;
use std::fs::File;
use std::io;
use std::path::Path;
use std::process::{Child, Command};
use std::sync::Arc;

/// A whole command line holds 32,767 characters.
pub const ARGUMENT_BYTES: usize = 30_000;

/// `Command` looks only for an `.exe`, and npm installs `claude` as `claude.cmd`.
pub fn command(program: &OsStr) -> Command {
    Command::new(which::which(program).unwrap_or_else(|_| program.into()))
}

/// The temporary folder is the user's own.
pub fn private_folder(
    builder: &mut tempfile::Builder<'_, '_>,
    parent: &Path,
) -> io::Result<tempfile::TempDir> {
    builder.tempdir_in(parent)
}

pub fn create_private(path: &Path) -> io::Result<File> {
    File::create_new(path)
}

/// The console gives Ctrl-C to the child itself; promptc only has to survive it.
pub struct Signals;

impl Signals {
    pub fn catch() -> io::Result<Self> {
        signal_hook::flag::register(signal_hook::consts::SIGINT, Arc::default())?;
        Ok(Signals)
    }

    pub fn wait(&mut self, child: &mut Child) -> io::Result<i32> {
        Ok(child.wait()?.code().unwrap_or(1))
    }

    pub fn finish(self) {}
}
