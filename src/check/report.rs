//! What `check` found, each finding once, with the personas that show it.

use foldhash::HashSet;
use indexmap::IndexMap;

use crate::diagnostic::{Code, Diagnostic, Diagnostics, Identity};

pub struct Finding {
    pub diagnostic: Diagnostic,
    /// The personas that show it. None of them are named if the base alone does.
    pub personas: Vec<String>,
    /// The flags under which it first showed, if it takes any.
    pub flags: String,
    /// Whether it goes away without the user and private roots.
    pub is_personal: bool,
    /// How many of the prompts showed it.
    seen: usize,
    is_in_base: bool,
}

#[derive(Default)]
pub struct Report {
    findings: IndexMap<Identity, Finding>,
    pub personas: usize,
    /// Those of a build that are not personas, and its `[[build.files]]`.
    pub sources: usize,
    pub files: usize,
    pub prompts: usize,
    /// How many warnings `check.allow` took out.
    pub allowed: usize,
    pub(super) has_workspace: bool,
}

impl Report {
    pub(super) fn new(personas: usize, has_workspace: bool) -> Self {
        Report { personas, has_workspace, ..Report::default() }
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
    pub(super) fn mark_personal(&mut self, shared: &Report) {
        // A message may hold a count that personal text changes, so a place says more than it.
        let key = |diagnostic: &Diagnostic| {
            let (message, place) = diagnostic.identity();
            (diagnostic.code, place.ok_or(message))
        };
        let known: HashSet<_> = shared.findings().map(|finding| key(&finding.diagnostic)).collect();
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
                diagnostic: diagnostic.clone(),
                personas: Vec::new(),
                flags: flags.to_owned(),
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

    pub fn findings(&self) -> impl Iterator<Item = &Finding> {
        self.findings.values()
    }

    pub fn errors(&self) -> usize {
        self.findings().filter(|finding| finding.diagnostic.is_error()).count()
    }

    pub fn warnings(&self) -> usize {
        self.findings.len() - self.errors()
    }
}
