//! The sources that a `[build]` table lists, and those in the usual folders.

use std::path::{Path, PathBuf};

use foldhash::HashSet;

use super::listed_source::{ListedSource, OURS, keys_of, package_at, rank_of};
use super::{excluded, inheritance};
use crate::agents::{SHARED_SKILLS, SKILL_FILE, SourceKind, tool};
use crate::build::skill_targets;
use crate::build::unlisted::{Parts, SOURCE_FOLDERS, candidates};
use crate::config::{Build, Metadata, Target};
use crate::diagnostic::wording::quoted;
use crate::diagnostic::{Code, Diagnostic, Diagnostics, Result};
use crate::load::{Package, Session, files_named};
use crate::order::Order;
use crate::origin::Located;
use crate::parallel;
use crate::source::layout::{PATTERN_FILE, PERSONAS, PROMPTS};
use crate::source::{Files, Found};
use crate::syntax::Format;
use crate::text::Text;
use crate::workspace::Workspace;

/// By kind, with each package's before ours: those listed, in their order, and then those in the usual folder. A file that a list names twice counts once.
pub fn sources(
    workspace: &Workspace,
    build: &Build,
    diagnostics: &mut Diagnostics,
) -> Vec<ListedSource> {
    let (mut all, mut seen) = (Vec::new(), HashSet::default());
    let lists = [&build.rules, &build.agents, &build.skills, &build.commands];
    for (kind, list) in SourceKind::ALL.into_iter().zip(lists) {
        for written in list.iter().flatten() {
            if kind == SourceKind::Skill && moved_skill(workspace, written).is_some() {
                continue;
            }
            let folder = folder_listed(workspace, written);
            let mut found = files_of(workspace, kind, written, diagnostics);
            found.retain(|found| seen.insert((kind, found.path.clone())));
            let sources = parallel::map(&found, |found| {
                let inside = inside(workspace, kind, &found.path, folder.as_deref());
                let source = read(workspace, kind, &inside, found.clone());
                source.map_err(|error| error.or_at(&written.origin, "named here"))
            });
            all.extend(sources.into_iter().filter_map(|source| diagnostics.ok_or_report(source)));
        }
    }
    if build.targets.as_ref().is_some_and(|targets| !targets.is_empty()) {
        let packages = workspace.snapshot.packages().iter();
        let packages = packages.filter(|package| !package.root.is_personal());
        for package in packages.map(Some).chain([None]) {
            add_unlisted(workspace, package, &mut all, diagnostics);
        }
        all.order_by_key(|source| (source.kind, source.rank()));
    }
    inheritance::through_extends(workspace, &mut all);
    for (folder, targets) in build.skill_targets.iter().flatten() {
        let folder = moved_skill(workspace, folder).unwrap_or_else(|| folder.clone());
        diagnostics.ok_or_report(keep_to_targets(workspace, &folder, targets, &mut all));
    }
    excluded::leave_out(workspace, build, &mut all, diagnostics);
    let all = inheritance::with_overlays(all, diagnostics);
    diagnostics.extend(all.iter().flat_map(|source| source.metadata.faults.iter().cloned()));
    all
}

/// What a package's repository keeps in a tool's folder of skills, its copy has in the usual one.
fn moved_skill(workspace: &Workspace, written: &Located<Text>) -> Option<Located<Text>> {
    let path = written.trim_start_matches("./").trim_end_matches('/');
    let places = Target::all().filter_map(|target| tool(target).place(SourceKind::Skill));
    let mut folders = places.flat_map(|place| place.folders);
    let is_moved = folders.any(|top| path.starts_with(&format!("{top}/")))
        && rank_of(workspace, &written.origin) != OURS;
    let (usual, name) = (SOURCE_FOLDERS[SourceKind::Skill as usize].1, path.rsplit('/').next()?);
    is_moved.then(|| written.origin.holding(Text::from(format!("{usual}{name}"))))
}

/// A package has no say over a skill that comes after it, and nobody over a protected one before.
fn keep_to_targets(
    workspace: &Workspace,
    folder: &Located<Text>,
    targets: &[Target],
    all: &mut [ListedSource],
) -> Result<()> {
    let rank = rank_of(workspace, &folder.origin);
    let skills = all.iter_mut().filter(|it| it.kind == SourceKind::Skill && it.rank() <= rank);
    let mut skills = Vec::from_iter(skills);
    let listed = skills.iter_mut().map(|skill| (&skill.found, &mut skill.metadata));
    match skill_targets::apply(workspace, folder, targets, listed) {
        Ok(index) if skills[index].rank() < rank => {
            skills[index].refusal("kept from a tool", &folder.origin).map_or(Ok(()), Err)
        }
        Err(error) if rank == OURS => Err(error),
        // We may have taken only some of the skills that a package names.
        _ => Ok(()),
    }
}

/// `inside` is the path that it is named after.
fn read(
    workspace: &Workspace,
    kind: SourceKind,
    inside: &Path,
    found: Found,
) -> Result<ListedSource> {
    let layer = Session::new(&workspace.snapshot).layer(&found)?;
    let metadata = keys_of(workspace, &layer, found.format.unwrap_or(Format::Toml));
    let first_line = layer.source.text.lines().next().unwrap_or_default();
    let origin = layer.source.at(0..first_line.len());
    let stem = stem_of(kind, inside, &metadata);
    let (protected, under, extended) = (inheritance::strongest(layer.entries()), vec![], vec![]);
    let package = package_at(workspace, &found.path);
    Ok(ListedSource { kind, stem, found, origin, package, metadata, under, extended, protected })
}

/// Adds the files in the usual folders, but for those that are a part of something else. One that
/// says what it is for is a source of its own, even if a persona or another source extends it.
/// The folders are those of `package`, or ours.
fn add_unlisted(
    workspace: &Workspace,
    package: Option<&Package>,
    all: &mut Vec<ListedSource>,
    diagnostics: &mut Diagnostics,
) {
    let listed: HashSet<PathBuf> = all.iter().map(|source| source.found.path.clone()).collect();
    let mut unlisted = Vec::new();
    for kind in SourceKind::ALL {
        let mut found =
            diagnostics.ok_or_report(candidates(workspace, package, kind)).unwrap_or_default();
        found.retain(|(_, found)| !listed.contains(&found.path));
        unlisted.extend(parallel::map(&found, |(inside, found)| {
            let source = match kind == SourceKind::Skill && !inside.ends_with(SKILL_FILE) {
                true => Err(no_skill(workspace, found.path.parent().unwrap_or(&found.path), true)),
                false => read(workspace, kind, inside, found.clone()),
            };
            (found.path.clone(), source)
        }));
    }
    if unlisted.is_empty() {
        return;
    }
    // Nothing of ours may make a package's protected source a part of something else.
    let is_binding = |source: &Result<ListedSource>| {
        package.is_some() && source.as_ref().is_ok_and(|source| source.protected.is_some())
    };
    let speaks_for_itself = |source: &Result<ListedSource>| {
        is_binding(source)
            || source.as_ref().is_ok_and(|source| !source.metadata.stated_keys().is_empty())
    };
    let (of_base, mut of_others) = (Parts::of_base(workspace, package), Parts::within(package));
    if !unlisted.iter().all(|(_, source)| speaks_for_itself(source)) {
        of_others.add_personas(workspace);
        for source in all.iter().chain(unlisted.iter().flat_map(|(_, source)| source)) {
            if let Ok(layer) = Session::new(&workspace.snapshot).layer(&source.found) {
                of_others.add_source(workspace, &layer, || source.overlay());
            }
        }
    }
    for (path, source) in unlisted {
        if (is_binding(&source) || !of_base.has(&path))
            && (speaks_for_itself(&source) || !of_others.has(&path))
        {
            all.extend(diagnostics.ok_or_report(source));
        }
    }
}

/// The real folder ahead of a glob's first wildcard.
fn folder_listed(workspace: &Workspace, written: &Located<Text>) -> Option<PathBuf> {
    let fixed = &written[..written.find(['*', '?', '[', '{'])?];
    let from = written.origin.source.folder().unwrap_or(workspace.snapshot.home());
    workspace.files().real_path(&from.join(&fixed[..fixed.rfind('/').map_or(0, |at| at + 1)])).ok()
}

/// The end of a source's path that names it: what lies in the usual folder, in a tool's own, or in
/// the folder that is `listed`.
fn inside(workspace: &Workspace, kind: SourceKind, path: &Path, listed: Option<&Path>) -> PathBuf {
    let places = Target::all().filter_map(|target| tool(target).place(kind));
    let usual = [SOURCE_FOLDERS[kind as usize].1, SHARED_SKILLS];
    let known: Vec<&str> = places.flat_map(|place| place.folders).copied().chain(usual).collect();
    let above = || path.ancestors().skip(if kind == SourceKind::Skill { 2 } else { 1 });
    let mut in_workspace = above().take_while(|up| up.starts_with(workspace.snapshot.home()));
    let top = in_workspace.find(|folder| known.iter().any(|name| folder.ends_with(name)));
    let pattern =
        pattern_of(workspace, kind, path).filter(|it| top.is_none() && Some(*it) != listed);
    if let Some(pattern) = pattern {
        return inside_of_pattern(pattern, listed);
    }
    let top = top.or(above().find(|folder| Some(*folder) == listed)).or(above().next());
    top.and_then(|top| path.strip_prefix(top).ok()).unwrap_or(path).to_owned()
}

/// The folder, if `path` is the prompt of a Fabric pattern, which has that folder's name.
fn pattern_of<'a>(workspace: &Workspace, kind: SourceKind, path: &'a Path) -> Option<&'a Path> {
    let folder = path.parent().filter(|_| path.ends_with(PATTERN_FILE))?;
    let holds_others = [&format!("{}s", kind.name()), PERSONAS, PROMPTS];
    (folder != workspace.snapshot.home() && !holds_others.iter().any(|it| folder.ends_with(it)))
        .then_some(folder)
}

fn inside_of_pattern(pattern: &Path, listed: Option<&Path>) -> PathBuf {
    let below = listed.and_then(|listed| pattern.strip_prefix(listed).ok());
    below.or(pattern.file_name().map(Path::new)).unwrap_or(pattern).with_added_extension("md")
}

fn files_of(
    workspace: &Workspace,
    kind: SourceKind,
    written: &Located<Text>,
    diagnostics: &mut Diagnostics,
) -> Vec<Found> {
    let session = Session::new(&workspace.snapshot);
    if kind != SourceKind::Skill || written.ends_with(SKILL_FILE) {
        return files_named(&session, written, diagnostics);
    }
    let inside = |name: &str| {
        written.origin.holding(Text::from(format!("{}/{name}", written.trim_end_matches('/'))))
    };
    let skills = files_named(&session, &inside(SKILL_FILE), diagnostics);
    // A folder whose file is `skill.md` would otherwise be passed over without a word.
    let folders: HashSet<_> = skills.iter().map(|skill| skill.path.parent()).collect();
    for other in files_named(&session, &inside("*.md"), &mut Diagnostics::default()) {
        let is_no_skill = |folder: &&Path| {
            !folders.contains(&Some(folder))
                && !written.contains("**")
                && !folders
                    .iter()
                    .flatten()
                    .any(|skill| links_to(workspace.files(), skill, &other.path))
        };
        if let Some(folder) = other.path.parent().filter(is_no_skill) {
            // Any other Markdown may be notes that the skills share.
            let is_meant =
                other.path.file_name().is_some_and(|name| name.eq_ignore_ascii_case(SKILL_FILE));
            diagnostics
                .push(no_skill(workspace, folder, is_meant).at(&written.origin, "matched here"));
        }
    }
    skills
}

/// A match is known only by its real path, and a link in a skill's `folder` may lead anywhere.
fn links_to(files: &Files, folder: &Path, real: &Path) -> bool {
    let leads_there = |name| files.real_path(&folder.join(name)).is_ok_and(|path| path == real);
    files.list(folder).is_ok_and(|names| names.iter().any(|(name, _)| leads_there(name.clone())))
}

fn no_skill(workspace: &Workspace, folder: &Path, is_meant: bool) -> Diagnostic {
    let folder = quoted(&workspace.files().show(folder));
    let finding = if is_meant { Diagnostic::error } else { Diagnostic::warning };
    finding(Code::FilePassedOver, format!("{folder} has no {SKILL_FILE}, so it is no skill"))
        .with_help(format!("name the skill's own file {SKILL_FILE}, in capitals"))
}

fn stem_of(kind: SourceKind, inside: &Path, metadata: &Metadata) -> String {
    let path = match kind {
        SourceKind::Skill => inside.parent().unwrap_or(inside).to_owned(),
        _ => inside.with_extension(""),
    };
    let names: Vec<_> = path.iter().map(|name| name.to_string_lossy()).collect();
    // A skill's folder must have the name that the skill states.
    let stated = metadata.name.as_ref().filter(|_| kind == SourceKind::Skill);
    if let Some(name) =
        stated.filter(|name| names.last().is_some_and(|last| *last == name.as_str()))
    {
        return name.to_string();
    }
    // A tool's own file has a longer ending, as `review.prompt.md` does.
    let stem = names.join("/");
    let places = Target::all().filter_map(|target| tool(target).place(kind));
    let mut endings =
        places.filter_map(|it| it.suffix.strip_suffix(".md")).filter(|end| end.starts_with('.'));
    endings.find_map(|ending| stem.strip_suffix(ending)).unwrap_or(&stem).to_owned()
}
