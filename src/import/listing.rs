//! The files of a workspace that its whole team has.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::role::{FileRole, is_in_tool_folder};
use crate::diagnostic::Result;
use crate::source::{Files, Found, Unignored, layout, with_slashes};
use crate::system::Kind;

/// Other people's files, and one person's.
const NOT_OURS: [&str; 3] = [".git", "node_modules", layout::PRIVATE];

pub struct SharedFile {
    /// From the workspace, behind any links. `None` if that is not one of the listed files.
    pub real: Option<String>,
}

/// By path from the workspace. What a link to a tool's folder leads to is listed under both names.
pub fn shared_files(files: &Files, home: &Path) -> Result<BTreeMap<String, SharedFile>> {
    shared_among(files, home, shared_paths(files, home)?)
}

/// From the workspace. Some may be gone, or be no concern of this workspace.
pub fn shared_paths(files: &Files, home: &Path) -> Result<Vec<PathBuf>> {
    Ok(match layout::git_around(files, home)?.and_then(|git| git.files_under(home).ok()) {
        // Only git knows of a file that is tracked although a pattern ignores it.
        Some(all) => {
            all.iter().filter_map(|path| Some(path.strip_prefix(home).ok()?.into())).collect()
        }
        None => from_walk(files, home, usize::MAX),
    })
}

/// Those of the [`shared_paths`] that some coding agent reads.
pub fn agent_files_among(files: &Files, home: &Path, paths: Vec<PathBuf>) -> Result<Vec<String>> {
    let paths = shared_among(files, home, paths)?.into_keys();
    Ok(paths.filter(|path| FileRole::of(path).is_some()).collect())
}

fn shared_among(
    files: &Files,
    home: &Path,
    mut paths: Vec<PathBuf>,
) -> Result<BTreeMap<String, SharedFile>> {
    paths.retain(|path| !path.iter().any(|name| NOT_OURS.iter().any(|other| name == *other)));
    let is_config = |path: &&PathBuf| path.ends_with(layout::CONFIG) && path.iter().count() > 1;
    let workspaces: Vec<PathBuf> =
        paths.iter().filter(is_config).map(|path| path.with_file_name("")).collect();
    paths.retain(|path| !workspaces.iter().any(|other| path.starts_with(other)));

    let (mut listed, mut links) = (BTreeMap::new(), Vec::new());
    for path in paths {
        match files.kind_now(&home.join(&path))? {
            Some(Kind::Link) => links.push(with_slashes(&path)),
            Some(Kind::File) => {
                listed.insert(with_slashes(&path), SharedFile { real: Some(with_slashes(&path)) });
            }
            _ => {}
        }
    }
    let linked: Vec<_> =
        links.into_iter().flat_map(|link| behind(files, home, link, &listed)).collect();
    listed.extend(linked);
    Ok(listed)
}

/// The paths of the files that some coding agent reads, those nearest to the top first. Unless
/// `is_thorough`, it looks only as far down as a tool's own folder at the top reaches.
pub fn agent_files(files: &Files, home: &Path, is_thorough: bool) -> Result<Vec<String>> {
    let mut paths: Vec<String> = match is_thorough {
        true => shared_files(files, home)?.into_keys().collect(),
        false => from_walk(files, home, 4).iter().map(|path| with_slashes(path)).collect(),
    };
    paths
        .retain(|path| FileRole::of(path).is_some_and(|role| is_thorough || role.scope.is_empty()));
    paths.sort_unstable();
    paths.sort_by_key(|path| path.matches('/').count());
    Ok(paths)
}

fn behind(
    files: &Files,
    home: &Path,
    link: String,
    listed: &BTreeMap<String, SharedFile>,
) -> Vec<(String, SharedFile)> {
    let found = files.find(&home.join(&link)).ok().flatten();
    let inside =
        |found: Found| Some((with_slashes(found.path.strip_prefix(home).ok()?), found.kind));
    let Some((real, kind)) = found.and_then(inside) else {
        return vec![(link, SharedFile { real: None })];
    };
    if kind != Kind::Folder {
        return vec![(link, SharedFile { real: listed.contains_key(&real).then_some(real) })];
    }
    let mut inside = Vec::new();
    for file in listed.keys() {
        let Some(rest) = file.strip_prefix(&real).filter(|rest| rest.starts_with('/')) else {
            continue;
        };
        let path = format!("{link}{rest}");
        // Below `current -> v2`, the tool's folder is the same one, not a second.
        if is_in_tool_folder(&path) && !is_in_tool_folder(rest) {
            inside.push((path, SharedFile { real: Some(file.clone()) }));
        }
    }
    inside
}

fn from_walk(files: &Files, home: &Path, depth: usize) -> Vec<PathBuf> {
    let takes = |name: &Path| !NOT_OURS.iter().any(|other| name == Path::new(other));
    let all = Unignored::all_in(files, home, depth, takes);
    all.iter().filter_map(|one| Some(one.path.strip_prefix(home).ok()?.to_owned())).collect()
}
