//! A Markdown, text or Jinja file: one entry, with its fields in front matter.

use std::sync::Arc;

use super::fields::{Body, Fields};
use super::included::{is_jinja, linked_as_jinja};
use super::{
    Entry, Layer, List, Update, aichat_role, fabric_pattern, header, header_keys, keys, placeholder,
};
use crate::diagnostic::Diagnostics;
use crate::origin::Source;
use crate::syntax::Format;

pub(super) fn read(source: &Arc<Source>, format: Format, diagnostics: &mut Diagnostics) -> Layer {
    let mut layer = Layer::empty(source);
    if format == Format::Jinja && !is_jinja(source) {
        diagnostics.push(linked_as_jinja(source));
    }
    let matter = if format == Format::Markdown { header::find(source) } else { Ok(None) };
    let Some(matter) = diagnostics.ok_or_report(matter) else { return layer };
    let body = matter.as_ref().map_or(source.text.as_str(), |matter| matter.body);

    let body = source.at_part(body).holding(source.text.share(body));
    let mut fields = Fields::default();
    if format == Format::Jinja {
        fields.template = Some(true);
    }
    if !body.is_blank() {
        fields.body = Some(Body::Content(body.clone()));
    }
    if let Some(matter) = &matter
        && let Err(fault) = header_keys::read(matter, &mut layer, &mut fields, diagnostics)
    {
        diagnostics.push(fault);
        return layer;
    }
    let may_be_theirs = format == Format::Markdown && fields.template.is_none();
    let is_pattern = may_be_theirs && fabric_pattern::is_pattern(source);
    let is_role = may_be_theirs && !is_pattern && aichat_role::is_role(source, matter.as_ref());
    layer.is_template_or_role = is_role;
    if is_pattern {
        fields.placeholders = placeholder::kept(fabric_pattern::placeholders(&body));
    } else if is_role {
        fields.placeholders = placeholder::kept(aichat_role::placeholders(&body));
    }
    let first_line = source.text.lines().next().unwrap_or_default();
    let mut entry = Entry { origin: source.at(0..first_line.len()), bare: false, fields };
    if !entry.has_text() && entry.id().is_none() {
        // Front matter alone, such as a list of `extends`, is not an empty entry.
        if matter.is_some() && entry.section().is_none() {
            return layer;
        }
        entry.fields.body = Some(Body::Content(body));
    }
    let mut update = Update::appending(List::Prompts, entry.origin.holding(keys::PROMPTS.into()));
    let entries = if is_role { aichat_role::with_turns(entry) } else { vec![entry] };
    update.entries.extend(entries.into_iter().map(Arc::new));
    layer.updates.push(update);
    layer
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
            parse("---\r\nid: a\r\nremove: b\r\ndescription: c\r\nmodel: d\r\n--- \r\nText");
        assert_eq!((content(&layer), codes), (Some("Text"), vec![]));
        assert_eq!(layer.entries().next().and_then(|entry| entry.id()), Some("a"));
        assert_eq!((layer.remove[0].as_str(), layer.description.as_deref()), ("b", Some("c")));
    }

    #[test]
    fn what_is_not_front_matter_stays_text() {
        for text in [
            "---\nProse.\n---\nMore",
            "---\nkey: a\nNo end",
            "\n---\nProse.\n---\n",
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
            ("id: a\nNote: never share it", "prose-in-front-matter"),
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
