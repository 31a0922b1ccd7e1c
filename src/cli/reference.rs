//! `promptc schema`, `completions` and `man`: promptc described to other tools.

use clap::{Args, Command};
use clap_complete::Shell;

use super::{Console, Outcome, Status};
use crate::config::schema::schema;
use crate::diagnostic::wording::quoted;
use crate::diagnostic::{Code, Diagnostic};
use crate::output::json;

#[derive(Args)]
#[command(after_help = "\
Example:
  promptc schema > promptc.schema.json               then start a TOML file with
                                                     #:schema ./promptc.schema.json")]
pub(super) struct Schema {}

#[derive(Args)]
#[command(after_help = "\
Example:
  source <(promptc completions bash)")]
pub(super) struct Completions {
    /// The shell to complete in
    shell: Shell,
}

#[derive(Args)]
#[command(after_help = "\
Examples:
  promptc man > promptc.1
  promptc man render > promptc-render.1")]
pub(super) struct Man {
    /// A command, for its own page
    command: Option<String>,
}

impl Schema {
    pub fn run(self, console: &Console) -> Outcome {
        console.print(&json::document(&schema())).map(|()| Status::Fine)
    }
}

impl Completions {
    pub fn run(self, mut program: Command, console: &Console) -> Outcome {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut program, "promptc", &mut script);
        console.print(&String::from_utf8_lossy(&script)).map(|()| Status::Fine)
    }
}

impl Man {
    pub fn run(self, program: Command, console: &Console) -> Outcome {
        let mut whole = program.disable_help_subcommand(true);
        whole.build();
        let subject = self.command.map_or(Ok(&whole), |name| {
            whole.find_subcommand(&name).ok_or_else(|| {
                Diagnostic::error(Code::Usage, format!("there is no command {}", quoted(&name)))
                    .suggest(&name, whole.get_subcommands().map(Command::get_name))
            })
        })?;
        let mut page = Vec::new();
        // Writing to memory cannot fail.
        let _ = clap_mangen::Man::new(subject.clone()).render(&mut page);
        console.print(&String::from_utf8_lossy(&page)).map(|()| Status::Fine)
    }
}
