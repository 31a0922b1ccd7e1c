//! What a source says about itself, as plain keys and values, to show or to compare.

use serde_json::Value as Json;

use crate::config::Metadata;

/// Only the keys that it states. One in a target's table is named as in `claude.model`.
pub fn stated_keys(metadata: &Metadata) -> Vec<(String, Json)> {
    let mut keys: Vec<(String, Json)> = Vec::new();
    if let Some(name) = &metadata.name {
        keys.push(("name".into(), name.as_str().into()));
    }
    if let Some(description) = &metadata.description {
        keys.push(("description".into(), description.trim().into()));
    }
    if !metadata.paths.is_empty() {
        keys.push(("paths".into(), metadata.paths.iter().map(|glob| glob.as_str()).collect()));
    }
    if let Some(targets) = &metadata.targets {
        keys.push(("targets".into(), targets.iter().map(|target| target.name()).collect()));
    }
    for (target, path) in &metadata.outputs {
        keys.push((format!("outputs.{}", target.name()), path.as_str().into()));
    }
    for (target, members) in &metadata.tables {
        for member in members {
            keys.push((format!("{}.{}", target.name(), member.name()), member.node.to_json()));
        }
    }
    for member in &metadata.others {
        keys.push((member.name().to_owned(), member.node.to_json()));
    }
    keys
}
