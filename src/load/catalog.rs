//! The files that `--cfg` can name.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::HashSet;

use super::search::SearchDir;
use super::{Root, Search, Session, Snapshot, fabric};
use crate::config::Layer;
use crate::diagnostic::{Diagnostics, Result};
use crate::order::Order;
use crate::origin::Source;
use crate::source::{Found, Walked, is_hidden, layout, walk, walk_taking, with_slashes};
use crate::syntax::Format;
use crate::system::Kind;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd)]
pub enum Listing {
    /// Files under a searched folder named `personas`, and other tools' prompts under a load path.
    Personas,
    /// Those, and whatever else is under a load path.
    Searched,
    /// Those, and each root's `knowledge/`.
    Requestable,
    /// Those, and each root's own configuration files.
    Everything,
}

pub struct Listed {
    /// What `--cfg` takes.
    pub name: String,
    pub root: Root,
    pub is_persona: bool,
    /// It lies in a Fabric pattern's folder, and is not that pattern's prompt.
    pub is_inside_pattern: bool,
    found: Result<Found>,
    is_users: bool,
}

impl Listed {
    /// What it says, with its faults. It is read on its own, so no other file counts towards a limit.
    pub fn open(&self, snapshot: &Snapshot) -> Result<(Arc<Layer>, Diagnostics)> {
        let found = self.found.as_ref().map_err(Clone::clone)?;
        let document = Session::new(snapshot).document_in_root(found, self.root, self.is_users)?;
        Ok((Arc::clone(&document.layer), document.diagnostics.clone()))
    }

    /// Its text, held to the read boundary, which this session then trusts as it would by name.
    pub fn admit(&self, session: &Session<'_>) -> Result<(Arc<Source>, Found)> {
        let found = self.found.as_ref().map_err(Clone::clone)?;
        session.admit(found, self.root, self.is_users)?;
        Ok((session.files.read(found)?, found.clone()))
    }

    /// The name of the package that has it.
    pub fn package<'a>(&self, snapshot: &'a Snapshot) -> Option<&'a str> {
        Some(&snapshot.packages().of_root(self.root)?.item.name)
    }

    pub fn path(&self) -> Option<&Path> {
        Some(&self.found.as_ref().ok()?.path)
    }
}

/// Sorted by name, and then by root. A name with hits in several roots is there for each.
pub fn catalog(search: &Search<'_>, listing: Listing) -> Result<Vec<Listed>> {
    let snapshot = search.session.snapshot;
    let builtin = snapshot.workspace().is_none().then(SearchDir::builtin);
    let dirs: Vec<&SearchDir> = search.dirs.iter().chain(builtin.iter().flatten()).collect();
    // `personas/x` is the name that people use, so those folders get to name their files first.
    let mut parts: Vec<(&SearchDir, &str, usize)> = Vec::new();
    parts.extend(dirs.iter().map(|dir| (*dir, layout::PERSONAS, usize::MAX)));
    parts.order_by_key(|(dir, ..)| !dir.is_root);
    for dir in dirs {
        match (dir.is_root, listing) {
            (true, _) if search.is_collection(dir) => {
                let knowledge = (dir, layout::KNOWLEDGE, usize::MAX);
                parts.extend((listing >= Listing::Requestable).then_some(knowledge));
                parts.push((dir, "", usize::MAX));
            }
            (true, Listing::Everything) => {
                parts.extend([(dir, layout::KNOWLEDGE, usize::MAX), (dir, "", 1)])
            }
            (true, Listing::Requestable) => parts.push((dir, layout::KNOWLEDGE, usize::MAX)),
            (true, _) => {}
            (false, _) => parts.push((dir, "", usize::MAX)),
        }
    }
    let (mut all, mut seen) = (Vec::new(), HashSet::default());
    for (dir, inside, depth) in parts {
        let outcome = list_part(search, dir, inside, depth, &mut seen, &mut all);
        // A load path that cannot be read does not keep the personas from being checked.
        if listing != Listing::Personas || dir.folder.join(inside).ends_with(layout::PERSONAS) {
            outcome?;
        }
    }
    all.retain(|one| one.is_persona || listing != Listing::Personas);
    let own: HashSet<String> =
        all.iter().filter(|one| one.root != Root::Builtin).map(|one| one.name.clone()).collect();
    all.retain(|one| one.root != Root::Builtin || !own.contains(&one.name));
    all.order_by(|a, b| (!a.is_persona, &a.name).cmp(&(!b.is_persona, &b.name)));
    Ok(all)
}

/// Each name in a catalog once, though several roots may have it.
pub fn names_of(listed: &[Listed]) -> Vec<String> {
    let mut names = Vec::from_iter(listed.iter().map(|one| one.name.clone()));
    names.dedup();
    names
}

/// Every file that an application's request can name, by its path.
pub fn requestable_files(search: &Search<'_>, faults: &mut Diagnostics) -> Vec<Listed> {
    let snapshot = search.session.snapshot;
    let takes =
        |name: &Path, is_folder| !is_hidden(name) && (is_folder || Format::of(name).is_some());
    let mut all = Vec::new();
    for dir in search.for_requests() {
        let scope = dir.scope(snapshot);
        let walk = || match snapshot.files.find(&dir.folder)?.filter(|top| top.kind == Kind::Folder)
        {
            Some(top) => scope
                .ensure_contains(&top)
                .and_then(|()| walk_taking(&snapshot.files, &top.path, usize::MAX, &scope, takes)),
            None => Ok(Vec::new()),
        };
        all.extend(faults.ok_or_report(walk()).into_iter().flatten().map(|walked| {
            Listed {
                name: snapshot.files.show(&dir.folder.join(&walked.relative)),
                root: dir.root,
                is_persona: dir
                    .folder
                    .join(walked.relative)
                    .ancestors()
                    .take_while(|up| up.starts_with(&dir.folder))
                    .any(|up| up.ends_with(layout::PERSONAS)),
                is_inside_pattern: false,
                found: walked.found,
                is_users: dir.is_users,
            }
        }));
    }
    all
}

fn list_part(
    search: &Search<'_>,
    dir: &SearchDir,
    inside: &str,
    depth: usize,
    seen: &mut HashSet<PathBuf>,
    all: &mut Vec<Listed>,
) -> Result<()> {
    let snapshot = search.session.snapshot;
    let scope = dir.scope(snapshot);
    let top = snapshot.files.find(&dir.folder.join(inside))?;
    let Some(top) = top.filter(|top| top.kind == Kind::Folder) else { return Ok(()) };
    if !seen.insert(top.path.clone()) {
        return Ok(());
    }
    scope.ensure_contains(&top)?;
    let files = walk(&snapshot.files, &top.path, depth, &scope)?;
    let patterns = patterns_among(search, dir, inside, &files);
    let holds_personas = dir.folder.join(inside).ends_with(layout::PERSONAS);
    let is_collection = inside.is_empty() && search.is_collection(dir);
    for walked in files {
        if !seen.insert(top.path.join(&walked.relative)) {
            continue;
        }
        let relative = Path::new(inside).join(&walked.relative);
        let pattern = relative.ancestors().find(|folder| patterns.contains(*folder));
        let own_pattern = pattern.filter(|folder| folder.join(layout::PATTERN_FILE) == relative);
        if pattern.is_some() && fabric::is_companion(&relative) {
            continue;
        }
        // A collection's personas are its patterns, and the prose at its top.
        let is_prose = || {
            relative.iter().count() == 1
                && Format::of(&relative).is_some_and(|format| !format.is_data())
                && snapshot.files.exists(&top.path.join(layout::PERSONAS)).is_ok_and(|has| !has)
        };
        if is_collection
            && (relative.starts_with(layout::PROMPTS) || !(own_pattern.is_some() || is_prose()))
        {
            continue;
        }
        let name = match own_pattern.filter(|folder| !search.has_file_named(folder)) {
            Some(folder) => folder.to_owned(),
            None => file_name(search, dir, &relative, &walked),
        };
        let mut listed = Listed {
            name: with_slashes(&name),
            root: dir.root,
            is_persona: holds_personas || is_collection || (own_pattern.is_some() && !dir.is_root),
            is_inside_pattern: pattern.is_some() && own_pattern.is_none(),
            found: walked.found,
            is_users: dir.is_users,
        };
        if dir.is_load_path() && !listed.is_persona && !listed.is_inside_pattern {
            listed.is_persona = Format::of(&relative) == Some(Format::Jinja)
                || listed.open(snapshot).is_ok_and(|(it, _)| it.is_template_or_role);
        }
        if depth > 1 || is_loose_overlay(snapshot, &listed) {
            all.push(listed);
        }
    }
    Ok(())
}

/// The folders that are Fabric patterns. One in a load path stays so if a file elsewhere has its name.
fn patterns_among(
    search: &Search<'_>,
    dir: &SearchDir,
    inside: &str,
    files: &[Walked],
) -> HashSet<PathBuf> {
    let prompts = files.iter().filter(|walked| walked.relative.ends_with(layout::PATTERN_FILE));
    let folders = prompts.filter_map(|walked| walked.relative.parent());
    folders
        .filter(|folder| !folder.as_os_str().is_empty())
        .map(|folder| Path::new(inside).join(folder))
        .filter(|name| match dir.is_load_path() {
            true => matches!(search.session.files.find_named(&dir.folder.join(name)), Ok(None)),
            false => !search.has_file_named(name),
        })
        .collect()
}

/// Without its extension, unless it needs that: `a.md` beside `a.toml`.
fn file_name(search: &Search<'_>, dir: &SearchDir, relative: &Path, walked: &Walked) -> PathBuf {
    let stem = relative.with_extension("");
    let winner = search.session.files.find_named(&dir.folder.join(&stem)).unwrap_or(None);
    let shadowed = matches!((&winner, &walked.found), (Some(a), Ok(b)) if a.path != b.path);
    let is_ambiguous = || search.pattern_before_file(&stem).is_some();
    if shadowed || winner.is_none() || is_ambiguous() { relative.to_owned() } else { stem }
}

/// Tells an overlay in a root's own folder from `Cargo.toml`, `README.md` and the base.
fn is_loose_overlay(snapshot: &Snapshot, listed: &Listed) -> bool {
    let is_data = listed.found.as_ref().is_ok_and(|found| {
        found.format.is_some_and(|format| format.is_data()) && !found.path.ends_with(layout::CONFIG)
    });
    is_data
        && listed.open(snapshot).is_ok_and(|(layer, faults)| {
            layer.affects_entries()
                || (faults.iter().next().is_none()
                    && (layer.settings.is_some() || !layer.extends.is_empty()))
        })
}
