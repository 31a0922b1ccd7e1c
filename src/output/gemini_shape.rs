//! Google's REST API takes the system prompt at the top of a body, and its SDKs under `config`.

use super::json::string;
use crate::syntax::Node;

pub const SDK_SETTINGS: &str = "config";
/// Either will do, but not both.
pub(super) const INSTRUCTION_KEYS: [&str; 2] = ["systemInstruction", "system_instruction"];

/// Whether the body holds the arguments of an SDK's call. The REST API takes no plain string as
/// `contents`, and names its model in the address, or else as `models/NAME`.
pub(super) fn is_for_sdk(request: &Node) -> bool {
    let is_argument = |name| ["model", "contents"].contains(&name);
    let model = request.get("model").and_then(Node::as_text);
    let contents = request.get("contents").map_or(&[][..], Node::items);
    request.member(SDK_SETTINGS).is_some()
        || request.members().iter().all(|member| is_argument(member.name()))
            && (model.is_some_and(|model| !model.contains("models/"))
                || contents.iter().any(|content| content.as_text().is_some()))
}

/// The spelling that these settings use, if any.
pub(super) fn instruction_key(settings: Option<&Node>) -> &'static str {
    let Some(settings) = settings else { return INSTRUCTION_KEYS[0] };
    let set = INSTRUCTION_KEYS.into_iter().find(|key| settings.get(key).is_some());
    let unset = || INSTRUCTION_KEYS.into_iter().find(|key| settings.member(key).is_some());
    set.or_else(unset).unwrap_or(INSTRUCTION_KEYS[0])
}

/// The items as JSON, with each run of loose parts made one message: the SDK for JavaScript takes
/// no mix of the two. Only the SDK for Python takes other things, such as an image, and it does.
pub(super) fn as_contents(items: &[Node]) -> Vec<String> {
    const PART_KEYS: [&str; 5] = ["text", "inlineData", "inline_data", "fileData", "file_data"];
    let is_part = |item: &Node| {
        item.as_text().is_some() || PART_KEYS.iter().any(|key| item.get(key).is_some())
    };
    let written = |item: &Node| item.origin.written().to_owned();
    let part = |item: &Node| match item.as_text() {
        Some(text) => format!(r#"{{"text":{}}}"#, string(text)),
        None => written(item),
    };
    let runs =
        items.chunk_by(|one, next| one.get("parts").is_none() && next.get("parts").is_none());
    let contents = runs.flat_map(|run| match run.iter().all(is_part) {
        true => {
            let parts = Vec::from_iter(run.iter().map(part)).join(",");
            vec![format!(r#"{{"role":"user","parts":[{parts}]}}"#)]
        }
        false => run.iter().map(written).collect(),
    });
    contents.collect()
}
