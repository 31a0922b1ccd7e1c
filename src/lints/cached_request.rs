//! What differs from call to call, at or before a cache breakpoint.

use foldhash::HashMap;

use super::lint::{Lint, LintCheck};
use super::scripts::Scripts;
use super::stack::has_variable;
use crate::compose::{Prompt, Reason, arrange};
use crate::config::{Cache, Entry, Separator};
use crate::diagnostic::wording::quoted;
use crate::diagnostic::{Code, Diagnostic, Severity};
use crate::merge::SeparatorRule;
use crate::template::Script;
use crate::variants;

pub const LINT: Lint = Lint {
    code: Code::Lint("cached-request"),
    severity: Severity::Warning,
    summary: "An entry at or before a cache breakpoint reads a `per_request` input, or has a \
        `drop_order`.",
    check: LintCheck::Prompt(check),
};

const TOOL_READERS: [&str; 3] = ["tools", "tools_xml", "has_tool"];

/// It looks at the entries and not at the text, since an `example` may leave an entry empty.
fn check(prompt: &Prompt, scripts: &mut Scripts<'_>) -> Vec<Diagnostic> {
    let (slots, inputs) = (&prompt.slots, &prompt.settings.inputs);
    let is_per_request =
        |name: &str| inputs.get(name).is_some_and(|input| input.per_request == Some(true));
    if !inputs.keys().any(|name| is_per_request(name))
        && slots.iter().all(|slot| slot.entry.fields.drop_order.is_none())
    {
        return Vec::new();
    }
    // A condition on choices alone keeps its entry out of this variant on every call.
    let is_settled = |name: &String| match inputs.get(name.as_str()) {
        Some(input) => !is_per_request(name) && variants::values(input).is_some(),
        None => has_variable(&prompt.settings, name),
    };
    let mut order: Vec<usize> = arrange(slots).into_iter().map(|(slot, _)| slot).collect();
    order.retain(|slot| {
        let is_off =
            prompt.absence_of(*slot).is_some_and(|it| matches!(it.reason, Reason::Condition));
        let when = slots[*slot].entry.when().filter(|_| is_off);
        !when.is_some_and(|when| scripts.names_in(&Script::expression(when)).iter().all(is_settled))
    });
    // A section's patch stands where the entry that it patches does.
    order.retain(|slot| slots[*slot].entry.section().is_none());
    let patched = prompt.blocks.iter().filter(|block| block.sections.is_some());
    let patched: HashMap<_, _> = patched.map(|block| (block.slot, block)).collect();
    // A breakpoint follows its whole element, so entries joined on after it are cached too.
    let is_joined = |one: &usize, next: &usize| {
        SeparatorRule::between(slots[*one].separator, slots[*next].separator)
            != Separator::Paragraph
            && slots[*one].entry.turn() == slots[*next].entry.turn()
    };
    let (mut found, mut pending) = (Vec::new(), Vec::new());
    for run in order.chunk_by(is_joined) {
        let mut entries = run.iter().map(|slot| &*slots[*slot].entry);
        let patches =
            run.iter().filter_map(|slot| patched.get(slot)).flat_map(|it| it.slots().skip(1));
        pending.extend(entries.clone().chain(patches.map(|slot| &*slots[slot].entry)));
        let Some(breakpoint) = entries.find(|entry| entry.cache() != Cache::Off) else { continue };
        for entry in pending.drain(..) {
            let mut names = names_read(entry, prompt, scripts);
            names.retain(|name| is_per_request(name));
            found.extend(warning(entry, names.first(), breakpoint));
        }
    }
    found
}

fn names_read(entry: &Entry, prompt: &Prompt, scripts: &mut Scripts<'_>) -> Vec<String> {
    let mut names = Vec::new();
    for script in scripts.of_entry(entry) {
        names.extend_from_slice(&scripts.names_in(&script));
    }
    if names.iter().any(|name| TOOL_READERS.contains(&name.as_str())) {
        for when in prompt.settings.tools.values().filter_map(|tool| tool.when.as_ref()) {
            names.extend_from_slice(&scripts.names_in(&Script::expression(when)));
        }
    }
    names
}

fn warning(entry: &Entry, input: Option<&String>, breakpoint: &Entry) -> Option<Diagnostic> {
    let (what, label) = match (input, entry.fields.drop_order) {
        (Some(input), _) => {
            (format!("reads the `per_request` input {}", quoted(input)), "changes with each call")
        }
        (None, Some(_)) => {
            ("has a `drop_order`, and stands".to_owned(), "goes when space is short")
        }
        (None, None) => return None,
    };
    let message = format!("{} {what} at or before a cache breakpoint", quoted(&entry.name(None)));
    Some(
        LINT.finding(message)
            .at(&entry.origin, label)
            .at(&breakpoint.origin, "so this cache keeps missing")
            .with_help("give it a `position` after the last breakpoint"),
    )
}
