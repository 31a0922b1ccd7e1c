//! Putting a text to a program, and taking its answer.

use std::ffi::{OsStr, OsString};
use std::io::{self, Read, Write};
use std::process::Stdio;

use super::failure::cannot_run;
use crate::cli::platform;
use promptc::wording::quoted;
use promptc::{Code, Diagnostic, Result};

/// As for a file, since the answer is stored in one.
const ANSWER_MIB: usize = 64;
const ANSWER_BYTES: usize = ANSWER_MIB << 20;

/// Writes `question` to its standard input, and returns its standard output.
pub fn ask(program: &OsStr, arguments: &[OsString], question: &str) -> Result<Vec<u8>> {
    let failed = |error: io::Error| cannot_run(program, &error);
    let mut command = platform::command(program);
    let mut child = command
        .args(arguments)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .map_err(failed)?;
    let pipes = child.stdin.take().zip(child.stdout.take());
    let (mut input, output) = pipes.ok_or_else(|| failed(io::ErrorKind::BrokenPipe.into()))?;

    // From another thread, as a program may answer before it has read everything, or never read.
    let question = question.to_owned();
    std::thread::Builder::new()
        .spawn(move || input.write_all(question.as_bytes()))
        .map_err(failed)?;
    let mut answer = Vec::new();
    let read = output.take(ANSWER_BYTES as u64 + 1).read_to_end(&mut answer);
    if read.is_err() || answer.len() > ANSWER_BYTES {
        let _ = child.kill();
    }
    let status = child.wait().map_err(failed)?;
    if read.map_err(failed)? > ANSWER_BYTES {
        return Err(Diagnostic::error(
            Code::TooLarge,
            format!("the program's answer is over the limit of {ANSWER_MIB} MiB"),
        ));
    }
    if !status.success() {
        return Err(Diagnostic::error(
            Code::ProgramFailed,
            format!("{} failed ({status})", quoted(&program.to_string_lossy())),
        ));
    }
    Ok(answer)
}
