//! A program that the user names in a variable, such as their editor or pager.

#![allow(clippy::disallowed_types, reason = "this starts the user's program")]

use std::io::{self, Write};
use std::process::{Command, Stdio};

use super::platform::{self, Signals};

/// A line with none of these is the name of a program.
const SHELL_SIGNS: &str = "|&;<>()$`\\\"' \t\n*?[#~=%";

/// As git reads it: a line for the shell, after which further arguments stay whole.
pub(super) fn command(line: &str) -> Command {
    let words = if !line.contains(|sign: char| SHELL_SIGNS.contains(sign)) {
        Vec::new()
    } else if cfg!(unix) {
        vec!["/bin/sh".into(), "-c".into(), format!("{line} \"$@\""), line.to_owned()]
    } else {
        shlex::split(&line.replace('\\', "\\\\")).unwrap_or_default()
    };
    let mut command = platform::command(words.first().map_or(line, String::as_str).as_ref());
    command.args(words.iter().skip(1));
    command
}

/// Gives its exit status. The caller holds `signals` until it has cleaned up, as Ctrl-C is meant
/// for the program.
pub(super) fn run(
    command: &mut Command,
    input: Option<&str>,
    signals: &mut Signals,
) -> io::Result<i32> {
    if input.is_some() {
        command.stdin(Stdio::piped());
    }
    let mut child = command.spawn()?;
    std::thread::scope(|threads| {
        if let Some((mut pipe, text)) = child.stdin.take().zip(input) {
            // The reader may leave before the end.
            threads.spawn(move || _ = pipe.write_all(text.as_bytes()));
        }
        signals.wait(&mut child)
    })
}
