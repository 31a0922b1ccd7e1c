//! The list of commands, and the options that all of them take.

use std::path::PathBuf;

use clap::{ColorChoice, CommandFactory, Parser, Subcommand, ValueHint};

use super::{
    Console, Outcome, apply, build, check, diff, exec, explain, generate, history, host, import,
    init, list, migrate, reference, render, serve,
};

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
    /// Write the files that each coding agent reads
    Build(build::Build),
    /// Turn the files that coding agents have into sources for `build`
    Import(import::Import),
    /// Run an LLM CLI with the prompt as its system prompt
    Exec(exec::Exec),
    /// Answer requests for prompts, as lines of JSON on standard input and output
    Serve(serve::Serve),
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
            Command::Build(command) => command.run(console),
            Command::Import(command) => command.run(console),
            Command::Exec(command) => command.run(console),
            Command::Serve(command) => command.run(console),
            Command::Apply(command) => command.run(console),
            Command::History(command) => command.run(console),
            Command::Migrate(command) => command.run(console),
            Command::Generate(command) => command.run(console),
            Command::Schema(command) => command.run(console),
            Command::Completions(command) => command.run(Cli::command(), console),
            Command::Man(command) => command.run(Cli::command(), console),
        }
    }
}
