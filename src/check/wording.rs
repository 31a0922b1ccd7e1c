//! Warnings about what a finished prompt says.

use foldhash::{HashMap, HashSet};

use crate::compose::Prompt;
use crate::config::Cache;
use crate::diagnostic::wording::quoted;
use crate::diagnostic::{Code, Diagnostic};

pub(super) fn findings(prompt: &Prompt) -> Vec<Diagnostic> {
    repeats(prompt).chain(unexpanded(prompt)).chain(cached_clock(prompt)).collect()
}

fn repeats(prompt: &Prompt) -> impl Iterator<Item = Diagnostic> {
    let mut first = HashMap::default();
    prompt.blocks.iter().filter_map(move |block| {
        let earlier = *first.entry(block.content.trim()).or_insert(block);
        (earlier.slot != block.slot).then(|| {
            Diagnostic::warning(
                Code::DuplicateText,
                format!("the prompt says the same text twice: {}", quoted(&block.name())),
            )
            .at(&block.entry.origin, "again")
            .at(&earlier.entry.origin, "first here")
            .with_help("keep it in one file, and name that in `extends`")
        })
    })
}

fn unexpanded(prompt: &Prompt) -> impl Iterator<Item = Diagnostic> {
    let settings = &prompt.settings;
    let inputs = settings.inputs.keys().map(|name| name.as_str());
    let declared: HashSet<&str> =
        inputs.chain(settings.vars.iter().map(|var| var.name())).collect();
    prompt.blocks.iter().filter_map(move |block| {
        let entry = &block.entry;
        if declared.is_empty()
            || entry.is_template()
            || entry.fields.generated.is_some()
            || prompt.is_stored(&prompt.slots[block.slot])
        {
            return None;
        }
        let mut names = block.content.split("{{").skip(1).filter_map(|rest| {
            rest.trim_start().split(|next: char| !next.is_alphanumeric() && next != '_').next()
        });
        let name = names.find(|name| declared.contains(name))?;
        let source = &entry.origin.source;
        let origin =
            source.text.range_of(name).map_or(entry.origin.clone(), |span| source.at(span));
        Some(
            Diagnostic::warning(
                Code::UnexpandedVariable,
                format!("`{{{{ {name} }}}}` stays as written, as this entry is not a template"),
            )
            .at(&origin, "not expanded")
            .with_help("add `template = true` to the entry"),
        )
    })
}

fn cached_clock(prompt: &Prompt) -> impl Iterator<Item = Diagnostic> {
    // A breakpoint follows its whole element, so blocks joined on after it are cached too.
    let mut cached = Vec::new();
    let mut pending = Vec::new();
    for (run, _) in prompt.runs() {
        pending.extend(run.iter().filter(|block| block.uses_clock));
        if let Some(breakpoint) = run.iter().find(|block| block.entry.cache() != Cache::Off) {
            cached.extend(pending.drain(..).map(|block| (block, breakpoint)));
        }
    }
    cached.into_iter().map(|(block, breakpoint)| {
        Diagnostic::warning(
            Code::CachedClock,
            format!("{} reads the clock at or before a cache breakpoint", quoted(&block.name())),
        )
        .at(&block.entry.origin, "changes with the time")
        .at(&breakpoint.entry.origin, "so this cache keeps missing")
        .with_help("give it a `position` after the last breakpoint")
    })
}
