//! `promptc serve`.

use std::path::{Path, PathBuf};

use clap::Args;

use super::{Console, Outcome, Status, host};
use promptc::ops::Server;
use promptc::wording::cause;
use promptc::{Code, Diagnostic};
use promptc::{Options, Workspace};

#[derive(Args)]
#[command(after_help = "\
Examples:
  echo '{\"id\": 1, \"cfg\": [\"personas/reviewer\"]}' | promptc serve")]
pub(super) struct Serve {
    /// Use the files as they were at this git revision
    #[arg(long, value_name = "REV")]
    rev: Option<String>,

    /// Add the user root, which is left out otherwise
    #[arg(long)]
    user_root: bool,

    /// Add the private root, .promptc/, which is left out otherwise
    #[arg(long)]
    private_root: bool,

    /// Let configuration read this folder, outside its project
    #[arg(long, value_name = "DIR")]
    allow_read: Vec<PathBuf>,

    #[arg(from_global)]
    workspace: Option<PathBuf>,
}

impl Serve {
    /// `start` is the current folder as the user named it.
    pub fn run(self, start: &Path, console: &Console) -> Outcome {
        let (typed_in, mut start) = (host::current_folder()?, start.to_owned());
        if let Some(folder) = &self.workspace {
            host::change_folder(folder)?;
            start.push(folder);
        }
        let here = host::current_folder()?;
        let around = Workspace::around(&here, Options::new())?;
        // The built-in default must not stand in for an application's own prompt.
        if around.is_built_in() {
            let help =
                "name the folder that holds promptc.toml or personas/: promptc -C FOLDER serve";
            return Err(Diagnostic::error(Code::Usage, "there is no workspace here to serve")
                .with_help(help)
                .into());
        }
        let mut options = self
            .allow_read
            .iter()
            .map(|folder| typed_in.join(folder))
            .fold(host::options(), Options::allow_read);
        options = self.rev.iter().fold(options, |options, name| options.revision(name));
        if let Some(root) = host::user_root().filter(|_| self.user_root) {
            options = options.user_root(typed_in.join(root));
        }
        if self.private_root {
            options = options.private_root();
        }
        let below = here.strip_prefix(around.folder()).map_or(0, |below| below.iter().count());
        let mut server =
            Server::new(Workspace::open_with(start.join("../".repeat(below)), options)?);
        let (mut input, now) = (host::standard_input(), host::clock(None)?);
        let unreadable = |error| {
            Diagnostic::error(Code::ReadFailed, format!("cannot read a request: {}", cause(&error)))
        };
        while let Some(answer) = server.answer_next(&mut input, &now).map_err(unreadable)? {
            console.print(&answer)?;
        }
        Ok(Status::Fine)
    }
}
