//! Reviewing a revision, one subject at a time. No prompt is kept once it has been compared.

use std::collections::BTreeSet;
use std::path::PathBuf;

use foldhash::HashSet;
use indexmap::IndexSet;

use super::definition::Definition;
use super::findings::Findings;
use super::review::{Role, Row};
use super::sightings::{Sides, Sightings};
use super::{Built, Presence, Review, RevisionPair, Subject, TokenRange};
use crate::diagnostic::{Diagnostics, Result};
use crate::load::{Listing, Overlay};
use crate::request::Request;
use crate::text::Text;
use crate::variants;
use crate::workspace::Workspace;

pub struct Reviewer<'a> {
    pair: &'a RevisionPair<'a>,
    counts_tokens: bool,
    findings: Findings,
    rows: Vec<Row>,
    /// Every file that a subject reads, at either time.
    reached: HashSet<PathBuf>,
    /// Those of each subject as it is now.
    pub warnings: Vec<Diagnostics>,
    /// The inputs that took their `example`.
    pub examples: IndexSet<Text>,
}

impl<'a> Reviewer<'a> {
    pub fn new(pair: &'a RevisionPair<'a>, counts_tokens: bool) -> Self {
        let (findings, rows, reached, warnings, examples) = Default::default();
        Reviewer { pair, counts_tokens, findings, rows, reached, warnings, examples }
    }

    /// Returns the subject's prompts when no variant is chosen. `on_variant` is given each pair
    /// that shows a change which those and the pairs before it do not.
    pub fn add(
        &mut self,
        name: &str,
        overlay: Option<Overlay>,
        on_variant: impl FnMut(&Subject),
    ) -> Result<Subject, Diagnostics> {
        let role =
            if matches!(overlay, Some(Overlay::Name(_))) { Role::Persona } else { Role::Other };
        let request = self.pair.request.with(overlay.clone());
        let subject = self.pair.subject(name, overlay)?;
        self.compare(&subject, role, &request, [&[], &[]], on_variant)?;
        Ok(subject)
    }

    /// The sources and other files of the build. Call it once.
    pub fn built(&mut self) -> Vec<Built> {
        let mut faults = Diagnostics::default();
        let all = self.pair.built(&mut faults);
        for error in faults.iter().filter(|fault| fault.is_error()) {
            let place = error.places.first().map(|place| place.origin.to_string());
            let reason = format!("has an error now: {}", error.message);
            self.findings.add_failure(place.unwrap_or_else(|| "build".to_owned()), reason);
        }
        all
    }

    /// As `add`.
    pub fn add_built(
        &mut self,
        built: &Built,
        on_variant: impl FnMut(&Subject),
    ) -> Result<Subject, Diagnostics> {
        let presence = match &built.sides {
            [None, _] => Presence::Added,
            [_, None] => Presence::Deleted,
            _ => Presence::Both,
        };
        let overlays =
            built.sides.each_ref().map(|side| side.as_ref().map_or(&[][..], |side| &side.overlays));
        let role = if built.is_source { Role::Source } else { Role::File };
        let request = &self.pair.request;
        let [old, new] = overlays.map(|overlays| laid_over(request, overlays, role));
        let subject = self.pair.compile(&built.name, presence, [&old, &new], true)?;
        self.compare(&subject, role, request, overlays, on_variant)?;
        self.add_metadata(built);
        Ok(subject)
    }

    /// If the one overlay that was asked for is a source, adds what it says about itself.
    pub fn add_metadata_of(&mut self, overlay: &Overlay) {
        let RevisionPair { then, now, .. } = self.pair;
        let paths = [then, now].map(|side| side.paths_of(overlay).unwrap_or_default()).concat();
        for built in self.pair.built(&mut Diagnostics::default()) {
            if built.is_source && paths.contains(&built.name) {
                self.add_metadata(&built);
            }
        }
    }

    /// It counts towards the last row.
    fn add_metadata(&mut self, built: &Built) {
        if let Some(row) = self.rows.last_mut() {
            row.is_equal &= !self.findings.add_metadata(built, &row.name);
        }
    }

    fn compare(
        &mut self,
        subject: &Subject,
        role: Role,
        request: &Request,
        overlays: [&[Overlay]; 2],
        on_variant: impl FnMut(&Subject),
    ) -> Result<(), Diagnostics> {
        let RevisionPair { then, now, .. } = self.pair;
        let (name, presence) = (subject.name.as_str(), subject.presence);
        let [earlier, later] = overlays.map(|overlays| laid_over(request, overlays, role));
        let old = match presence {
            Presence::Both => Definition::of(then, &earlier)?,
            Presence::Deleted => Definition::of(then, &earlier).unwrap_or_default(),
            Presence::Added | Presence::Repaired => Definition::default(),
        };
        let new = match presence {
            Presence::Deleted => Definition::default(),
            _ => Definition::of(now, &later)?,
        };
        self.reached
            .extend(old.files.iter().chain(&new.files).filter_map(|file| file.path.clone()));
        self.examples.extend(subject.right.examples.iter().cloned());

        let (mut seen, mut warnings) = (Sightings::default(), subject.right.warnings.clone());
        seen.note(subject, None);
        let (mut differs, mut tokens) = (presence != Presence::Both, Vec::new());
        if !seen.differing.is_empty() || !old.has_same_files_as(&new) {
            let sides = Sides {
                name,
                presence,
                workspaces: [then, now],
                definitions: [&old, &new],
                overlays,
                only_new: role == Role::Source,
            };
            seen.try_variants(&sides, request, &mut warnings, on_variant);
            if self.counts_tokens {
                tokens = self.findings.count_tokens(&seen)?;
            }
            let excluded = try_excluded(&sides, request);
            differs |=
                self.findings.add(&sides, &seen, excluded.as_ref(), &tokens, &request.runtime);
        }
        if presence != Presence::Deleted {
            self.warnings.push(warnings);
        }

        let chosen = seen.differing.iter().filter_map(|(variant, _)| *variant).collect();
        let sums = seen
            .differing
            .iter()
            .map(|(_, changes)| changes.iter().filter_map(|index| tokens.get(*index)).sum::<i64>());
        self.rows.push(Row {
            name: name.to_owned(),
            role,
            presence,
            is_equal: !differs && seen.differing.is_empty(),
            bytes: (subject.left.text().len(), subject.right.text().len()),
            shared_prefix_bytes: subject.compare().shared_prefix_bytes(),
            variants: if seen.differing.is_empty() { String::new() } else { seen.name(&chosen) },
            tokens: sums.fold(None, TokenRange::including).filter(|_| self.counts_tokens),
        });
        Ok(())
    }

    /// Compares, as written, the other overlays that `list` shows. Call it after the last subject.
    pub fn add_other_overlays(&mut self) -> Result<()> {
        let RevisionPair { then, now, request, .. } = self.pair;
        let (mut names, mut reached) = ([BTreeSet::new(), BTreeSet::new()], HashSet::default());
        for (side, workspace) in [then, now].into_iter().enumerate() {
            for listed in workspace.catalog(Listing::Everything)? {
                if listed.path().is_some_and(|path| self.reached.contains(path)) {
                    reached.insert(listed.name.clone());
                }
                names[side].extend((!listed.is_persona).then_some(listed.name));
            }
        }
        for name in names[0].union(&names[1]) {
            let is_at = names.each_ref().map(|side| side.contains(name));
            // A persona has shown its text already, or the file only has a new name.
            if is_at != [true, true] && reached.contains(name) {
                continue;
            }
            let overlay = Overlay::Name(name.clone());
            let define = |workspace, is_there: bool| {
                Definition::of(workspace, &request.with(is_there.then(|| overlay.clone())))
            };
            let (words, errors) = match (define(then, is_at[0]), define(now, is_at[1])) {
                (Ok(old), Ok(new)) => {
                    if !old.has_same_files_as(&new) {
                        self.findings.add_overlay(name, [&old, &new], &request.runtime);
                    }
                    continue;
                }
                (_, Err(errors)) => ("has an error now", errors),
                (Err(errors), _) => ("had an error at the revision", errors),
            };
            // One that fits only on a persona, or is only included, fails here at both times.
            if !reached.contains(name) && texts_of(then, &overlay) != texts_of(now, &overlay) {
                let reason = format!("{words}: {}", errors.first_error().message);
                self.findings.add_failure(name.clone(), reason);
            }
        }
        Ok(())
    }

    pub fn finish(mut self) -> Review {
        for (name, reason) in self.pair.then.not_compared() {
            // Any subject may have read it, so none can be called equal.
            self.rows.iter_mut().for_each(|row| row.is_equal = false);
            self.findings.add_failure(name, reason);
        }
        let mut review = Review { rows: self.rows, ..Review::default() };
        self.findings.finish(&mut review);
        review
    }
}

fn laid_over(request: &Request, overlays: &[Overlay], role: Role) -> Request {
    Request { only_new: role == Role::Source, ..request.with(overlays.iter().cloned()) }
}

/// What the variants show when `--var` does not narrow them. `None` if it does not.
fn try_excluded(sides: &Sides<'_>, request: &Request) -> Option<Sightings> {
    let inputs = &sides.definitions[1].settings.inputs;
    let mut wide = request.clone();
    wide.runtime
        .vars
        .retain(|flag| inputs.get(flag.variable()).and_then(variants::values).is_none());
    (wide.runtime.vars.len() < request.runtime.vars.len()).then(|| {
        let mut all = Sightings::default();
        all.try_variants(sides, &wide, &mut Diagnostics::default(), |_| {});
        all
    })
}

/// The texts of the files that an overlay reads on its own.
fn texts_of(workspace: &Workspace, overlay: &Overlay) -> Vec<Text> {
    let mut request = Request::new().with([overlay.clone()]);
    request.selection.no_base = true;
    let steps = workspace.outline(&request).steps;
    steps.iter().map(|step| step.layer.source.text.clone()).collect()
}
