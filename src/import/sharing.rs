//! Giving each source to every target that can take it, which is each that `build` does not refuse.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value as Json;
use toml_edit::{DocumentMut, Item};

use super::config::{edited, set_skill_targets};
use super::formatter::Style;
use super::proof::behind;
use super::proposal::{NewTexts, Proposer};
use super::source_keys::names_of;
use super::source_text::{toml_value, yaml};
use crate::agents::{SKILL_FILE, instruction_folder};
use crate::build::{self, ListedSource};
use crate::config::Target;
use crate::diagnostic::wording::listed;
use crate::diagnostic::{Code, Diagnostic, Diagnostics, Result};
use crate::request::Request;
use crate::source::layout::{CONFIG, PRIVATE};
use crate::source::with_slashes;
use crate::syntax::front_matter;

/// A source that some target does not get.
struct Limited {
    /// As a finding names it.
    name: String,
    /// From the workspace.
    path: String,
    text: String,
    /// Its key in `build.skill_targets`, if that is what limits it.
    folder: Option<String>,
    had: Vec<Target>,
    added: BTreeSet<Target>,
    refusals: BTreeMap<Target, Diagnostic>,
    /// If its `output` names only instruction files at the top, its text without that key.
    without_output: Option<String>,
    /// `build` chooses its files from now on, as some tool would otherwise hear it twice.
    drops_output: bool,
}

/// A source that gains targets.
pub struct Shared {
    pub path: String,
    pub added: Vec<Target>,
    pub drops_output: bool,
}

/// Changes `texts`.
pub fn share(
    proposer: &Proposer<'_>,
    texts: &mut NewTexts,
    warnings: &mut Diagnostics,
) -> Result<Vec<Shared>, Diagnostics> {
    let mut all = limited_sources(proposer, texts)?;
    if all.is_empty() {
        return Ok(Vec::new());
    }
    let known = proposer.build(texts)?.1;
    // Some tools can only take a source together, as they read one file.
    for targets in std::iter::once(proposer.targets).chain(proposer.targets.chunks(1)) {
        for drops_output in [false, true] {
            offer(proposer, texts, &known, &mut all, targets, drops_output)?;
        }
    }
    *texts = widened(proposer, texts, &all)?;
    for one in &all {
        let refused = one.refusals.iter().filter(|(target, _)| !one.added.contains(target));
        let (names, causes): (Vec<_>, Vec<_>) = refused.map(|(it, why)| (it.name(), why)).unzip();
        warnings.extend(causes.first().map(|cause| {
            let (path, names) = (&one.path, listed(names));
            let message = format!("{path} is not shared with {names}: {}", cause.message());
            // The other ways out say how to keep it from them, which is done.
            let help = cause.help().into_iter().take(1).filter(|help| !help.contains("`targets"));
            help.fold(Diagnostic::warning(Code::NotImported, message), Diagnostic::with_help)
        }));
    }
    let gaining = all.into_iter().filter(|one| !one.added.is_empty());
    let shared = |Limited { path, added, drops_output, .. }| Shared {
        path,
        added: added.into_iter().collect(),
        drops_output,
    };
    Ok(gaining.map(shared).collect())
}

fn limited_sources(proposer: &Proposer<'_>, texts: &NewTexts) -> Result<Vec<Limited>> {
    let (proposed, home) = (proposer.with(texts)?, proposer.home());
    let table = proposed.outline(&Request::new()).settings.build.clone().unwrap_or_default();
    let limited = |source: ListedSource| {
        let had = source.metadata.targets?;
        let path = with_slashes(source.found.path.strip_prefix(home).ok()?);
        let is_its = |folder: &String| {
            let real = proposed.files().real_path(&home.join(folder).join(SKILL_FILE));
            real.is_ok_and(|real| real == source.found.path)
        };
        let folders = table.skill_targets.iter().flatten();
        let folder = folders.map(|(folder, _)| folder.to_string()).find(is_its);
        let (name, text) =
            (source.origin.source.name.clone(), source.origin.source.text.to_string());
        let lacks_some = proposer.targets.iter().any(|target| !had.contains(target));
        let mut outputs = source.metadata.outputs.iter();
        let is_at_top = outputs.all(|(_, path)| instruction_folder(path.as_str()) == Some(""));
        let without_output = with_key(&text, "output", None, proposer.style).filter(|_| is_at_top);
        let (added, refusals, drops_output) = Default::default();
        (lacks_some && !path.starts_with(PRIVATE)).then_some(Limited {
            name,
            path,
            text,
            folder,
            had,
            added,
            refusals,
            without_output,
            drops_output,
        })
    };
    let sources = build::sources(&proposed, &table, &mut Diagnostics::default());
    Ok(sources.into_iter().filter_map(limited).collect())
}

/// Gives each source to `targets`, and takes that back where the build finds a new fault.
fn offer(
    proposer: &Proposer<'_>,
    texts: &NewTexts,
    known: &Diagnostics,
    all: &mut [Limited],
    targets: &[Target],
    drops_output: bool,
) -> Result<()> {
    let by_name = all.iter().map(|one| one.name.clone()).zip(0..).collect();
    let mut offered: BTreeMap<usize, Vec<Target>> = BTreeMap::new();
    for (index, one) in all.iter_mut().enumerate() {
        if drops_output && (one.drops_output || one.without_output.is_none()) {
            continue;
        }
        let new = targets.iter().filter(|it| !one.had.contains(it) && one.added.insert(**it));
        let new = Vec::from_iter(new.copied());
        if !new.is_empty() {
            one.drops_output |= drops_output;
            offered.insert(index, new);
        }
    }
    while !offered.is_empty() {
        let found = proposer.build(&widened(proposer, texts, all)?).map_or_else(|it| it, |it| it.1);
        let is_new = |one: &&Diagnostic| {
            one.is_error()
                || [Code::DuplicateText, Code::SharedFile].contains(&one.code)
                    && known.iter().all(|old| old.message() != one.message())
        };
        let mut refused = BTreeMap::new();
        for fault in found.iter().filter(is_new) {
            let mut blamed = behind(&by_name, fault).into_iter();
            let blamed = blamed.find(|index| offered.contains_key(index));
            refused.extend(blamed.map(|index| (index, fault.clone())));
        }
        if refused.is_empty() && found.errors() == 0 {
            break;
        } else if refused.is_empty() {
            refused.extend(offered.keys().map(|at| (*at, found.first_error().clone())));
        }
        for (index, cause) in refused {
            all[index].drops_output &= !drops_output;
            for target in offered.remove(&index).unwrap_or_default() {
                all[index].added.remove(&target);
                // That the others would read it too says less than why they could not all have it.
                if cause.code != Code::SharedFile || !all[index].refusals.contains_key(&target) {
                    all[index].refusals.insert(target, cause.clone());
                }
            }
        }
    }
    Ok(())
}

fn widened(proposer: &Proposer<'_>, texts: &NewTexts, all: &[Limited]) -> Result<NewTexts> {
    let (mut texts, mut skills) = (texts.clone(), Vec::new());
    for one in all.iter().filter(|one| !one.added.is_empty()) {
        let mut only = Vec::from_iter(one.had.iter().chain(&one.added).copied());
        only.sort_unstable();
        let only = Some(only).filter(|only| proposer.targets.iter().any(|it| !only.contains(it)));
        match &one.folder {
            Some(folder) => skills.push((folder, only)),
            None => {
                _ = texts
                    .insert(one.path.clone(), with_targets(one, only.as_deref(), proposer.style)?)
            }
        }
    }
    if let Some(config) = texts.get_mut(CONFIG).filter(|_| !skills.is_empty()) {
        *config = edited(config, |table| {
            skills.iter().for_each(|(folder, only)| {
                set_skill_targets(table, folder, only.as_deref(), proposer.style)
            });
            Ok(())
        })?;
    }
    Ok(texts)
}

/// `text` with another value for a key of its header, or without that key.
fn with_key(text: &str, key: &str, value: Option<&Json>, style: Style) -> Option<String> {
    if let Some(mut document) = text.parse::<DocumentMut>().ok().filter(|it| it.contains_key(key)) {
        match value {
            Some(value) => document[key] = Item::Value(toml_value(value)),
            None => _ = document.remove(key),
        }
        return Some(document.to_string());
    }
    let (header, body) = front_matter::split(text).unwrap_or((text, ""));
    let mut lines: Vec<&str> = header.split_inclusive('\n').collect();
    let start = lines.iter().position(|line| line.starts_with(&format!("{key}:")))?;
    let below = lines[start + 1..].iter().take_while(|line| line.starts_with([' ', '-', ']', '}']));
    let (end, new) = (start + 1 + below.count(), value.map(|it| yaml(key, it, style)));
    lines.splice(start..end, new.as_deref());
    Some(match lines.is_empty() && !body.trim_start().starts_with("---") {
        true => body.trim_start_matches('\n').to_owned(),
        false => text.replacen(header, &lines.concat(), 1),
    })
}

/// The source's text with other `targets`, or with none.
fn with_targets(source: &Limited, only: Option<&[Target]>, style: Style) -> Result<String> {
    let text = source.without_output.as_ref().filter(|_| source.drops_output);
    let (text, only) = (text.unwrap_or(&source.text), only.map(names_of));
    with_key(text, "targets", only.as_ref(), style).ok_or_else(|| {
        let message = format!("`import` cannot edit the `targets` of {}", source.path);
        Diagnostic::error(Code::NotImported, message).with_help("change them by hand")
    })
}
