//! A prompt's entries as a conversation stores them: as they rendered, needing no file.

use foldhash::HashSet;
use serde_json::{Map, Value as Json, json};

use crate::compose::{Block, LEADING_POSITION, Prompt};
use crate::config::{Cache, List, PLAIN_ID_PREFIX};

/// One stored entry: a block, or blocks that a separator joins.
pub struct Record<'a> {
    pub blocks: &'a [Block],
    pub position: i64,
    /// As an item of `system_prompts`.
    pub entry: Json,
    /// As an item of `instructions`, if it is one.
    pub instruction: Option<Json>,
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

pub fn records<'a>(prompt: &'a Prompt, ids: &mut PlainIds) -> Vec<Record<'a>> {
    let alone = prompt
        .runs()
        .filter_map(|(run, _)| if let [block] = run { block.entry.id() } else { None });
    let kept_ids: HashSet<&str> = alone.collect();
    let mut floor = i64::MIN;
    let record = |(blocks, text): (&'a [Block], &str)| {
        let first = blocks.first()?;
        floor = floor.max(if first.leads { LEADING_POSITION } else { first.entry.position() });
        let is_alone = blocks.len() == 1;
        let mut entry = Fields::default();
        match first.entry.id().filter(|_| is_alone) {
            None if blocks.iter().all(|block| block.entry.is_plain()) => {
                entry.set("id", Some(ids.next("")))
            }
            id => entry.set("id", id),
        }
        let tag = first.entry.tag().filter(|_| is_alone);
        let title = first.entry.title().filter(|_| is_alone);
        entry.set("tag", tag);
        entry.set("title", title);
        entry.set("position", Some(floor).filter(|position| *position != 0));
        entry.set("raw", (tag.is_some() && first.entry.is_raw()).then_some(true));
        // Only CDATA shows the whitespace around a text.
        let content = if !is_alone {
            text
        } else if tag.is_some() {
            &first.content
        } else {
            first.content.trim()
        };
        entry.set("content", Some(content));
        entry.add_guards(blocks, &kept_ids);

        let is_instruction = is_alone && prompt.slots[first.slot].list == List::Instructions;
        let instruction = is_instruction.then(|| {
            let mut instruction = Fields::default();
            instruction.set("title", title);
            instruction.set("description", Some(content));
            instruction.set("position", Some(floor));
            Json::Object(instruction.0)
        });
        Some(Record { blocks, position: floor, entry: Json::Object(entry.0), instruction })
    };
    prompt.runs().filter_map(record).collect()
}

#[derive(Default)]
struct Fields(Map<String, Json>);

impl Fields {
    fn set(&mut self, key: &str, value: Option<impl Into<Json>>) {
        self.0.extend(value.map(|value| (key.to_owned(), value.into())));
    }

    /// What holds later overlays to account: protection, assertions and cache breakpoints.
    fn add_guards(&mut self, blocks: &[Block], kept_ids: &HashSet<&str>) {
        let entries = || blocks.iter().map(|block| &block.entry);
        let is_locked = entries().any(|entry| entry.is_locked());
        self.set("locked", is_locked.then_some(true));
        self.set(
            "required",
            (!is_locked && entries().any(|entry| entry.is_protected())).then_some(true),
        );
        for (key, side) in [("assert_before", true), ("assert_after", false)] {
            let asserted = entries().flat_map(|entry| entry.assertions());
            let ids: Vec<&str> = asserted
                .filter(|(id, before)| *before == side && kept_ids.contains(id.as_str()))
                .map(|(id, _)| id.as_str())
                .collect();
            self.set(key, Some(ids).filter(|ids| !ids.is_empty()));
        }
        match entries().map(|entry| entry.cache()).max() {
            Some(Cache::Short) => self.set("cache", Some(true)),
            Some(Cache::Hour) => self.set("cache", Some("1h")),
            _ => {}
        }
    }
}

/// A merge table that starts a list over.
pub fn replacing(value: Json, undoes_dedup: bool) -> Json {
    match undoes_dedup {
        true => json!({ "strategy": "replace", "dedup": false, "value": value }),
        false => json!({ "strategy": "replace", "value": value }),
    }
}
