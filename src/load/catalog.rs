//! The files that `--cfg` can name.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::HashSet;

use super::search::SearchDir;
use super::{Root, Search, Session, Snapshot};
use crate::config::Layer;
use crate::diagnostic::{Diagnostics, Result};
use crate::source::{Found, Kind, ReadScope, layout, walk};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd)]
pub enum Listing {
    /// Files under a searched folder named `personas`.
    Personas,
    /// Those, and whatever else is under a load path.
    Searched,
    /// Those, and each root's `knowledge/` and own configuration files.
    Everything,
}

pub struct Listed {
    /// What `--cfg` takes.
    pub name: String,
    pub root: Root,
    pub is_persona: bool,
    found: Result<Found>,
    is_users: bool,
}

impl Listed {
    /// What it says, with its faults. It is read on its own, so no other file counts towards a limit.
    pub fn open(&self, snapshot: &Snapshot) -> Result<(Arc<Layer>, Diagnostics)> {
        let found = self.found.as_ref().map_err(Clone::clone)?;
        let document = Session::new(snapshot).document_in_root(found, self.is_users)?;
        Ok((Arc::clone(&document.layer), document.diagnostics.clone()))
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
    parts.sort_by_key(|(dir, ..)| !dir.is_root);
    for dir in dirs {
        match (dir.is_root, listing) {
            (true, Listing::Everything) => {
                parts.extend([(dir, "knowledge", usize::MAX), (dir, "", 1)])
            }
            (true, _) => {}
            (false, Listing::Personas) if !dir.folder.ends_with(layout::PERSONAS) => {}
            (false, _) => parts.push((dir, "", usize::MAX)),
        }
    }
    let (mut all, mut seen) = (Vec::new(), HashSet::default());
    for (dir, inside, depth) in parts {
        list_part(snapshot, dir, inside, depth, &mut seen, &mut all)?;
    }
    let own: HashSet<String> =
        all.iter().filter(|one| one.root != Root::Builtin).map(|one| one.name.clone()).collect();
    all.retain(|one| one.root != Root::Builtin || !own.contains(&one.name));
    all.sort_by(|a, b| (!a.is_persona, &a.name).cmp(&(!b.is_persona, &b.name)));
    Ok(all)
}

/// Each persona's name, once.
pub fn personas(search: &Search<'_>) -> Result<Vec<String>> {
    let mut names: Vec<_> =
        catalog(search, Listing::Personas)?.into_iter().map(|one| one.name).collect();
    names.dedup();
    Ok(names)
}

fn list_part(
    snapshot: &Snapshot,
    dir: &SearchDir,
    inside: &str,
    depth: usize,
    seen: &mut HashSet<PathBuf>,
    all: &mut Vec<Listed>,
) -> Result<()> {
    let scope = if dir.is_users { ReadScope::default() } else { snapshot.home_scope() };
    let top = snapshot.files.find(&dir.folder.join(inside))?;
    let Some(top) = top.filter(|top| top.kind == Kind::Folder) else { return Ok(()) };
    if !seen.insert(top.path.clone()) {
        return Ok(());
    }
    scope.ensure_contains(&top.path)?;
    for walked in walk(&snapshot.files, &top.path, depth, &scope)? {
        if !seen.insert(top.path.join(&walked.relative)) {
            continue;
        }
        let relative = Path::new(inside).join(&walked.relative);
        let stem = relative.with_extension("");
        // `a.md` beside `a.toml` can be named only with its extension.
        let winner = snapshot.files.find_named(&dir.folder.join(&stem)).unwrap_or(None);
        let shadowed = matches!((&winner, &walked.found), (Some(a), Ok(b)) if a.path != b.path);
        let name = if shadowed || winner.is_none() { &relative } else { &stem };
        let listed = Listed {
            name: name.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/"),
            root: dir.root,
            is_persona: dir.folder.join(inside).ends_with(layout::PERSONAS),
            found: walked.found,
            is_users: dir.is_users,
        };
        if depth > 1 || is_loose_overlay(snapshot, &listed) {
            all.push(listed);
        }
    }
    Ok(())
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
