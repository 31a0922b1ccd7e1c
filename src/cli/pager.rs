//! Showing a long result in the user's pager.

use std::io;

use terminal_size::{Height, Width, terminal_size_of};
use unicode_width::UnicodeWidthStr;

use super::platform::Signals;
use super::{host, users_program};

/// What a shell gives for a program that it cannot find or run.
const NOT_STARTED: [i32; 2] = [126, 127];

/// Returns whether a pager took the text. One that fits on the screen needs none.
pub(super) fn show(text: &str) -> bool {
    let pager = host::variable("PROMPTC_PAGER").or_else(|| host::variable("PAGER"));
    let pager = pager.as_deref().unwrap_or("less").trim();
    if ["", "cat"].contains(&pager) || fits_on_screen(text) {
        return false;
    }
    let mut command = users_program::command(pager);
    if host::variable("LESS").is_none() {
        command.env("LESS", "FRX");
    }
    let Ok(mut signals) = Signals::catch() else { return false };
    let status = users_program::run(&mut command, Some(text), &mut signals);
    signals.finish();
    status.is_ok_and(|status| !NOT_STARTED.contains(&status))
}

fn fits_on_screen(text: &str) -> bool {
    let (Width(columns), Height(rows)) =
        terminal_size_of(io::stdout()).unwrap_or((Width(80), Height(24)));
    let rows_of = |line: &str| {
        let width: usize = anstream::adapter::strip_str(line).map(UnicodeWidthStr::width).sum();
        width.div_ceil(usize::from(columns).max(1)).max(1)
    };
    // The shell's prompt needs a row too.
    text.lines().take(rows.into()).map(rows_of).sum::<usize>() < usize::from(rows)
}
