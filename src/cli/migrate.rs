//! `promptc migrate`.

use std::path::PathBuf;

use clap::{Args, ValueHint};
use indicatif::ProgressBar;

use super::flags::Roots;
use super::{Console, Outcome, Status};
use promptc::ops::{Conversion, Migration};
use promptc::wording::{counted, visible};
use promptc::{Code, Diagnostic};

/// Fewer are done before a bar could be read.
const BAR_FROM: usize = 20;

#[derive(Args)]
#[command(after_help = "\
Examples:
  promptc migrate                                    show what would change in this workspace
  promptc migrate --write
  promptc migrate --write chats                      a folder of conversations")]
pub(super) struct Migrate {
    /// A workspace, a conversation, or a folder of conversations [default: this workspace]
    #[arg(value_name = "PATH", value_hint = ValueHint::DirPath)]
    paths: Vec<PathBuf>,

    /// Make the changes, once it is proved that no prompt changes
    #[arg(long)]
    write: bool,

    /// Convert conversations of JP's too, as JP will not open them again
    #[arg(long, requires = "write")]
    force: bool,

    /// Exit 1 if anything is left to convert
    #[arg(long, conflicts_with = "write")]
    check: bool,

    #[command(flatten)]
    roots: Roots,
}

#[derive(Default)]
struct Totals {
    files: usize,
    refused: usize,
    folds_sections: bool,
}

impl Migrate {
    pub fn run(mut self, console: &Console) -> Outcome {
        self.roots.will_write = true;
        console.page_if(!self.write);
        let (workspace, mut targets) = (self.roots.workspace()?, Vec::new());
        let whole = self.roots.workspace.as_ref().map(|_| workspace.folder());
        for path in self
            .paths
            .iter()
            .map(|path| Some(path.as_path()))
            .chain(self.paths.is_empty().then_some(whole))
        {
            targets.extend(Migration::of(&workspace, path)?);
        }

        // It draws on standard error, and only if that is a terminal.
        let bar = if targets.len() >= BAR_FROM {
            ProgressBar::new(targets.len() as u64)
        } else {
            ProgressBar::hidden()
        };
        let mut totals = Totals::default();
        for target in &targets {
            match if self.write { target.write(self.force) } else { target.plan() } {
                Ok(plan) if plan.files().len() == 0 && plan.warnings.iter().next().is_none() => {}
                Ok(plan) => {
                    totals.files += plan.files().len();

                    totals.folds_sections |= plan.folds_sections;
                    bar.suspend(|| self.show(&plan, console))?;
                }
                Err(errors) if targets.len() == 1 => return Err(errors.into()),
                Err(errors) => {
                    totals.refused += 1;
                    bar.suspend(|| {
                        console.report(&errors);
                        console.note(&format!("Not converted: {}", target.name()));
                    });
                }
            }
            bar.inc(1);
        }
        bar.finish_and_clear();
        self.conclude(&totals, console)
    }

    fn show(&self, plan: &Conversion, console: &Console) -> Outcome<()> {
        console.report(&plan.warnings);
        if !self.write {
            return console.print_patch(&plan.patch());
        }
        // A reader that has gone away must not stop the conversion halfway.
        plan.files().for_each(|name| _ = console.print(&format!("converted {}\n", visible(name))));
        Ok(())
    }

    fn conclude(&self, totals: &Totals, console: &Console) -> Outcome {
        let files = counted(totals.files, "file");
        match (totals.files, self.write) {
            (0, _) if totals.refused > 0 => {}
            (0, _) => console.note("Nothing to convert."),
            (_, true) => console.note(&format!("Converted {files}.")),
            (_, false) => console
                .note(&format!("{files} to convert. Nothing was written: pass --write to do it.")),
        }
        if totals.files > 0 {
            console.note(
                "A JP build from before the unified `system_prompts` key cannot read the result.",
            );
        }

        if totals.folds_sections {
            console.note("Afterwards, entries of equal position stand in layer order, so text added with `+=` follows the former sections.");
        }
        if totals.refused > 0 {
            return Err(Diagnostic::error(
                Code::MigrationRefused,
                format!("{} could not be converted", counted(totals.refused, "folder")),
            )
            .into());
        }
        Ok(Status::found_if(self.check && totals.files > 0))
    }
}
