//! `promptc schema`, `completions` and `man`: promptc described to other tools.

use clap::{Args, Command};
use clap_complete::Shell;

use super::{Console, Outcome, Status, completion};

use promptc::ops;
use promptc::wording::quoted;
use promptc::{Code, Diagnostic};

#[derive(Args)]
#[command(after_help = "\
Example:
  promptc schema > promptc.schema.json               then start a TOML file with
                                                     #:schema ./promptc.schema.json")]
pub(super) struct Schema {}

#[derive(Args)]
#[command(after_help = "\
Commands, flags and paths complete in every shell. Persona names complete in bash, zsh and fish.

Examples, as a line in your shell's start-up file:
  source <(promptc completions bash)    in ~/.bashrc
  source <(promptc completions zsh)     in ~/.zshrc, after compinit
  promptc completions fish | source     in ~/.config/fish/config.fish

Or save the script where your shell looks for it:
  promptc completions bash > ~/.local/share/bash-completion/completions/promptc
  promptc completions zsh > ~/.zfunc/_promptc    with ~/.zfunc in fpath
  promptc completions fish > ~/.config/fish/completions/promptc.fish")]
pub(super) struct Completions {
    /// The shell to complete in
    shell: Shell,

    /// A line to complete, which the script passes
    #[arg(last = true, hide = true)]
    question: Vec<String>,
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
        console.page_if(true);
        console.print(&ops::schema()).map(|()| Status::Fine)
    }
}

impl Completions {
    pub fn run(self, program: Command, console: &Console) -> Outcome {
        let text = match self.question.is_empty() {
            true => completion::script(self.shell, program),
            false => completion::answer(self.shell, &self.question, program).unwrap_or_default(),
        };
        console.print(&text).map(|()| Status::Fine)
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
