//! Files that are valid, but lose text through a slip that their format invites.

use super::{Body, Layer, List, Member, Node, keys};
use crate::diagnostic::{Code, Diagnostic};

pub(super) fn find(document: &Node, layer: &Layer) -> Vec<Diagnostic> {
    swallowed_keys(document).chain(cut_by_comments(layer)).collect()
}

/// In TOML, a key written below a `[header]` belongs to it, and open tables take any key.
fn swallowed_keys(document: &Node) -> impl Iterator<Item = Diagnostic> {
    let is_prompt = |member: &Member| {
        matches!(List::of_key(member.name()), Some(List::Prompts | List::Sections))
    };
    let vars = document.get("vars").map_or(&[][..], Node::members).iter().filter(move |member| {
        member.name() == "extends"
            || (member.name() == "assistant" && member.node.members().iter().any(is_prompt))
    });
    let foreign =
        keys::FOREIGN_ASSISTANT.iter().filter_map(|name| document.get("assistant")?.get(name));
    vars.chain(foreign.flat_map(Node::members).filter(move |member| is_prompt(member))).map(
        |member| {
            Diagnostic::warning(
                Code::MisplacedKey,
                format!(
                    "{} is inside another table, where it does nothing for the prompt",
                    member.subject()
                ),
            )
            .at(&member.key.origin, "not read as a key of the prompt")
            .with_help("in TOML, a key belongs to the last [header] above it: move it up")
        },
    )
}

/// In YAML, `Ask in #support` is the text `Ask in`.
fn cut_by_comments(layer: &Layer) -> impl Iterator<Item = Diagnostic> {
    layer.entries().filter_map(|entry| {
        let Some(Body::Content(content)) = &entry.fields.body else { return None };
        let (source, end) = (&content.origin.source, content.origin.span.end);
        let comment = source.text.get(end..)?.strip_prefix(" #")?;
        (comment.starts_with(char::is_alphanumeric) && content.origin.written() == content.as_str())
            .then(|| {
                Diagnostic::warning(
                    Code::CutByComment,
                    "YAML takes the rest of this line for a comment",
                )
                .at(&source.at(end + 1..end + 2), "the text ends here")
                .with_help(
                    "put the text in quotes; or, if it is a comment, put a space after the `#`",
                )
            })
    })
}
