//! Reading a command line that stops at the cursor.

use std::path::{Path, PathBuf};

use clap::{Arg, ArgMatches, Command, FromArgMatches};

use crate::cli::flags::Roots;
use crate::cli::{host, overlays};

/// Marks the cursor. No argument can hold it.
const CURSOR: char = '\0';

const FLAGS_THAT_TAKE_NAMES: [&str; 3] = ["cfg", "left", "right"];
/// The others share one argument for personas.
const COMMANDS_THAT_TAKE_NAMES: [&str; 2] = ["exec", "edit"];

/// A line in words, without the shell's quotes. Nothing in it is expanded.
pub struct Words {
    pub before: Vec<String>,
    /// What the word at the cursor holds so far.
    pub last: String,
    pub open_quote: Option<char>,
}

impl Words {
    pub fn of(line: &str) -> Option<Self> {
        [None, Some('\''), Some('"')].into_iter().find_map(|open_quote| {
            let closed: String = line.chars().chain([CURSOR]).chain(open_quote).collect();
            let mut before = shlex::split(&closed)?;
            let last = before.pop()?.strip_suffix(CURSOR)?.to_owned();
            Some(Words { before, last, open_quote })
        })
    }
}

/// A place on the line where an overlay can be named.
pub struct NameAtCursor {
    /// The start of the name, without any `--cfg=` before it.
    pub typed: String,
    /// The value of `-C`.
    pub folder: Option<PathBuf>,
    pub roots: Roots,
}

impl NameAtCursor {
    /// The program's own parser says which argument the cursor is in.
    pub fn at_end_of(words: &Words, program: Command) -> Option<Self> {
        if words.before.iter().any(|word| word == "--") {
            return None;
        }
        let line = words.before.iter().cloned().chain([format!("{}{CURSOR}", words.last)]);
        let mut program = program.ignore_errors(true);
        let all = program.try_get_matches_from_mut(line).ok()?;
        let (name, matches) = all.subcommand()?;
        let takes_names = |argument: &&Arg| match argument.get_long() {
            Some(flag) => FLAGS_THAT_TAKE_NAMES.contains(&flag),
            None if argument.get_id() == overlays::PERSONAS => true,
            None => argument.is_positional() && COMMANDS_THAT_TAKE_NAMES.contains(&name),
        };
        let arguments = program.find_subcommand(name)?.get_arguments();
        let typed = arguments.filter(takes_names).find_map(|one| value_at_cursor(matches, one))?;
        let folder = all.try_get_one::<PathBuf>("folder").ok()?.map(|path| with_home(path));
        let mut roots = Roots::from_arg_matches(matches).ok()?;
        roots.workspace = roots.workspace.as_deref().map(with_home);
        (!typed.starts_with('-')).then_some(NameAtCursor { typed, folder, roots })
    }
}

fn value_at_cursor(matches: &ArgMatches, argument: &Arg) -> Option<String> {
    let last = matches.try_get_raw(argument.get_id().as_str()).ok()??.next_back()?;
    Some(last.to_str()?.strip_suffix(CURSOR)?.to_owned())
}

/// The shell has not expanded `~` yet.
fn with_home(path: &Path) -> PathBuf {
    match (path.strip_prefix("~"), host::home()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => path.to_owned(),
    }
}
