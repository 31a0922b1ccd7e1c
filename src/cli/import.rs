//! `promptc import`.

use clap::Args;

use super::{Console, Outcome, Status, edits, host};
use promptc::Options;
use promptc::Workspace;
use promptc::ops::{self, ImportRequest};
use promptc::system::Lock;
use promptc::wording::counted;

#[derive(Args)]
#[command(after_help = "\
Examples:
  promptc import            show the sources that this repository's files would become
  promptc import --write
  promptc import --write --share    and let every tool have what any of them has")]
pub(super) struct Import {
    /// Write the sources, once it is proved that each tool gets what it has now
    #[arg(long)]
    write: bool,
    /// Give every source to every target that can take it
    #[arg(long)]
    share: bool,
}

impl Import {
    pub fn run(self, console: &Console) -> Outcome {
        console.page_if(!self.write);
        let open = |options| Workspace::around(host::current_folder()?, options);
        let folder = ops::import_folder(&open(Options::new())?)?;
        let mut held = self.write.then(|| Lock::on_folder(&folder)).transpose()?;
        // Nothing that was seen before the lock was held counts.
        let has_edits = edits::take_home(&folder, held.as_mut(), console)?;
        let request = if self.share { ImportRequest::new().share() } else { ImportRequest::new() };
        let report = ops::import(&open(Options::new().for_writing())?, &request)?;
        held.map(|mut held| report.write(&mut held)).transpose()?;
        console.report(report.warnings());
        if !report.settings().is_empty() {
            console
                .note(&format!("Settings that are left alone: {}", report.settings().join(", ")));
        }
        if report.file_count() + report.shared_count() == 0 {
            if !has_edits {
                console.note("Nothing to import.");
            }
            return Ok(Status::Fine);
        }
        console.print(&report.summary())?;
        let files = counted(report.file_count(), "file");
        let sources = counted(report.source_count(), "source");
        if report.file_count() == 0 {
            let sources = counted(report.shared_count(), "source");
            console.note(&match self.write {
                true => format!("Shared {sources}. Next, run `promptc build`."),
                false => format!("{sources} to share. Nothing was written: pass --write to do it."),
            });
        } else if self.write {
            console.note(&format!("Imported {files} as {sources}. Next, run `promptc build`."));
        } else {
            console.print_patch(&report.patch())?;
            console.note(&format!(
                "{files} to import as {sources}. Nothing was written: pass --write to do it."
            ));
        }
        if let Some(advice) = report.advice().filter(|_| !self.share) {
            console.note(&advice);
        }
        Ok(Status::Fine)
    }
}
