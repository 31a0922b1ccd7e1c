//! The explanation, for tools.

use serde::Serialize;

use super::detail::stated_fields;
use super::rows::{Explanation, Row};
use crate::compose::TOKENIZER;
use crate::config::Turn;
use crate::load::Role;
use crate::output::json::{Patched, Place, VERSION, document};

#[derive(Serialize)]
struct Whole<'a> {
    version: u32,
    bytes: usize,
    tokens: usize,
    tokenizer: &'static str,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    examples: Vec<&'a str>,
    layers: Vec<Layer<'a>>,
    entries: Vec<Entry<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    sources: Vec<serde_json::Value>,
}

#[derive(Serialize)]
struct Layer<'a> {
    path: &'a str,
    root: &'static str,
    depth: usize,
    repeat: bool,
}

#[derive(Serialize)]
struct Entry<'a> {
    name: &'a str,
    status: &'static str,
    source: Place<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    turn: Option<&'static str>,
    position: i64,
    bytes: usize,
    tokens: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    when: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cause: Option<Place<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    history: Vec<Touch<'a>>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    includes: &'a [&'a str],
    #[serde(flatten)]
    patched: Patched<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    text: Option<&'a str>,
}

#[derive(Serialize)]
struct Touch<'a> {
    source: Place<'a>,
    fields: Vec<&'static str>,
}

impl Explanation<'_> {
    pub fn json(&self) -> String {
        let layers = self.prompt.steps.iter().map(|step| Layer {
            path: &step.layer.source.name,
            root: step.root.name(),
            depth: step.depth,
            repeat: matches!(step.role, Role::ExtendedAgain | Role::NamedAgain),
        });
        document(&Whole {
            version: VERSION,
            bytes: self.prompt.bytes(),
            tokens: self.tokens,
            tokenizer: TOKENIZER,
            examples: self.prompt.examples.iter().map(|name| name.as_str()).collect(),
            layers: layers.collect(),
            entries: self.rows.iter().map(|row| entry(row, self.is_chosen)).collect(),
            sources: self.built.iter().map(|built| built.json()).collect(),
        })
    }
}

fn entry<'a>(row: &'a Row<'_>, in_full: bool) -> Entry<'a> {
    let slot = row.slot;
    let history = if in_full { slot.history() } else { &slot.parts };
    Entry {
        name: &row.name,
        status: row.status(),
        source: (&slot.entry.origin).into(),
        turn: slot.entry.turn().map(Turn::name),
        position: slot.entry.position(),
        bytes: row.bytes(),
        tokens: row.tokens,
        when: slot.entry.when().map(|when| when.trim()),
        cause: row.absence.as_ref().map(|absence| (&absence.by).into()),
        history: history
            .iter()
            .map(|part| Touch { source: (&part.origin).into(), fields: stated_fields(part) })
            .collect(),
        includes: &row.includes,
        patched: row.block.map(Patched::of).unwrap_or_default(),
        text: in_full.then_some(row.text),
    }
}
