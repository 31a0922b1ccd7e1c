//! `promptc check`.

use clap::{Args, ValueEnum};

use super::flags::Compose;
use super::overlays::{self, PERSONAS};
use super::{Console, Outcome, Status};
use promptc::Severity;
use promptc::ops::{CheckRequest, check};

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Json,
    Github,
}

#[derive(Args)]
#[command(
    arg = overlays::personas().help("Check these, each on the base [default: every persona, and all that is built]"),
    after_help = "\
Examples:
  promptc check
  promptc check --strict reviewer writer

Exit status: 0 if all is well, 1 on any error (with --strict, on warnings too).")]
pub(super) struct Check {
    /// Fail on warnings too
    #[arg(long)]
    strict: bool,

    /// Findings on standard error; or JSON, or annotations for GitHub Actions, on standard output
    #[arg(long, value_enum, default_value = "text")]
    format: Format,

    #[command(flatten)]
    compose: Compose,
}

impl Check {
    pub fn run(mut self, console: &Console) -> Outcome {
        let names = self.compose.overlays.take_all(PERSONAS);
        let (request, workspace) = self.compose.open(&[])?;
        let request = names.iter().fold(CheckRequest::new(request), |all, name| all.only(name));
        let report = check(&workspace, &request)?;
        match self.format {
            Format::Json => console.print(&report.json())?,
            Format::Github => console.print(&(report.github() + &report.summary()))?,
            Format::Text => {
                // Errors last, where they are still on the screen.
                let (errors, warnings): (Vec<_>, Vec<_>) =
                    report.findings().partition(|finding| finding.severity() == Severity::Error);
                console.report_each(warnings.into_iter().chain(errors));
                console.print(&report.summary())?;
            }
        }
        Ok(Status::found_if(report.errors() > 0 || (self.strict && report.warnings() > 0)))
    }
}
