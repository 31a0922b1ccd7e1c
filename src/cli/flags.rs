//! The flags that every composing command shares, resolved once into a request and a workspace.

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum, ValueHint};

use super::host;
use super::overlays::Overlays;
use super::variables::{CONTEXT, Variables};
use promptc::{Diagnostic, Diagnostics, Options, Request, Workspace};

const LAYERS: &str = "Layers";

const STORES: &str = "Stored state";

/// For commands that have a view for people and one for tools.
#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(super) enum OutputFormat {
    Text,
    Json,
}

#[derive(Args)]
pub(super) struct Compose {
    #[command(flatten)]
    pub overlays: Overlays,

    /// Drop the entries whose id, tag or title matches; `*` is the wildcard
    #[arg(long, value_name = "PATTERN")]
    without: Vec<String>,

    /// Leave out the base's entries, and keep its other settings
    #[arg(long, help_heading = LAYERS)]
    no_base: bool,

    #[command(flatten)]
    pub roots: Roots,

    /// The budget in o200k_base tokens: entries with a drop_order go, and any more is an error
    #[arg(long, value_name = "N", help_heading = LAYERS)]
    max_tokens: Option<usize>,

    #[command(flatten)]
    variables: Variables,

    /// Bind the tools of an MCP tools/list result, or of a provider's tool array
    #[arg(long, value_name = "FILE", help_heading = CONTEXT)]
    tools: Vec<PathBuf>,

    /// The time that templates see [default: $SOURCE_DATE_EPOCH, else the present]
    #[arg(long, value_name = "RFC3339", help_heading = CONTEXT)]
    pub now: Option<String>,

    /// The time zone that templates see, such as Europe/Lisbon
    #[arg(long, value_name = "ZONE", allow_hyphen_values = true, help_heading = CONTEXT)]
    tz: Option<String>,

    /// A stored conversation, which takes the place of the base's entries
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath, help_heading = STORES)]
    pub conversation: Option<PathBuf>,

    /// Stop the conversation's replay after N deltas; 0 is its base
    #[arg(long, value_name = "N", requires = "conversation", help_heading = STORES)]
    pub at: Option<usize>,

    /// The subject whose generated history is meant
    #[arg(long, value_name = "K", help_heading = STORES)]
    pub key: Option<String>,
}

#[derive(Args, Default)]
pub(super) struct Roots {
    /// Leave out the user and private roots
    #[arg(long, help_heading = LAYERS)]
    no_user: bool,

    /// Let configuration read this folder, outside its project
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath, help_heading = LAYERS)]
    allow_read: Vec<PathBuf>,

    #[arg(from_global)]
    pub workspace: Option<PathBuf>,

    #[arg(skip)]
    pub will_write: bool,
}

impl Roots {
    /// The workspace of `--workspace`, or else the one around the current folder.
    pub fn workspace(&self) -> Result<Workspace, Diagnostic> {
        let mut options = self.allow_read.iter().fold(host::options(), Options::allow_read);
        options = match self.no_user {
            true => options.without_private_root(),
            false => host::user_root().into_iter().fold(options.private_root(), Options::user_root),
        };
        let options = if self.will_write { options.for_writing() } else { options };
        match &self.workspace {
            Some(folder) => Workspace::seen_from(folder, host::current_folder()?, options),
            None => Workspace::around(host::current_folder()?, options),
        }
    }
}

impl Compose {
    /// `other_inputs` are the command's own arguments that name something to read.
    pub fn open(&self, other_inputs: &[&Path]) -> Result<(Request, Workspace), Diagnostics> {
        let mut flags = host::command_line(self.now.clone())?;
        self.overlays.put_into(&mut flags);
        flags.without.clone_from(&self.without);
        (flags.no_base, flags.max_tokens) = (self.no_base, self.max_tokens);
        (flags.variables, flags.tools) = (self.variables.0.clone(), self.tools.clone());
        (flags.conversation, flags.at) = (self.conversation.clone(), self.at);
        (flags.tz, flags.key) = (self.tz.clone(), self.key.clone());
        flags.other_inputs = other_inputs.iter().map(PathBuf::from).collect();
        let workspace = self.roots.workspace()?;
        Ok((workspace.request(&flags)?, workspace))
    }
}
