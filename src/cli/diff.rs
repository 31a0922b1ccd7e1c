//! `promptc diff`.

use clap::{Args, ValueEnum};

use super::flags::Compose;
use super::{Console, Outcome, Status};
use crate::compose::Tokenizer;
use crate::diagnostic::{Code, Diagnostic, Diagnostics, Result};
use crate::diff::{Differ, Presence, RevisionPair, Subject, ViewOptions, WorkspaceDiff, patch};
use crate::load::Overlay;
use crate::output::json;
use crate::request::Request;
use crate::workspace::Workspace;

#[derive(Args)]
#[command(after_help = "\
Examples:
  promptc diff personas/reviewer personas/architect
  promptc diff reviewer                              the base, against the base plus reviewer
  promptc diff --left reviewer --left writer --right reviewer
  promptc diff --rev HEAD                            every persona, against the last commit

Exit status: 0 if the prompts are equal, 1 if they differ, 2 for an error.")]
pub(super) struct Diff {
    /// One overlay, to compare with the base, or two; each is anything --cfg takes
    #[arg(value_name = "OVERLAY", num_args = 0..=2, required_unless_present_any = ["left", "right", "rev"])]
    overlays: Vec<String>,

    /// An overlay for the left side alone
    #[arg(long, value_name = "ARG", conflicts_with_all = ["overlays", "rev"])]
    left: Vec<String>,

    /// An overlay for the right side alone
    #[arg(long, value_name = "ARG", conflicts_with_all = ["overlays", "rev"])]
    right: Vec<String>,

    /// Compare one overlay, or every persona, at this git revision with the working tree
    #[arg(long, value_name = "REV")]
    rev: Option<String>,

    /// Print headings and totals only
    #[arg(long)]
    stat: bool,

    /// By entry, a unified diff of the two texts, JSON, or a comment for a pull request
    #[arg(long, value_enum, default_value = "text")]
    format: Format,

    #[command(flatten)]
    compose: Compose,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Patch,
    Json,
    Markdown,
}

impl Diff {
    pub fn run(self, console: &Console) -> Outcome {
        let (request, workspace) = self.compose.open(&[])?;
        let options = ViewOptions { look: console.look(), stat: self.stat };
        let subject = match (&self.rev, &self.overlays[..]) {
            (None, _) => self.two_stacks(&request, &workspace)?,
            (Some(revision), [] | [_]) => {
                let pair = RevisionPair::open(revision, request, workspace)?;
                match self.overlays.first() {
                    Some(name) => pair.subject(name, Some(Overlay::Typed(name.clone())))?,
                    None => return self.show_all(&pair.compare_all()?, options, console),
                }
            }
            (Some(_), _) => {
                let error = Diagnostic::error(
                    Code::Usage,
                    "--rev compares one overlay with itself, and two were given",
                );
                return Err(error.with_help("put the others under it with --cfg").into());
            }
        };
        let compared =
            [&subject.left, &subject.right].into_iter().skip(usize::from(self.rev.is_some()));
        console.report(&Diagnostics::across(compared.map(|prompt| &prompt.warnings)));
        match self.format {
            Format::Text => console.print(&subject.compare().view(options))?,
            Format::Json => console.print(&json::document(&subject))?,
            Format::Markdown => {
                let name =
                    if self.rev.is_some() { subject.name.clone() } else { self.stacks_name() };
                let review = subject.compare().review(name, Tokenizer::load()?);
                console.print(&review.markdown(self.stat))?;
            }
            Format::Patch => {
                let (left, right) = (subject.left.printed(), subject.right.printed());
                console.print_patch(&patch(&Differ::new(), ("left", "right"), left, right))?;
            }
        }
        Ok(Status::found_if(!subject.is_equal()))
    }

    /// The overlays of the left side, and of the right.
    fn stacks(&self) -> (&[String], &[String]) {
        match self.overlays.len().checked_sub(1) {
            Some(last) => self.overlays.split_at(last),
            None => (&self.left, &self.right),
        }
    }

    /// `reviewer → architect + testing`.
    fn stacks_name(&self) -> String {
        let name =
            |all: &[String]| if all.is_empty() { "base".to_owned() } else { all.join(" + ") };
        let (left, right) = self.stacks();
        format!("{} → {}", name(left), name(right))
    }

    fn two_stacks(&self, request: &Request, workspace: &Workspace) -> Result<Subject, Diagnostics> {
        let (left, right) = self.stacks();
        let side = |overlays: &[String]| {
            workspace
                .compile(&request.with(overlays.iter().cloned().map(Overlay::Typed)))
                .into_result()
        };
        match (side(left), side(right)) {
            (Ok(left), Ok(right)) => {
                Ok(Subject { name: String::new(), presence: Presence::Both, left, right })
            }
            (left, right) => Err([left.err(), right.err()]
                .iter()
                .flatten()
                .flat_map(Diagnostics::iter)
                .cloned()
                .collect()),
        }
    }

    fn show_all(&self, all: &WorkspaceDiff, options: ViewOptions, console: &Console) -> Outcome {
        let existing = all.personas.iter().filter(|subject| subject.presence != Presence::Deleted);
        console.report(&Diagnostics::across(
            existing.chain([&all.base]).map(|subject| &subject.right.warnings),
        ));
        match self.format {
            Format::Text => console.print(&all.view(options))?,
            Format::Json => console.print(&all.json())?,
            Format::Markdown => {
                console.print(&all.review(Tokenizer::load()?).markdown(self.stat))?
            }
            Format::Patch => console.print_patch(&all.patch())?,
        }
        Ok(Status::found_if(!all.is_equal()))
    }
}
