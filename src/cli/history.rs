//! `promptc history`.

use std::path::PathBuf;

use clap::{ArgGroup, Args, ValueHint};

use super::flags::Roots;
use super::{Console, Outcome, Status};
use promptc::CommandLine;
use promptc::ops::{self, VersionsRequest};

#[derive(Args)]
#[command(group = ArgGroup::new("subject").required(true).args(["name", "conversation"]), after_help = "\
Examples:
  promptc history --conversation chat
  promptc history member --key bakery                the versions that `generate member` stored
  promptc history member --key bakery --diff 1 2")]
pub(super) struct History {
    /// A generated layer, to list its versions
    name: Option<String>,

    /// A conversation, to list its steps
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    conversation: Option<PathBuf>,

    /// Stop after N deltas
    #[arg(long, value_name = "N", conflicts_with = "name")]
    at: Option<usize>,

    /// The subject whose versions are meant
    #[arg(long, value_name = "K", conflicts_with = "conversation")]
    key: Option<String>,

    /// Compare two versions; exit 1 if they differ
    #[arg(long, num_args = 2, value_names = ["OLD", "NEW"], action = clap::ArgAction::Set, conflicts_with = "conversation")]
    diff: Vec<u64>,

    #[command(flatten)]
    roots: Roots,
}

impl History {
    pub fn run(self, console: &Console) -> Outcome {
        console.page_if(true);
        let workspace = self.roots.workspace()?;
        let Some(name) = self.name else {
            let mut flags = CommandLine::default();
            (flags.conversation, flags.at) = (self.conversation, self.at);
            console.print(&ops::steps(&workspace.request(&flags)?, console.look())?)?;
            return Ok(Status::Fine);
        };
        let mut request = VersionsRequest::default();
        (request.name, request.key) = (name, self.key);
        request.compared = self.diff.first().copied().zip(self.diff.last().copied());
        let report = ops::versions(&workspace, &request, console.look())?;
        console.report(&report.warnings);
        console.print(&report.view)?;
        Ok(Status::found_if(report.differ))
    }
}
