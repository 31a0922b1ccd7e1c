//! Sources that build on others: through `extends`, or as an overlay on one of the same name.

use std::path::Path;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::listed_source::{ListedSource, keys_of};
use crate::agents::{SourceKind, tool};
use crate::build::unlisted::SOURCE_FOLDERS;
use crate::config::{Entry, Metadata, Target};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::load::{Role, Session, Stage};
use crate::order::Order;
use crate::parallel;
use crate::request::Request;
use crate::syntax::Format;
use crate::workspace::Workspace;

/// Gives each source the keys and the protection of the files that it extends.
pub(super) fn through_extends(workspace: &Workspace, all: &mut [ListedSource]) {
    let extending = parallel::map(all, |source| with_extended(workspace, source, all));
    for (source, whole) in all.iter_mut().zip(extending) {
        whole.into_iter().for_each(|whole| *source = whole);
    }
}

/// `None` if it extends nothing.
fn with_extended(
    workspace: &Workspace,
    source: &ListedSource,
    all: &[ListedSource],
) -> Option<ListedSource> {
    Session::new(&workspace.snapshot).layer(&source.found).ok()?.extends.first()?;
    let steps = workspace.outline(&Request::new().with([source.overlay()])).steps;
    // What the base has already is no part of this source.
    let extended = steps
        .iter()
        .filter(|step| step.stage == Stage::Overlay && step.role == Role::First && step.depth > 0);
    let mut whole = source.clone();
    for step in extended.rev() {
        let Some(path) = step.layer.source.path.as_deref() else { continue };
        let found = workspace.files().find(path).ok().flatten();
        let format = found.as_ref().and_then(|found| found.format).or(Format::of(path));
        whole.extended.extend(found);
        whole.protected = strongest(whole.protected.iter().chain(step.layer.entries()));
        if !is_of_another_kind(path, source.kind, all) {
            let keys = keys_of(workspace, &step.layer, format.unwrap_or(Format::Toml));
            whole.metadata.inherit(passed_on(keys, source.kind));
        }
    }
    Some(whole)
}

/// The entry that binds most, if any binds.
pub(super) fn strongest<'a>(entries: impl Iterator<Item = &'a Arc<Entry>>) -> Option<Arc<Entry>> {
    entries.filter(|entry| entry.is_protected()).max_by_key(|entry| entry.is_locked()).cloned()
}

/// An agent that extends a rule wants its text, and not its header.
fn is_of_another_kind(path: &Path, kind: SourceKind, all: &[ListedSource]) -> bool {
    let listed = all.iter().filter(|other| other.found.path == path).map(|other| other.kind);
    let usual = SOURCE_FOLDERS.iter().filter(|(_, at)| path.ancestors().any(|up| up.ends_with(at)));
    let kinds: Vec<SourceKind> = listed.chain(usual.map(|(kind, _)| *kind)).collect();
    !kinds.is_empty() && !kinds.contains(&kind)
}

/// Without what names one file, and what means nothing to a source of this kind.
fn passed_on(mut keys: Metadata, kind: SourceKind) -> Metadata {
    let unfit: &[&str] = match kind {
        SourceKind::Rule | SourceKind::Skill => &["read_only"],
        SourceKind::Agent => &["paths", "on_demand"],
        SourceKind::Command => &["paths", "on_demand", "manual", "read_only"],
    };
    ["name", "output"].iter().chain(unfit).for_each(|key| keys.forget(key));
    let places = || Target::all().filter_map(|target| tool(target).place(kind));
    keys.others
        .retain(|key| Metadata::is_spelling(key) || places().any(|place| place.takes(key.name())));
    keys
}

/// Makes one source of each that is an overlay and those under it.
pub(super) fn with_overlays(
    mut all: Vec<ListedSource>,
    diagnostics: &mut Diagnostics,
) -> Vec<ListedSource> {
    let mut namesakes: HashMap<(SourceKind, String), Vec<usize>> = HashMap::default();
    for (index, source) in all.iter().enumerate() {
        namesakes.entry((source.kind, source.stem.clone())).or_default().push(index);
    }
    let mut groups = Vec::from_iter(namesakes.into_values().filter(|group| group.len() > 1));
    groups.order();
    let mut covered = HashSet::default();
    for mut group in groups {
        group.order_by_key(|index| (all[*index].rank(), all[*index].extended.len()));
        for (place, &upper) in group.iter().enumerate() {
            let is_under = |lower: &&usize| {
                all[**lower].rank() < all[upper].rank() || replaces(&all[upper], &all[**lower])
            };
            if let Some(&lower) = group[..place].iter().rfind(is_under) {
                let earlier = all[lower].clone();
                lay_over(&mut all[upper], earlier, diagnostics);
                covered.insert(lower);
            }
        }
    }
    let kept = all.into_iter().enumerate().filter(|(index, _)| !covered.contains(index));
    kept.map(|(_, source)| source).collect()
}

/// Within one root, a namesake is an overlay if it extends the other, and goes to the same files.
fn replaces(upper: &ListedSource, lower: &ListedSource) -> bool {
    upper.extended.iter().any(|file| file.path == lower.found.path)
        && upper.metadata.outputs.is_empty()
        && upper.metadata.targets == lower.metadata.targets
}

fn lay_over(upper: &mut ListedSource, lower: ListedSource, diagnostics: &mut Diagnostics) {
    upper.metadata.inherit(lower.metadata.clone());
    diagnostics.extend(changed_though_protected(upper, &lower));
    upper.under = lower.files().cloned().collect();
    upper.protected = strongest(upper.protected.iter().chain(&lower.protected));
}

/// Nearly any key can keep a text from a tool, so a protected source keeps its header.
fn changed_though_protected(upper: &ListedSource, lower: &ListedSource) -> Option<Diagnostic> {
    let is_locked = lower.protected.as_ref()?.is_locked();
    let before = lower.metadata.stated_keys();
    let (key, _) = upper.metadata.stated_keys().into_iter().find(|stated| {
        let key = stated.0.as_str();
        // An agent needs its limits in the words of each tool that we build for.
        let is_for_another_tool = upper.kind == SourceKind::Agent
            && (key.split_once('.').and_then(|(table, _)| Target::named(table)))
                .is_some_and(|target| lower.metadata.table_for(target).is_empty());
        !before.contains(stated) && !is_for_another_tool && (is_locked || key != "description")
    })?;
    lower.refusal(&format!("given another `{key}`"), &upper.origin)
}
