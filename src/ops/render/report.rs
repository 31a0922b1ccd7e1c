//! A prompt in one of the formats, and how a file stands to it.

use std::path::{Path, PathBuf};

use super::output_file::{OutputFile, descriptor_of};
use crate::agents::cut_by_codex;
use crate::compose::Prompt;
use crate::diagnostic::{Code, Diagnostic, Diagnostics, Result};
use crate::diff::{Differ, patch};
use crate::load::ensure_links_stay_inside;
use crate::output::json;
use crate::output::provider::{self, Provider};
use crate::request::{Request, read_input};
use crate::syntax;
use crate::workspace::Workspace;

/// What [`render`] is asked for.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct RenderRequest {
    /// The prompt.
    pub prompt: Request,
    /// One of [`formats`]. The default is `text`.
    pub format: Option<String>,
    /// A file with a request body to put the prompt into.
    pub body: Option<PathBuf>,
    /// A git revision to take the prompt's files from.
    pub revision: Option<String>,
    /// A file to compare with the result, or to write it to. Standard output is no such file.
    pub output: Option<PathBuf>,
}

/// A rendered prompt.
pub struct RenderReport {
    prompt: Prompt,
    /// `None` for plain text, which the prompt holds.
    structured: Option<String>,
    output: Option<OutputFile>,
}

/// `text`, `json`, and the name of each provider's request body.
pub fn formats() -> impl Iterator<Item = &'static str> {
    ["text", "json"].into_iter().chain(Provider::NAMED.map(|(name, _)| name))
}

/// Compiles a prompt as `promptc render` does. It refuses an output that must not hold it.
pub fn render(workspace: &Workspace, request: &RenderRequest) -> Result<RenderReport, Diagnostics> {
    let (snapshot, format) = (&workspace.snapshot, request.format.as_deref().unwrap_or("text"));
    let provider = Provider::of_format(format)?;
    if request.body.is_some() && provider.is_none() {
        let error = Diagnostic::error(Code::Usage, "--request needs a provider's --format");
        return Err(error
            .with_help("add, for example, `--format anthropic` or `--format openai`")
            .into());
    }
    let body = request.body.as_deref().map(|path| read_input(snapshot, "--request", path));
    let body = body.transpose()?.map(|source| syntax::json::parse(&source.whole())).transpose()?;
    let is_file =
        |path: &&Path| *path != Path::new("-") && descriptor_of(&snapshot.files, path) != Some(1);
    let path = request.output.as_deref().filter(is_file);
    let open = |path| {
        ensure_links_stay_inside(snapshot, path)
            .and_then(|()| OutputFile::open(&snapshot.files, path))
    };
    let output = path.map(open).transpose()?;

    let source = workspace.clone().replaying(request.revision.as_deref())?;
    let mut asked = request.prompt.clone();
    asked.runtime.is_text_only = provider.is_none() && format != "json";
    let mut prompt = source.compile(&asked).into_result()?;
    let mut warnings = std::mem::take(&mut prompt.warnings);
    warnings.extend(prompt.emptiness());
    let structured = match provider {
        Some(provider) => Some(provider::body(provider, &prompt, body.as_ref(), &mut warnings)?),
        None if format == "json" => Some(json::prompt(&prompt)),
        None => {
            let help = "write a request body, as with `--format anthropic`, or use `--format json`";
            prompt.ensure_no_turns("plain text", help).map(|()| None)?
        }
    };
    if let Some((path, output)) = path.zip(output.as_ref()) {
        if request.revision.is_some() {
            // Today's sources must not be written over either, and only a compile finds them.
            _ = workspace.compile(&request.prompt);
        }
        warnings.extend(cut_by_codex(&prompt, path));
        output.ensure_no_input(workspace, &request.prompt)?;
        output.ensure_not_personal(&source, &request.prompt, &prompt)?;
    }
    prompt.warnings = warnings;
    Ok(RenderReport { prompt, structured, output })
}

impl RenderReport {
    /// The prompt in the format that was asked for.
    pub fn text(&self) -> &str {
        self.structured.as_deref().unwrap_or(self.prompt.printed())
    }

    /// What was found beside it.
    pub fn warnings(&self) -> &Diagnostics {
        &self.prompt.warnings
    }

    /// Whether the request's `output` is a file.
    pub fn has_file(&self) -> bool {
        self.output.is_some()
    }

    /// If that file does not hold the text: a unified diff to it, and whether the file exists.
    pub fn difference(&self) -> Result<Option<(String, bool)>, Diagnostic> {
        let Some(output) = self.output.as_ref().filter(|output| !output.holds(self.text())) else {
            return Ok(None);
        };
        let (name, current) = (output.name(), output.text(self.text())?);
        let old = current.as_deref().unwrap_or_default();
        Ok(Some((patch(&Differ::new(), (&name, &name), old, self.text()), current.is_some())))
    }

    /// Writes the text to that file on the disk. In `state_folder` it notes what it wrote, so that
    /// it need keep no copy of that later. The warning says where it kept other text.
    pub fn write(&self, state_folder: Option<&Path>) -> Result<Option<Diagnostic>, Diagnostic> {
        self.output.as_ref().map_or(Ok(None), |output| output.write(self.text(), state_folder))
    }
}
