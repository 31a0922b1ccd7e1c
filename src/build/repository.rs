//! What a build looks at besides its sources: the instruction files that exist, and where paths lead.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use indexmap::IndexMap;

use super::clone_record::with_ignored;
use super::fingerprint::with_plain_line_ends;
use super::layout::{ExistingFiles, HandWritten, NOTICE};
use super::linked_folders::LinkedFolders;
use super::lock::{LOCK_FILE, Lockfile};
use super::team_sources::ignored_among;
use super::{BuildContent, folders};
use crate::agents::{ActiveSyntax, AddedNames, ToolSettings, imports_in, instruction_folder};
use crate::config::Target;
use crate::diagnostic::wording::quoted;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::source::layout::{self, is_git_folder};
use crate::source::{Files, with_slashes};
use crate::system::Kind;
use crate::workspace::Workspace;
use crate::writing::region;
use crate::{limits, parallel};

/// A path or a lock that cannot be used is passed over here, and reported if the build needs it.
pub(super) fn existing_files(
    content: &BuildContent,
    workspace: &Workspace,
) -> Result<ExistingFiles> {
    existing_with(&lock_so_far(workspace)?, content, workspace)
}

pub(super) fn existing_with(
    lock: &Lockfile,
    content: &BuildContent,
    workspace: &Workspace,
) -> Result<ExistingFiles> {
    let home = workspace.snapshot.home();
    let mut existing = ExistingFiles {
        added_names: added_names(workspace, &content.targets)?,
        present: lock.paths().map(|path| path.to_string_lossy().into_owned()).collect(),
        own_skills: folders::own_skills(content, workspace)?,
        linked_folders: LinkedFolders::of(&content.targets, workspace),
        ..ExistingFiles::default()
    };
    existing.unfit_folders = folders::unfit(&existing, content, workspace)?;
    if content.targets.iter().any(|target| !existing.added_names.of(*target).is_empty()) {
        existing.subfolder = folders::one_for_work(content, workspace)?;
    }
    if content.targets.contains(&Target::Codex) {
        let is_shared = |path: &Path| is_shared(workspace, path);
        let settings = ToolSettings::read(workspace.files(), home, Target::Codex, is_shared)?;
        existing.most_bytes = settings.most_bytes;
    }
    // Files that speak for different folders cannot be laid out as one.
    let mut named: IndexMap<(OsString, Option<&str>), Vec<String>> = IndexMap::new();
    let mut paths = existing.paths_for(content);
    paths.extend(folders::bearing_on_claude(&existing, content, workspace)?);
    let paths = Vec::from_iter(paths);
    let reals = parallel::map(&paths, |path| real_output(workspace, Path::new(path)));
    for (path, real) in paths.iter().zip(reals) {
        if let Ok(real) = real? {
            named.entry((real.into(), instruction_folder(path))).or_default().push(path.clone());
        }
    }
    let files =
        Vec::from_iter(named.into_iter().map(|((real, _), names)| (PathBuf::from(real), names)));
    let read = parallel::map(&files, |(real, names)| {
        Ok::<_, Diagnostic>(
            read_file(workspace.files(), real)?
                .map(|file| (hand_written(&file, names, lock), has_base(&file, content))),
        )
    });

    let mut by_hand = Vec::new();
    for ((real, names), read) in files.iter().zip(read) {
        if names.len() > 1 {
            existing.links.extend(names.iter().map(|name| (name.clone(), names.clone())));
        }
        let Some((own, has_base)) = read? else { continue };
        existing.had_base.extend(names.iter().filter(|_| has_base).cloned());
        existing.present.extend(names.iter().cloned());
        by_hand.extend(own.map(|own| (real, names, own)));
    }
    let personal = folders::ignored(workspace, by_hand.iter().map(|(real, ..)| (*real).clone()))?;
    for (real, names, mut own) in by_hand {
        own.is_personal = personal.contains(real);
        let text = format!("{}\n\n{}", own.before, own.after);
        for path in imported_by(workspace.files(), &home.join(&names[0]), text) {
            let known = files.iter().find(|(real, _)| *real == path);
            let inside = || Some(with_slashes(path.strip_prefix(home).ok()?));
            own.imports.extend(known.map(|(_, names)| names[0].clone()).or_else(inside));
        }
        existing.hand_written.extend(names.iter().map(|name| (name.clone(), own.clone())));
    }
    Ok(existing)
}

/// A built file names its sources in its first line, and one that was just imported names none.
fn has_base(file: &[u8], content: &BuildContent) -> bool {
    let line = String::from_utf8_lossy(file.split(|byte| *byte == b'\n').next().unwrap_or(file));
    let mut sources = content.base.iter().flatten().map(|passage| &passage.origin.source.name);
    !line.contains(NOTICE) || sources.any(|name| line.contains(name))
}

const IMPORTS: &[ActiveSyntax] = &[ActiveSyntax::FileImport];

/// The real paths that `text`, which stands at `path`, takes in. They need not exist yet.
pub(super) fn imported_by(files: &Files, path: &Path, text: String) -> Vec<PathBuf> {
    let (mut all, mut pending) = (Vec::new(), vec![(path.to_owned(), text)]);
    while let Some((from, text)) = pending.pop() {
        for name in imports_in(&text, IMPORTS) {
            let real = files.real_path(&from.with_file_name("").join(name)).ok();
            let Some(real) = real.filter(|real| !all.contains(real)) else { continue };
            // What a built file takes in is known from its sources.
            if instruction_folder(&real.to_string_lossy()).is_none()
                && let Ok(Some(bytes)) = read_file(files, &real)
            {
                pending.push((real.clone(), String::from_utf8_lossy(&bytes).into_owned()));
            }
            all.push(real);
        }
    }
    all
}

/// Only settings that the whole team has count, or a teammate's tool would lack what they leave out.
pub fn added_names(workspace: &Workspace, targets: &[Target]) -> Result<AddedNames> {
    let (files, home) = (workspace.files(), workspace.snapshot.home());
    AddedNames::read(files, home, targets.iter().copied(), |path| is_shared(workspace, path))
}

fn is_shared(workspace: &Workspace, settings: &Path) -> Result<bool> {
    let (home, scope) = (workspace.snapshot.home(), workspace.snapshot.home_scope());
    Ok(settings.starts_with(scope.project().unwrap_or(home))
        && !settings.starts_with(home.join(layout::PRIVATE))
        && ignored_among(workspace, &[settings.to_owned()])?.is_empty())
}

/// A damaged lock is reported when the files are compared with it.
pub(super) fn lock_so_far(workspace: &Workspace) -> Result<Lockfile> {
    let lock = Lockfile::bytes_at(workspace.files(), &workspace.snapshot.home().join(LOCK_FILE))?;
    let text = lock.unwrap_or_default();
    with_ignored(workspace, Lockfile::parse(LOCK_FILE, text.clone()).unwrap_or_default(), &text)
}

pub(super) fn read_file(files: &Files, real: &Path) -> Result<Option<Vec<u8>>> {
    if files.is(Kind::File, real)? { files.read_now(real, limits::FILE_BYTES) } else { Ok(None) }
}

pub(super) fn hand_written(file: &[u8], names: &[String], lock: &Lockfile) -> Option<HandWritten> {
    let bytes = with_plain_line_ends(region::without_bom(file));
    // Markers that came with an output's own text do not divide the file.
    if names.iter().any(|name| lock.holds(Path::new(name), &bytes)) {
        return None;
    }
    let text = String::from_utf8_lossy(&bytes);
    // A local file that a private build wrote is in another lock.
    if instruction_folder(&names[0]).is_none() && text.starts_with(&format!("<!-- {NOTICE}")) {
        return None;
    }
    let (before, after, has_markers) = match region::around(&text) {
        Some((before, after)) => (before, after, true),
        None if names.iter().any(|name| lock.lists(Path::new(name))) => return None,
        None => (&*text, "", false),
    };
    let tidy = |part: &str| part.trim_start_matches('\n').trim_end().to_owned();
    Some(HandWritten {
        before: tidy(before),
        after: tidy(after),
        has_markers,
        ..Default::default()
    })
}

/// The real path of one that starts from the workspace. Nothing need exist there. The outer error
/// is a failure to look, and the inner one a place where no build writes.
pub(super) fn real_output(workspace: &Workspace, path: &Path) -> Result<Result<PathBuf>> {
    let (files, home) = (workspace.files(), workspace.snapshot.home());
    let name = || quoted(&path.to_string_lossy());
    if path.to_str().is_none_or(|text| text.contains('\0')) || path.file_name().is_none() {
        let message = format!("{} cannot be the path of an output", name());
        let error = Diagnostic::error(Code::InvalidValue, message);
        return Ok(Err(error.with_help("name a file, in UTF-8")));
    }
    let scope = workspace.snapshot.home_scope();
    let (project, real) = (scope.project().unwrap_or(home), files.real_path(&home.join(path))?);
    // `.git` may itself be a link, to a folder of another name.
    let is_gits =
        path.iter().any(is_git_folder) || real.starts_with(files.real_path(&project.join(".git"))?);
    let fault = match real.strip_prefix(project) {
        Ok(inside) if !is_gits && !inside.iter().any(is_git_folder) => return Ok(Ok(real)),
        Err(_) if !is_gits => format!("leads outside the project, to {}", real.display()),
        _ => "leads into git's own folder".into(),
    };
    Ok(Err(Diagnostic::error(Code::OutsideProject, format!("{} {fault}", name()))
        .with_help("a build never writes there: choose another path, or remove the link")))
}
