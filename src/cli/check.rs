//! `promptc check`.

use clap::Args;

use super::flags::Compose;
use super::{Console, Outcome, OutputFormat, Status};
use crate::check::{Finding, check};

#[derive(Args)]
#[command(after_help = "\
Examples:
  promptc check
  promptc check --strict reviewer writer

Exit status: 0 if all is well, 1 on any error (with --strict, on warnings too).")]
pub(super) struct Check {
    /// The overlays to check, each on the base [default: every persona]
    #[arg(value_name = "NAME")]
    names: Vec<String>,

    /// Fail on warnings too
    #[arg(long)]
    strict: bool,

    /// Findings on standard error, or JSON on standard output
    #[arg(long, value_enum, default_value = "text")]
    format: OutputFormat,

    #[command(flatten)]
    compose: Compose,
}

impl Check {
    pub fn run(self, console: &Console) -> Outcome {
        let (request, workspace) = self.compose.open(&[])?;
        let report = check(&request, &workspace, &self.names)?;
        if self.format == OutputFormat::Json {
            console.print(&report.json())?;
        } else {
            // Errors last, where they are still on the screen.
            let (errors, warnings): (Vec<_>, Vec<_>) =
                report.findings().partition(|finding| finding.diagnostic.is_error());
            console.report_each(warnings.into_iter().chain(errors).map(Finding::explained));
            console.print(&report.summary())?;
        }
        Ok(Status::found_if(report.errors() > 0 || (self.strict && report.warnings() > 0)))
    }
}
