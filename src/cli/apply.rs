//! `promptc apply`.

use clap::Args;

use super::flags::Compose;
use super::overlays;
use super::{Console, Failure, Outcome, Status, host};

use promptc::ops::{self, ApplyRequest};
use promptc::{Code, Diagnostic};

#[derive(Args)]
#[command(arg = overlays::personas(), override_usage = "promptc apply [OPTIONS] --conversation <DIR> [PERSONA]...", mut_arg("at", |at| at.hide(true)), after_help = "\
Examples:
  promptc apply --conversation chat                  start one, with the base
  promptc apply --conversation chat reviewer         record the switch, and print what is new")]
pub(super) struct Apply {
    /// Add to a conversation of JP's, as JP will not open it again
    #[arg(long)]
    force: bool,

    #[command(flatten)]
    compose: Compose,
}

impl Apply {
    pub fn run(mut self, console: &Console) -> Outcome {
        let folder = self.compose.conversation.take().ok_or_else(|| {
            Diagnostic::error(Code::Usage, "`apply` needs a conversation")
                .with_help("pass `--conversation DIR`; a new folder starts one")
        })?;
        if self.compose.at.is_some() {
            let error = Diagnostic::error(
                Code::Usage,
                "`apply` adds to the end of a conversation, so it takes no --at",
            );
            return Err(error.with_help("`promptc render --at N` shows an earlier step").into());
        }
        let (prompt, workspace) = self.compose.open(&[])?;
        let now = host::clock(self.compose.now.as_ref().and(prompt.instant()))?;
        let mut request = ApplyRequest::default();
        (request.conversation, request.prompt, request.force) = (folder, prompt, self.force);
        let applied = ops::apply(&workspace, &request, now)?;
        console.report(&applied.warnings);
        if applied.is_switch_back {
            console.note(
                "Nothing to send: the conversation already holds all that this switch gives.",
            );
            console.note("A switch only adds. To drop a later persona, pass `--without NAME` for each of its entries, as `promptc explain --conversation` names them.");
            console.note("Then send the whole `promptc render --conversation` again.");
        }

        console.print(&applied.news).inspect_err(|failure| {
            if let Failure::Refused(_) = failure {
                console.note("The switch is stored all the same: `promptc history` shows it.");
            }
        })?;
        Ok(Status::Fine)
    }
}
