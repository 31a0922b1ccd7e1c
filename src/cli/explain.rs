//! `promptc explain`.

use clap::Args;

use super::builtin_names::fall_back;
use super::flags::Compose;
use super::{Console, Outcome, OutputFormat, Status};
use crate::compose::Mode;
use crate::diagnostic::Code;
use crate::output::explain::{Built, Explanation};

#[derive(Args)]
#[command(after_help = "\
Examples:
  promptc explain --cfg=personas/reviewer
  promptc explain -c reviewer tone                   one entry, and every layer that touched it
  promptc explain -c reviewer 'smallest fix'         the entry that says this")]
pub(super) struct Explain {
    /// Show in full the entries with this id, tag or title, else those that hold this text
    pattern: Option<String>,

    /// A view for people, or JSON
    #[arg(long, value_enum, default_value = "text")]
    format: OutputFormat,

    /// Use the files as they were at this git revision
    #[arg(long, value_name = "REV")]
    rev: Option<String>,

    #[command(flatten)]
    compose: Compose,
}

impl Explain {
    pub fn run(self, console: &Console) -> Outcome {
        let (mut request, workspace) = self.compose.open(&[])?;
        let workspace = workspace.replaying(self.rev.as_deref())?;
        fall_back(&mut request, [], &[&workspace], console);
        request.runtime.tolerates_stated_budget = true;
        // Real values come first, so that an input which may be left out stays out, as in `render`.
        let mut outcome = workspace.compile(&request).into_result();
        if let Err(errors) = &outcome
            && errors.iter().any(|error| error.code == Code::MissingInput)
        {
            request.runtime.mode = Mode::Illustrated;
            outcome = workspace.compile(&request).into_result();
        }
        let prompt = outcome?;
        let built = Built::all_in(&workspace, &request, &prompt);
        let explanation = Explanation::new(&prompt, &built, self.pattern.as_deref())?;
        console.report(&prompt.warnings);
        built.iter().for_each(|source| console.report(&source.warnings()));
        console.print(&match self.format {
            OutputFormat::Text => explanation.view(console.look()),
            OutputFormat::Json => explanation.json(),
        })?;
        Ok(Status::Fine)
    }
}
