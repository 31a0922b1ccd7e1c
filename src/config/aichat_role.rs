//! A role of aichat's: Markdown with `{{__os__}}` and its kin, `__INPUT__`, and examples.

use std::path::Path;

use super::Entry;
use super::fields::{Body, Fields, Turn};
use super::placeholder::{self, INPUT_IN_THE_MIDDLE, Placeholder, Unset};
use crate::origin::Source;
use crate::syntax::front_matter::FrontMatter;
use crate::syntax::markdown::CodeRanges;

const SETTINGS: [&str; 4] = ["model", "temperature", "top_p", "use_tools"];
const INPUT: &str = "__INPUT__";
const EXAMPLE_MARKS: [(&str, Turn); 2] =
    [("### INPUT:", Turn::User), ("### OUTPUT:", Turn::Assistant)];

const NOT_DETECTED: Unset = Unset::Refused(
    "promptc does not detect it: set it once, under [vars] in your own promptc.toml",
);

const OF_MACHINE: [(&str, Unset); 8] = [
    ("__os__", Unset::Expands("{{ os }}")),
    ("__os_family__", Unset::Expands("{{ 'windows' if os == 'windows' else 'unix' }}")),
    ("__cwd__", Unset::Expands("{{ cwd }}")),
    ("__now__", Unset::Expands("{{ now.iso }}")),
    ("__os_distro__", NOT_DETECTED),
    ("__arch__", NOT_DETECTED),
    ("__shell__", NOT_DETECTED),
    ("__locale__", NOT_DETECTED),
];

/// Any Markdown may hold `__INPUT__` or `### INPUT:`, so those alone do not show a role.
pub(super) fn is_role(source: &Source, matter: Option<&FrontMatter<'_>>) -> bool {
    let keys = || matter.iter().flat_map(|matter| &matter.keys).map(|key| key.member.name());
    // A coding agent's command may state a `model` and nothing else.
    let has_its_header =
        keys().all(|key| SETTINGS.contains(&key)) && keys().any(|key| key != "model");
    let text = source.text.as_str();
    let names_the_machine = || {
        let code = CodeRanges::spans_and_fences(text);
        of_machine(text).any(|found| !code.holds(found.range.start))
    };
    source.folder().is_some_and(|folder: &Path| folder.ends_with("roles"))
        || has_its_header
        || (text.contains("{{__") && names_the_machine())
}

fn of_machine(text: &str) -> impl Iterator<Item = Placeholder> {
    text.match_indices("{{__").filter_map(move |(start, _)| {
        let inside = &text[start + "{{".len()..];
        let is_named =
            |name: &str| inside.strip_prefix(name).is_some_and(|it| it.starts_with("}}"));
        let (name, otherwise) = OF_MACHINE.into_iter().find(|(name, _)| is_named(name))?;
        Some(Placeholder::new(start..start + name.len() + "{{}}".len(), name, otherwise))
    })
}

pub(super) fn placeholders(text: &str) -> Vec<Placeholder> {
    let input = |(at, _): (usize, &str)| {
        Placeholder::of_input(text, at..at + INPUT.len(), INPUT_IN_THE_MIDDLE)
    };
    let mut all = Vec::from_iter(text.match_indices(INPUT).map(input).chain(of_machine(text)));
    all.sort_by_key(|found| found.range.start);
    all
}

/// A role with examples is its system text and turns, as aichat sends it. An output that has no
/// place for turns gets the whole text instead.
pub(super) fn with_turns(mut whole: Entry) -> Vec<Entry> {
    let Some(text) = whole.content().cloned() else { return vec![whole] };
    // Keys such as `id` and `when` are about the text as one entry.
    let has_keys = whole.id().is_some() || !whole.fields.stated().is_empty();
    let Some(parts) = parts_of(&text).filter(|_| !has_keys) else { return vec![whole] };
    let entries = parts.into_iter().filter(|(part, _)| !part.is_empty()).map(|(part, turn)| {
        let origin = whole.origin.source.at_part(part);
        let fields = Fields {
            body: Some(Body::Content(origin.holding(text.share(part)))),
            placeholders: placeholder::kept(placeholders(part)),
            is_for_text_only: Some(false),
            turn,
            ..Fields::default()
        };
        Entry { origin, bare: false, fields }
    });
    let mut entries = Vec::from_iter(entries);
    whole.fields.is_for_text_only = Some(true);
    entries.insert(0, whole);
    entries
}

/// The system text and each turn, if the examples come in whole pairs.
fn parts_of(text: &str) -> Option<Vec<(&str, Option<Turn>)>> {
    let (mut parts, mut rest, mut speaker) = (Vec::new(), text, None);
    for (mark, next) in EXAMPLE_MARKS.into_iter().cycle() {
        let Some((part, after)) = rest.split_once(mark) else { break };
        parts.push((part.trim(), speaker));
        (rest, speaker) = (after, Some(next));
    }
    parts.push((rest.trim(), speaker));
    let is_whole =
        speaker == Some(Turn::Assistant) && parts[1..].iter().all(|(it, _)| !it.is_empty());
    // With `__INPUT__`, aichat sends the role as one message.
    (is_whole && !text.contains(INPUT)).then_some(parts)
}
