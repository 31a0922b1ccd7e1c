//! The error for a program that cannot be started.

use std::ffi::OsStr;
use std::io;

use promptc::wording::{cause, quoted};
use promptc::{Code, Diagnostic};

pub(super) fn cannot_run(program: &OsStr, error: &io::Error) -> Diagnostic {
    let name = quoted(&program.to_string_lossy());
    match error.kind() {
        io::ErrorKind::NotFound => Diagnostic::error(
            Code::ProgramFailed,
            format!("cannot run {name}: the program was not found"),
        )
        .with_help(
            "install it, or give its path; a shell's aliases and functions are not seen here",
        ),
        io::ErrorKind::InvalidInput if cfg!(windows) => Diagnostic::error(
            Code::ProgramFailed,
            format!(
                "cannot run {name}: a `.cmd` or `.bat` file takes no line break in an argument"
            ),
        )
        .with_help("give that text on standard input"),
        _ => Diagnostic::error(Code::ProgramFailed, format!("cannot run {name}: {}", cause(error))),
    }
}
