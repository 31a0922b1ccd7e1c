//! Converting one configuration file, by edits that leave its comments and layout alone.

mod editor;
mod fold;
mod statements;
mod yaml;

pub(super) use fold::has_plain_id;

use std::sync::Arc;

use serde_json::Value as Json;

use crate::config::{Layer, List, Node, syntax};
use crate::diagnostic::{Code, Diagnostic, Diagnostics, Result};
use crate::origin::Source;
use crate::source::Format;

/// The file's new text. `plain_id` is the id for its plain text, if the retired key is being
/// folded in anywhere; without one, a key is only renamed.
pub(super) fn convert(source: &Arc<Source>, plain_id: Option<&str>) -> Result<String> {
    let format = source.path.as_deref().and_then(Format::of).unwrap_or(Format::Toml);
    let converted = match format {
        Format::Markdown | Format::Text => return Ok(source.text.to_string()),
        Format::Yaml => yaml::convert(source, plain_id)?,
        _ => fold::convert(source, format, plain_id)?,
    };
    converted.filter(|text| is_faithful(source, text, format)).ok_or_else(|| {
        by_hand(source, "its layout is one that `migrate` cannot edit without losing something")
    })
}

fn by_hand(source: &Source, why: &str) -> Diagnostic {
    Diagnostic::error(Code::MigrationRefused, format!("cannot convert {}: {why}", source.name))
        .with_help("nothing is written; change that file by hand, and run `promptc migrate` again")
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

/// Whether a key of `assistant` is one that a conversion may change.
pub(super) fn is_converted_key(key: &str) -> bool {
    key == "remove" || matches!(List::of_key(key), Some(List::Prompts | List::Sections))
}
