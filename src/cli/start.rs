//! From the words of a command line to the command that runs.

use std::ffi::OsString;

use clap::{CommandFactory, Parser};

use super::commands::{Cli, Command};
use super::first_word::FirstWord;
use super::{Console, Failure, Outcome, help, host};
use crate::diagnostic::{Code, Diagnostic, Diagnostics};

impl Cli {
    /// The error is clap's own, and may be a request for help.
    pub fn from_words(words: Vec<OsString>) -> Result<Cli, clap::Error> {
        match Cli::try_parse_from(&words) {
            Ok(cli) => Ok(Cli { words, ..cli }),
            // Only a second reading pays for laying out the help.
            Err(plain) => {
                let program = help::with_groups(Cli::command()).color(help::colour_among(&words));
                Err(program.try_get_matches_from(words).err().unwrap_or(plain))
            }
        }
    }

    pub fn console(&self) -> Console {
        Console::new(self.color)
    }

    pub fn run(self, console: &Console) -> Outcome {
        if let Some(folder) = &self.folder {
            host::change_folder(folder)?;
        }
        let first_word = match &self.command {
            Command::Exec(exec) if exec.first_word_in(&self.words).is_some() => {
                exec.classify_first_word(console)?
            }
            _ => FirstWord::Program,
        };
        if first_word == FirstWord::Program {
            return self.run_command(console);
        }
        let cli = match self.with_personas_as_flags() {
            Ok(cli) => cli,
            Err(_) if first_word == FirstWord::Neither => return self.run_command(console),
            Err(error) => return Err(Failure::Arguments(error)),
        };
        console.set_colour(cli.color);
        if let Some(folder) = cli.folder.as_ref().filter(|_| cli.folder != self.folder) {
            host::change_folder(folder)?;
        }
        cli.run_command(console).map_err(|failure| match failure {
            Failure::Refused(errors) if first_word == FirstWord::Neither => {
                let explained = |error: &Diagnostic| match error.code {
                    Code::UnknownName => error.clone().with_help(
                        "the words before `--` are personas, as the first is no program on the PATH",
                    ),
                    _ => error.clone(),
                };
                errors.iter().map(explained).collect::<Diagnostics>().into()
            }
            other => other,
        })
    }

    /// Reads `exec a --var x=1 b -- llm` again, as `exec --cfg=a --var x=1 --cfg=b -- llm`. Only
    /// clap can tell a persona from a flag's value, so it finds them one at a time.
    fn with_personas_as_flags(&self) -> Result<Cli, clap::Error> {
        let mut cli = Cli::from_words(self.words.clone())?;
        while let Command::Exec(exec) = &cli.command
            && let Some(place) = exec.first_word_in(&cli.words)
        {
            let mut words = cli.words;
            words[place] = ["--cfg=".as_ref(), words[place].as_os_str()].into_iter().collect();
            cli = Cli::from_words(words)?;
        }
        Ok(cli)
    }
}
