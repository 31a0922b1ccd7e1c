//! What a build must know of the repository's folders: which can hold an instruction file, which
//! are links, and which hold a skill that a tool reads from its source.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::BuildContent;
use super::layout::{ExistingFiles, OwnSkill};
use super::team_sources::ignored_among;
use crate::agents::{SKILL_FILE, SourceKind, tool, tool_folders};
use crate::config::Target;
use crate::diagnostic::Result;
use crate::source::{layout, with_slashes};
use crate::system::Kind;
use crate::workspace::Workspace;

/// Those of these real paths that git ignores. With none, git is not asked.
pub(super) fn ignored(
    workspace: &Workspace,
    paths: impl Iterator<Item = PathBuf>,
) -> Result<BTreeSet<PathBuf>> {
    let mut paths: Vec<PathBuf> = paths.collect();
    if paths.is_empty() {
        return Ok(BTreeSet::new());
    }
    // If this is ignored too, the whole workspace is one person's, and nothing in it is left out.
    paths.push(workspace.snapshot.home().join(layout::CONFIG));
    ignored_among(workspace, &paths)
}

/// The folders of rules in which an instruction file would be missing from a clone, would be
/// another repository's or another folder's, or would be hidden from a target.
pub(super) fn unfit(
    existing: &ExistingFiles,
    content: &BuildContent,
    workspace: &Workspace,
) -> Result<BTreeSet<String>> {
    let (files, home) = (workspace.files(), workspace.snapshot.home());
    let all: BTreeSet<String> =
        content.items.iter().filter_map(|item| existing.own_folders(item)).flatten().collect();
    let locals = content.targets.iter().filter_map(|target| tool(*target).local_file);
    let overrides: Vec<&str> = locals.filter(|(_, hides)| *hides).map(|(name, _)| name).collect();
    let is_foreign = |up: &Path| {
        let mut submodules = files.checkout.iter().flat_map(|checkout| checkout.submodules());
        submodules.any(|top| top == up) || files.exists(&up.join(".git")).unwrap_or(true)
    };
    let (mut unfit, mut open, mut hiding) = (BTreeSet::new(), Vec::new(), Vec::new());
    for folder in all {
        let path = home.join(folder.trim_end_matches('/'));
        let found = files.find(&path).ok().flatten();
        if found.is_none_or(|found| found.kind != Kind::Folder || found.path != path)
            || path.ancestors().take_while(|up| *up != home).any(is_foreign)
        {
            unfit.insert(folder);
            continue;
        }
        for file in overrides.iter().map(|name| path.join(name)) {
            hiding.extend(files.is(Kind::File, &file)?.then(|| (folder.clone(), file)));
        }
        open.push((folder, path));
    }
    let ignored = ignored(workspace, open.iter().chain(&hiding).map(|(_, path)| path.clone()))?;
    unfit.extend(open.into_iter().filter(|(_, path)| ignored.contains(path)).map(|(it, _)| it));
    unfit.extend(hiding.into_iter().filter(|(_, path)| !ignored.contains(path)).map(|(it, _)| it));
    Ok(unfit)
}

/// While the top has no file of Claude's own, it reads the `AGENTS.md` of every folder, unless one of
/// its own is there. These are all such files, wherever they lie.
pub(super) fn bearing_on_claude(
    existing: &ExistingFiles,
    content: &BuildContent,
    workspace: &Workspace,
) -> Result<Vec<String>> {
    let (files, home) = (workspace.files(), workspace.snapshot.home());
    let known = tool(Target::Claude).instructions;
    let is_there = |name: &str| {
        existing.present.contains(name) || files.exists(&home.join(name)).unwrap_or(false)
    };
    if !content.targets.contains(&Target::Claude)
        || known.iter().any(|file| file.unless.is_empty() && is_there(file.name))
    {
        return Ok(Vec::new());
    }
    let Some(git) = workspace.git()?.filter(|_| files.system.is_on_disk()) else {
        return Ok(Vec::new());
    };
    let all = git.files_under(home).unwrap_or_default();
    let paths = all.iter().filter_map(|path| Some(with_slashes(path.strip_prefix(home).ok()?)));
    Ok(paths.filter(|path| known.iter().any(|file| file.folder_of(path).is_some())).collect())
}

/// The first folder at the top that is not hidden or ignored, and holds none of the sources.
pub(super) fn one_for_work(
    content: &BuildContent,
    workspace: &Workspace,
) -> Result<Option<String>> {
    let (files, home) = (workspace.files(), workspace.snapshot.home());
    let origins = content.base.iter().flatten().map(|passage| &passage.origin);
    let origins = origins.chain(content.items.iter().map(|item| &item.origin));
    let sources: Vec<&PathBuf> = origins.filter_map(|it| it.source.path.as_ref()).collect();
    let mut folders = Vec::new();
    for (name, kind) in files.list(home)?.iter() {
        let path = home.join(name);
        let is_plain = *kind == Kind::Folder && !name.to_string_lossy().starts_with('.');
        if is_plain && !sources.iter().any(|source| source.starts_with(&path)) {
            folders.push(path);
        }
    }
    let ignored = ignored(workspace, folders.iter().cloned())?;
    let first = folders.iter().find(|path| !ignored.contains(*path));
    Ok(first.and_then(|path| Some(with_slashes(path.strip_prefix(home).ok()?))))
}

pub(super) fn own_skills(
    content: &BuildContent,
    workspace: &Workspace,
) -> Result<BTreeMap<usize, OwnSkill>> {
    let (files, home) = (workspace.files(), workspace.snapshot.home());
    let (folders, mut own) = (tool_folders(Target::all(), &[SourceKind::Skill]), BTreeMap::new());
    for (index, item) in content.items.iter().enumerate() {
        let source = item.origin.source.path.as_deref().filter(|_| item.kind == SourceKind::Skill);
        let Some((source, Ok(inside))) = source.map(|it| (it, it.strip_prefix(home))) else {
            continue;
        };
        let inside = with_slashes(inside);
        let scope = folders.iter().find_map(|folder| {
            let (before, _) = inside.split_once(&format!("{folder}/"))?;
            (before.is_empty() || before.ends_with('/')).then_some(before)
        });
        let mut paths: Vec<String> = scope.map(|_| inside.clone()).into_iter().collect();
        let scope = scope.unwrap_or_default().to_owned();
        let name = source.parent().and_then(Path::file_name).unwrap_or_default().to_string_lossy();
        for folder in folders.iter().map(|folder| format!("{scope}{folder}")) {
            let path = format!("{folder}/{name}/{SKILL_FILE}");
            let leads_there = files.is(Kind::Folder, &home.join(folder)).unwrap_or(false)
                && files.real_path(&home.join(&path)).is_ok_and(|real| real == source);
            paths.extend(leads_there.then_some(path));
        }
        own.extend((!paths.is_empty()).then_some((index, OwnSkill { scope, paths })));
    }
    Ok(own)
}
