//! What promptc takes from its process: the current folder, the environment, the clock and standard
//! input. Only this file reads them, and the engine is handed the results.
#![expect(clippy::disallowed_methods)]

use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{env, io};

use jiff::tz::TimeZone;

use crate::cli::handoff::Environment;
use promptc::wording::{cause, quoted};
use promptc::{Code, Diagnostic, Result};
use promptc::{CommandLine, Options};

pub(super) fn change_folder(folder: &Path) -> Result<()> {
    env::set_current_dir(folder).map_err(|error| {
        let message = format!("cannot change to {}: {}", folder.display(), cause(&error));
        Diagnostic::error(Code::ReadFailed, message)
    })
}

pub(super) fn current_folder() -> Result<PathBuf> {
    env::current_dir().map_err(|error| {
        Diagnostic::error(
            Code::ReadFailed,
            format!("cannot find the current folder: {}", cause(&error)),
        )
    })
}

/// The current folder as the shell names it, through any links.
pub(super) fn named_folder() -> PathBuf {
    let real = env::current_dir().unwrap_or_default();
    let is_current = |named: &PathBuf| {
        named.is_absolute() && dunce::canonicalize(named).is_ok_and(|to| to == real)
    };
    path_in("PWD").filter(is_current).unwrap_or(real)
}

pub(super) fn standard_input() -> impl io::BufRead {
    io::stdin().lock()
}

/// What a program that promptc starts will inherit.
pub(super) fn environment() -> Result<Environment> {
    Ok(Environment {
        variables: env::vars_os().collect(),
        current_folder: current_folder()?,
        home: home(),
        config_folder: dirs::config_dir(),
        has_terminal: std::io::IsTerminal::is_terminal(&std::io::stdin()),
    })
}

pub(super) fn home() -> Option<PathBuf> {
    dirs::home_dir()
}

pub(super) fn temporary_folder() -> PathBuf {
    env::temp_dir()
}

pub(super) fn user_root() -> Option<PathBuf> {
    path_in("PROMPTC_CONFIG_DIR")
        .or_else(|| own_folder("XDG_CONFIG_HOME", ".config", dirs::config_dir))
}

/// Where promptc remembers things from one run to the next.
pub(super) fn state_folder() -> Option<PathBuf> {
    own_folder("XDG_STATE_HOME", ".local/state", dirs::data_local_dir)
}

fn own_folder(
    variable: &str,
    in_home: &str,
    on_windows: fn() -> Option<PathBuf>,
) -> Option<PathBuf> {
    // The same on macOS, where command-line tools are expected to look there too.
    let usual = || if cfg!(unix) { Some(home()?.join(in_home)) } else { on_windows() };
    // The XDG rules ignore a relative path, which would make a project's folder the user's own.
    Some(path_in(variable).filter(|path| path.is_absolute()).or_else(usual)?.join("promptc"))
}

pub(super) fn variable(name: &str) -> Option<String> {
    env::var(name).ok()
}

fn path_in(variable: &str) -> Option<PathBuf> {
    env::var_os(variable).filter(|value| !value.is_empty()).map(PathBuf::from)
}

/// What any workspace is told of this process.
pub(super) fn options() -> Options {
    home()
        .into_iter()
        .fold(Options::new(), Options::home)
        .folder_variables(path_in)
        .standard_input(|| Box::new(io::stdin().lock()))
}

/// The time of `SOURCE_DATE_EPOCH`, if that is set.
fn pinned_time() -> Result<Option<SystemTime>> {
    let Some(epoch) = env::var("SOURCE_DATE_EPOCH").ok().filter(|epoch| !epoch.is_empty()) else {
        return Ok(None);
    };
    let instant = epoch.parse().ok().and_then(|seconds| jiff::Timestamp::from_second(seconds).ok());
    instant.and_then(|instant| instant.try_into().ok()).map(Some).ok_or_else(|| {
        let message =
            format!("SOURCE_DATE_EPOCH must be seconds since 1970, not {}", quoted(&epoch));
        Diagnostic::error(Code::InvalidTime, message)
    })
}

/// Flags that have only their clock set. It stands still for the whole command.
pub(super) fn command_line(now: Option<String>) -> Result<CommandLine> {
    let mut flags = CommandLine::default();
    let pinned = if now.is_some() { None } else { pinned_time()? };
    // A pinned time gives the same bytes on every machine.
    if (now.is_none() && pinned.is_none()) || env::var_os("TZ").is_some() {
        flags.local_zone = Some(TimeZone::system);
    }
    (flags.now, flags.clock) = (now, Some(pinned.unwrap_or_else(SystemTime::now)));
    Ok(flags)
}

/// Gives the time to record for something that is stored, at the moment when it is, unless one was `typed`.
pub(super) fn clock(typed: Option<SystemTime>) -> Result<impl Fn() -> SystemTime + use<>> {
    let pinned = if typed.is_some() { typed } else { pinned_time()? };
    Ok(move || pinned.unwrap_or_else(SystemTime::now))
}
