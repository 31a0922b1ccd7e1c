//! The files that `--cfg` can name.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::HashSet;

use super::overlay::Shelf;
use super::{Loader, Root};
use crate::config::Layer;
use crate::diagnostic::{Diagnostics, Result};
use crate::source::{Found, Kind, layout, walk};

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
    pub fn path(&self) -> Option<&Path> {
        Some(&self.found.as_ref().ok()?.path)
    }
}

impl Loader {
    /// Sorted by name, and then by root. A name with hits in several roots is there for each.
    pub fn catalog(&self, listing: Listing) -> Result<Vec<Listed>> {
        let mut shelves = self.shelves();
        if self.workspace().is_none() {
            shelves.extend(Shelf::builtin());
        }
        // `personas/x` is the name that people use, so those folders get to name their files first.
        let mut parts: Vec<(&Shelf, &str, usize)> = Vec::new();
        parts.extend(shelves.iter().map(|shelf| (shelf, layout::PERSONAS, usize::MAX)));
        parts.sort_by_key(|(shelf, ..)| !shelf.is_root);
        for shelf in &shelves {
            match (shelf.is_root, listing) {
                (true, Listing::Everything) => {
                    parts.extend([(shelf, "knowledge", usize::MAX), (shelf, "", 1)])
                }
                (true, _) => {}
                (false, Listing::Personas) if !shelf.folder.ends_with(layout::PERSONAS) => {}
                (false, _) => parts.push((shelf, "", usize::MAX)),
            }
        }
        let (mut all, mut seen) = (Vec::new(), HashSet::default());
        for (shelf, inside, depth) in parts {
            self.list_part(shelf, inside, depth, &mut seen, &mut all)?;
        }
        let own: HashSet<String> = all
            .iter()
            .filter(|one| one.root != Root::Builtin)
            .map(|one| one.name.clone())
            .collect();
        all.retain(|one| one.root != Root::Builtin || !own.contains(&one.name));
        all.sort_by(|a, b| (!a.is_persona, &a.name).cmp(&(!b.is_persona, &b.name)));
        Ok(all)
    }

    /// Each persona's name, once.
    pub fn personas(&self) -> Result<Vec<String>> {
        let mut names: Vec<_> =
            self.catalog(Listing::Personas)?.into_iter().map(|one| one.name).collect();
        names.dedup();
        Ok(names)
    }

    /// What a listed file says, with its faults.
    pub fn open(&self, listed: &Listed) -> Result<(Arc<Layer>, Diagnostics)> {
        let document =
            self.open_hit(listed.found.as_ref().map_err(Clone::clone)?, listed.is_users)?;
        Ok((Arc::clone(&document.layer), document.diagnostics.clone()))
    }

    fn list_part(
        &self,
        shelf: &Shelf,
        inside: &str,
        depth: usize,
        seen: &mut HashSet<PathBuf>,
        all: &mut Vec<Listed>,
    ) -> Result<()> {
        let scope = self.reach_of_shelf(shelf);
        let top = self.files.find(&shelf.folder.join(inside))?;
        let Some(top) = top.filter(|top| top.kind == Kind::Folder) else { return Ok(()) };
        if !seen.insert(top.path.clone()) {
            return Ok(());
        }
        scope.ensure_contains(&top.path)?;
        for walked in walk(&self.files, &top.path, depth, &scope)? {
            if !seen.insert(top.path.join(&walked.relative)) {
                continue;
            }
            let relative = Path::new(inside).join(&walked.relative);
            let stem = relative.with_extension("");
            // `a.md` beside `a.toml` can be named only with its extension.
            let winner = self.files.find_named(&shelf.folder.join(&stem)).unwrap_or(None);
            let shadowed = matches!((&winner, &walked.found), (Some(a), Ok(b)) if a.path != b.path);
            let name = if shadowed || winner.is_none() { &relative } else { &stem };
            let listed = Listed {
                name: name.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/"),
                root: shelf.root,
                is_persona: shelf.folder.join(inside).ends_with(layout::PERSONAS),
                found: walked.found,
                is_users: shelf.is_users,
            };
            if depth > 1 || self.is_loose_overlay(&listed) {
                all.push(listed);
            }
        }
        Ok(())
    }

    /// Tells an overlay in a root's own folder from `Cargo.toml`, `README.md` and the base.
    fn is_loose_overlay(&self, listed: &Listed) -> bool {
        let is_data = listed.found.as_ref().is_ok_and(|found| {
            found.format.is_some_and(|format| format.is_data())
                && !found.path.ends_with(layout::CONFIG)
        });
        is_data
            && self.open(listed).is_ok_and(|(layer, faults)| {
                layer.affects_entries()
                    || (faults.iter().next().is_none()
                        && (layer.settings.is_some() || !layer.extends.is_empty()))
            })
    }
}
