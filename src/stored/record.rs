//! A prompt's entries as a conversation stores them: as they rendered, needing no file.

use foldhash::{HashMap, HashSet};
use serde_json::{Map, Value as Json, json};

use crate::compose::{LEADING_POSITION, Prompt, Reason};
use crate::config::{Attribute, Cache, Entry, List, PLAIN_ID_PREFIX, Separator};
use crate::conversation::{MARK_KEY, Mark, OwnHeadings};
use crate::merge::{SeparatorRule, Slot, is_made_up_id};
use crate::text::trimmed;

/// One stored entry. Its `mark` is not in its JSON yet, as a merge table may say it for all.
pub struct Record {
    pub slot: usize,
    pub position: i64,
    /// As an item of `system_prompts`.
    pub entry: Json,
    /// As an item of `instructions`, if it is one.
    pub instruction: Option<Json>,
    pub mark: Mark,
}

impl Record {
    /// Whether a later layer would find no difference between the two.
    pub fn is_like(&self, other: &Record) -> bool {
        let fields = |record: &Record| {
            let mut item = record.instruction.as_ref().unwrap_or(&record.entry).clone();
            if item["id"].as_str().is_some_and(is_made_up_id) {
                item["id"] = PLAIN_ID_PREFIX.into();
            }
            item
        };
        self.mark == other.mark && fields(self) == fields(other)
    }

    /// One of its two forms, with its mark.
    pub fn marked(&self, mut item: Json) -> Json {
        if self.mark != Mark::default() {
            item[MARK_KEY] = json!(self.mark);
        }
        item
    }
}

/// Ids for plain text that nothing else uses.
#[derive(Default)]
pub struct PlainIds {
    taken: HashSet<String>,
    counted: usize,
}

impl PlainIds {
    pub fn besides<'a>(taken: impl Iterator<Item = &'a str>) -> Self {
        PlainIds { taken: taken.map(str::to_owned).collect(), counted: 0 }
    }

    /// `text.NAME`, or with a number if that is taken or there is no name.
    pub fn next(&mut self, name: &str) -> String {
        let mut id = format!("{PLAIN_ID_PREFIX}{name}");
        while id == PLAIN_ID_PREFIX || !self.taken.insert(id.clone()) {
            self.counted += 1;
            let dash = if name.is_empty() { "" } else { "-" };
            id = format!("{PLAIN_ID_PREFIX}{name}{dash}{}", self.counted);
        }
        id
    }
}

/// A record for each block, and for each blank entry that a later layer can fill or swap.
pub fn records(prompt: &Prompt, ids: &mut PlainIds) -> Vec<Record> {
    let kept_ids: HashSet<&str> =
        prompt.blocks.iter().filter_map(|block| block.entry.id()).collect();
    let kept = kept_slots(prompt);
    let marks = marks(&kept.iter().map(|(slot, ..)| &prompt.slots[*slot]).collect::<Vec<_>>());
    // A block has the protection of the patches in it.
    let patched = prompt.blocks.iter().filter(|block| block.sections.is_some());
    let patched: HashMap<_, _> = patched.map(|block| (block.slot, &block.entry)).collect();
    let headings = prompt.blocks.iter().filter_map(|it| Some((it.slot, it.headings.as_deref()?)));
    let headings: HashMap<_, _> = headings.collect();
    let filled: HashMap<_, _> = prompt.blocks.iter().map(|it| (it.slot, &it.entry)).collect();
    let mut records = Vec::new();
    for ((slot, position, whole, title), mut mark) in kept.into_iter().zip(marks) {
        let Slot { entry: stated, list, .. } = &prompt.slots[slot];
        let mut entry = Fields::default();
        match stated.id() {
            None if stated.is_plain() => entry.set("id", Some(ids.next(""))),
            id => entry.set("id", id),
        }
        entry.set("tag", stated.tag());
        let attributes = filled.get(&slot).unwrap_or(&stated).attributes().iter();
        // With no block, nothing has filled them in.
        let is_final = |value: &str| {
            filled.contains_key(&slot) || !stated.is_template() || !value.contains("{{")
        };
        let pairs = attributes.map(Attribute::pair).filter(|(_, value)| is_final(value));
        let attributes = Map::from_iter(pairs.map(|(name, value)| (name.into(), value.into())));
        entry.set("attributes", Some(attributes).filter(|all| !all.is_empty()));
        entry.set("title", title);
        entry.set("position", Some(position).filter(|position| *position != 0));
        entry.set("raw", stated.is_raw().then_some(true));
        // Only CDATA shows the whitespace around a text, and a patch may yet give it a tag.
        let may_get_cdata = stated.id().is_some() && whole.contains(['<', '>', '&']);
        let content = if stated.tag().is_some() || may_get_cdata { whole } else { trimmed(whole) };
        let cut = if content == whole { 0 } else { whole.trim_end().len() - content.len() };
        mark.headings = headings.get(&slot).and_then(|own| OwnHeadings::of(own, content, cut));
        entry.set("content", Some(content));
        entry.add_guards(patched.get(&slot).unwrap_or(&stated), &kept_ids);

        let instruction = (*list == List::Instructions).then(|| {
            let mut instruction = Fields::default();
            instruction.set("title", title);
            instruction.set("description", Some(content));
            instruction.set("position", Some(position));
            Json::Object(instruction.0)
        });
        records.push(Record { slot, position, entry: Json::Object(entry.0), instruction, mark });
    }
    records
}

/// Each slot to store, with its position, text and title. They are in the order of their lists, which
/// decides a tie once a patch moves one.
fn kept_slots(prompt: &Prompt) -> Vec<(usize, i64, &str, Option<&str>)> {
    let mut kept = Vec::new();
    let mut floor = i64::MIN;
    for block in &prompt.blocks {
        floor = floor.max(if block.leads { LEADING_POSITION } else { block.entry.position() });
        kept.push((block.slot, floor, block.content.as_str(), block.entry.title()));
    }
    for (index, Slot { entry, .. }) in prompt.slots.iter().enumerate() {
        let is_blank = || prompt.absence_of(index).is_some_and(|why| why.reason == Reason::Empty);
        if (entry.id().is_some() || entry.is_plain()) && entry.section().is_none() && is_blank() {
            // With no block, nothing has filled its title in.
            let title = entry.title().filter(|title| !entry.is_template() || !title.contains("{{"));
            kept.push((index, entry.position(), "", title));
        }
    }
    // Leading text all gets one position, so only the order of the blocks can say its order.
    if !prompt.blocks.iter().any(|block| block.leads) {
        kept.sort_by_key(|(slot, ..)| (prompt.slots[*slot].list, prompt.slots[*slot].rank));
    }
    kept
}

fn marks(slots: &[&Slot]) -> Vec<Mark> {
    let mark = |slot: &&Slot| Mark {
        discard_when_merged: slot.is_placeholder && !slot.entry.is_protected(),
        ..Mark::default()
    };
    let mut marks: Vec<Mark> = slots.iter().map(mark).collect();
    if slots.iter().all(|slot| slot.separator.separator == Separator::Paragraph) {
        return marks;
    }
    // Only a prepended entry's separator can meet another's, so a turn passes when the side changes.
    let mut rules: Vec<_> = slots.iter().map(|slot| slot.separator).zip(&mut marks).collect();
    rules.sort_by_key(|(rule, _)| (rule.step, rule.turn, !rule.is_after));
    for (turn, same_side) in rules.chunk_by_mut(|a, b| a.0.is_after == b.0.is_after).enumerate() {
        for (SeparatorRule { separator, is_after, .. }, mark) in same_side {
            mark.separator = (*separator != Separator::Paragraph).then(|| separator.name().into());
            (mark.prepended, mark.turn) = (*is_after, turn);
        }
    }
    marks
}

#[derive(Default)]
struct Fields(Map<String, Json>);

impl Fields {
    fn set(&mut self, key: &str, value: Option<impl Into<Json>>) {
        self.0.extend(value.map(|value| (key.to_owned(), value.into())));
    }

    /// What holds later overlays to account: protection, assertions and cache breakpoints.
    fn add_guards(&mut self, entry: &Entry, kept_ids: &HashSet<&str>) {
        self.set("locked", entry.is_locked().then_some(true));
        self.set("required", (!entry.is_locked() && entry.is_protected()).then_some(true));
        for (key, side) in [("assert_before", true), ("assert_after", false)] {
            let asserted = entry.assertions();
            let ids: Vec<&str> = asserted
                .filter(|(id, before)| *before == side && kept_ids.contains(id.as_str()))
                .map(|(id, _)| id.as_str())
                .collect();
            self.set(key, Some(ids).filter(|ids| !ids.is_empty()));
        }
        match entry.cache() {
            Cache::Short => self.set("cache", Some(true)),
            Cache::Hour => self.set("cache", Some("1h")),
            Cache::Off => {}
        }
    }
}
