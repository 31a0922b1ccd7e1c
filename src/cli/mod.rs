//! The command line: one file for each command, and all the printing.

mod apply;
mod check;
mod console;
mod diff;
mod exec;
mod explain;
mod flags;
mod generate;
mod history;
mod host;
mod init;
mod input;
mod list;
mod migrate;
mod reference;
mod render;
mod reporter;
mod variables;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{ColorChoice, Parser, Subcommand, ValueEnum, ValueHint};

pub use console::Console;

use crate::diagnostic::{Diagnostic, Diagnostics};

/// A compiler for LLM system prompts: layer them, see what differs and why, hand them over whole
#[derive(Parser)]
#[command(
    name = "promptc",
    version,
    max_term_width = 100,
    after_help = "\
Examples:
  promptc render --cfg=personas/reviewer
  promptc diff personas/reviewer personas/architect
  git diff | promptc exec --cfg=personas/reviewer -- llm 'Review this'

Exit status: 0 if all is well, 1 for a difference or a finding, 2 for an error."
)]
pub struct Cli {
    /// Change to this folder first
    #[arg(short = 'C', global = true, value_name = "DIR", value_hint = ValueHint::DirPath, help_heading = "Global options")]
    folder: Option<PathBuf>,

    /// When to use colour
    #[arg(
        long,
        global = true,
        value_name = "WHEN",
        default_value = "auto",
        help_heading = "Global options"
    )]
    color: ColorChoice,

    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Print the prompt
    Render(render::Render),
    /// Compare two prompts, or every persona with a git revision
    Diff(diff::Diff),
    /// Show where each entry came from, what it costs, and why one is missing
    Explain(explain::Explain),
    /// List the personas and overlays that --cfg can name
    List(list::List),
    /// Compose every persona in every mode, and report all that is wrong
    Check(check::Check),
    /// Write the built-in library into the current folder, as a workspace
    Init(init::Init),
    /// Run an LLM CLI with the prompt as its system prompt
    Exec(exec::Exec),
    /// Record a persona switch in a conversation, and print what is new
    Apply(apply::Apply),
    /// List a conversation's steps, or a generated layer's versions
    History(history::History),
    /// Convert files and conversations from the old keys to `system_prompts`
    Migrate(migrate::Migrate),
    /// Have a program write the next version of a generated layer
    Generate(generate::Generate),
    /// Print the JSON Schema of a configuration file
    Schema(reference::Schema),
    /// Print a shell's completion script
    Completions(reference::Completions),
    /// Print the manual page
    Man(reference::Man),
}

pub enum Status {
    Fine,
    /// A difference or a finding.
    Found,
    /// Another program's.
    Passed(u8),
}

pub enum Failure {
    Refused(Box<Diagnostics>),
    ClosedPipe,
}

type Outcome<T = Status> = Result<T, Failure>;

/// For commands that have a view for people and one for tools.
#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Audience {
    Text,
    Json,
}

impl Cli {
    pub fn console(&self) -> Console {
        Console::new(self.color)
    }

    pub fn run(self, console: &Console) -> Outcome {
        if let Some(folder) = &self.folder {
            host::change_folder(folder)?;
        }
        match self.command {
            Command::Render(command) => command.run(console),
            Command::Diff(command) => command.run(console),
            Command::Explain(command) => command.run(console),
            Command::List(command) => command.run(console),
            Command::Check(command) => command.run(console),
            Command::Init(command) => command.run(console),
            Command::Exec(command) => command.run(console),
            Command::Apply(command) => command.run(console),
            Command::History(command) => command.run(console),
            Command::Migrate(command) => command.run(console),
            Command::Generate(command) => command.run(console),
            Command::Schema(command) => command.run(console),
            Command::Completions(command) => command.run(console),
            Command::Man(command) => command.run(console),
        }
    }
}

impl Status {
    fn found_if(is_found: bool) -> Self {
        if is_found { Status::Found } else { Status::Fine }
    }
}

impl From<Status> for ExitCode {
    fn from(status: Status) -> Self {
        match status {
            Status::Fine => ExitCode::SUCCESS,
            Status::Found => 1.into(),
            Status::Passed(code) => code.into(),
        }
    }
}

impl From<Diagnostics> for Failure {
    fn from(diagnostics: Diagnostics) -> Self {
        Failure::Refused(Box::new(diagnostics))
    }
}

impl From<Diagnostic> for Failure {
    fn from(diagnostic: Diagnostic) -> Self {
        Diagnostics::from(diagnostic).into()
    }
}
