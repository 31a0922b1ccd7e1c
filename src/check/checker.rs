//! Compiling each persona with each combination of inputs.

use foldhash::HashSet;

use super::{Report, layering, wording};
use crate::compile::Outline;
use crate::compose::Mode;
use crate::diagnostic::wording::quoted;
use crate::diagnostic::{Code, Diagnostic, Diagnostics, Result};
use crate::limits;
use crate::load::{Listing, Overlay, Step};
use crate::origin::Located;
use crate::request::Request;
use crate::text::Text;
use crate::variants;
use crate::workspace::Workspace;

/// Checks the base, then the base plus each of `named`, or plus each persona if there are none.
pub fn check(request: &Request, workspace: &Workspace, named: &[String]) -> Result<Report> {
    workspace.snapshot.ensure_no_migration()?;
    let mut subjects: Vec<(String, Overlay)> = Vec::new();
    for name in named {
        workspace.require(&Overlay::Typed(name.clone()))?;
        subjects.push((name.clone(), Overlay::Typed(name.clone())));
    }
    if named.is_empty() {
        subjects.extend(
            workspace.personas()?.into_iter().map(|name| (name.clone(), Overlay::Name(name))),
        );
    }
    let report = Report::new(subjects.len(), workspace.snapshot.workspace().is_some());
    let mut checker = Checker { workspace, report, ids: HashSet::default(), asserted: Vec::new() };
    checker.examine(None, request);
    for (name, overlay) in subjects {
        checker.report.add(Some(&name), "", &layering::namesakes(&overlay, workspace).collect());
        checker.examine(Some(&name), &request.with([overlay]));
    }
    Ok(checker.finish())
}

struct Checker<'a> {
    workspace: &'a Workspace,
    report: Report,
    /// Every id that a file defines, and every one that an entry asserts its place beside.
    ids: HashSet<Text>,
    asserted: Vec<Located<Text>>,
}

impl Checker<'_> {
    fn examine(&mut self, persona: Option<&str>, request: &Request) {
        let Outline { steps, settings, .. } = self.workspace.outline(request);
        self.note_ids(&steps);
        let mut found: Diagnostics = layering::retired_keys(&steps).collect();
        let combinations = variants::of(&settings, &request.runtime.vars, &mut found);
        self.report.add(persona, "", &found);

        let entries = steps.iter().flat_map(|step| step.layer.entries());
        let has_two_paths = entries.into_iter().any(|entry| entry.fields.generated.is_some())
            || settings
                .inputs
                .values()
                .any(|input| input.example.is_some() && input.default.is_some());
        let modes =
            [Mode::Sampled, Mode::Examples].into_iter().take(1 + usize::from(has_two_paths));
        for (mode, combination) in
            modes.flat_map(|mode| combinations.iter().map(move |one| (mode, one)))
        {
            let mut request = request.clone();
            request.runtime.mode = mode;
            request.runtime.vars.splice(0..0, combination.flags.iter().cloned());
            let found = match self.workspace.compile(&request).into_result() {
                Err(errors) => errors,
                Ok(prompt) => {
                    // A base that only holds settings for its personas is meant to be empty.
                    let emptiness = prompt
                        .emptiness()
                        .filter(|_| persona.is_some() || self.report.personas == 0);
                    let extra =
                        wording::findings(&prompt).into_iter().chain(layering::losses(&prompt));
                    prompt.warnings.iter().cloned().chain(extra).chain(emptiness).collect()
                }
            };
            self.report.prompts += 1;
            self.report.add(persona, &combination.shown, &found);
        }
    }

    fn note_ids(&mut self, steps: &[Step]) {
        for entry in steps.iter().flat_map(|step| step.layer.entries()) {
            self.ids.extend(entry.fields.id.clone());
            self.asserted.extend(entry.assertions().map(|(id, _)| id.clone()));
        }
    }

    fn finish(mut self) -> Report {
        self.asserted.retain(|id| !self.ids.contains(&id.value));
        if !self.asserted.is_empty() {
            let catalog = self.workspace.catalog(Listing::Everything).unwrap_or_default();
            for (layer, _) in
                catalog.iter().filter_map(|listed| listed.open(&self.workspace.snapshot).ok())
            {
                self.ids.extend(layer.entries().filter_map(|entry| entry.fields.id.clone()));
            }
        }
        let undefined =
            self.asserted.iter().filter(|id| !self.ids.contains(&id.value)).enumerate().map(
                |(count, id)| {
                    let known = self.ids.iter().take_while(|_| count < limits::SUGGESTIONS);
                    Diagnostic::warning(
                        Code::UndefinedId,
                        format!("no file defines the id {}", quoted(id)),
                    )
                    .at(&id.origin, "so this asserts nothing")
                    .suggest(id, known.map(Text::as_str))
                },
            );
        self.report.add(None, "", &undefined.collect());
        self.report.forget_flags_that_are_used();
        self.report
    }
}
