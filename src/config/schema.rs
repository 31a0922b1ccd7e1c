//! The JSON Schema of a configuration file, put together from the declared keys.

use serde_json::{Value as Json, json};

use super::instruction::Instruction;
use super::layer::{ASSISTANT, LEVELS};
use super::table::{Declared, defined_as, or_null};
use super::{Layer, entry, prompts};

pub fn schema() -> Json {
    let mut schema = json!({
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "promptc configuration",
        "definitions": {
            "assistant": with_foreign_keys(ASSISTANT.schema(), LEVELS.assistant.foreign),
            "prompts": prompts::schema(defined_as("entry")),
            "entry": entry::schema(),
            "instructions": prompts::schema(defined_as("instruction")),
            "instruction": Instruction::TABLE.schema(),
        },
    });
    // An empty YAML file is null.
    let top = or_null(with_foreign_keys(Layer::TABLE.schema(), LEVELS.top.foreign));
    if let (Json::Object(all), Json::Object(top)) = (&mut schema, top) {
        all.extend(top);
    }
    schema
}

fn with_foreign_keys(mut table: Json, names: &[&str]) -> Json {
    for name in names {
        table["properties"][name] =
            json!({ "description": "Another tool's key. promptc ignores it." });
    }
    table
}
