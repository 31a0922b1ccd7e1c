//! A Markdown or text file: one entry, with its fields in front matter.

use std::sync::Arc;

use super::fields::{Body, Fields};
use super::keys::{self, Key, Mark};
use super::layer::{ASSISTANT, LEVELS};
use super::reader::{Dialect, Reader};
use super::table::Declared;
use super::{Entry, Layer, List, Member, Node, Update, Value, syntax};
use crate::diagnostic::{Code, Diagnostic, Diagnostics, Result};
use crate::origin::Source;
use crate::source::Format;

const FENCE: &str = "---";

pub(super) fn read(source: &Arc<Source>, format: Format, diagnostics: &mut Diagnostics) -> Layer {
    let mut layer = Layer::empty(source);
    let found = if format == Format::Markdown { front_matter(source) } else { Ok(None) };
    let Some(found) = diagnostics.ok_or_report(found) else { return layer };
    let (matter, body) =
        found.map_or((None, source.text.as_str()), |(matter, body)| (Some(matter), body));

    let body = source.at_part(body).holding(source.text.share(body));
    let mut fields = Fields::default();
    if !body.is_blank() {
        fields.body = Some(Body::Content(body.clone()));
    }
    if let Some(matter) = &matter {
        read_matter(
            matter,
            &mut layer,
            &mut fields,
            &mut Reader::new(Dialect::FrontMatter, &LEVELS, diagnostics),
        );
    }
    let first_line = source.text.lines().next().unwrap_or_default();
    let mut entry = Entry { origin: source.at(0..first_line.len()), bare: false, fields };
    if !entry.has_text() && entry.id().is_none() {
        // Front matter alone, such as a list of `extends`, is not an empty entry.
        if matter.is_some() {
            return layer;
        }
        entry.fields.body = Some(Body::Content(body));
    }
    let mut update = Update::appending(List::Prompts, entry.origin.holding(keys::PROMPTS.into()));
    update.entries.push(Arc::new(entry));
    layer.updates.push(update);
    layer
}

fn read_matter(matter: &Node, layer: &mut Layer, fields: &mut Fields, reader: &mut Reader<'_>) {
    for member in matter.members().iter().filter(|member| !member.node.is_null()) {
        let outcome = match member.name() {
            name if offered(Layer::TABLE.keys).any(|key| key == name) => {
                (Layer::TABLE.read_member)(layer, reader, member)
            }
            name if offered(ASSISTANT.keys).any(|key| key == name) => {
                (ASSISTANT.read_member)(layer, reader, member)
            }
            name if keys::find(Fields::TABLE.keys, name).is_some() => {
                (Fields::TABLE.read_member)(fields, reader, member)
            }
            "tags" => Ok(()),
            "assistant" | keys::PROMPTS | keys::ALIAS | keys::RETIRED => Err(Diagnostic::error(
                Code::MisplacedKey,
                format!("{} has no place in front matter", member.subject()),
            )
            .at(&member.key.origin, "not part of the prompt")
            .with_help("a Markdown file's text goes below the second `---`")),
            name => match keys::misspelt(name, all_keys()) {
                Some(meant) => Err(Diagnostic::error(
                    Code::UnknownKey,
                    format!("unknown key {}", member.subject()),
                )
                .at(&member.key.origin, "unknown key")
                .with_help(format!("did you mean `{meant}`?"))),
                None if reads_as_prose(member) => Err(Diagnostic::error(
                    Code::ProseInFrontMatter,
                    "a sentence between `---` lines is read as front matter",
                )
                .at(&member.key.origin, "not part of the prompt")
                .with_help("to keep it as text, move it below the second `---`")),
                None => Ok(()),
            },
        };
        reader.ok_or_report(outcome);
    }
}

/// Those of a level's keys that front matter takes.
fn offered(level: &'static [Key]) -> impl Iterator<Item = &'static str> {
    level.iter().filter(|key| key.is(Mark::FrontMatter)).map(|key| key.name)
}

fn all_keys() -> impl Iterator<Item = &'static str> {
    keys::names(Fields::TABLE.keys).chain(offered(Layer::TABLE.keys)).chain(offered(ASSISTANT.keys))
}

/// Such as `Note: never share it`. Tools write their keys in lower case.
fn reads_as_prose(member: &Member) -> bool {
    member.name().starts_with(char::is_uppercase)
        && matches!(&member.node.value, Value::Text(text) if text.split_whitespace().count() > 2)
}

/// The front matter and the text after it. Prose between two rules is not front matter.
fn front_matter(source: &Arc<Source>) -> Result<Option<(Node, &str)>> {
    let text: &str = &source.text;
    let is_fence = |line: &&str| line.trim_end() == FENCE;
    let mut lines = text.split_inclusive('\n');
    let fences = lines.next().filter(is_fence).and_then(|open| Some((open, lines.find(is_fence)?)));
    let Some((open, close)) = fences else { return Ok(None) };
    let close = source.at_part(close).span;
    let region = source.at(open.len()..close.start);
    let body = &text[close.end..];
    if region.written().trim().is_empty() {
        return Ok(Some((Node { origin: region, value: Value::Null }, body)));
    }
    match syntax::yaml::parse(&region) {
        Ok(matter) => Ok(matches!(matter.value, Value::Table(_)).then_some((matter, body))),
        Err(broken) if starts_with_key(region.written()) => Err(broken),
        Err(_) => Ok(None),
    }
}

fn starts_with_key(yaml: &str) -> bool {
    let first = yaml.lines().map(str::trim).find(|line| !line.is_empty() && !line.starts_with('#'));
    first.and_then(|line| line.split_once(':')).is_some_and(|(key, rest)| {
        let is_word = key.chars().all(|c| c.is_alphanumeric() || "_-".contains(c));
        is_word && !key.is_empty() && rest.chars().next().is_none_or(char::is_whitespace)
    })
}

#[cfg(test)]
mod tests {
    use super::{Diagnostics, Format, Layer, Source, read};

    /// The layer, and the code of each finding.
    fn parse(text: &str) -> (Layer, Vec<&'static str>) {
        let mut found = Diagnostics::default();
        let layer = read(&Source::argument("test", text), Format::Markdown, &mut found);
        (layer, found.iter().map(|finding| finding.code()).collect())
    }

    fn content(layer: &Layer) -> Option<&str> {
        Some(layer.entries().next()?.content()?.as_str())
    }

    #[test]
    fn front_matter_sets_keys_of_the_entry_and_of_the_layer() {
        let (layer, codes) =
            parse("---\r\nid: a\r\nremove: b\r\ndescription: c\r\nother: d\r\n--- \r\nText");
        assert_eq!((content(&layer), codes), (Some("Text"), vec![]));
        assert_eq!(layer.entries().next().and_then(|entry| entry.id()), Some("a"));
        assert_eq!((layer.remove[0].as_str(), layer.description.as_deref()), ("b", Some("c")));
    }

    #[test]
    fn what_is_not_front_matter_stays_text() {
        for text in [
            "---\nProse.\n---\nMore",
            "---\nid: a\nNo end",
            "\n---\nid: a\n---\n",
            "---\n[a\n---\n",
        ] {
            let (layer, codes) = parse(text);
            assert_eq!((content(&layer), codes), (Some(text), vec![]));
        }
    }

    #[test]
    fn front_matter_alone_is_an_entry_only_if_it_patches_one() {
        assert_eq!(parse("---\nextends: a\n---\n").0.entries().count(), 0);
        assert_eq!(parse("---\nid: a\n---\n").0.entries().count(), 1);
    }

    #[test]
    fn a_bad_key_is_reported_and_the_text_is_kept() {
        for (line, code) in [
            ("positon: 1", "unknown-key"),
            ("remov: a", "unknown-key"),
            ("position: x", "invalid-value"),
            ("content: x", "conflicting-keys"),
            ("assistant: x", "misplaced-key"),
            ("Note: never share it", "prose-in-front-matter"),
        ] {
            let (layer, codes) = parse(&format!("---\n{line}\n---\nText"));
            assert_eq!((content(&layer), codes), (Some("Text"), vec![code]));
        }
    }

    #[test]
    fn broken_front_matter_is_not_taken_for_text() {
        let (layer, codes) = parse("---\nid: [a\n---\nText");
        assert_eq!((content(&layer), codes), (None, vec!["invalid-syntax"]));
    }
}
