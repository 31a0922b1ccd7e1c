//! `promptc list`.

use clap::Args;

use super::flags::Roots;
use super::{Console, Outcome, OutputFormat, Status};
use promptc::ops::{self, ListRequest};
use promptc::wording::quoted;

#[derive(Args)]
#[command(after_help = "\
Examples:
  promptc list
  promptc list review
  promptc render \"$(promptc list --names | fzf)\"
  promptc list --format json")]
pub(super) struct List {
    /// Show only the names that hold this text, in any letter case; `*` is the wildcard
    pattern: Option<String>,

    /// Print only the names, one a line, with your own personas first
    #[arg(long, conflicts_with = "format")]
    names: bool,

    /// A view for people, or JSON
    #[arg(long, value_enum, default_value = "text")]
    format: OutputFormat,

    #[command(flatten)]
    roots: Roots,
}

impl List {
    pub fn run(self, console: &Console) -> Outcome {
        console.page_if(true);
        let mut request = ListRequest::default();
        request.pattern = self.pattern;
        let report = ops::list(&self.roots.workspace()?, &request)?;
        if report.lacks_sources {
            console.note("Some sources of the build cannot be read: see `promptc check`.");
        }
        if report.overlays.is_empty() && report.sources.is_empty() {
            console.note(&match &request.pattern {
Some(pattern) => format!("No name here holds {}.", quoted(pattern)),
None => "There are no personas here yet. Write personas/NAME.md with `promptc edit NAME`, or run `promptc init` for a set to start from.".to_owned(),
});
        }
        console.print(&match self.format {
            OutputFormat::Text if self.names => report.names(),
            OutputFormat::Text => report.view(console.look()),
            OutputFormat::Json => report.json(),
        })?;
        Ok(Status::Fine)
    }
}
