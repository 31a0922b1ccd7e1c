//! An explanation of one prompt.

use super::built::BuiltSource;
use super::rows::Explanation;
use super::{detail, layers, overview};
use crate::compose::{Prompt, Tokenizer, example_note};
use crate::diagnostic::{Code, Diagnostics, Result};

use crate::output::{Look, Page, style};
use crate::request::Request;
use crate::template::Mode;
use crate::workspace::Workspace;

/// What [`explain`] is asked for.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ExplainRequest {
    /// The prompt. An input with no value takes its `example`.
    pub prompt: Request,
    /// Chooses the entries with this id, tag or title, else those that hold this text. If the prompt
    /// has no overlay, and this is the name of one, it is taken as that.
    pub pattern: Option<String>,
    /// A `pattern` that is an overlay's name is taken as that, though the prompt has others.
    pub prefers_overlay: bool,
    /// A git revision to take the files from.
    pub revision: Option<String>,
}

/// Where each entry of a prompt came from, what it costs, and why one is missing.
pub struct ExplainReport {
    prompt: Prompt,
    built: Vec<BuiltSource>,
    /// It matches some entry.
    pattern: Option<String>,
}

/// Explains a prompt, as `promptc explain` does.
pub fn explain(
    workspace: &Workspace,
    asked: &ExplainRequest,
) -> Result<ExplainReport, Diagnostics> {
    Tokenizer::ensure_available()?;
    let workspace = workspace.thawed().replaying(asked.revision.as_deref())?;
    let (mut request, mut pattern) = (asked.prompt.clone(), asked.pattern.clone());
    if let Some(name) = pattern.take_if(|word| means_overlay(&workspace, asked, word)) {
        request = request.with([request.overlay(&name)]);
    }
    let mut prompt = compile(&mut request, &workspace)?;
    if let Some(word) = &pattern {
        Explanation::new(&prompt, &[], Some(word))?;
    }
    let built = BuiltSource::all_in(&workspace, &request, &prompt);
    built.iter().for_each(|source| prompt.warnings.add_all(&source.warnings()));
    Ok(ExplainReport { prompt, built, pattern })
}

/// On a command line, a word that no entry answers to is an overlay, if it can be one.
fn means_overlay(workspace: &Workspace, asked: &ExplainRequest, word: &str) -> bool {
    let (request, is_name) = (&asked.prompt, workspace.can_name(word));
    if is_name && (asked.prefers_overlay || request.selection.overlays.is_empty()) {
        return true;
    }
    let finds_entry = |prompt: Prompt| Explanation::new(&prompt, &[], Some(word)).is_ok();
    request.is_from_command_line
        && (is_name || !workspace.lacks(&request.overlay(word)))
        && !compile(&mut request.clone(), workspace).is_ok_and(finds_entry)
}

fn compile(request: &mut Request, workspace: &Workspace) -> Result<Prompt, Diagnostics> {
    request.runtime.tolerates_stated_budget = true;
    // Real values come first, so that an input which may be left out stays out, as in `render`.
    match workspace.compile(request).into_result() {
        Err(errors) if errors.iter().any(|error| error.code == Code::MissingInput) => {
            request.runtime.mode = Mode::Illustrated;
            workspace.compile(request).into_result()
        }
        outcome => outcome,
    }
}

impl ExplainReport {
    /// The prompt that it is about.
    pub fn prompt(&self) -> &Prompt {
        &self.prompt
    }

    /// What was found beside it.
    pub fn warnings(&self) -> &Diagnostics {
        &self.prompt.warnings
    }

    /// What `explain --format json` prints.
    pub fn json(&self) -> String {
        self.explanation().map(|explanation| explanation.json()).unwrap_or_default()
    }

    /// For people.
    pub fn view(&self, look: Look) -> String {
        let mut page = Page::new(look);
        match self.explanation() {
            Some(chosen) if chosen.is_chosen => {
                chosen.rows.iter().for_each(|row| detail::write(&mut page, &self.prompt, row))
            }
            Some(whole) => {
                layers::write(&mut page, &self.prompt.steps);
                overview::write(&mut page, &whole);
                self.built.iter().for_each(|built| built.write(&mut page));
            }
            None => {}
        }
        if let Some(note) = example_note(&self.prompt.examples) {
            page.gap().line(style::CHANGED, &note);
        }
        page.finish()
    }

    fn explanation(&self) -> Option<Explanation<'_>> {
        Explanation::new(&self.prompt, &self.built, self.pattern.as_deref()).ok()
    }
}
