//! `promptc render`.

use std::path::PathBuf;

use clap::Args;
use clap::builder::PossibleValuesParser;

use super::flags::Compose;
use super::overlays;
use super::{Console, Outcome, Status, host};
use promptc::ops::{self, RenderRequest};

#[derive(Args)]
#[command(arg = overlays::personas(), after_help = "\
Examples:
  promptc render reviewer
  promptc render reviewer -t 'Answer in French.'
  promptc render reviewer --format anthropic
  promptc render --no-user -o AGENTS.md")]
pub(super) struct Render {
    #[command(flatten)]
    compose: Compose,

    /// Plain text, JSON with each entry's source, or a provider's request body
    #[arg(long, value_parser = PossibleValuesParser::new(ops::formats()), default_value = "text")]
    format: String,

    /// Write to a file, atomically, and only if it changes
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// Write nothing; exit 1 with a diff if the file is stale
    #[arg(long, requires = "output")]
    check: bool,

    /// A JSON request body to put the prompt into; `-` is standard input
    #[arg(long, value_name = "FILE")]
    request: Option<PathBuf>,

    /// Leave out what the base says already, for a program that has read it
    #[arg(long)]
    only_new: bool,

    /// Use the files as they were at this git revision
    #[arg(long, value_name = "REV")]
    rev: Option<String>,
}

impl Render {
    pub fn run(mut self, console: &Console) -> Outcome {
        console.page_if(self.output.is_none() || self.check);
        self.compose.roots.will_write = self.output.is_some();
        let (prompt, workspace) = self.compose.open(self.request.as_deref().as_slice())?;
        let mut request = RenderRequest::default();
        request.prompt = if self.only_new { prompt.only_new() } else { prompt };
        (request.format, request.body) = (Some(self.format), self.request);
        (request.revision, request.output) = (self.rev, self.output);
        let report = ops::render(&workspace, &request)?;
        console.report(report.warnings());
        let mut status = Status::Fine;
        if !report.has_file() {
            console.print(report.text())?;
        } else if !self.check {
            console.report_each(report.write(host::state_folder().as_deref())?);
        } else if let Some((patch, exists)) = report.difference()? {
            console.print_patch(&patch)?;
            let name = request.output.unwrap_or_default();
            let (name, state) =
                (name.display(), if exists { "is stale" } else { "does not exist" });
            console
                .note(&format!("{name} {state}: run the same command without --check to write it"));
            status = Status::Found;
        }
        // The process is about to end, and freeing every file piece by piece would only delay that.
        std::mem::forget((report, workspace));
        Ok(status)
    }
}
