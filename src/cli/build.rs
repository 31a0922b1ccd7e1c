//! `promptc build`.

use clap::Args;

use super::flags::Roots;
use super::variables::{CONTEXT, Variables};
use super::{Console, Outcome, Status, host};

use promptc::Request;
use promptc::ops::{self, BuildReport, BuildRequest};

use promptc::system::Lock;

use promptc::Workspace;

#[derive(Args)]
#[command(after_help = "\
Examples:
  promptc build              write the files of every target in [build]
  promptc build --check      in CI: exit 1 if a file is not as a build would leave it
  promptc build --private    put your own text in each tool's local file
  promptc build --user       put your user root in each tool's home folder, for every project")]
pub(super) struct Build {
    /// Write nothing; show what is stale, missing, edited or left over, and exit 1 if anything is
    #[arg(long)]
    check: bool,

    /// With --check, also exit 1 if an agent reads a hand-written file that no source explains
    #[arg(long, requires = "check")]
    strict: bool,

    /// Replace edited and hand-written files too, keeping a copy of what git does not have
    #[arg(long, conflicts_with = "check")]
    force: bool,

    /// Write what your user root, private root and git-ignored sources add, and keep it out of git
    #[arg(long, conflicts_with = "no_user")]
    private: bool,

    /// Build your user root into each tool's home folder, and nothing of the project
    #[arg(long, conflicts_with_all = ["no_user", "private", "strict"])]
    user: bool,

    #[command(flatten)]
    roots: Roots,

    #[command(flatten)]
    variables: Variables,

    /// The time that templates see [default: $SOURCE_DATE_EPOCH, else the present]
    #[arg(long, value_name = "RFC3339", help_heading = CONTEXT)]
    now: Option<String>,
}

impl Build {
    pub fn run(mut self, console: &Console) -> Outcome {
        console.page_if(self.check);
        let folder = match host::user_root().filter(|_| self.user) {
            Some(root) => root,
            None => self.roots.workspace()?.folder().to_owned(),
        };
        // Nothing is read before the lock is held, or a build that waited would undo a later one.
        let held = (!self.check).then(|| Lock::on_folder(&folder)).transpose()?;
        self.roots.will_write = !self.user;
        let workspace = self.roots.workspace()?;
        let request = BuildRequest::new()
            .private(self.private)
            .user(self.user)
            .force(self.force)
            .seek_unexplained(self.check);
        let report = ops::build(&workspace, &request.values(self.values(&workspace)?))?;
        // The program ends here, and freeing thousands of texts one by one takes time.
        let report = std::mem::ManuallyDrop::new(report);
        console.report(report.warnings());
        let Some(mut held) = held else { return show_findings(&report, self.strict, console) };

        // A reader that has gone away must not turn a refusal into a success.
        _ = console.print_patch(&report.refused_patch());
        console.report_each(report.write(&mut held)?.iter().cloned());
        console.print(&report.summary())?;
        if self.private && !report.has_outputs() {
            console.note(
                "Your own text goes in .promptc/personas/default.md, or for every project in \
                 personas/default.md of your user root.",
            );
        }
        Ok(Status::Fine)
    }

    fn values(&self, workspace: &Workspace) -> Outcome<Request> {
        let mut flags = host::command_line(self.now.clone())?;
        flags.variables.clone_from(&self.variables.0);
        Ok(workspace.request(&flags)?)
    }
}

fn show_findings(report: &BuildReport, is_strict: bool, console: &Console) -> Outcome {
    let unexplained = report.unexplained();
    console.report(unexplained);
    if report.is_up_to_date() {
        console.print(&report.summary())?;
    } else {
        console.print_patch(&report.patch())?;
        console.note(&report.next_step());
    }
    let passes = report.is_up_to_date() && !(is_strict && unexplained.iter().next().is_some());
    Ok(if passes { Status::Fine } else { Status::Found })
}
