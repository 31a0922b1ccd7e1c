//! What differs between two definitions as they are written, and how much of it variants have shown.

use foldhash::HashSet;
use serde_json::Value as Json;

use super::comparison::changes;
use super::definition::{Definition, names_in, pieces};
use super::values::{Value, Values, differing, settings_of, settings_of_entry};
use super::variant_changes::VariantChange;
use super::{Change, Edit, SettingChange, SideEntry, pairing};
use crate::compose::Block;
use crate::template::{Piece, Runtime, pieces_of_condition};

/// What the variants showed, those that `--var` excludes among them.
pub(super) struct Coverage<'a> {
    pub shown_changes: Vec<&'a VariantChange>,
    /// The inputs of which every combination was compared.
    pub exhausted: &'a [String],
}

/// The entries that changed, but for templates in which only comments or spacing did.
pub(super) fn entry_changes<'a>(sides: &[Vec<SideEntry<'a>>; 2]) -> Vec<Change<'a>> {
    let mut all = changes(&sides[0], &sides[1]);
    all.retain(|change| {
        let Some((old, new)) = change.left.zip(change.right) else {
            return change.latest().is_some_and(|side| !pieces(side.block).is_empty());
        };
        let frame =
            |side: SideEntry<'a>| (side.block.entry.frame(), side.turn(), side.block.separator);
        change.moved
            || !(old.block.entry.is_template() && new.block.entry.is_template())
            || frame(old) != frame(new)
            || trimmed_pieces(old.block) != trimmed_pieces(new.block)
    });
    all
}

/// Space at either end of an entry is not part of the prompt.
fn trimmed_pieces(block: &Block) -> Vec<Piece> {
    let mut all = pieces(block);
    if let Some(Piece::Text(text)) = all.first_mut() {
        *text = text.trim_start().to_owned();
    }
    if let Some(Piece::Text(text)) = all.last_mut() {
        *text = text.trim_end().to_owned();
    }
    all.retain(|piece| !matches!(piece, Piece::Text(text) if text.is_empty()));
    all
}

impl Coverage<'_> {
    /// Whether the variants show all that this change can do to a prompt.
    pub fn shows(&self, change: &Change<'_>, has_conditions: bool) -> bool {
        let sides = [change.left, change.right];
        let is_about_it = |one: &&&VariantChange| {
            // The text of a section's patch shows in another entry.
            let is_in = |at: usize, block: &Block| {
                one.slots[at] == Some(block.slot) || block.entry.section().is_some()
            };
            (0..2).any(|at| sides[at].is_some_and(|side| is_in(at, side.block)))
        };
        let seen: Vec<&VariantChange> =
            self.shown_changes.iter().filter(is_about_it).copied().collect();
        if change.moved && has_conditions && !seen.iter().any(|shown| shown.moved) {
            return false;
        }
        let is_fixed = |side: &SideEntry<'_>| names_in(side.block).is_empty();
        if sides.iter().flatten().all(is_fixed) && (change.note().is_none() || !has_conditions) {
            return true;
        }
        let both = sides.map(|side| side.map(|side| pieces(side.block)).unwrap_or_default());
        let is_decided = both.iter().flatten().all(|piece| piece.is_decided_by(self.exhausted));
        let is_side_shown = |at: usize| {
            let kept: HashSet<&Piece> = both[1 - at].iter().collect();
            both[at].iter().filter(|piece| !kept.contains(piece)).all(|piece| match piece {
                Piece::Text(text) => holds(&seen, at, text),
                Piece::Tag { .. } => is_decided,
            })
        };
        !seen.is_empty() && is_side_shown(0) && is_side_shown(1)
    }

    /// The variables, tools and generated texts that changed and can be read, each with whether
    /// the variants show the change.
    pub fn data_changes(&self, definitions: [&Definition; 2]) -> Vec<(Edit, bool)> {
        let changed: Vec<_> = differing(&definitions[0].data, &definitions[1].data).collect();
        if changed.is_empty() {
            return Vec::new();
        }
        let readers = definitions.map(|side| {
            Vec::from_iter(side.blocks.iter().map(|block| (block.slot, names_in(block))))
        });
        let tools = definitions.iter().flat_map(|side| side.settings.tools.values());
        let of_tools: Vec<Piece> = tools
            .filter_map(|tool| tool.when.as_ref())
            .flat_map(|when| pieces_of_condition(when))
            .collect();
        let mut edits = Vec::new();
        for (name, values) in changed {
            let Some(latest) = values[1].or(values[0]) else { continue };
            let reads = |names: &[String]| names.iter().any(|name| latest.read_as.contains(name));
            let slots = readers.each_ref().map(|side| {
                Vec::from_iter(side.iter().filter(|(_, names)| reads(names)).map(|(slot, _)| *slot))
            });
            if slots.iter().all(Vec::is_empty) && !of_tools.iter().any(|tag| reads(tag.names())) {
                continue;
            }
            let reads_it = |one: &&&VariantChange| {
                (0..2).any(|at| one.slots[at].is_some_and(|slot| slots[at].contains(&slot)))
            };
            let seen: Vec<&VariantChange> =
                self.shown_changes.iter().filter(reads_it).copied().collect();
            let texts =
                values.map(|value| value.map(|one| texts_in(&one.json)).unwrap_or_default());
            let is_side_shown = |at: usize| {
                let kept: HashSet<&&str> = texts[1 - at].iter().collect();
                texts[at].iter().all(|text| kept.contains(text) || holds(&seen, at, text))
            };
            let is_shown = !seen.is_empty() && is_side_shown(0) && is_side_shown(1);
            edits.push((data_edit(name, values), is_shown));
        }
        edits
    }

    /// Each with whether the variants show all that it does.
    pub fn setting_changes(
        &self,
        definitions: [&Definition; 2],
        [left, right]: &[Vec<SideEntry<'_>>; 2],
        runtime: &Runtime,
    ) -> Vec<(SettingChange, bool)> {
        let mut all = Vec::new();
        let mut add = |owner: &str, [old, new]: [Values; 2]| {
            for (name, values) in differing(&old, &new) {
                let place = places_of(values).pop().unwrap_or_default();
                let [old, new] = values.map(|value| value.map(Value::text));
                let is_shown = name == "when" && self.shows_condition([&old, &new]);
                let name = format!("{owner}{name}");
                all.push((SettingChange { name, place, old, new, reach: Vec::new() }, is_shown));
            }
        };
        add("", definitions.map(|side| settings_of(&side.settings, &side.allowed, runtime)));
        for (new, old) in right.iter().zip(pairing::pair(left, right).left_of) {
            if let Some(old) = old.map(|index| left[index].block)
                && (old.entry.fields != new.block.entry.fields || old.content != new.block.content)
            {
                let mut both = [old, new.block].map(settings_of_entry);
                if old.entry.is_template() == new.block.entry.is_template() {
                    both.iter_mut().for_each(|values| _ = values.remove("template"));
                }
                add(&format!("{}: ", new.block.entry.name(Some(&new.block.content))), both);
            }
        }
        all.extend(self.unseen_sections(definitions).map(|change| (change, false)));
        all
    }

    /// The patches and removals that differ in texts which no variant showed to change, though
    /// a condition or a value may have hidden them.
    fn unseen_sections(
        &self,
        definitions: [&Definition; 2],
    ) -> impl Iterator<Item = SettingChange> {
        let mut all = Vec::new();
        for (at, side) in definitions.iter().enumerate() {
            for (slot, change) in &side.sections {
                let is_kept = definitions[1 - at].sections.iter().any(|it| it.1.is_like(change));
                let is_seen = self.shown_changes.iter().any(|one| one.slots[at] == Some(*slot));
                let may_hide = |block: &Block| block.slot == *slot && !names_in(block).is_empty();
                if !is_kept && !is_seen && side.blocks.iter().any(may_hide) {
                    let told = format!("{} {}", change.action.outcome(), change.new);
                    let [old, new] =
                        [0, 1].map(|it| (it == at).then(|| told.trim_end().to_owned()));
                    let name = format!("section {}", change.path);
                    let place = change.address.origin.to_string();
                    all.push(SettingChange { name, place, old, new, reach: Vec::new() });
                }
            }
        }
        all.into_iter()
    }

    /// Whether two conditions mean the same, or the variants show each case in which they differ.
    fn shows_condition(&self, both: [&Option<String>; 2]) -> bool {
        let both = both.map(|when| when.as_deref().map(pieces_of_condition).unwrap_or_default());
        both[0] == both[1] || both.iter().flatten().all(|tag| tag.is_decided_by(self.exhausted))
    }
}

/// Whether the old (0) or the new (1) text of any of these holds `text`.
fn holds(seen: &[&VariantChange], side: usize, text: &str) -> bool {
    let mut contents = seen.iter().filter_map(|shown| shown.contents[side].as_ref());
    text.trim().is_empty() || contents.any(|content| content.contains(text.trim()))
}

fn texts_in(json: &Json) -> Vec<&str> {
    match json {
        Json::String(text) => vec![text],
        Json::Array(items) => items.iter().flat_map(texts_in).collect(),
        Json::Object(members) => members.values().flat_map(texts_in).collect(),
        _ => Vec::new(),
    }
}

fn places_of(values: [Option<&Value>; 2]) -> Vec<String> {
    let origins = values.iter().flatten().filter_map(|value| value.origin.as_ref());
    let mut places: Vec<String> = origins.map(ToString::to_string).collect();
    places.dedup();
    places
}

fn data_edit(name: &str, values: [Option<&Value>; 2]) -> Edit {
    let in_lines = |value: &Value| match &value.json {
        Json::String(text) => text.clone(),
        json => format!("{json:#}"),
    };
    Edit::between(name, places_of(values), values.map(|value| value.map(in_lines)))
}
