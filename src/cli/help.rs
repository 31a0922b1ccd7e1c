//! The first page of `--help`, which groups the commands by who needs them, and the colour of clap's messages.

use std::ffi::OsString;

use clap::builder::StyledStr;
use clap::{ColorChoice, Command, ValueEnum};

const GROUPS: [(&str, &[&str]); 6] = [
    ("Every day", &["render", "exec", "diff", "explain", "list", "edit"]),
    ("To keep a workspace of prompts", &["init", "check"]),
    ("For a team and its coding agents", &["import", "build", "add", "update"]),
    ("For an application", &["serve", "generate", "apply", "history"]),
    ("For files from JP", &["migrate"]),
    ("For your editor and shell", &["schema", "completions", "man"]),
];

/// clap has one heading for all commands, so the list is written into its template.
pub(super) fn with_groups(program: Command) -> Command {
    let (heading, literal) =
        (*program.get_styles().get_header(), *program.get_styles().get_literal());
    let names = GROUPS.iter().flat_map(|(_, names)| *names);
    let width = names.map(|name| name.len()).max().unwrap_or(0);
    let mut template = "{about-with-newline}\n{usage-heading} {usage}\n".to_owned();
    for (title, names) in GROUPS {
        template += &format!("\n{heading}{title}:{heading:#}\n");
        for command in names.iter().filter_map(|name| program.find_subcommand(name)) {
            let (name, about) =
                (command.get_name(), command.get_about().cloned().unwrap_or_default());
            template += &format!("  {literal}{name:width$}{literal:#}  {about}\n");
        }
    }
    template += &format!("\n{heading}Options:{heading:#}\n{{options}}{{after-help}}");
    program.help_template(StyledStr::from(template))
}

/// The last `--color` among `words`. clap stops at the first fault, which may come before it.
pub(super) fn colour_among(words: &[OsString]) -> ColorChoice {
    let own: Vec<_> =
        words.iter().take_while(|word| *word != "--").map(|word| word.to_string_lossy()).collect();
    let value_at = |index: usize| match own[index].strip_prefix("--color")? {
        "" => own.get(index + 1).map(AsRef::as_ref),
        joined => joined.strip_prefix('='),
    };
    let mut choices = (0..own.len()).filter_map(value_at);
    choices
        .next_back()
        .and_then(|value| ColorChoice::from_str(value, false).ok())
        .unwrap_or_default()
}
