//! What a build of the user root would write into the tools' home folders.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexMap;

use super::home_folders::HomeFolders;
use super::layout::{ExistingFiles, lay_out_home};
use super::lock::{Lockfile, USER_LOCK_FILE};
use super::plan::{BuildPlan, checked};
use super::recorder::Recorder;
use super::repository::{hand_written, imported_by, read_file};
use super::{BuildContent, Gathered, gather};
use crate::agents::{SourceKind, home_of};
use crate::config::Target;
use crate::diagnostic::{Code, Diagnostic, Diagnostics, Result};
use crate::load::Options;
use crate::request::Request;
use crate::source::{Files, Purpose, layout, with_slashes};
use crate::template::Zone;
use crate::workspace::Workspace;

/// The user root of `workspace` alone, so that no project has a say in what every project gets.
pub fn user_workspace(workspace: &Workspace) -> Result<Workspace> {
    let (snapshot, files) = (&workspace.snapshot, workspace.files());
    let root = match snapshot.user_root() {
        Some(root) if layout::is_root(files, root)? => root.to_owned(),
        _ => return Err(no_targets(snapshot.options.user_root.as_deref())),
    };
    let options = Options {
        user_root: Some(root.clone()),
        allow_read: snapshot.boundary.allowed().to_vec(),
        home: snapshot.options.home.clone(),
        folder_variables: snapshot.options.folder_variables,
        is_for_everyone: true,
        ..Options::default()
    };
    let files = Files::new(Arc::clone(&files.system), root.clone(), None);
    Workspace::of(files.checked_out(Purpose::Writing)?, options, Some(root))
}

/// `user` is a [`user_workspace`]. It writes nothing.
pub fn plan_home(user: &Workspace, request: &Request) -> Result<BuildPlan, Diagnostics> {
    let homes = HomeFolders::of(user)?;
    let mut request = request.clone();
    if let Zone::Lazy(_) = request.runtime.clock.zone {
        request.runtime.clock.zone = Zone::Utc;
    }
    ensure_targets_have_homes(user, &request, &homes)?;
    let recorder = Recorder::new(user, user.snapshot.options.clone());
    let Gathered { mut content, other_files, mut warnings } = gather(&recorder.open()?, &request)?;
    lead_imports_to_packages(&mut content, &homes);
    let existing = existing_files(user, &homes, &content.targets)?;
    let mut outputs = lay_out_home(&existing, &homes, &mut content, &mut warnings);
    outputs.extend(other_files.into_iter().map(|mut file| {
        if file.path.is_absolute() {
            file.path = homes.shown(&file.path).into();
        }
        file
    }));
    checked(user, &request, recorder, Some(homes), (content, outputs), warnings)
}

/// A package's import starts from the user root, where no tool starts.
fn lead_imports_to_packages(content: &mut BuildContent, homes: &HomeFolders) {
    let folder = with_slashes(&layout::package_folder(Path::new(""), ""));
    let (from, to) = (format!("@{folder}/"), format!("@{}/", homes.source(&folder)));
    let texts = content.items.iter_mut().flat_map(|item| &mut item.texts).map(|(_, text)| text);
    for passage in content.base.iter_mut().chain(texts).flatten() {
        if passage.text.contains(&from) {
            passage.text = passage.text.replace(&from, &to).into();
        }
    }
}

/// A damaged lock is reported when the files are compared with it.
pub(super) fn user_lock(user: &Workspace) -> Result<Lockfile> {
    let text = Lockfile::bytes_at(user.files(), &user.snapshot.home().join(USER_LOCK_FILE))?;
    Ok(Lockfile::parse(USER_LOCK_FILE, text.unwrap_or_default()).unwrap_or_default())
}

fn no_targets(root: Option<&Path>) -> Diagnostic {
    let config = root.unwrap_or(Path::new("")).join(layout::CONFIG);
    Diagnostic::error(Code::NothingToBuild, "your user root names no target").with_help(format!(
        "write `build.targets = [\"claude\", \"codex\"]`, or the tools that you use, in {}",
        config.display()
    ))
}

fn ensure_targets_have_homes(
    user: &Workspace,
    request: &Request,
    homes: &HomeFolders,
) -> Result<(), Diagnostics> {
    let outline = user.outline(request);
    let mut errors = outline.diagnostics;
    errors.stop_on_error()?;
    let build = outline.settings.build.clone().unwrap_or_default();
    let Some(targets) = build.targets.as_ref().filter(|targets| !targets.is_empty()) else {
        // With `files` alone, a build needs no target.
        return build.files.as_ref().map(drop).ok_or(no_targets(user.snapshot.user_root()).into());
    };
    for target in targets.iter().filter(|target| homes.folder(**target).is_none()) {
        let name = target.name();
        errors.push(match home_of(*target).and_then(|own| own.moved_by) {
            Some((variable, _)) => {
                let message =
                    format!("{variable} holds a relative path, so {name} has no one folder");
                Diagnostic::error(Code::InvalidValue, message)
                    .with_help("make it an absolute path, or unset it")
            }
            None => {
                Diagnostic::error(Code::NoPlace, format!("promptc knows no home folder of {name}"))
                    .at(&targets.origin, "named here")
                    .with_help(
                        "take it out of this list, and give it your text in its own settings",
                    )
            }
        });
    }
    errors.stop_on_error()
}

fn existing_files(
    user: &Workspace,
    homes: &HomeFolders,
    targets: &[Target],
) -> Result<ExistingFiles> {
    let (files, lock) = (user.files(), user_lock(user)?);
    let mut existing = ExistingFiles { homes: Some(homes.clone()), ..ExistingFiles::default() };
    let mut named: IndexMap<PathBuf, Vec<String>> = IndexMap::new();
    for &target in targets {
        let stand_in = home_of(target).and_then(|own| own.stand_in).map(|path| format!("~/{path}"));
        let paths = [homes.instructions(target), stand_in, homes.hiding_file(target)];
        for path in paths.into_iter().flatten() {
            let names = named.entry(files.real_path(&homes.absolute(&path))?).or_default();
            names.extend(Some(path).filter(|path| !names.contains(path)));
        }
        for folder in SourceKind::ALL.iter().flat_map(|kind| homes.places_read(target, *kind)) {
            let real = files.real_path(&homes.absolute(&folder))?;
            existing.linked_folders.add(folder, real.to_string_lossy().into_owned());
        }
    }
    for (real, names) in &named {
        if names.len() > 1 {
            existing.links.extend(names.iter().map(|name| (name.clone(), names.clone())));
        }
        let Some(file) = read_file(files, real)? else { continue };
        existing.present.extend(names.iter().cloned());
        let Some(mut own) = hand_written(&file, names, &lock) else { continue };
        let from_home = format!("@{}/", homes.absolute("~").display());
        let text = format!("{}\n\n{}", own.before, own.after).replace("@~/", &from_home);
        for path in imported_by(files, &homes.absolute(&names[0]), text) {
            own.imports.extend(named.get(&path).map(|names| names[0].clone()));
        }
        existing.hand_written.extend(names.iter().map(|name| (name.clone(), own.clone())));
    }
    Ok(existing)
}
