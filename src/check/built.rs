//! The sources and the other files of a build, as things to check.

use super::subject::Subject;
use crate::build::{overlays_of, sources};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::load::Stage;
use crate::workspace::Workspace;

/// The sources that are not among `personas`, and then the items of `[[build.files]]`.
pub(super) fn subjects(
    base: &Subject,
    personas: &[Subject],
    workspace: &Workspace,
) -> Vec<Subject> {
    let Some(build) = &base.settings.build else { return Vec::new() };
    let mut all: Vec<Subject> = Vec::new();
    // What is wrong with the lists is among the build's own findings.
    for source in sources(workspace, build, &mut Diagnostics::default()) {
        if !personas.iter().any(|persona| is_overlay_of(persona, &source.origin.source.name)) {
            all.push(Subject::new(Some(source.overlay()), &base.request, workspace));
        }
    }
    for file in build.files.iter().flatten() {
        let mut subject = Subject::new(None, &base.request.with(overlays_of(file)), workspace);
        subject.output = file.path.as_ref().map(|path| path.value.clone());
        all.push(subject);
    }
    all
}

/// Whether a finding points into a file that one of the `named` overlays stands for.
pub(super) fn concerns(finding: &Diagnostic, named: &[Subject]) -> bool {
    let mut files = finding.places.iter().map(|place| &place.origin.source.name);
    files.any(|file| named.iter().any(|subject| is_overlay_of(subject, file)))
}

fn is_overlay_of(subject: &Subject, file: &str) -> bool {
    let mut named =
        subject.steps.iter().filter(|step| step.stage == Stage::Overlay && step.depth == 0);
    named.any(|step| step.layer.source.name == file)
}
