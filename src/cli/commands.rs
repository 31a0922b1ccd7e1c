//! The list of commands, and the options that all of them take.

use std::path::{Path, PathBuf};

use clap::{ColorChoice, CommandFactory, Parser, Subcommand, ValueHint};

use super::{
    Console, Outcome, add, apply, build, check, diff, edit, exec, explain, generate, history,
    import, init, list, migrate, reference, render, serve, update,
};

/// A compiler for LLM system prompts: layer them, compare them, hand them over
#[derive(Parser)]
#[command(
    name = "promptc",
    version,
    max_term_width = 100,
    after_help = "\
Examples:
  promptc render reviewer -t 'Answer in French.'
  promptc diff reviewer architect
  git diff | promptc exec reviewer -- llm 'Review this'
  promptc help render

Exit status: 0 if all is well, 1 for a difference or a finding, 2 for an error."
)]
pub struct Cli {
    /// Change to this folder first
    #[arg(short = 'C', global = true, value_name = "DIR", value_hint = ValueHint::DirPath, help_heading = "Global options")]
    pub(super) folder: Option<PathBuf>,

    /// Take the prompts from this workspace, and stay in the current folder
    #[arg(long, global = true, value_name = "DIR", value_hint = ValueHint::DirPath, help_heading = "Global options")]
    pub(super) workspace: Option<PathBuf>,

    /// Never send long output to a pager
    #[arg(long, global = true, help_heading = "Global options")]
    pub(super) no_pager: bool,

    /// When to use colour
    #[arg(
        long,
        global = true,
        value_name = "WHEN",
        default_value = "auto",
        help_heading = "Global options"
    )]
    pub(super) color: ColorChoice,

    #[command(subcommand)]
    pub(super) command: Command,
}

#[derive(Subcommand)]
#[command(defer = true)]
pub(super) enum Command {
    /// Print the prompt
    Render(render::Render),
    /// Compare two prompts, or every persona with a git revision
    Diff(diff::Diff),
    /// Show where each entry came from, and why one is missing
    Explain(explain::Explain),
    /// List the personas, and all else that can be named
    List(list::List),
    /// Open a persona in your editor, or start a new one
    Edit(edit::Edit),
    /// Try every persona in every variant, and report what is wrong
    Check(check::Check),
    /// Start a workspace here, with the built-in personas or empty
    Init(init::Init),
    /// Write the files that each coding agent reads
    Build(build::Build),
    /// Turn the files that coding agents have into sources for `build`
    Import(import::Import),
    /// List a package of prompts from a git repository, and copy it
    Add(add::Add),
    /// Fetch the packages again, and show what changes in your prompts
    Update(update::Update),
    /// Run an LLM CLI with the prompt as its system prompt
    Exec(exec::Exec),
    /// Answer requests for prompts, as lines of JSON
    Serve(serve::Serve),
    /// Record a persona switch in a conversation, and print what is new
    Apply(apply::Apply),
    /// List a conversation's steps, or a generated layer's versions
    History(history::History),
    /// Convert old keys to `system_prompts`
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
    pub(super) fn run_command(self, start: &Path, console: &Console) -> Outcome {
        match self.command {
            Command::Render(command) => command.run(console),
            Command::Diff(command) => command.run(console),
            Command::Explain(command) => command.run(console),
            Command::List(command) => command.run(console),
            Command::Edit(command) => command.run(console),
            Command::Check(command) => command.run(console),
            Command::Init(command) => command.run(console),
            Command::Build(command) => command.run(console),
            Command::Import(command) => command.run(console),
            Command::Add(command) => command.run(console),
            Command::Update(command) => command.run(console),
            Command::Exec(command) => command.run(console),
            Command::Serve(command) => command.run(start, console),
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
