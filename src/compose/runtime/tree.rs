//! `tree()`: a listing of a folder.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use ignore::gitignore::{Gitignore, GitignoreBuilder};

use crate::diagnostic::wording::{grouped, quoted};
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::source::{Files, Kind, ReadScope};

const DEFAULT_LIMIT: usize = 200;
/// Past this many names, what is left out is given as "at least".
const NAMES_COUNTED: usize = 100_000;
/// Looking at a name takes about as long as this many instructions.
pub(super) const FUEL_PER_NAME: u64 = 8;

/// The listing, and how many names were looked at for it.
pub(super) fn list(
    files: &Files,
    workspace: &Path,
    path: &str,
    depth: Option<usize>,
    limit: Option<usize>,
    scope: &ReadScope,
) -> Result<(String, usize)> {
    let top = files.find(&workspace.join(path))?.filter(|found| found.kind == Kind::Folder);
    let top = top.ok_or_else(|| {
        Diagnostic::error(Code::MissingFile, format!("tree() finds no folder {}", quoted(path)))
            .with_help("its path is relative to the workspace")
    })?;
    scope.ensure_contains(&top.path)?;
    let (depth, limit) = (depth.unwrap_or(usize::MAX), limit.unwrap_or(DEFAULT_LIMIT));
    let most = NAMES_COUNTED.max(limit);

    // What is too deep waits to be counted, so that a large folder cannot hide what follows it.
    let (mut lines, mut left_out) = (Vec::new(), Vec::new());
    let start = Name::at(files, &top.path, scope.project().unwrap_or(workspace));
    let mut pending = start.map_or(Vec::new(), |start| start.inside(files));
    while lines.len() < limit
        && let Some(name) = pending.pop()
    {
        if name.depth > depth {
            left_out.push(name);
            continue;
        }
        let slash = if name.is_folder { "/" } else { "" };
        lines.push(format!("{}{slash}", files.show(&name.path).replace('\n', "\\n")));
        pending.extend(name.inside(files));
    }
    left_out.append(&mut pending);
    let mut seen = lines.len();
    while seen < most
        && let Some(name) = left_out.pop()
    {
        seen += 1;
        left_out.extend(name.inside(files));
    }
    let at_least = if seen >= most { "at least " } else { "" };
    let more = (seen - lines.len()).max(usize::from(!left_out.is_empty()));
    if more > 0 {
        lines.push(format!("… {at_least}{} more not shown", grouped(more)));
    }
    Ok((lines.join("\n"), seen))
}

/// A file or folder that is neither hidden nor ignored.
struct Name {
    path: PathBuf,
    is_folder: bool,
    depth: usize,
    /// The `.gitignore` files of the folders above it, outermost first.
    ignores: Arc<[Arc<Gitignore>]>,
}

impl Name {
    /// `None` if the folder is ignored. Only the project's own `.gitignore` files count, so every
    /// machine gives the same listing.
    fn at(files: &Files, folder: &Path, project: &Path) -> Option<Name> {
        let (start, rest) =
            folder.strip_prefix(project).map_or((folder, Path::new("")), |rest| (project, rest));
        let mut name =
            Name { path: start.to_owned(), is_folder: true, depth: 0, ignores: Arc::default() };
        for part in rest {
            name = Name { ignores: name.ignores_inside(files), path: name.path.join(part), ..name };
            if name.is_ignored() {
                return None;
            }
        }
        Some(name)
    }

    /// In reverse order of name, to be taken from the end. A folder that cannot be read holds nothing.
    fn inside(&self, files: &Files) -> Vec<Name> {
        let Some(Ok(listing)) = self.is_folder.then(|| files.list(&self.path)) else {
            return Vec::new();
        };
        let ignores = self.ignores_inside(files);
        let mut names: Vec<Name> = listing
            .iter()
            .filter(|(name, _)| !name.as_encoded_bytes().starts_with(b"."))
            .map(|(name, kind)| Name {
                path: self.path.join(name),
                is_folder: *kind == Kind::Folder,
                depth: self.depth + 1,
                ignores: Arc::clone(&ignores),
            })
            .filter(|name| !name.is_ignored())
            .collect();
        names.sort_unstable_by(|a, b| b.path.as_os_str().cmp(a.path.as_os_str()));
        names
    }

    fn ignores_inside(&self, files: &Files) -> Arc<[Arc<Gitignore>]> {
        let own = || {
            let bytes = files.read_bytes(&files.find(&self.path.join(".gitignore")).ok()??).ok()?;
            let mut builder = GitignoreBuilder::new(&self.path);
            for line in encoding_rs::UTF_8.decode(&bytes).0.lines() {
                // git passes over a malformed pattern too.
                let _ = builder.add_line(None, line);
            }
            builder.build().ok().map(Arc::new)
        };
        match own() {
            Some(own) => self.ignores.iter().cloned().chain([own]).collect(),
            None => Arc::clone(&self.ignores),
        }
    }

    /// The innermost file that says anything about it decides.
    fn is_ignored(&self) -> bool {
        let mut verdicts =
            self.ignores.iter().rev().map(|one| one.matched(&self.path, self.is_folder));
        verdicts.find(|verdict| !verdict.is_none()).is_some_and(|verdict| verdict.is_ignore())
    }
}
