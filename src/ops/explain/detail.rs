//! One entry in full, with every layer that touched it.

use anstyle::Style;

use super::rows::Row;
use crate::compose::{Block, Prompt, TOKENIZER};
use crate::config::{Body, Entry};
use crate::diagnostic::wording::counted;
use crate::load::Step;
use crate::output::{Page, style};

pub(super) fn write(page: &mut Page, prompt: &Prompt, row: &Row<'_>) {
    let entry = &row.slot.entry;
    let mut facts = vec![row.status().to_owned(), format!("position {}", entry.position())];
    facts.extend(entry.turn().map(|turn| format!("{} turn", turn.name())));
    if row.is_included() {
        facts.push(counted(row.bytes(), "byte"));
        facts.push(format!("{} ({TOKENIZER})", counted(row.tokens, "token")));
    }
    facts.extend(
        entry
            .is_protected()
            .then(|| if entry.is_locked() { "locked" } else { "required" }.to_owned()),
    );
    page.gap().name(style::STRONG, &row.name).plain("  ").line(style::FAINT, &facts.join(", "));

    let mut fact = |label: &str, value: &str| {
        page.put(style::FAINT, &format!("  {label} ")).name(style::PLAIN, value).end_line();
    };
    for (index, part) in row.slot.history().iter().enumerate() {
        if index > 0 {
            fact("patched at", &format!("{} ({})", part.origin, stated_fields(part).join(", ")));
            continue;
        }
        fact("stated at", &part.origin.to_string());
        for step in extenders(&prompt.steps, row.slot.step) {
            fact("  extended by", &step.layer.source.name);
        }
    }
    if let Some(Body::File(path)) = &entry.fields.body {
        fact("read from", path);
    }
    for file in &row.includes {
        fact("includes", file);
    }
    if let Some(when) = entry.when().filter(|_| row.is_included()) {
        fact("on while", when);
    }
    if let Some((why, by)) = row.why_absent() {
        fact(&why, &by.to_string());
    }
    for change in row.section_changes() {
        fact("section", &format!("{}: {}", change.path, change.told()));
    }
    let parts = row.block.map_or(&[][..], Block::parts);
    if parts.is_empty() {
        quote(page, style::PLAIN, row.text);
    }
    for part in parts {
        page.put(style::FAINT, "  from ").name(style::PLAIN, &part.origin().to_string()).end_line();
        quote(page, style::PLAIN, &part.text);
    }
    for change in row.section_changes().iter().filter(|change| !change.old.is_empty()) {
        page.put(style::FAINT, &format!("  {}, from ", change.action.outcome()));
        page.name(style::PLAIN, &change.heading.origin.to_string()).end_line();
        quote(page, style::FAINT, &change.old);
    }
    let texts: Vec<_> = row.slot.parts.iter().filter(|part| part.has_text()).collect();
    for (old, text) in texts.iter().rev().skip(1).filter_map(|part| Some((part, part.content()?))) {
        page.put(style::FAINT, "  overwritten, from ")
            .name(style::PLAIN, &old.origin.to_string())
            .end_line();
        quote(page, style::FAINT, text.trim());
    }
}

fn quote(page: &mut Page, look: Style, text: &str) {
    for line in text.lines() {
        page.put(style::FAINT, if line.is_empty() { "  │" } else { "  │ " }).line(look, line);
    }
}

/// The chain of files whose `extends` brought a step in, nearest first.
fn extenders(steps: &[Step], mut index: usize) -> Vec<&Step> {
    let mut chain = Vec::new();
    while let Some(step) = steps.get(index).filter(|step| step.depth > 0) {
        let is_parent = |other: &usize| steps[*other].depth < step.depth;
        let parent = if step.after {
            (0..index).rfind(is_parent)
        } else {
            (index..steps.len()).find(is_parent)
        };
        let Some(parent) = parent else { break };
        chain.push(&steps[parent]);
        index = parent;
    }
    chain
}

pub(super) fn stated_fields(entry: &Entry) -> Vec<&'static str> {
    let fields = &entry.fields;
    let stated = [
        ("content", matches!(fields.body, Some(Body::Content(_)))),
        ("file", matches!(fields.body, Some(Body::File(_)))),
        ("optional", fields.optional.is_some()),
        ("generated", fields.generated.is_some()),
        ("template", fields.template.is_some()),
        ("tag", fields.tag.is_some()),
        ("attributes", fields.attributes.is_some()),
        ("turn", fields.turn.is_some()),
        ("title", fields.title.is_some()),
        ("raw", fields.raw.is_some()),
        ("position", fields.position.is_some()),
        ("replace_section", fields.replace_section.is_some()),
        ("append_to_section", fields.append_to_section.is_some()),
        ("required", fields.required.is_some()),
        ("locked", fields.locked.is_some()),
        ("assert_before", fields.assert_before.is_some()),
        ("assert_after", fields.assert_after.is_some()),
        ("when", fields.when.is_some()),
        ("cache", fields.cache.is_some()),
        ("drop_order", fields.drop_order.is_some()),
        ("for_each", fields.for_each.is_some()),
    ];
    stated.into_iter().filter(|(_, is_stated)| *is_stated).map(|(name, _)| name).collect()
}
