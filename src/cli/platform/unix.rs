//! Signals and private files on Linux, macOS and the other Unixes.

use std::ffi::{OsStr, c_int};
use std::fs::{self, File, Permissions};
use std::io;
use std::os::unix::fs::{OpenOptionsExt, PermissionsExt};
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::{Child, Command};

use rustix::process::{Pid, Signal, kill_process};
use signal_hook::consts::{
    FORBIDDEN, SIGCHLD, SIGCONT, SIGINT, SIGPIPE, SIGQUIT, SIGTERM, SIGTSTP, SIGTTIN, SIGTTOU,
    SIGURG, SIGWINCH,
};
use signal_hook::iterator::SignalsInfo;
use signal_hook::iterator::exfiltrator::WithRawSiginfo;

/// Linux's `si_code` for a signal that the terminal raised.
const SI_KERNEL: c_int = 0x80;
/// The last of Linux's real-time signals.
const LAST_SIGNAL: c_int = 64;
/// These do not end promptc.
const HARMLESS: [c_int; 7] = [SIGCONT, SIGPIPE, SIGTSTP, SIGTTIN, SIGTTOU, SIGURG, SIGWINCH];

/// The most that a prompt may take as one argument: Linux's 128 KiB, less room for a flag's name.
pub const ARGUMENT_BYTES: usize = 131_000;

/// The program that a shell would start under this name.
pub fn command(program: &OsStr) -> Command {
    Command::new(program)
}

pub fn private_folder(
    builder: &mut tempfile::Builder<'_, '_>,
    parent: &Path,
) -> io::Result<tempfile::TempDir> {
    builder.permissions(Permissions::from_mode(0o700)).tempdir_in(parent)
}

pub fn create_private(path: &Path) -> io::Result<File> {
    File::options().write(true).create_new(true).mode(0o600).open(path)
}

/// Holds back the signals that would end promptc, so that it outlives its child and cleans up.
pub struct Signals {
    caught: SignalsInfo<WithRawSiginfo>,
    interrupted: bool,
}

impl Signals {
    pub fn catch() -> io::Result<Self> {
        let caught = SignalsInfo::new([SIGINT, SIGQUIT, SIGTERM, SIGCHLD])?;
        let ignored = ignored_signals();
        for signal in 1..=LAST_SIGNAL {
            let is_ignored = ignored & (1 << (signal - 1)) != 0;
            if !is_ignored && !HARMLESS.contains(&signal) && !FORBIDDEN.contains(&signal) {
                // This fails for a number that the system lacks, or keeps for itself.
                let _ = caught.add_signal(signal);
            }
        }
        Ok(Signals { caught, interrupted: false })
    }

    /// Waits for the child, passing signals on. Returns its status as a shell would give it.
    pub fn wait(&mut self, child: &mut Child) -> io::Result<i32> {
        let mut keyboard_interrupt = false;
        loop {
            if let Some(status) = child.try_wait()? {
                let late = self.caught.pending().any(|info| is_typed(info.si_signo, info.si_code));
                self.interrupted = (keyboard_interrupt || late) && status.signal() == Some(SIGINT);
                return Ok(status.code().unwrap_or(128 + status.signal().unwrap_or(0)));
            }
            for info in self.caught.wait().filter(|info| info.si_signo != SIGCHLD) {
                // The terminal has told the child itself, and a second Ctrl-C often means "quit".
                if is_typed(info.si_signo, info.si_code) {
                    keyboard_interrupt = true;
                } else {
                    // A real-time signal has no name to be sent by, and would have ended promptc.
                    let signal = Signal::from_named_raw(info.si_signo).unwrap_or(Signal::TERM);
                    let _ = kill_process(Pid::from_child(child), signal);
                }
            }
        }
    }

    /// Dies of Ctrl-C if the child did: only that stops a shell loop around promptc.
    pub fn finish(self) {
        if self.interrupted {
            let _ = signal_hook::low_level::emulate_default_handler(SIGINT);
        }
    }
}

fn is_typed(signal: c_int, code: c_int) -> bool {
    matches!(signal, SIGINT | SIGQUIT) && (code == SI_KERNEL || !cfg!(target_os = "linux"))
}

/// A bit for each. Catching one, such as the hangup under `nohup`, would expose the child to it.
fn ignored_signals() -> u64 {
    let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
    mask.and_then(|mask| u64::from_str_radix(mask.trim(), 16).ok()).unwrap_or(0)
}
