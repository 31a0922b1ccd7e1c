//! What an update does to the sources that lie over a package's, or that leave one out.

use std::collections::BTreeMap;
use std::path::Path;

use super::build_items::text_of;
use super::overrides::{is_foreign, package_of};
use super::values::Value;
use super::{Edit, WorkspacePair};
use crate::agents::SourceKind;
use crate::build::{ListedSource, attached_to, sources};
use crate::config::{Build, Metadata};
use crate::diagnostic::wording::quoted;
use crate::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::load::{Overlay, Session};
use crate::origin::Origin;
use crate::request::Request;
use crate::source::{Found, path_from};
use crate::syntax::Format;
use crate::workspace::Workspace;

/// The sources of one time.
struct Side<'a> {
    workspace: &'a Workspace,
    built: Vec<ListedSource>,
    /// As they would be with no `build.exclude`. Empty if there is none.
    unexcluded: Vec<ListedSource>,
    /// An error for each pattern of `build.exclude` that matches nothing, with the pattern.
    idle_patterns: Vec<(String, Diagnostic)>,
}

/// One file of a source, with the files under it.
#[derive(Clone, Copy)]
struct Storey<'a> {
    source: &'a ListedSource,
    file: &'a Found,
    under: &'a [Found],
}

/// Adds to `refusals` each overlay or exclusion that would miss, and each that would be new.
pub(super) fn changes(pair: &WorkspacePair, refusals: &mut Diagnostics) -> Vec<Edit> {
    let [then, now] = [&pair.then, &pair.now].map(|side| Side::of(side, &pair.request));
    let (earlier, later) = (storeys(&then.built), storeys(&now.built));
    let (earlier_whole, later_whole) = (storeys(&then.unexcluded), storeys(&now.unexcluded));
    let mut edits = Vec::new();
    for (key, new) in &later {
        let Some(old) = earlier.get(key) else { continue };
        refusals.extend(lost(&then, &now, old, new).or_else(|| unasked(&then, &now, old, new)));
        let was = earlier_whole.get(key).unwrap_or(old);
        for lower in later_whole.get(key).unwrap_or(new).under {
            if was.under.iter().any(|it| it.path == lower.path)
                && is_foreign(now.workspace, &lower.path, &new.file.path)
            {
                edits.extend(hidden_changes([&then, &now], new, lower));
            }
        }
    }
    for (pattern, error) in &now.idle_patterns {
        let is_named = |it: &&Storey<'_>| then.address(it.source, it.file) == *pattern;
        let origin = earlier_whole.values().find(is_named).and_then(|it| then.start_of(it.file));
        refusals.extend(origin.map(|at| error.clone().at(&at, "before the update, it found this")));
    }
    edits
}

fn storeys(all: &[ListedSource]) -> BTreeMap<(SourceKind, &Path), Storey<'_>> {
    let mut by_file = BTreeMap::new();
    for source in all {
        for (index, file) in source.files().enumerate() {
            let storey = Storey { source, file, under: &source.under[..index] };
            by_file.insert((source.kind, file.path.as_path()), storey);
        }
    }
    by_file
}

/// On its own it would be built without the text and the limits that it was written for.
fn lost(then: &Side, now: &Side, old: &Storey, new: &Storey) -> Option<Diagnostic> {
    let is_theirs = |side: &Side, path: &Path| is_foreign(side.workspace, path, &new.file.path);
    let lower = old.under.iter().rfind(|lower| is_theirs(then, &lower.path))?;
    if !new.under.is_empty() || now.extends(new.file, |path| is_theirs(now, path)) {
        return None;
    }
    let address = quoted(&then.address(old.source, lower));
    let message = format!("{address} is gone, so an overlay would miss it");
    Some(
        Diagnostic::error(Code::NothingToPatch, message)
            .at(&now.start_of(new.file)?, "this would be built on its own")
            .at(&then.start_of(lower)?, "before the update, it was laid over this")
            .with_help("if that source has a new name, give this one the same, and `extends` it")
            .with_help("if not, rename or delete this one, and update again"),
    )
}

fn unasked(then: &Side, now: &Side, old: &Storey, new: &Storey) -> Option<Diagnostic> {
    let is_unasked = |lower: &&Found| {
        let package = package_of(now.workspace, &lower.path);
        // With no earlier copy, every source of the package would seem new.
        package.is_some()
            && package == package_of(then.workspace, &lower.path)
            && !old.under.iter().any(|it| package_of(then.workspace, &it.path) == package)
            && is_foreign(now.workspace, &lower.path, &new.file.path)
            && !now.extends(new.file, |path| path == lower.path)
    };
    let lower = new.under.iter().find(is_unasked)?;
    let address = now.address(new.source, lower);
    let (ours, theirs) = (now.start_of(new.file)?, now.start_of(lower)?);
    let message = format!("the new source {} has the name of an existing one", quoted(&address));
    let path = path_from(new.file.path.parent()?, &lower.path);
    Some(
        Diagnostic::error(Code::AmbiguousName, message)
            .at(&ours, "this would inherit its text and its header unasked")
            .at(&theirs, "the update brings this")
            .with_help(format!("to build on it, add `extends: {path}` to {}", ours.source.name))
            .with_help(format!("to leave it out, add \"{address}\" to `build.exclude`")),
    )
}

/// What changed in `lower`, and does not show in the source as it is built.
fn hidden_changes(sides: [&Side; 2], upper: &Storey, lower: &Found) -> Vec<Edit> {
    let (now, source) = (sides[1], upper.source);
    let Some((by, place)) = now.start_of(upper.file).zip(now.start_of(lower)) else {
        return Vec::new();
    };
    let edit = |name: &str, texts| {
        Edit::between(name, vec![place.source.name.clone()], texts).overridden_at(&by)
    };
    let address = now.address(source, lower);
    if !upper.under.iter().any(|it| it.path == lower.path) {
        let texts = sides.map(|side| Some(side.start_of(lower)?.source.text.trim().to_owned()));
        return Vec::from_iter((texts[0] != texts[1]).then(|| edit(&address, texts)));
    }
    let [old, new] = sides.map(|side| side.parts_of(source, lower));
    let changed = now.parts_of(source, upper.file).into_keys().filter_map(|name| {
        let texts = [&old, &new].map(|side| side.get(&name).cloned());
        (texts[0] != texts[1]).then(|| edit(&format!("{address}: {name}"), texts))
    });
    changed.collect()
}

impl<'a> Side<'a> {
    fn of(workspace: &'a Workspace, request: &Request) -> Self {
        let build = workspace.outline(request).settings.build.unwrap_or_default();
        let mut faults = Diagnostics::default();
        let built = sources(workspace, &build, &mut faults);
        let idle_patterns = build.exclude.iter().flatten().filter_map(|pattern| {
            let is_about_it = |fault: &&Diagnostic| {
                fault.code == Code::UnknownName
                    && fault.location() == Some(pattern.origin.location())
            };
            Some((pattern.to_string(), faults.iter().find(is_about_it)?.clone()))
        });
        let idle_patterns = idle_patterns.collect();
        let unexcluded = build.exclude.as_ref().map_or(Vec::new(), |_| {
            let mut whole = Build::clone(&build);
            whole.exclude = None;
            sources(workspace, &whole, &mut Diagnostics::default())
        });
        Side { workspace, built, unexcluded, idle_patterns }
    }

    /// The name of one file of a source, as `build.exclude` takes it.
    fn address(&self, source: &ListedSource, file: &Found) -> String {
        let package = package_of(self.workspace, &file.path).map(|name| format!("{name}:"));
        format!("{}{}s/{}", package.unwrap_or_default(), source.kind.name(), source.stem)
    }

    fn start_of(&self, file: &Found) -> Option<Origin> {
        let source = self.workspace.files().read(file).ok()?;
        Some(source.at(source.line_span(1)?))
    }

    fn extends(&self, file: &Found, is_it: impl Fn(&Path) -> bool) -> bool {
        let mut request = Request::new().with([Overlay::File(String::new(), file.clone())]);
        request.selection.no_base = true;
        let steps = self.workspace.outline(&request).steps;
        steps.iter().filter_map(|step| step.layer.source.path.as_deref()).any(is_it)
    }

    /// What an overlay replaces whole: each key of one file's header, and each file beside it.
    fn parts_of(&self, source: &ListedSource, file: &Found) -> BTreeMap<String, String> {
        let Ok(layer) = Session::new(&self.workspace.snapshot).layer(file) else {
            return BTreeMap::new();
        };
        let keys = Metadata::of(&layer, file.format.unwrap_or(Format::Toml)).stated_keys();
        let shown = |json| Value { json, origin: None, read_as: Vec::new() }.text();
        let mut all = BTreeMap::from_iter(keys.into_iter().map(|(key, json)| (key, shown(json))));
        if source.kind == SourceKind::Skill {
            let mut alone = source.clone();
            (alone.found, alone.under) = (file.clone(), Vec::new());
            for file in attached_to(self.workspace, &alone, &mut 0).unwrap_or_default() {
                all.insert(file.path.to_string_lossy().into_owned(), text_of(&file));
            }
        }
        all
    }
}
