//! From the words of a command line to the command that runs.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::error::{ContextKind, ContextValue};
use clap::{CommandFactory, Parser};

use super::commands::{Cli, Command};
use super::{Console, Outcome, help, host};

impl Cli {
    /// The error is clap's own, and may be a request for help.
    ///
    /// `exec a --var x=1 b -- llm` is read as `exec --cfg=a --var x=1 --cfg=b -- llm`. Only clap
    /// can tell a persona from a flag's value, so it finds them one at a time.
    pub fn from_words(mut words: Vec<OsString>) -> Result<Cli, clap::Error> {
        let mut cli = Cli::parsed(&words)?;
        let Command::Exec(exec) = &mut cli.command else { return Ok(cli) };
        let Some(other_reading) = exec.other_reading(&words) else {
            exec.lacks_dashes = exec.first_word_in(&words).is_some();
            return Ok(cli);
        };
        while let Command::Exec(exec) = &cli.command
            && let Some(place) = exec.first_persona_in(&words)
        {
            words[place] = ["--cfg=".as_ref(), words[place].as_os_str()].into_iter().collect();
            cli = Cli::parsed(&words).map_err(|mut error| {
                if other_reading.is_likely {
                    let tip = ContextValue::StyledStrs(vec![other_reading.help.clone().into()]);
                    error.insert(ContextKind::Suggested, tip);
                }
                error
            })?;
        }
        if let Command::Exec(exec) = &mut cli.command {
            exec.other_reading = Some(other_reading);
        }
        Ok(cli)
    }

    fn parsed(words: &[OsString]) -> Result<Cli, clap::Error> {
        Cli::try_parse_from(words).map_err(|plain| {
            // Only a second reading pays for laying out the help.
            let program = help::with_groups(Cli::command()).color(help::colour_among(words));
            program.try_get_matches_from(words).err().unwrap_or(plain)
        })
    }

    pub fn console(&self) -> Console {
        Console::new(self.color, !self.no_pager)
    }

    pub fn run(self, console: &Console) -> Outcome {
        let mut start = if matches!(self.command, Command::Serve(_)) {
            host::named_folder()
        } else {
            PathBuf::new()
        };
        if let Some(folder) = &self.folder {
            host::change_folder(folder)?;
            start.push(folder);
        }
        // These take no path and start no program, so they can simply go there.
        if let (Command::Init(_) | Command::Import(_), Some(folder)) =
            (&self.command, &self.workspace)
        {
            host::change_folder(folder)?;
        }
        let outcome = self.run_command(&start, console);
        let shown = console.show_held();
        outcome.and_then(|status| shown.map(|()| status))
    }
}
