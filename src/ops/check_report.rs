//! What `check` found, each finding once with the personas that show it, for people and for tools.

use std::path::{Path, PathBuf};

use foldhash::HashSet;
use indexmap::IndexMap;
use serde_json::{Value as Json, json};

use super::copy_advice::CopyAdvice;
use crate::diagnostic::wording::{counted, grouped, visible};
use crate::diagnostic::{Code, Diagnostic, Diagnostics, Identity};
use crate::lints::Stacks;
use crate::output::json::{VERSION, document};
use crate::source::{layout, with_slashes};
use crate::workspace::Workspace;

const BASE: &str = "the base";
const PERSONAS_NAMED: usize = 4;

/// What [`check`](super::check()) found.
#[derive(Debug, Default)]
pub struct CheckReport {
    findings: IndexMap<Identity, Finding>,
    personas: usize,
    /// Those of a build that are not personas, and its `[[build.files]]`.
    sources: usize,
    files: usize,
    pub(super) prompts: usize,
    /// How many warnings `check.allow` took out.
    allowed: usize,
    has_workspace: bool,
    /// What the paths in an annotation start from.
    repository: PathBuf,
    advice: Option<CopyAdvice>,
}

#[derive(Debug)]
struct Finding {
    diagnostic: Diagnostic,
    /// The personas that show it. None of them are named if the base alone does.
    personas: Vec<String>,
    /// The flags under which it first showed, if it takes any.
    flags: String,
    /// Whether it goes away without the user and private roots.
    is_personal: bool,
    /// How many of the prompts showed it.
    seen: usize,
    is_in_base: bool,
}

impl CheckReport {
    /// Each error and warning once, in the order found. Its help names the personas that show it.
    pub fn findings(&self) -> impl Iterator<Item = Diagnostic> {
        self.findings.values().map(Finding::explained)
    }

    /// How many of the findings are errors.
    pub fn errors(&self) -> usize {
        self.findings.values().filter(|finding| finding.diagnostic.is_error()).count()
    }

    /// How many of the findings are warnings. Those that `check.allow` accepts are left out.
    pub fn warnings(&self) -> usize {
        self.findings.len() - self.errors()
    }

    /// What was checked and how much was found, as the last line of `promptc check` has it.
    pub fn summary(&self) -> String {
        let caveat = match self.has_workspace {
            true => "",
            false => {
                "There is no workspace here (no promptc.toml or personas/), so the built-in library stands in.\n"
            }
        };
        let allowed = match self.allowed {
            0 => String::new(),
            count => format!(", {} allowed", grouped(count)),
        };
        let mut checked = vec![BASE.to_owned()];
        if self.personas > 0 || self.overlays() == 0 {
            checked.push(counted(self.personas, "persona"));
        }
        checked.extend((self.sources > 0).then(|| counted(self.sources, "source")));
        checked.extend((self.files > 0).then(|| counted(self.files, "built file")));
        let last = checked.pop().unwrap_or_default();
        format!(
            "{caveat}Checked {} and {last} ({}): {}, {}{allowed}\n",
            checked.join(", "),
            counted(self.prompts, "prompt"),
            counted(self.errors(), "error"),
            counted(self.warnings(), "warning"),
        )
    }

    /// What `--format json` prints.
    pub fn json(&self) -> String {
        document(&json!({
            "version": VERSION,
            "personas": self.personas,
            "sources": self.sources,
            "files": self.files,
            "prompts": self.prompts,
            "errors": self.errors(),
            "warnings": self.warnings(),
            "allowed": self.allowed,
            "findings": self.findings.values().map(Finding::json).collect::<Json>(),
        }))
    }

    /// A workflow command for each finding, which GitHub Actions shows on the lines of a pull
    /// request. Errors are first, as GitHub shows only the first few.
    pub fn github(&self) -> String {
        let mut findings: Vec<_> = self.findings().collect();
        findings.sort_by_key(|finding| !finding.is_error());
        findings.iter().map(|finding| annotation(finding, &self.repository)).collect()
    }
}

/// Gathering the findings.
impl CheckReport {
    pub(super) fn new(all: &Stacks<'_>) -> Self {
        let files = all.built.iter().filter(|stack| stack.output.is_some()).count();
        CheckReport {
            personas: all.chosen().len(),
            sources: all.built.len() - files,
            files,
            has_workspace: all.workspace.snapshot.workspace().is_some(),
            repository: repository_root(all.workspace).to_owned(),
            advice: Some(CopyAdvice::new(all.workspace)),
            ..CheckReport::default()
        }
    }

    pub(super) fn overlays(&self) -> usize {
        self.personas + self.sources + self.files
    }

    /// A flag is unused only if every prompt says so.
    pub(super) fn forget_flags_that_are_used(&mut self) {
        let prompts = self.prompts;
        self.findings.retain(|_, finding| {
            !finding.diagnostic.is_about_unused_flag || finding.seen == prompts
        });
    }

    pub(super) fn allow(&mut self, codes: &[Code]) {
        let before = self.findings.len();
        self.findings.retain(|_, Finding { diagnostic, .. }| {
            let is_named = codes.contains(&diagnostic.code);
            if is_named && diagnostic.is_error() {
                let help = "`check.allow` accepts only warnings, and this stops a render";
                *diagnostic = diagnostic.clone().with_help(help);
            }
            !is_named || diagnostic.is_error()
        });
        self.allowed = before - self.findings.len();
    }

    /// Marks each finding that the report on the `shared` files alone does not have.
    pub(super) fn mark_personal(&mut self, shared: &CheckReport) {
        // A message may hold a count that personal text changes, so a place says more than it.
        let key = |diagnostic: &Diagnostic| {
            let (message, place) = diagnostic.identity();
            (diagnostic.code, place.ok_or(message))
        };
        let known: HashSet<_> =
            shared.findings.values().map(|finding| key(&finding.diagnostic)).collect();
        for Finding { diagnostic, is_personal, .. } in self.findings.values_mut() {
            // A pipe or an argument is in no root.
            let is_typed =
                diagnostic.places.first().is_some_and(|place| place.origin.source.path.is_none());
            *is_personal = !is_typed && !known.contains(&key(diagnostic));
        }
    }

    pub(super) fn add(&mut self, persona: Option<&str>, flags: &str, found: &Diagnostics) {
        for diagnostic in found.iter() {
            let finding = self.findings.entry(diagnostic.identity()).or_insert_with(|| Finding {
                diagnostic: self
                    .advice
                    .as_ref()
                    .map_or_else(|| diagnostic.clone(), |it| it.added_to(diagnostic)),
                personas: Vec::new(),
                flags: without_default_target(flags),
                is_personal: false,
                seen: 0,
                is_in_base: persona.is_none(),
            });
            finding.seen += 1;
            if let Some(persona) = persona.filter(|_| !finding.is_in_base)
                && finding.personas.last().is_none_or(|last| last != persona)
            {
                finding.personas.push(persona.to_owned());
            }
        }
    }
}

/// A build declares `target` itself, and it is empty unless a flag names a tool.
fn without_default_target(flags: &str) -> String {
    format!("{flags} ").replacen("--var target= ", "", 1).trim_end().to_owned()
}

impl Finding {
    /// The diagnostic, with how to see it again.
    fn explained(&self) -> Diagnostic {
        let mut diagnostic = self.diagnostic.clone();
        if self.is_personal {
            diagnostic = diagnostic.with_help(
                "this comes from your own files, in the user or private root; --no-user leaves them out",
            );
        }
        if self.personas.is_empty() && self.flags.is_empty() {
            return diagnostic;
        }
        let mut names =
            self.personas.iter().take(PERSONAS_NAMED).cloned().collect::<Vec<_>>().join(", ");
        match self.personas.len() {
            0 => names += BASE,
            count if count > PERSONAS_NAMED => {
                names += &format!(" and {} more", count - PERSONAS_NAMED)
            }
            _ => {}
        }
        let flags =
            if self.flags.is_empty() { String::new() } else { format!(", with {}", self.flags) };
        diagnostic.with_help(format!("found in {names}{flags}"))
    }

    fn json(&self) -> Json {
        let mut fields = json!(self.diagnostic);
        fields["personas"] = json!(self.personas);
        fields["flags"] = json!(self.flags);
        fields["personal"] = json!(self.is_personal);
        fields
    }
}

/// A checkout may have no `.git`. A job then starts at its top.
fn repository_root(workspace: &Workspace) -> &Path {
    let (files, home) = (workspace.files(), workspace.snapshot.home());
    let start = if home.starts_with(&files.cwd) { &files.cwd } else { home };
    layout::repository_around(files, home).ok().flatten().unwrap_or(start)
}

fn annotation(diagnostic: &Diagnostic, top: &Path) -> String {
    let mut lines = vec![diagnostic.message.clone()];
    let mut properties = Vec::new();
    for (index, place) in diagnostic.places.iter().enumerate() {
        let at = place.origin.location();
        let inside = place.origin.source.path.as_ref().and_then(|path| path.strip_prefix(top).ok());
        let file = inside.map(with_slashes);
        match file {
            Some(file) if index == 0 => {
                properties.push(format!("file={}", property(&file)));
                properties.push(format!("line={},endLine={}", at.line, at.end_line));
                // GitHub takes columns only within one line.
                if at.line == at.end_line {
                    properties.push(format!("col={},endColumn={}", at.column, at.end_column));
                }
            }
            _ => lines.push(format!("{}:{}: {}", file.unwrap_or(at.path), at.line, place.label)),
        }
    }
    lines.extend(diagnostic.help.clone());
    properties.push(format!("title={}", diagnostic.code()));
    let severity = if diagnostic.is_error() { "error" } else { "warning" };
    format!("::{severity} {}::{}\n", properties.join(","), data(&lines.join("\n")))
}

fn data(text: &str) -> String {
    visible(&text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")).into_owned()
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
