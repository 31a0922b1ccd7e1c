//! Reviewing a revision, one subject at a time. No prompt is kept once it has been compared.

use std::path::PathBuf;

use foldhash::{HashMap, HashSet};
use indexmap::IndexSet;

use super::definition::Definition;
use super::findings::Findings;
use super::renames::renames;
use super::review::{BesidesText, Role, Row};
use super::sightings::{Earlier, Sides, Sightings};
use super::token_counts::TokenCounts;
use super::{Built, Presence, Review, RevisionPair, Subject, TokenRange, other_overlays};
use crate::compose::Prompt;
use crate::diagnostic::{Diagnostics, Result};
use crate::load::Overlay;
use crate::request::Request;
use crate::text::Text;
use crate::variants;

pub struct Reviewer<'a> {
    pair: &'a RevisionPair<'a>,
    /// `None` if tokens are not counted.
    token_counts: Option<TokenCounts>,
    /// By its new name, the old name of each persona. Found when one first comes or goes.
    renames: Option<HashMap<String, String>>,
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
        let token_counts = counts_tokens.then(TokenCounts::default);
        Reviewer { pair, token_counts, renames: None, findings, rows, reached, warnings, examples }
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
        let pair = self.pair;
        let mut subject = pair.subject(name, overlay.clone())?;
        let (mut old_name, mut is_old_name) = (None, false);
        if role == Role::Persona && subject.presence != Presence::Both {
            let renames = self.renames.get_or_insert_with(|| renames(pair));
            old_name = renames.get(name).cloned();
            is_old_name = renames.values().any(|old| old == name);
        }
        if is_old_name {
            // Its changes are shown under its new name.
            self.rows.push(Row::of(&subject, role));
            return Ok(subject);
        }
        // An empty layer keeps out the default that stands in when no overlay is named.
        let (earlier, workspace, before) = match &old_name {
            Some(old) => (Earlier::Renamed(old), &pair.then, [Overlay::Name(old.clone())]),
            None => (Earlier::Base, &pair.now, [Overlay::Typed("{}".to_owned())]),
        };
        if subject.presence == Presence::Added
            && let Ok(left) = workspace.compile(&pair.request.with(before.clone())).into_result()
        {
            let row = Row::of(&subject, role);
            let both = Subject { presence: Presence::Both, left, ..subject };
            let overlays = [&before[..], overlay.as_slice()];
            let compared =
                self.compare(&both, role, earlier, &pair.request, overlays, on_variant)?;
            self.rows.push(Row { tokens: compared.tokens, renamed_from: old_name, ..row });
            subject = Subject { presence: Presence::Added, left: Prompt::default(), ..both };
        } else {
            let row =
                self.compare(&subject, role, Earlier::Itself, &request, [&[], &[]], on_variant)?;
            self.rows.push(row);
        }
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
        let row = self.compare(&subject, role, Earlier::Itself, request, overlays, on_variant)?;
        self.rows.push(row);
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
            let differs = self.findings.add_metadata(built, &row.name);
            row.is_equal &= !differs;
            row.besides_text.has_setting |= differs && built.attachment_changes().is_empty();
        }
    }

    fn compare(
        &mut self,
        subject: &Subject,
        role: Role,
        earlier: Earlier<'_>,
        request: &Request,
        overlays: [&[Overlay]; 2],
        on_variant: impl FnMut(&Subject),
    ) -> Result<Row, Diagnostics> {
        let RevisionPair { then, now, .. } = self.pair;
        let then = if earlier == Earlier::Base { now } else { then };
        let (name, presence) = (subject.name.as_str(), subject.presence);
        let [before, after] = overlays.map(|overlays| laid_over(request, overlays, role));
        let old = match presence {
            Presence::Both => Definition::of(then, &before)?,
            Presence::Deleted => Definition::of(then, &before).unwrap_or_default(),
            Presence::Added | Presence::Repaired => Definition::default(),
        };
        let new = match presence {
            Presence::Deleted => Definition::default(),
            _ => Definition::of(now, &after)?,
        };
        self.reached
            .extend(old.files.iter().chain(&new.files).filter_map(|file| file.path.clone()));
        self.examples.extend(subject.right.examples.iter().cloned());

        let (mut seen, mut warnings) = (Sightings::default(), subject.right.warnings.clone());
        seen.note(subject, None);
        let (mut besides_text, mut tokens) = (BesidesText::default(), Vec::new());
        if !seen.differing.is_empty() || !old.has_same_files_as(&new) {
            let sides = Sides {
                name,
                presence,
                earlier,
                workspaces: [then, now],
                definitions: [&old, &new],
                overlays,
                only_new: role == Role::Source,
            };
            seen.try_variants(&sides, request, &mut warnings, on_variant);
            if let Some(counts) = &mut self.token_counts {
                tokens = counts.of(&seen);
            }
            let excluded = try_excluded(&sides, request);
            besides_text =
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
        Ok(Row {
            is_equal: presence == Presence::Both
                && besides_text == BesidesText::default()
                && seen.differing.is_empty(),
            besides_text,
            variants: if seen.differing.is_empty() { String::new() } else { seen.name(&chosen) },
            tokens: sums.fold(None, TokenRange::including).filter(|_| self.token_counts.is_some()),
            ..Row::of(subject, role)
        })
    }

    /// Compares, as written, the other overlays that `list` shows. Call it after the last subject.
    pub fn add_other_overlays(&mut self) -> Result<()> {
        other_overlays::compare(self.pair, &self.reached, &mut self.findings)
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
