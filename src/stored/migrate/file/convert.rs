//! One file's new text, and the proof that nothing else in it changed.

use std::sync::Arc;

use serde_json::Value as Json;

use super::scope::{by_hand, is_converted_key};
use super::{fold, statements, yaml};
use crate::config::Layer;
use crate::diagnostic::{Diagnostics, Result};
use crate::origin::Source;
use crate::syntax::{self, Format, Node};

/// The file's new text. `plain_id` is the id for its plain text, if the retired key is being
/// folded in anywhere; without one, a key is only renamed.
pub fn convert(source: &Arc<Source>, plain_id: Option<&str>) -> Result<String> {
    let format = source.path.as_deref().and_then(Format::of).unwrap_or(Format::Toml);
    let converted = match format {
        Format::Markdown | Format::Jinja | Format::Text => return Ok(source.text.to_string()),
        Format::Yaml => yaml::convert(source, plain_id)?,
        _ => fold::convert(source, format, plain_id)?,
    };
    converted.filter(|text| is_faithful(source, text, format)).ok_or_else(|| {
        by_hand(source, "its layout is one that `migrate` cannot edit without losing something")
    })
}

/// Whether the new text is sound, has no old key, and has every other key and comment of the old.
fn is_faithful(old: &Arc<Source>, new: &str, format: Format) -> bool {
    let new = Source::argument(&old.name, new);
    let mut faults = Diagnostics::default();
    let is_sound = !Layer::parse(&new, format, &mut faults).has_old_keys() && faults.errors() == 0;
    let others = |source: &Arc<Source>| {
        let mut document = syntax::parse(source, format).ok().as_ref().map(Node::to_json)?;
        if let Some(assistant) = document.get_mut("assistant").and_then(Json::as_object_mut) {
            assistant.retain(|key, _| !is_converted_key(key));
        }
        Some(document)
    };
    let keeps_comments = format != Format::Toml
        || statements::comments(&old.text) == statements::comments(&new.text);
    is_sound && keeps_comments && others(old) == others(&new)
}
