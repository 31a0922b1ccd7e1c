//! Compiling a subject's variants on both sides, and keeping only what changed in them.

use std::collections::BTreeSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use foldhash::HashMap;
use indexmap::IndexMap;
use serde_json::json;

use super::definition::Definition;
use super::review::{earlier_failure, later_failure};
use super::{ChangeKind, Edit, Presence, PromptPair};
use crate::compose::{Prompt, Tokenizer};
use crate::config::Target;
use crate::diagnostic::Diagnostics;
use crate::load::{Overlay, Stage};
use crate::request::Request;
use crate::syntax::Node;

use crate::text::Text;
use crate::variants::{self, Variant};
use crate::workspace::Workspace;

/// A kind of change, with the slot and the text on each side.
type ChangeKey = (ChangeKind, [Option<usize>; 2], [Option<String>; 2]);

/// One change of one entry, as some of a subject's variants show it.
pub(super) struct VariantChange {
    pub edit: Edit,
    pub moved: bool,
    /// On the left and on the right.
    pub slots: [Option<usize>; 2],
    pub contents: [Option<Text>; 2],
    /// Empty if it shows only when no variant is chosen.
    pub variants: BTreeSet<usize>,
}

#[derive(Default)]
pub(super) struct VariantChanges {
    pub all: IndexMap<ChangeKey, VariantChange>,
    pub variants: Vec<Variant>,
    /// For each pair of prompts that differ: its variant, and its changes as indices into `all`.
    pub differing: Vec<(Option<usize>, Vec<usize>)>,
    /// By reason, the variants that have an error on either side.
    pub failures: IndexMap<String, BTreeSet<usize>>,
    /// The inputs of which every combination was compared.
    pub exhausted: Vec<String>,
}

/// What stands on a subject's left side.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum LeftSide {
    Itself,
    /// The base as it is now, for a new persona.
    Base,
    /// The persona or source that it was before, under another name.
    Renamed,
}

/// What one side lays over the request.
#[derive(Clone, Default)]
pub(super) struct SideOverlays {
    pub overlays: Vec<Overlay>,
    /// For a source, the targets that a build does not give it to.
    pub left_out_for: Vec<Target>,
}

/// The two sides of a subject: the earlier, then the later.
pub(super) struct ComparedSides<'a> {
    pub name: &'a str,
    pub presence: Presence,
    pub earlier: LeftSide,
    pub workspaces: [&'a Workspace; 2],
    pub definitions: [&'a Definition; 2],
    pub overlays: [&'a SideOverlays; 2],
    /// Whether only what those overlays add is compared.
    pub only_new: bool,
}

impl From<Option<Overlay>> for SideOverlays {
    fn from(overlay: Option<Overlay>) -> Self {
        SideOverlays { overlays: Vec::from_iter(overlay), left_out_for: Vec::new() }
    }
}

impl ComparedSides<'_> {
    /// Whether a side has a prompt at all in this variant.
    fn has(&self, side: usize, variant: &Variant) -> bool {
        let is_there = match side {
            0 => matches!(self.presence, Presence::Both | Presence::Deleted),
            _ => self.presence != Presence::Deleted,
        };
        is_there && !self.leaves_out(side, variant)
    }

    fn leaves_out(&self, side: usize, variant: &Variant) -> bool {
        let target = variant.value_of("target").and_then(Target::named);
        self.definitions[side].settings.stated_target().is_none()
            && target.is_some_and(|target| self.overlays[side].left_out_for.contains(&target))
    }
}

impl VariantChanges {
    /// Returns whether the pair shows a change that none did before it.
    pub fn note(&mut self, subject: &PromptPair, variant: Option<usize>) -> bool {
        if let Some(indices) = self.known_edits(subject) {
            for index in &indices {
                self.all[*index].variants.extend(variant);
            }
            self.differing.extend((!indices.is_empty()).then_some((variant, indices)));
            return false;
        }
        let (known, mut indices) = (self.all.len(), Vec::new());
        let comparison = subject.compare();
        let prompt =
            if subject.presence == Presence::Deleted { &subject.left } else { &subject.right };
        for change in &comparison.changes {
            // For a persona that is new or gone, the base's entries are not its changes.
            let is_base = |side: super::SideEntry<'_>| {
                let mut steps =
                    side.block.section_changes().iter().map(|it| prompt.steps.get(it.step));
                prompt.step_of(side.block).stage == Stage::Base
                    && steps.all(|step| step.is_some_and(|step| step.stage == Stage::Base))
            };
            if subject.presence != Presence::Both && change.latest().is_some_and(is_base) {
                continue;
            }
            let sides = [change.left, change.right];
            let slots = sides.map(|side| Some(side?.block.slot));
            let texts = sides.map(|side| Some(side?.text.to_owned()));
            let place = self.all.entry((change.kind, slots, texts));
            indices.push(place.index());
            let shown = place.or_insert_with(|| VariantChange {
                edit: Edit::of(change),
                moved: change.moved,
                slots,
                contents: sides.map(|side| Some(side?.block.content.clone())),
                variants: BTreeSet::new(),
            });
            shown.variants.extend(variant);
        }
        if !comparison.is_equal() {
            self.differing.push((variant, indices));
        }
        self.all.len() > known
    }

    /// The pair's changes, if they are all edits in place that came up before. Most variants show
    /// only those, and pairing their entries again would be the larger part of comparing them.
    fn known_edits(&self, subject: &PromptPair) -> Option<Vec<usize>> {
        let PromptPair { left, right, .. } = subject;
        if left.blocks.len() != right.blocks.len() {
            return None;
        }
        let mut indices = Vec::new();
        for (old, new) in left.blocks.iter().zip(&right.blocks) {
            let texts = [left.text_of(old), right.text_of(new)];
            if old.separator != new.separator
                || old.entry.id() != new.entry.id()
                || old.entry.turn() != new.entry.turn()
            {
                return None;
            }
            if texts[0] != texts[1] {
                let texts = texts.map(|text| Some(text.to_owned()));
                let identity = (ChangeKind::Changed, [Some(old.slot), Some(new.slot)], texts);
                let (index, _, shown) = self.all.get_full(&identity)?;
                indices.push((!shown.moved).then_some(index)?);
            }
        }
        (indices.is_empty() == left.says_same_as(right)).then_some(indices)
    }

    /// Tries what `check` tries. `on_new` is given each pair that shows something new.
    pub fn try_variants(
        &mut self,
        sides: &ComparedSides<'_>,
        request: &Request,
        warnings: &mut Diagnostics,
        mut on_new: impl FnMut(&PromptPair),
    ) {
        let latest = sides.definitions[usize::from(sides.presence != Presence::Deleted)];
        let mut excess = Diagnostics::default();
        let mut all = variants::of(&latest.settings, &request.runtime.vars, &mut excess);
        // A target that gets a source at neither time is no variant of it.
        all.retain(|variant| sides.has(0, variant) || sides.has(1, variant));
        let mut is_complete = excess.iter().next().is_none();
        warnings.add_all(&excess);

        let last = [new_choices(sides.definitions), None];
        // The budget is compared as a setting, and holding each variant to it is `check`'s work.
        let mut request = request.clone();
        request.runtime.max_tokens = Some(usize::MAX);
        let blocks = sides.definitions.iter().flat_map(|side| &side.blocks);
        let inputs = sides.definitions.iter().flat_map(|side| side.settings.inputs.values());
        for &mode in variants::modes(blocks.map(|block| &*block.entry), inputs) {
            for (number, variant) in all.iter().enumerate() {
                let compile = |side: usize| -> Result<Prompt, Diagnostics> {
                    if !sides.has(side, variant) {
                        return Ok(Prompt::default());
                    }
                    let with = |overlays: &[Overlay]| {
                        let request = request.with(overlays.iter().chain(&last[side]).cloned());
                        sides.workspaces[side]
                            .compile(&variant.applied_to(request, mode))
                            .into_result()
                    };
                    let whole = with(&sides.overlays[side].overlays)?;
                    if sides.only_new { Ok(whole.only_new(&with(&[])?)?) } else { Ok(whole) }
                };

                let left = match compile(0) {
                    // The base alone need not have every variant that a new persona has.
                    Err(_) if sides.earlier == LeftSide::Base => Ok(Prompt::default()),
                    left => left,
                };
                let reason = match (left, compile(1)) {
                    (Ok(left), Ok(right)) => {
                        let name = format!("{} {}", sides.name, variant.shown);
                        let mut subject =
                            PromptPair { name, presence: sides.presence, left, right };
                        if self.note(&subject, Some(number)) {
                            // A patch shows the whole of a prompt that has a new name.
                            if sides.earlier != LeftSide::Itself {
                                subject.left = Prompt::default();
                            }
                            on_new(&subject);
                        }
                        continue;
                    }
                    (Err(errors), Ok(_)) => earlier_failure(&errors.first_error()),
                    (_, Err(errors)) => later_failure(&errors.first_error()),
                };
                is_complete = false;

                self.failures.entry(reason).or_default().insert(number);
            }
        }
        let inputs = all.first().filter(|_| is_complete).into_iter().flat_map(|one| &one.flags);
        self.exhausted = inputs.map(|flag| flag.variable().to_owned()).collect();
        self.variants = all;
    }

    /// Few words for some of the variants. Empty for all.
    pub fn name(&self, chosen: &BTreeSet<usize>) -> String {
        match chosen.is_empty() && self.variants.len() > 1 {
            true => "by default".to_owned(),
            false => variants::name_some(&self.variants, chosen),
        }
    }
}

/// A layer that lets the old files take a choice that is new, to show what they would have said.
fn new_choices([then, now]: [&Definition; 2]) -> Option<Overlay> {
    let as_json = |choices: &Vec<Node>| Vec::from_iter(choices.iter().map(Node::to_json));
    let mut inputs = serde_json::Map::new();
    for (name, input) in &now.settings.inputs {
        let old = then.settings.inputs.get(name).and_then(|old| old.choices.as_ref());
        if let Some((old, new)) = old.map(as_json).zip(input.choices.as_ref().map(as_json))
            && !new.iter().all(|choice| old.contains(choice))
        {
            inputs.insert(name.to_string(), json!({ "choices": ([old, new].concat()) }));
        }
    }
    (!inputs.is_empty()).then(|| Overlay::Typed(json!({ "inputs": inputs }).to_string()))
}

/// Counts each changed text once, however many prompts hold it.
#[derive(Default)]
pub(super) struct TokenCounts {
    by_hash: HashMap<u64, i64>,
}

impl TokenCounts {
    /// How many tokens each change adds.
    pub fn of(&mut self, seen: &VariantChanges) -> Vec<i64> {
        let mut count = |text: &Option<String>| {
            let Some(text) = text else { return 0 };
            let (tokenizer, mut hasher) = (Tokenizer, DefaultHasher::new());
            text.hash(&mut hasher);
            let known = self.by_hash.entry(hasher.finish());
            *known.or_insert_with(|| tokenizer.count(text) as i64)
        };
        seen.all.values().map(|one| count(&one.edit.new) - count(&one.edit.old)).collect()
    }
}
