//! `diff`: comparing two stacks of overlays, or a whole workspace with what it was.

use std::fmt;
use std::sync::Arc;

use indexmap::IndexSet;
use serde_json::{Value as Json, json};

use super::features::HAS_REVIEWS;
use crate::compose::{Tokenizer, example_note};
use crate::diagnostic::{Code, Diagnostic, Diagnostics, Result};
use crate::diff::{
    self, BuildItem, Differ, Edit, Presence, PromptPair, Review, Reviewer, ViewOptions,
    WorkspacePair, package_changes,
};
use crate::output::{Look, json};
use crate::request::Request;
use crate::template::Mode;
use crate::text::Text;
use crate::variants;
use crate::workspace::Workspace;

/// What [`diff`] compares.
///
/// Every prompt starts from the [`Request`]. If that has no time, templates see the start of 2026.
/// An overlay is a name, as in [`Request::cfg`]. Beside a request from a command line, it is
/// anything that `--cfg` takes.
#[derive(Clone)]
#[must_use]
pub struct DiffRequest {
    request: Request,
    against: Against,
    only: Option<String>,
    on_progress: Option<Arc<dyn Fn(usize, usize) + Send + Sync>>,
    has_patch: bool,
    has_prompt_diffs: bool,
    has_tokens: bool,
}

#[derive(Clone, Debug)]
enum Against {
    Stacks([Vec<String>; 2]),
    Revision(String),
    Workspace(Workspace),
}

/// What [`diff`] found.
pub struct DiffReport {
    compared: DiffContents,
    warnings: Diagnostics,
    /// The inputs that took their `example`.
    examples: IndexSet<Text>,
}

enum DiffContents {
    Stacks(Box<PromptPair>),
    /// A review keeps no prompts, so what needs them is written as it goes.
    Review {
        review: Box<Review>,
        patch: String,
        prompt_diffs: Vec<Json>,
        is_of_one_overlay: bool,
    },
}

impl DiffRequest {
    /// Compares the prompts that two stacks of overlays give. An empty stack is the base.
    pub fn stacks<S: AsRef<str>>(request: Request, left: &[S], right: &[S]) -> Self {
        let stacks = [left, right].map(|all| all.iter().map(|one| one.as_ref().into()).collect());
        DiffRequest::new(request, Against::Stacks(stacks))
    }

    /// Reviews every prompt, in every variant, against a git revision. This runs `git`. A review is
    /// for others to read, as in a pull request, so the user and private roots are left out.
    pub fn since_revision(request: Request, revision: &str) -> Self {
        DiffRequest::new(request, Against::Revision(revision.to_owned()))
    }

    /// Reviews every prompt, in every variant, against another workspace. Each keeps its own roots.
    pub fn since(request: Request, earlier: &Workspace) -> Self {
        DiffRequest::new(request, Against::Workspace(earlier.clone()))
    }

    /// Narrows a review to the base plus this overlay.
    pub fn only(self, overlay: &str) -> Self {
        DiffRequest { only: Some(overlay.to_owned()), ..self }
    }

    /// A review calls this after each prompt, with how many are done and how many there are.
    pub fn on_progress(self, report: impl Fn(usize, usize) + Send + Sync + 'static) -> Self {
        DiffRequest { on_progress: Some(Arc::new(report)), ..self }
    }

    /// Spares a review the work for [`DiffReport::patch`], which is then empty.
    pub fn without_patch(self) -> Self {
        DiffRequest { has_patch: false, ..self }
    }

    /// Spares a review the list of each prompt's own changes, which only [`DiffReport::json`] has.
    pub fn without_prompt_diffs(self) -> Self {
        DiffRequest { has_prompt_diffs: false, ..self }
    }

    /// Spares a review the counting of tokens, for a caller who wants only the patch or the verdict.
    pub fn without_tokens(self) -> Self {
        DiffRequest { has_tokens: false, ..self }
    }

    fn new(request: Request, against: Against) -> Self {
        DiffRequest {
            request: variants::with_sample_time(&request),
            against,
            only: None,
            on_progress: None,
            has_patch: true,
            has_prompt_diffs: true,
            has_tokens: true,
        }
    }
}

/// Finds what `promptc diff` does.
///
/// ```
/// use promptc::ops::{DiffRequest, diff};
/// use promptc::{Request, Workspace};
///
/// let request = DiffRequest::stacks(Request::new(), &["reviewer"], &["architect"]);
/// let report = diff(&Workspace::open(".")?, &request).unwrap();
/// assert!(!report.is_equal() && report.patch().starts_with("--- left"));
/// # Ok::<(), promptc::Diagnostic>(())
/// ```
pub fn diff(workspace: &Workspace, request: &DiffRequest) -> Result<DiffReport, Diagnostics> {
    if request.has_tokens || matches!(request.against, Against::Stacks(_)) {
        Tokenizer::ensure_available()?;
    }
    let (now, each) = (workspace.thawed(), request.request.clone());
    let pair = match &request.against {
        Against::Stacks(stacks) => return compare_stacks(&now, each, stacks),
        _ if !HAS_REVIEWS => {
            let error = Diagnostic::error(Code::Usage, "this build of promptc cannot review");
            return Err(error.with_help("build it with the feature `reviews`").into());
        }
        Against::Revision(name) => {
            WorkspacePair::since_revision(each, name, &now.without_personal_roots()?)?
        }
        Against::Workspace(then) => WorkspacePair::new(each, then.thawed(), now),
    };
    review(&pair, request, None)
}

/// A unified diff that the `patch` program applies, with these two names in its header. It is empty
/// if the texts are equal.
pub fn patch(names: (&str, &str), old: &str, new: &str) -> String {
    diff::patch(&Differ::new(), names, old, new)
}

fn compare_stacks(
    workspace: &Workspace,
    mut request: Request,
    stacks: &[Vec<String>; 2],
) -> Result<DiffReport, Diagnostics> {
    let both = |request: &Request| {
        stacks.each_ref().map(|overlays| {
            let overlays = overlays.iter().map(|name| request.overlay(name));
            workspace.compile(&request.with(overlays)).into_result()
        })
    };
    // Real values come first, so that an input which may be left out stays out, as in `render`.
    let mut sides = both(&request);
    let lacks_input =
        |errors: &Diagnostics| errors.iter().any(|one| one.code == Code::MissingInput);
    if sides.iter().any(|side| side.as_ref().is_err_and(lacks_input)) {
        request.runtime.mode = Mode::Illustrated;
        sides = both(&request);
    }
    let (left, right) = match sides {
        [Ok(left), Ok(right)] => (left, right),
        sides => {
            let errors = sides.iter().filter_map(|side| side.as_ref().err());
            return Err(errors.flat_map(Diagnostics::iter).cloned().collect());
        }
    };
    let warnings = Diagnostics::across([&left.warnings, &right.warnings].into_iter());
    let examples = left.examples.iter().chain(&right.examples).cloned().collect();
    let names =
        stacks.each_ref().map(|all| if all.is_empty() { "base".into() } else { all.join(" + ") });
    let pair = PromptPair { name: names.join(" → "), presence: Presence::Both, left, right };
    Ok(DiffReport { compared: DiffContents::Stacks(Box::new(pair)), warnings, examples })
}

/// The review of an update has the changes to what is `overridden`. That one goes on past a prompt
/// that is broken, as its caller tells the new faults from the old.
pub(super) fn review(
    pair: &WorkspacePair,
    request: &DiffRequest,
    overridden: Option<Vec<Edit>>,
) -> Result<DiffReport, Diagnostics> {
    let mut reviewer = Reviewer::new(pair, request.has_tokens);
    reviewer.is_update = overridden.is_some();
    let (stacks, mut items) = match &request.only {
        Some(name) => (vec![(name.clone(), Some(request.request.overlay(name)))], Vec::new()),
        None => (pair.base_and_personas()?, reviewer.build_items()),
    };
    let (total, is_of_one_overlay) = (stacks.len() + items.len(), request.only.is_some());
    let differ = Differ::new();
    let patch_named = |name: &str, old: &str, new: &str| match request.has_patch {
        true => diff::patch(&differ, (&format!("a/{name}"), &format!("b/{name}")), old, new),
        false => String::new(),
    };
    let patch_of =
        |one: &PromptPair| patch_named(&one.name, one.left.transcript(), one.right.transcript());

    let (mut patch, mut prompt_diffs) = (String::new(), Vec::new());
    let mut has_earlier_base = true;
    for index in 0..total {
        let mut of_variants = String::new();
        let on_variant = |variant: &PromptPair| of_variants += &patch_of(variant);
        let prompts = match stacks.get(index) {
            Some((name, overlay)) => reviewer.add(name, overlay.clone(), on_variant),
            None => reviewer.add_build_item(&items[index - stacks.len()], on_variant),
        };
        let prompts = match prompts {
            Err(errors) if overridden.is_some() && index > 0 => {
                reviewer.add_error(&errors.first_error());
                continue;
            }
            prompts => prompts?,
        };
        // All else lies on the base, and not even the list of its sources can be trusted.
        if index == 0 && reviewer.has_gap {
            has_earlier_base = false;
            items.clear();
            break;
        }
        let is_unnamed = is_of_one_overlay && request.has_patch;
        let own = if is_unnamed { left_to_right(&prompts) } else { patch_of(&prompts) };
        patch.extend([own, of_variants]);
        prompt_diffs.push(if request.has_prompt_diffs { json!(prompts) } else { Json::Null });
        if let Some(report) = &request.on_progress {
            report(index + 1, total);
        }
    }
    match &request.only {
        Some(name) => reviewer.add_metadata_of(&request.request.overlay(name)),
        None if has_earlier_base => reviewer.add_other_overlays()?,
        None => {}
    }
    for edit in items.iter().flat_map(BuildItem::attachment_changes_by_path) {
        let [old, new] = [edit.old, edit.new].map(Option::unwrap_or_default);
        patch += &patch_named(&edit.places.concat(), &old, &new);
    }
    let warnings = Diagnostics::across(reviewer.warnings.iter());
    let examples = std::mem::take(&mut reviewer.examples);
    let (has_gap, mut review) = (reviewer.has_gap, reviewer.finish());
    if let Some(mut overridden) = overridden {
        if has_gap || !review.not_compared.is_empty() {
            // A text that our patch missed before may only have a new name.
            overridden.retain(|edit| edit.old.is_some());
            review.package_changes = package_changes(pair)?;
        }
        review.overridden_changes = overridden;
    }
    let review = Box::new(review);
    let compared = DiffContents::Review { review, patch, prompt_diffs, is_of_one_overlay };
    Ok(DiffReport { compared, warnings, examples })
}

fn left_to_right(pair: &PromptPair) -> String {
    patch(("left", "right"), pair.left.transcript(), pair.right.transcript())
}

impl DiffReport {
    /// Whether nothing differs. In a review, what could not be compared never counts as equal.
    pub fn is_equal(&self) -> bool {
        match &self.compared {
            DiffContents::Stacks(pair) => pair.left.says_same_as(&pair.right),
            DiffContents::Review { review, .. } => review.is_equal(),
        }
    }

    /// The warnings of the prompts. A review leaves out those of the earlier side.
    pub fn warnings(&self) -> &Diagnostics {
        &self.warnings
    }

    /// A sentence that names the inputs which had no value and took their `example`, if any did.
    pub fn example_note(&self) -> Option<String> {
        example_note(&Vec::from_iter(self.examples.iter().cloned()))
    }

    /// Each change with its text, for a terminal.
    pub fn view(&self, look: Look) -> String {
        self.text(ViewOptions { look, stat: false })
    }

    /// As [`view`](Self::view), with headings and totals only.
    pub fn stat(&self, look: Look) -> String {
        self.text(ViewOptions { look, stat: true })
    }

    /// A comment for a pull request, cut to the size that GitHub takes.
    pub fn markdown(&self) -> String {
        self.comment(false)
    }

    /// As [`markdown`](Self::markdown), with the changes named and their text left out.
    pub fn markdown_stat(&self) -> String {
        self.comment(true)
    }

    /// What `--format json` prints.
    pub fn json(&self) -> String {
        match &self.compared {
            DiffContents::Stacks(pair) => json::document(pair),
            DiffContents::Review { review, prompt_diffs, is_of_one_overlay, .. } => {
                review.json(prompt_diffs.clone(), *is_of_one_overlay)
            }
        }
    }

    /// A unified diff of each prompt, and of each variant that shows a further change.
    pub fn patch(&self) -> String {
        match &self.compared {
            DiffContents::Stacks(pair) => left_to_right(pair),
            DiffContents::Review { patch, .. } => patch.clone(),
        }
    }

    /// How many differences a patch cannot show: settings, text that is in no variant, and what
    /// could not be compared.
    pub fn missing_from_patch(&self) -> usize {
        let DiffContents::Review { review, .. } = &self.compared else { return 0 };
        review.source_changes.len() + review.setting_changes.len() + review.not_compared.len()
    }

    fn text(&self, options: ViewOptions) -> String {
        match &self.compared {
            DiffContents::Stacks(pair) => pair.compare().view(options),
            DiffContents::Review { review, .. } => review.view(options),
        }
    }

    fn comment(&self, stat: bool) -> String {
        match &self.compared {
            DiffContents::Stacks(pair) => Review::of_pair(pair).markdown(stat),
            DiffContents::Review { review, .. } => review.markdown(stat),
        }
    }
}

impl fmt::Debug for DiffRequest {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("DiffRequest")
            .field("against", &self.against)
            .finish_non_exhaustive()
    }
}

impl fmt::Debug for DiffReport {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("DiffReport")
            .field("is_equal", &self.is_equal())
            .finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::{DiffRequest, diff};
    use crate::source::Files;
    use crate::system::Memory;
    use crate::{Options, Request, Workspace};

    fn in_memory(rule: &str) -> Workspace {
        let memory = Memory::from_iter([
            ("/w/promptc.toml", "build = { targets = ['claude'], rules = ['rules/*'] }"),
            ("/w/personas/twice.toml", "assistant.system_prompts = ['Again.', 'Again.']"),
            ("/w/rules/api.md", rule),
        ]);
        let files = Files::new(Arc::new(memory), "/w".into(), None);
        Workspace::of(files, Options::new(), Some("/w".into())).unwrap()
    }

    #[test]
    fn workspaces_in_memory_are_checked_and_compared() {
        let (before, after) = (in_memory("Be brief."), in_memory("Be kind."));
        let codes = Vec::from_iter(after.check().iter().map(|finding| finding.code()));
        assert_eq!(codes, ["duplicate-text"]);
        let request = DiffRequest::since(Request::new(), &before);
        assert!(diff(&before, &request).unwrap().is_equal());
        assert_eq!(
            diff(&after, &request).unwrap().patch(),
            "--- a/rules/api.md\n+++ b/rules/api.md\n@@ -1,1 +1,1 @@\n-Be brief.\n+Be kind.\n"
        );
    }
}
