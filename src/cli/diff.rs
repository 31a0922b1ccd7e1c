//! `promptc diff`.

use std::time::Duration;

use clap::{Args, ValueEnum};
use indicatif::{ProgressBar, ProgressFinish};

use super::flags::Compose;
use super::overlays::{self, CFG, PERSONAS};
use super::{Console, Outcome, Status};
use promptc::Request;
use promptc::ops::{DiffRequest, diff};
use promptc::wording::counted;
use promptc::{Code, Diagnostic};

/// A shorter run is over before a bar could be read.
const BAR_AFTER: Duration = Duration::from_millis(300);

#[derive(Args)]
#[command(
    arg = overlays::personas()
        .required_unless_present_any(["left", "right", "rev", CFG])
        .help("One to compare with the base, or two; each is anything that --cfg takes"),
    after_help = "\
Examples:
  promptc diff reviewer architect
  promptc diff --cfg=reviewer --cfg=architect        the same, as there is nothing else to compare
  promptc diff reviewer                              the base, against the base plus reviewer
  promptc diff --left reviewer --left writer --right reviewer
  promptc diff --rev HEAD                            every persona, against the last commit

Exit status: 0 if the prompts are equal, 1 if they differ, 2 for an error.")]
pub(super) struct Diff {
    /// An overlay for the left side alone
    #[arg(long, value_name = "ARG", conflicts_with_all = [PERSONAS, "rev"])]
    left: Vec<String>,

    /// An overlay for the right side alone
    #[arg(long, value_name = "ARG", conflicts_with_all = [PERSONAS, "rev"])]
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
    pub fn run(mut self, console: &Console) -> Outcome {
        console.page_if(true);
        let overlays = &mut self.compose.overlays;
        let has_sides = overlays.has(PERSONAS)
            || self.rev.is_some()
            || !(self.left.is_empty() && self.right.is_empty());
        let compared = overlays.take_all(if has_sides { PERSONAS } else { CFG });
        let (request, workspace) = self.compose.open(&[])?;
        let report = diff(&workspace, &self.request(request, &compared)?)?;
        console.report(report.warnings());
        if let Some(note) = report.example_note() {
            console.note(&note);
        }
        match self.format {
            Format::Text if self.stat => console.print(&report.stat(console.look()))?,
            Format::Text => console.print(&report.view(console.look()))?,
            Format::Markdown if self.stat => console.print(&report.markdown_stat())?,
            Format::Markdown => console.print(&report.markdown())?,
            Format::Json => console.print(&report.json())?,
            Format::Patch => {
                console.print_patch(&report.patch())?;
                if report.missing_from_patch() > 0 {
                    let others = counted(report.missing_from_patch(), "further difference");
                    console.note(&format!("A patch cannot show {others}; leave out --format."));
                }
            }
        }
        Ok(Status::found_if(!report.is_equal()))
    }

    fn request(&self, each: Request, compared: &[String]) -> Result<DiffRequest, Diagnostic> {
        if compared.len() > 2 {
            let message = format!("a diff has two sides, and {} were given", compared.len());
            return Err(Diagnostic::error(Code::Usage, message)
                .with_help("say where each belongs, as in `diff --left A --left B --right C`")
                .with_help("beside those, or bare names, --cfg applies to both sides"));
        }
        let Some(revision) = &self.rev else {
            let (left, right) = match compared.len().checked_sub(1) {
                Some(last) => compared.split_at(last),
                None => (&self.left[..], &self.right[..]),
            };
            return Ok(DiffRequest::stacks(each, left, right));
        };
        let review = DiffRequest::since_revision(each, revision).on_progress(progress_bar());
        let review = match self.format {
            Format::Patch => review.without_prompt_diffs().without_tokens(),
            Format::Json => review.without_patch(),
            Format::Text | Format::Markdown => review.without_patch().without_prompt_diffs(),
        };
        match compared {
            [] => Ok(review),
            [overlay] => Ok(review.only(overlay)),
            _ => {
                let message = "--rev compares one overlay with itself, and two were given";
                Err(Diagnostic::error(Code::Usage, message)
                    .with_help("put the others under it with --cfg"))
            }
        }
    }
}

/// It draws on standard error, and only if that is a terminal. It is gone once it is dropped.
fn progress_bar() -> impl Fn(usize, usize) + Send + Sync {
    let bar = ProgressBar::no_length().with_finish(ProgressFinish::AndClear);
    move |done, total| {
        if bar.elapsed() >= BAR_AFTER {
            bar.update(|state| {
                state.set_len(total as u64);
                state.set_pos(done as u64);
            });
        }
    }
}
