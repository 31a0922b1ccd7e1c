//! Gathering what each subject shows into a review, in which one edit stands once.

use std::collections::BTreeSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use foldhash::{HashMap, HashSet};
use indexmap::IndexMap;

use super::definition::Definition;
use super::review::NotCompared;
use super::sightings::{Sides, Sighting, Sightings};
use super::values::{Value, Values, differing};
use super::written::{Evidence, entry_changes};
use super::{
    Built, Change, Differ, Edit, Kind, Presence, Reach, Review, SettingChange, Side, TokenRange,
};
use crate::compose::{Runtime, Tokenizer};
use crate::diagnostic::Result;
use crate::diagnostic::wording::counted;

/// What makes two changes one edit: the texts as written, and the words that a value changed in them.
type Key = (Kind, [Option<String>; 2], Vec<(String, String)>);
type SettingKey = (String, Option<String>, Option<String>);

struct Group {
    /// The edit as it is written. It holds the reach and the tokens.
    written: Edit,
    /// The edit as the first variant shows it.
    sample: Option<Edit>,
    is_filled_differently: bool,
    has_unseen_part: bool,
}

#[derive(Default)]
pub(super) struct Findings {
    groups: IndexMap<Key, Group>,
    settings: IndexMap<SettingKey, SettingChange>,
    /// By reason, the subjects.
    failures: IndexMap<String, Vec<String>>,
    /// The written changes that the base and the personas have, also those that `--var` excludes.
    met: HashSet<Key>,
    met_places: HashSet<(Kind, Vec<String>)>,
    met_settings: HashSet<SettingKey>,
    /// By the hash of a text.
    token_counts: HashMap<u64, i64>,
}

impl Findings {
    /// Returns whether the subject differs in more than the text of its variants.
    pub fn add(
        &mut self,
        subject: &Sides<'_>,
        seen: &Sightings,
        excluded: Option<&Sightings>,
        tokens: &[i64],
        runtime: &Runtime,
    ) -> bool {
        let sides = subject.definitions.map(Definition::sides);
        let mut written = entry_changes(&sides);
        if subject.presence != Presence::Both {
            let own = subject.definitions[usize::from(subject.presence != Presence::Deleted)];
            written
                .retain(|one| one.latest().is_some_and(|side| !own.is_from_base[side.block.slot]));
        }
        let mut reached = self.add_sightings(seen, &written, &sides, tokens);

        let sightings = seen.all.values().chain(excluded.iter().flat_map(|more| more.all.values()));
        let exhausted = &excluded.unwrap_or(seen).exhausted;
        let evidence = Evidence { sightings: sightings.collect(), exhausted };
        let has_conditions = sides.iter().flatten().any(|side| side.block.entry.when().is_some());
        let mut edits: Vec<_> = written
            .iter()
            .map(|one| (as_written(one), evidence.shows(one, has_conditions)))
            .collect();
        let mut differs = !seen.failures.is_empty();
        if subject.presence == Presence::Both {
            edits.extend(evidence.data_changes(subject.definitions));
            for (change, is_shown) in evidence.setting_changes(subject.definitions, &sides, runtime)
            {
                let is_new = self.met_settings.insert(setting_key(&change));
                // A setting of the base is not a change of each source.
                if !is_shown && (is_new || !subject.only_new) {
                    self.add_setting(change, subject.name);
                    differs = true;
                }
            }
        }
        for (edit, is_shown) in edits {
            self.met.insert(key_of(&edit));
            self.met_places.insert((edit.kind, edit.places.clone()));
            if !is_shown {
                let index = self.group(key_of(&edit), || edit);
                self.groups[index].has_unseen_part |= reached.contains_key(&index);
                reached.entry(index).or_default();
                differs = true;
            }
        }
        for (index, variants) in reached {
            let variants = variants.map(|chosen| seen.name(&chosen)).unwrap_or_default();
            self.groups[index].written.reach.push(Reach { subject: subject.name.into(), variants });
        }
        for (reason, chosen) in &seen.failures {
            let name = match seen.name(chosen) {
                variants if variants.is_empty() => subject.name.to_owned(),
                variants => format!("{} ({variants})", subject.name),
            };
            self.add_failure(name, reason.clone());
        }
        differs
    }

    /// Returns the groups that were reached, each with its variants.
    fn add_sightings(
        &mut self,
        seen: &Sightings,
        written: &[Change<'_>],
        sides: &[Vec<Side<'_>>; 2],
        tokens: &[i64],
    ) -> IndexMap<usize, Option<BTreeSet<usize>>> {
        let by_slot = sides
            .each_ref()
            .map(|all| HashMap::from_iter(all.iter().map(|side| (side.block.slot, *side))));
        let mut edits = HashMap::default();
        for change in written.iter().filter(|change| change.kind != Kind::Moved) {
            for (at, side) in [change.left, change.right].into_iter().enumerate() {
                edits.extend(side.map(|side| ((at, side.block.slot), change)));
            }
        }
        let mut reached: IndexMap<usize, Option<BTreeSet<usize>>> = IndexMap::new();
        for (number, sighting) in seen.all.values().enumerate() {
            let Sighting { edit: sample, slots, moved, .. } = sighting;
            let [left, right] = [0, 1].map(|at| by_slot[at].get(&slots[at]?).copied());
            let is_generated =
                left.iter().chain(&right).any(|side| side.block.entry.fields.generated.is_some());
            let cause = [1, 0].into_iter().find_map(|at| edits.get(&(at, slots[at]?)));
            let (key, edit) = match cause {
                _ if is_generated => (key_of(sample), sample.clone()),
                Some(change) => (key_of(&as_written(change)), as_written(change)),
                None => {
                    let edit =
                        as_written(&Change { kind: sample.kind, left, right, moved: *moved });
                    let (kind, texts, _) = key_of(&edit);
                    let both = sample.old.as_ref().zip(sample.new.as_ref());
                    let words = both.map(|(old, new)| Differ::new().changed_words(old, new));
                    // Where only a value changed, the template would show nothing.
                    let edit = if both.is_some() { sample.clone() } else { edit };
                    ((kind, texts, words.unwrap_or_default()), edit)
                }
            };
            let index = self.group(key, || edit);
            let group = &mut self.groups[index];
            let first = group.sample.get_or_insert_with(|| sample.clone());
            group.is_filled_differently |= first.old != sample.old || first.new != sample.new;
            if let Some(tokens) = tokens.get(number) {
                group.written.tokens = TokenRange::including(group.written.tokens, *tokens);
            }
            reached.entry(index).or_default().get_or_insert_default().extend(&sighting.variants);
        }
        reached
    }

    /// Adds what differs in an overlay and has not come up in the base or a persona.
    pub fn add_overlay(&mut self, name: &str, definitions: [&Definition; 2], runtime: &Runtime) {
        let evidence = Evidence { sightings: Vec::new(), exhausted: &[] };
        let sides = definitions.map(Definition::sides);
        let data = evidence.data_changes(definitions).into_iter().map(|(edit, _)| edit);
        for edit in entry_changes(&sides).iter().map(as_written).chain(data) {
            if !self.met.contains(&key_of(&edit))
                && (edit.places.is_empty()
                    || !self.met_places.contains(&(edit.kind, edit.places.clone())))
            {
                let index = self.group(key_of(&edit), || edit);
                self.groups[index].written.reach.push(everywhere_in(name));
            }
        }
        for (change, is_shown) in evidence.setting_changes(definitions, &sides, runtime) {
            if !is_shown && !self.met_settings.contains(&setting_key(&change)) {
                self.add_setting(change, name);
            }
        }
    }

    /// Returns whether what a source says about itself differs, or any file that goes with it.
    pub fn add_metadata(&mut self, built: &Built, subject: &str) -> bool {
        let none = Values::new();
        let [old, new] =
            built.sides.each_ref().map(|side| side.as_ref().map_or(&none, |side| &side.metadata));
        let mut differs = false;
        // Of one that is gone, its row says all.
        for (key, values) in differing(old, new).filter(|_| built.sides[1].is_some()) {
            let origin = values[1].or(values[0]).and_then(|value| value.origin.as_ref());
            let place = origin.map(ToString::to_string).unwrap_or_default();
            let [old, new] = values.map(|value| value.map(Value::text));
            let name = format!("{}: {key}", built.name);
            self.add_setting(SettingChange { name, place, old, new, reach: Vec::new() }, subject);
            differs = true;
        }
        for edit in built.attachment_changes() {
            // Two files with one text are still two changes.
            let (kind, texts, _) = key_of(&edit);
            let key = (kind, texts, vec![(edit.places.concat(), String::new())]);
            let index = self.group(key, || edit.clone());
            self.groups[index].sample = Some(edit);
            self.groups[index].written.reach.push(everywhere_in(subject));
            differs = true;
        }
        differs
    }

    pub fn add_failure(&mut self, name: String, reason: String) {
        self.failures.entry(reason).or_default().push(name);
    }

    /// How many tokens each sighting adds.
    pub fn count_tokens(&mut self, seen: &Sightings) -> Result<Vec<i64>> {
        let mut count = |text: &Option<String>| -> Result<i64> {
            let Some(text) = text else { return Ok(0) };
            let (tokenizer, mut hasher) = (Tokenizer::load()?, DefaultHasher::new());
            text.hash(&mut hasher);
            let known = self.token_counts.entry(hasher.finish());
            Ok(*known.or_insert_with(|| tokenizer.count(text) as i64))
        };
        seen.all.values().map(|one| Ok(count(&one.edit.new)? - count(&one.edit.old)?)).collect()
    }

    fn add_setting(&mut self, change: SettingChange, subject: &str) {
        self.settings
            .entry(setting_key(&change))
            .or_insert(change)
            .reach
            .push(everywhere_in(subject));
    }

    fn group(&mut self, key: Key, written: impl FnOnce() -> Edit) -> usize {
        let place = self.groups.entry(key);
        let index = place.index();
        place.or_insert_with(|| Group {
            written: written(),
            sample: None,
            is_filled_differently: false,
            has_unseen_part: false,
        });
        index
    }

    pub fn finish(self, review: &mut Review) {
        for ((.., words), group) in self.groups {
            let Group { mut written, sample, is_filled_differently, has_unseen_part } = group;
            let Some(sample) = sample else {
                review.source_changes.push(written);
                continue;
            };
            if has_unseen_part {
                written.notes.push("shown in the source, as no variant shows all of it".to_owned());
            } else if !is_filled_differently {
                written = Edit { reach: written.reach, tokens: written.tokens, ..sample };
            } else if words.is_empty() {
                written
                    .notes
                    .push("shown as written, as the prompts that it reaches differ".into());
            } else {
                written.notes.push("shown in the first of the prompts that it reaches".to_owned());
            }
            review.changes.push(written);
        }
        review.setting_changes = self.settings.into_values().collect();
        for (reason, names) in self.failures {
            let name = match &names[..] {
                [first, rest @ ..] if rest.len() > 2 => {
                    format!("{first} and {}", counted(rest.len(), "other"))
                }
                few => few.join(", "),
            };
            review.not_compared.push(NotCompared { name, reason });
        }
    }
}

/// With the condition under which it counts.
fn as_written(change: &Change<'_>) -> Edit {
    let mut edit = Edit::of(change);
    let when = change.latest().and_then(|side| side.block.entry.when());
    edit.notes.extend(when.map(|when| format!("when {}", when.value)));
    edit
}

fn key_of(edit: &Edit) -> Key {
    (edit.kind, [edit.old.clone(), edit.new.clone()], Vec::new())
}

fn setting_key(change: &SettingChange) -> SettingKey {
    (change.name.clone(), change.old.clone(), change.new.clone())
}

fn everywhere_in(subject: &str) -> Reach {
    Reach { subject: subject.to_owned(), variants: String::new() }
}
