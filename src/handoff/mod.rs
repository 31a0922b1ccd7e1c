//! Getting a prompt to another program, whole.

mod adapters;
mod ask;
mod instruction_file;
mod launch;

pub use ask::ask;
pub use instruction_file::warnings_for_file;
pub use launch::Handoff;

use std::ffi::OsStr;
use std::io;

use crate::diagnostic::wording::{cause, quoted};
use crate::diagnostic::{Code, Diagnostic};

fn cannot_run(program: &OsStr, error: &io::Error) -> Diagnostic {
    let name = quoted(&program.to_string_lossy());
    match error.kind() {
        io::ErrorKind::NotFound => Diagnostic::error(
            Code::ProgramFailed,
            format!("cannot run {name}: the program was not found"),
        )
        .with_help(
            "install it, or give its path; a shell's aliases and functions are not seen here",
        ),
        _ => Diagnostic::error(Code::ProgramFailed, format!("cannot run {name}: {}", cause(error))),
    }
}
