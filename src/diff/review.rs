//! What a review of a revision found, as plain data. Each view is written from this alone.

use indexmap::IndexMap;
use serde::Serialize;

use super::{Change, ChangeKind, Presence, PromptPair};
use crate::compose::{Prompt, Tokenizer};
use crate::diagnostic::Diagnostic;
use crate::diagnostic::wording::{counted, grouped};
use crate::origin::Origin;

#[derive(Default)]
pub struct Review {
    /// Changes that some variant shows. One edit is here once, however many prompts it reaches.
    pub changes: Vec<Edit>,
    /// Changes that no variant shows, given as they are written. They have no `tokens`.
    pub source_changes: Vec<Edit>,
    /// For an update: changes to a package's texts that we override, which so reach no prompt.
    pub overridden_changes: Vec<Edit>,
    /// For an update in which some prompt could not be compared: every change to a package's files.
    pub package_changes: Vec<Edit>,
    pub setting_changes: Vec<SettingChange>,
    pub not_compared: Vec<NotCompared>,
    /// The base, each persona and all that is built, equal ones too; or the one overlay that was asked for.
    pub rows: Vec<ReviewRow>,
}

#[derive(Clone, Serialize)]
pub struct Edit {
    pub kind: ChangeKind,
    pub name: String,
    /// `path:line` at the revision and now, or one place if they are the same.
    pub places: Vec<String>,
    /// `None` for what was added.
    pub old: Option<String>,
    /// `None` for what was removed. It equals `old` if the entry only moved.
    pub new: Option<String>,
    /// What the texts do not say: a move, a new separator, a condition, or that this is a template.
    pub notes: Vec<String>,
    pub reach: Vec<Reach>,
    pub tokens: Option<TokenRange>,
}

/// A change that alters no text by itself, such as `locked` or the budget.
#[derive(Serialize)]
pub struct SettingChange {
    /// Such as `safety: locked`, `token_budget` or `inputs.lang.choices`.
    pub name: String,
    pub place: String,
    /// `None` where it is not set.
    pub old: Option<String>,
    pub new: Option<String>,
    pub reach: Vec<Reach>,
}

#[derive(Serialize)]
pub struct NotCompared {
    pub name: String,
    pub reason: String,
}

#[derive(Clone, Serialize)]
pub struct Reach {
    /// The name of a row, or of an overlay that no persona reaches.
    pub subject: String,
    /// Such as `lang=de, voice`. Empty if it reaches them all.
    pub variants: String,
}

/// The least and the most tokens that a change adds to one prompt.
#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
pub struct TokenRange {
    pub least: i64,
    pub most: i64,
}

pub struct ReviewRow {
    pub name: String,
    pub kind: RowKind,
    pub presence: Presence,
    /// Covers every variant, the settings and the source.
    pub is_equal: bool,
    /// The sizes before and after, and the start that they share, when no variant is chosen.
    pub bytes: (usize, usize),
    pub shared_prefix_bytes: usize,
    /// The variants whose text differs. Empty if all do, or none.
    pub variants: String,
    /// Over the variants whose text differs. `None` if there are none.
    pub tokens: Option<TokenRange>,
    pub besides_text: BesidesText,
    /// For an added persona or source, the deleted one that it is compared with.
    pub renamed_from: Option<String>,
}

/// The ways in which a row can differ though no text of a variant does.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct BesidesText {
    pub has_setting: bool,
    pub has_source_edit: bool,
    pub has_failure: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum RowKind {
    Persona,
    /// A rule, agent, skill or command of the build.
    Source,
    /// An item of `[[build.files]]`.
    File,
    /// The base, or the one overlay that was asked for.
    Other,
}

/// The kinds that are counted, each with its noun.
const COUNTED: [(RowKind, &str); 3] =
    [(RowKind::Persona, "persona"), (RowKind::Source, "source"), (RowKind::File, "built file")];

impl Review {
    /// Two prompts of one time, as a review with one row.
    pub fn of_pair(pair: &PromptPair) -> Self {
        let comparison = pair.compare();
        let row = ReviewRow {
            is_equal: comparison.is_equal(),
            tokens: tokens_between(&pair.left, &pair.right),
            ..ReviewRow::of(pair, RowKind::Other)
        };
        let edit = |change: &Change<'_>| {
            let [old, new] = [change.left, change.right].map(|it| it.map_or("", |side| side.text));
            Edit { tokens: tokens_added(old, new), ..Edit::of(change) }
        };
        let changes = comparison.changes.iter().map(edit).collect();
        Review { changes, rows: vec![row], ..Review::default() }
    }

    pub fn is_equal(&self) -> bool {
        self.rows.iter().all(|row| row.is_equal)
            && self.source_changes.is_empty()
            && self.overridden_changes.is_empty()
            && self.package_changes.is_empty()
            && self.not_compared.is_empty()
    }

    pub fn count(&self, kind: RowKind) -> usize {
        self.rows.iter().filter(|row| row.kind == kind).count()
    }

    /// `all 6 personas` or `base and all 6 personas`, if `names` are just those.
    pub(super) fn name_everyone(&self, names: &[&str]) -> Option<String> {
        let personas = self.rows.iter().filter(|row| row.kind == RowKind::Persona);
        let personas = Vec::from_iter(personas.map(|row| row.name.as_str()));
        let (base, rest) = match names {
            ["base", rest @ ..] => ("base and ", rest),
            _ => ("", names),
        };
        // Two names are as short as their count, and say more.
        (rest.len() > 2 && rest == personas)
            .then(|| format!("{base}all {}", counted(rest.len(), "persona")))
    }

    /// `1 added, 2 changed, 1 setting; 4 of 5 personas affected`.
    pub fn totals(&self) -> String {
        let mut parts = ChangeKind::tally(self.changes.iter().map(|edit| edit.kind));
        let (sources, settings) = (self.source_changes.len(), self.setting_changes.len());
        parts.extend((sources > 0).then(|| format!("{} in the source only", grouped(sources))));
        let overridden = self.overridden_changes.len();
        parts.extend((overridden > 0).then(|| counted(overridden, "overridden text")));
        let files = self.package_changes.len();
        parts.extend((files > 0).then(|| counted(files, "package file")));
        parts.extend((settings > 0).then(|| counted(settings, "setting")));
        let unknown = self.not_compared.len();
        parts.extend((unknown > 0).then(|| format!("{} not compared", grouped(unknown))));

        let mut shares = Vec::new();
        for (kind, noun) in COUNTED.into_iter().filter(|(kind, _)| self.count(*kind) > 0) {
            let affected = self.rows.iter().filter(|row| row.kind == kind && !row.is_equal).count();
            shares.push(format!("{affected} of {}", counted(self.count(kind), noun)));
        }
        let mut totals = parts.join(", ");
        if !shares.is_empty() {
            let joint = if totals.is_empty() { "" } else { "; " };
            totals += &format!("{joint}{} affected", shares.join(", "));
        }
        totals
    }
}

impl ReviewRow {
    /// With only what the subject's own two prompts tell.
    pub fn of(subject: &PromptPair, kind: RowKind) -> Self {
        ReviewRow {
            name: subject.name.clone(),
            kind,
            presence: subject.presence,
            is_equal: false,
            bytes: (subject.left.bytes(), subject.right.bytes()),
            shared_prefix_bytes: subject.compare().shared_prefix_bytes(),
            variants: String::new(),
            tokens: None,
            besides_text: BesidesText::default(),
            renamed_from: None,
        }
    }
}

impl BesidesText {
    pub fn shown(self) -> &'static str {
        match (self.has_failure, self.has_setting, self.has_source_edit) {
            (true, ..) => "not compared in every variant",
            (_, true, true) => "a setting and the source changed",
            (_, true, false) => "same text; a setting changed",
            (_, false, true) => "changed in the source only",
            (_, false, false) => "the same text in each variant compared",
        }
    }
}

impl Edit {
    /// A change to a text that is no entry. Where it is `None`, it does not exist.
    pub fn between(name: &str, places: Vec<String>, [old, new]: [Option<String>; 2]) -> Self {
        let kind = match (&old, &new) {
            (None, _) => ChangeKind::Added,
            (_, None) => ChangeKind::Removed,
            _ => ChangeKind::Changed,
        };
        let (name, notes, reach) = (name.to_owned(), Vec::new(), Vec::new());
        Edit { kind, name, places, old, new, notes, reach, tokens: None }
    }

    pub(super) fn overridden_at(self, by: &Origin) -> Self {
        Edit { notes: vec![format!("overridden at {by}, which may be out of date")], ..self }
    }

    /// With no reach yet.
    pub fn of(change: &Change<'_>) -> Self {
        let [old, new] = [change.left, change.right].map(|side| Some(side?.text.to_owned()));
        let (name, places, notes) = (change.name(), change.places(), Vec::from_iter(change.note()));
        Edit { kind: change.kind, name, places, old, new, notes, reach: Vec::new(), tokens: None }
    }
}

impl Reach {
    /// For each wording of the variants, the subjects that are reached in just those.
    pub fn by_variants(reach: &[Reach]) -> IndexMap<&str, Vec<&str>> {
        let mut groups: IndexMap<&str, Vec<&str>> = IndexMap::new();
        for one in reach {
            groups.entry(&one.variants).or_default().push(&one.subject);
        }
        groups
    }
}

impl TokenRange {
    /// `range`, widened to hold `tokens`.
    pub fn including(range: Option<Self>, tokens: i64) -> Option<Self> {
        let TokenRange { least, most } =
            range.unwrap_or(TokenRange { least: tokens, most: tokens });
        Some(TokenRange { least: least.min(tokens), most: most.max(tokens) })
    }

    /// `+3 tokens`, or `-1 to +4 tokens`.
    pub fn shown(self) -> String {
        let signed = |tokens: i64| {
            let sign = ["-", "±", "+"][(tokens.signum() + 1) as usize];
            format!("{sign}{}", grouped(tokens.unsigned_abs() as usize))
        };
        match (self.least == self.most, self.most.abs()) {
            (true, 1) => format!("{} token", signed(self.most)),
            (true, _) => format!("{} tokens", signed(self.most)),
            (false, _) => format!("{} to {} tokens", signed(self.least), signed(self.most)),
        }
    }
}

fn tokens_between(old: &Prompt, new: &Prompt) -> Option<TokenRange> {
    let count = |it: &Prompt| it.texts().map(|text| Tokenizer.count(text) as i64).sum::<i64>();
    let added = (!old.says_same_as(new)).then(|| count(new) - count(old));
    added.and_then(|added| TokenRange::including(None, added))
}

fn tokens_added(old: &str, new: &str) -> Option<TokenRange> {
    let added = || Tokenizer.count(new) as i64 - Tokenizer.count(old) as i64;
    (old != new).then(added).and_then(|added| TokenRange::including(None, added))
}

/// Why something is not compared, if the fault is on the earlier side.
pub(super) fn earlier_failure(error: &Diagnostic) -> String {
    format!("had an error at the revision: {}", error.message)
}

pub(super) fn later_failure(error: &Diagnostic) -> String {
    format!("has an error now: {}", error.message)
}
