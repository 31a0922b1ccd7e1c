//! `promptc explain`.

use clap::Args;

use super::flags::Compose;
use super::overlays::{self, CFG, PERSONAS};
use super::{Console, Outcome, OutputFormat, Status};
use promptc::ops::{self, ExplainRequest};

#[derive(Args)]
#[command(
    arg = overlays::personas(),
    override_usage = "promptc explain [OPTIONS] [PERSONA]... [ENTRY]",
    after_help = "\
A last word that is no persona shows in full the entries with that id, tag or title, or else those
that hold that text.

Examples:
  promptc explain reviewer
  promptc explain reviewer writer
  promptc explain reviewer tone                      one entry, and every layer that touched it
  promptc explain reviewer 'smallest fix'            the entry that says this")]
pub(super) struct Explain {
    #[command(flatten)]
    compose: Compose,

    /// A view for people, or JSON
    #[arg(long, value_enum, default_value = "text")]
    format: OutputFormat,

    /// Use the files as they were at this git revision
    #[arg(long, value_name = "REV")]
    rev: Option<String>,
}

impl Explain {
    pub fn run(mut self, console: &Console) -> Outcome {
        console.page_if(true);
        let mut request = ExplainRequest::default();
        let overlays = &mut self.compose.overlays;
        request.pattern = overlays.take_last_bare();
        // Beside `--cfg`, a lone word is first of all an entry.
        request.prefers_overlay = overlays.has(PERSONAS) || !overlays.has(CFG);
        let (prompt, workspace) = self.compose.open(&[])?;
        (request.prompt, request.revision) = (prompt, self.rev);
        let report = ops::explain(&workspace, &request)?;
        console.report(report.warnings());
        console.print(&match self.format {
            OutputFormat::Text => report.view(console.look()),
            OutputFormat::Json => report.json(),
        })?;
        Ok(Status::Fine)
    }
}
