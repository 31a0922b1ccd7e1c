//! A variable that comes too late: the text that reads it is stored already, as it rendered then.

use foldhash::HashSet;
use indexmap::IndexMap;

use super::Conversation;
use crate::compose::{Block, Prompt, Reason};
use crate::config::Entry;
use crate::diagnostic::wording::quoted;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::load::{Session, Stage};
use crate::origin::Origin;
use crate::template::{Runtime, Script};

const REBUILD: &str = "to render the base again, add `-c 'assistant.system_prompts:=[]'`, and then name its files with `-c`";

/// `afresh` makes the same prompt with no conversation. A value that agrees with the stored text
/// passes, so a script may give the same flags each time.
pub fn refuse_late_variables(
    stored: &Conversation,
    prompt: &Prompt,
    runtime: &Runtime,
    session: &Session<'_>,
    afresh: impl FnOnce() -> Option<Prompt>,
) -> Result<()> {
    let overlays =
        prompt.steps.iter().filter(|step| step.stage == Stage::Overlay && step.gives_settings);
    let members = overlays
        .filter_map(|step| step.layer.settings.as_ref())
        .flat_map(|settings| &settings.vars);
    let mut given: IndexMap<&str, &Origin> =
        members.map(|member| (member.name(), &member.key.origin)).collect();
    given.extend(runtime.vars.iter().map(|flag| (flag.variable(), &flag.name)));
    if given.is_empty() || stored.steps.is_empty() {
        return Ok(());
    }
    let tools = prompt.settings.tools.values().filter_map(|tool| tool.when.as_ref());
    let of_tools: Vec<String> =
        tools.filter_map(|when| Script::expression(when).names()).flatten().collect();
    let names_in = |entry: &Entry| {
        let mut names: Vec<String> =
            Script::all_in(entry, session).iter().filter_map(Script::names).flatten().collect();
        names.extend(entry.placeholder_variables());
        if names.iter().any(|name| matches!(name.as_str(), "tools" | "tools_xml" | "has_tool")) {
            names.extend_from_slice(&of_tools);
        }
        names
    };
    let live = prompt.slots.iter().filter(|slot| slot.is_live());
    let read_anew: HashSet<String> = live.flat_map(|slot| names_in(&slot.entry)).collect();
    let is_typed = |origin: &Origin| runtime.is_typed && origin.source.path.is_none();
    let held = prompt.blocks.iter().filter(|block| prompt.is_stored(&prompt.slots[block.slot]));
    let held: Vec<&str> = held.map(|block| block.content.trim()).collect();
    let entries = stored.steps.iter().flat_map(|step| step.layer.entries());
    let ever_held: HashSet<&str> =
        entries.filter_map(|entry| Some(entry.content()?.trim())).collect();

    let mut agreeing = HashSet::default();
    if let Some(fresh) = &afresh() {
        let texts: HashSet<&str> = fresh.blocks.iter().map(|block| block.content.trim()).collect();
        let others: Vec<&str> = held.iter().copied().filter(|text| !texts.contains(text)).collect();
        for (index, slot) in fresh.slots.iter().enumerate() {
            if !slot.is_live() || fresh.steps[slot.text_step].stage != Stage::Base {
                continue;
            }
            let names = names_in(&slot.entry);
            let read = || names.iter().filter_map(|name| given.get_key_value(name.as_str()));
            let Some((name, origin)) = read().next() else { continue };
            let is_held =
                |block: &Block| block.uses_clock || ever_held.contains(block.content.trim());
            let differs =
                match fresh.blocks.iter().find(|block| block.slots().any(|it| it == index)) {
                    Some(block) if is_held(block) => false,
                    // Nothing like it may be stored because it was removed, and then a value for the
                    // new text does no harm.
                    Some(_) => {
                        holds_other_form(&others, &slot.entry, session)
                            || (is_typed(origin) && !read_anew.contains(*name))
                    }
                    None => {
                        fresh.absence_of(index).is_some_and(|why| why.reason != Reason::Duplicate)
                            && holds_other_form(&others, &slot.entry, session)
                    }
                };
            if differs {
                return Err(too_late(name, origin)
                    .at(&slot.entry.origin, "stored as it rendered with another value"));
            }
            agreeing.extend(read().map(|(name, _)| *name));
        }
    }
    let is_idle = |name: &str| !read_anew.contains(name) && !agreeing.contains(name);
    match given.iter().find(|(name, origin)| is_typed(origin) && is_idle(name)) {
        Some((name, origin)) => Err(too_late(name, origin)),
        None => Ok(()),
    }
}

/// Whether one of the texts is the entry's own, or starts and ends as its template does.
fn holds_other_form(texts: &[&str], entry: &Entry, session: &Session<'_>) -> bool {
    let Ok(Some(written)) = session.text_of(entry) else { return false };
    let written = written.trim();
    match written.split_once('{').zip(written.rsplit_once('}')).filter(|_| entry.is_template()) {
        Some(((start, _), (_, end))) => {
            let (start, end) = (start.trim(), end.trim());
            let fits = |text: &&str| text.starts_with(start) && text.ends_with(end);
            start.len() + end.len() > 1 && texts.iter().any(fits)
        }
        None => texts.contains(&written),
    }
}

fn too_late(name: &str, origin: &Origin) -> Diagnostic {
    let message = format!(
        "the variable {} cannot change text that the conversation has stored",
        quoted(name)
    );
    Diagnostic::error(Code::UnusedVariable, message)
        .at(origin, "given too late")
        .with_help("leave it out, or start a new conversation")
        .with_help(REBUILD)
}
