//! What to say of an address that names no section or several, and of a patch that cannot be one.

use super::outline::Outline;
use super::patching::{Hit, Patcher};
use super::wish::Wish;
use crate::config::Entry;
use crate::diagnostic::wording::{listed, quoted};
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::section::SectionAction;
use crate::syntax::markdown::heading_name;

const SHOWN: usize = 8;

pub(super) fn missing(wish: &Wish<'_>, patcher: &Patcher<'_>) -> Diagnostic {
    let code = if wish.patch.is_some() { Code::NothingToPatch } else { Code::NothingToRemove };
    let message = format!("no earlier text has the section {}", quoted(wish.address));
    let error = Diagnostic::error(code, message).at(wish.origin(), "no such heading");
    let texts = || patcher.texts.iter().filter(|it| wish.reaches(*it.0, patcher.slots));
    let last = &*heading_name(wish.address.rsplit('>').next().unwrap_or_default());
    let mut changes = texts().flat_map(|(_, text)| &text.changes);
    let taker = changes.rfind(|change| {
        let mut lines = change.old.lines();
        (change.action == SectionAction::Remove && change.path.rsplit(" > ").next() == Some(last))
            || lines.any(|line| {
                line.starts_with('#') && heading_name(line.trim_matches(['#', ' '])) == last
            })
    });
    if let Some(change) = taker {
        return error
            .at(&change.address.origin, "it was taken out here")
            .with_help("delete one of the two, or add the text as an entry of its own");
    }
    let marks = || texts().flat_map(|(_, text)| &text.marks);
    let names = || marks().filter_map(|mark| Some(mark.heading.names.first()?.as_str()));
    let more = if names().nth(SHOWN).is_some() { ", among others" } else { "" };
    error.suggest(last, names()).with_help(match names().next() {
        Some(_) => format!("the headings are {}{more}", listed(names().take(SHOWN))),
        None => {
            "no layer before this one has a heading; name the one that has it in `extends`".into()
        }
    })
}

pub(super) fn ambiguous(wish: &Wish<'_>, hits: &[Hit], patcher: &Patcher<'_>) -> Diagnostic {
    let message = format!("{} names {} sections", quoted(wish.address), hits.len());
    let mut error = Diagnostic::error(Code::AmbiguousName, message).at(wish.origin(), "which one?");
    let mut choices = Vec::new();
    for &hit in hits.iter().take(SHOWN) {
        let (mark, path) = (patcher.mark(hit), patcher.path(hit));
        error = error.at(&mark.origin, "one is here");
        let by_id = patcher.slots[hit.0].entry.id().map(|id| format!("{id} > {path}"));
        let by_level = format!("{} {path}", "#".repeat(mark.heading.level));
        let names_it_alone = |address: &String| {
            let address = wish.origin().holding(address.as_str().into());
            patcher.named_by(&Wish { address: &address, ..*wish }) == [hit]
        };
        choices
            .extend([Some(path), by_id, Some(by_level)].into_iter().flatten().find(names_it_alone));
    }
    if !choices.is_empty() {
        error = error.with_help(format!("choose one by its full address: {}", listed(&choices)));
    }
    match choices.len() < hits.len().min(SHOWN) {
        true => {
            error.with_help("rename a heading, or give its entry an `id` and write `ID > HEADING`")
        }
        false => error,
    }
}

pub(super) fn ensure_patch_is_plain(patch: &Entry, wish: &Wish<'_>) -> Result<()> {
    let key = wish.action.key();
    let fields = &patch.fields;
    // Its text becomes a part of another entry, so these have nothing to act on.
    let idle = [
        ("tag", patch.tag().is_some()),
        ("title", patch.title().is_some()),
        ("attributes", !patch.attributes().is_empty()),
        ("turn", patch.turn().is_some()),
        ("raw", patch.is_raw()),
        ("position", fields.position.is_some()),
        ("assert_before", fields.assert_before.is_some()),
        ("assert_after", fields.assert_after.is_some()),
        ("cache", fields.cache.is_some()),
        ("drop_order", fields.drop_order.is_some()),
        ("for_each", patch.for_each().is_some()),
    ];
    let idle = idle.into_iter().find_map(|(name, is_set)| is_set.then_some(name));
    let (message, help) = if let Some(idle) = idle {
        (
            format!("an entry with `{key}` cannot have `{idle}`"),
            "its text becomes a part of the entry that has the heading: set the key there",
        )
    } else if patch.fields.replace_section.is_some() && patch.fields.append_to_section.is_some() {
        (
            "an entry cannot have both `replace_section` and `append_to_section`".to_owned(),
            "make two entries",
        )
    } else {
        return Ok(());
    };
    Err(Diagnostic::error(Code::ConflictingKeys, message).at(wish.origin(), "here").with_help(help))
}

/// The heading must be in one text, which somebody wrote, and the patch must not say it again.
pub(super) fn ensure_fits(
    wish: &Wish<'_>,
    hit: Hit,
    patch: Option<&Outline>,
    patcher: &Patcher<'_>,
) -> Result<()> {
    let (host, mark) = (&patcher.slots[hit.0].entry, patcher.mark(hit));
    let name = quoted(wish.address);
    let repeated = patch.and_then(|patch| {
        let first = patch.marks.first().filter(|it| it.heading.names == mark.heading.names)?;
        let is_at_top = patch.text[..first.heading.range.start].trim().is_empty();
        (is_at_top && first.heading.level <= mark.heading.level).then_some(first)
    });
    let (message, place, help) = if host.for_each().is_some() {
        let help = "patch the whole entry by its `id`";
        (format!("the section {name} is repeated by a `for_each`"), &host.origin, help)
    } else if host.fields.generated.is_some() {
        let help = "a model's text has no fixed headings: patch the whole entry by its `id`";
        (format!("the section {name} is in a `generated` entry"), &host.origin, help)
    } else if let Some(first) = repeated {
        let help = "the section keeps its heading: delete this one";
        (format!("this would give the heading {name} twice"), &first.origin, help)
    } else {
        return Ok(());
    };
    Err(Diagnostic::error(Code::ConflictingKeys, message)
        .at(wish.origin(), "named here")
        .at(place, "this is in the way")
        .with_help(help))
}
