//! The names that mark a workspace, and which folder is the workspace around a place.

use std::path::{Path, PathBuf};

use super::{Files, Found, jp};
use crate::diagnostic::wording::shell_word;
use crate::diagnostic::{Code, Diagnostic, Result, is_slip};
use crate::origin::Source;
use crate::syntax::Format;
use crate::system::{Git, Kind, is_own_name};

pub const CONFIG: &str = "promptc.toml";
pub const JP_CONFIG: &str = ".jp/config.toml";
pub const PRIVATE: &str = ".promptc";
const BASE: &str = "default";
pub const PERSONAS: &str = "personas";
pub const KNOWLEDGE: &str = "knowledge";
/// Fabric keeps each prompt in a file of this name, in a folder that it calls a pattern.
pub const PATTERN_FILE: &str = "system.md";
pub const SKILL_FILE: &str = "SKILL.md";
const PACKAGES: &str = "packages";
/// The folder of a build's sources, and of the packages.
pub const PROMPTS: &str = "prompts";
/// It lies at the top of a package's copy, and marks the folder as one.
pub const PIN: &str = "promptc.pin";
/// Present while a migration is unfinished.
pub const MIGRATING: &str = ".promptc-migrating";

pub fn workspace_around(files: &Files, folder: &Path) -> Result<Option<PathBuf>> {
    // The private root has a workspace's layout, but belongs to the one that holds it.
    // So does a package's copy.
    let folder = package_around(files, folder).and_then(Path::parent).unwrap_or(folder);
    let upward = || folder.ancestors().filter(|folder| !folder.ends_with(PRIVATE));
    let marked = first_of(upward(), |folder| is_marked(files, folder))?;
    let found = match marked {
        None => first_of(upward(), |folder| has_personas(files, folder))?,
        marked => marked,
    };
    // JP reads its loose files with no workspace too. One that only picks a model makes none here.
    let has_loose = |folder: &&Path| {
        let loose = jp::files_named(files, &folder.join(jp::LOOSE)).unwrap_or_default();
        loose.iter().any(|found| jp::bears_on_prompt(files, found))
    };
    Ok(found.or_else(|| upward().filter(has_loose).last()).map(Path::to_owned))
}

/// A workspace that lies directly in `folder`, such as an application's `prompts/`. It is for a
/// hint, so what cannot be read is passed over.
pub fn workspace_below(files: &Files, folder: &Path) -> Option<PathBuf> {
    let names = files.list(folder).ok()?;
    let below = names.iter().map(|(name, _)| folder.join(name));
    below.filter(|one| is_root(files, one).unwrap_or(false)).min()
}

/// Where a root keeps the copy of a package.
pub fn package_folder(root: &Path, name: &str) -> PathBuf {
    root.join(PROMPTS).join(PACKAGES).join(name)
}

/// Whether a path lies where a root keeps the copies of its packages.
pub fn is_in_package_folder(path: &Path) -> bool {
    let copies = Path::new(PROMPTS).join(PACKAGES);
    path.ancestors().any(|folder| folder.ends_with(&copies))
}

/// The outermost copy of a package that holds a real path, whichever workspace lists it.
pub fn package_around<'a>(files: &Files, real: &'a Path) -> Option<&'a Path> {
    let is_copy = |folder: &&Path| {
        folder.parent().and_then(Path::file_name).is_some_and(|name| name == PACKAGES)
            && files.exists(&folder.join(PIN)).unwrap_or(true)
    };
    real.ancestors().filter(is_copy).last()
}

/// The top of the nearest git repository that holds `folder`.
pub fn repository_around<'a>(files: &Files, folder: &'a Path) -> Result<Option<&'a Path>> {
    first_of(folder.ancestors(), |top| files.exists(&top.join(".git")))
}

/// git, for that repository.
pub fn git_around(files: &Files, folder: &Path) -> Result<Option<Git>> {
    Ok(repository_around(files, folder)?.filter(|_| files.system.is_on_disk()).map(Git::at))
}

/// promptc's own files in a root that make up the base, in the order that they apply.
pub fn base_files(files: &Files, root: &Path) -> Result<Vec<Found>> {
    let personas = root.join(PERSONAS);
    let persona = files.find_named(&personas.join(BASE))?;
    if persona.is_none() {
        refuse_misspelt_base(files, &personas)?;
    }
    Ok(persona.into_iter().chain(files.find(&root.join(CONFIG))?).collect())
}

/// Such a file would be one more persona, and every prompt would lack the base.
fn refuse_misspelt_base(files: &Files, personas: &Path) -> Result<()> {
    let Some(folder) = files.find(personas)? else { return Ok(()) };
    let names = files.list(&folder.path).unwrap_or_default();
    let is_meant = |name: &&Path| {
        let stem = name.file_stem().unwrap_or_default().to_string_lossy();
        Format::of(name).is_some() && ![BASE, "defaults"].contains(&&*stem) && is_slip(&stem, BASE)
    };
    let Some(name) = names.iter().map(|(name, _)| Path::new(name)).find(is_meant) else {
        return Ok(());
    };
    let message = format!("{} is nearly the name of the base", files.show(&folder.path.join(name)));
    Err(Diagnostic::error(Code::AmbiguousName, message)
        .with_help("name it `default`, in lower case, or give it a name that differs more"))
}

pub fn is_root(files: &Files, folder: &Path) -> Result<bool> {
    Ok(is_marked(files, folder)? || has_personas(files, folder)?)
}

fn is_marked(files: &Files, folder: &Path) -> Result<bool> {
    Ok(files.exists(&folder.join(CONFIG))?
        || !jp::files_named(files, &folder.join(jp::CONFIG))?.is_empty()
        || files.is(Kind::Folder, &folder.join(PRIVATE))?)
}

fn first_of<'a>(
    folders: impl Iterator<Item = &'a Path>,
    fits: impl Fn(&Path) -> Result<bool>,
) -> Result<Option<&'a Path>> {
    for folder in folders {
        if fits(folder)? {
            return Ok(Some(folder));
        }
    }
    Ok(None)
}

fn has_personas(files: &Files, folder: &Path) -> Result<bool> {
    files.is(Kind::Folder, &folder.join(PERSONAS))
}

/// Refuses a folder whose files are half converted. It looks afresh each time.
pub fn ensure_no_migration(files: &Files, folder: &Path) -> Result<()> {
    if files.kind_now(&folder.join(MIGRATING))?.is_none() {
        return Ok(());
    }
    let shown = folder.to_string_lossy();
    let argument = shell_word(&shown);
    Err(Diagnostic::error(
        Code::MigrationUnfinished,
        format!("a migration of {shown} has not finished ({MIGRATING} exists)"),
    )
    .with_help(format!("run `promptc migrate --write {argument}` to finish it")))
}

/// What tools, editors and systems leave in any folder, and what a promptc that was killed does.
pub fn is_litter(name: &str) -> bool {
    let is_editors = name.starts_with(".#")
        || name.ends_with('~')
        || (name.starts_with('#') && name.ends_with('#'))
        || (name.starts_with('.') && [".swp", ".swo"].iter().any(|end| name.ends_with(end)));
    [".git", ".DS_Store", "Thumbs.db", "desktop.ini", "__pycache__"].contains(&name)
        || is_editors
        || is_own_name(name)
}

/// In every spelling that some file system takes for `.git`.
pub fn is_git_folder(name: &std::ffi::OsStr) -> bool {
    // This is asked of every name in every path.
    if name.is_ascii()
        && !name.as_encoded_bytes().iter().take(2).any(|sign| matches!(sign, b'g' | b'G'))
    {
        return false;
    }
    let name = name.to_string_lossy();
    let is_unseen = |sign: &char| matches!(sign, '\u{200c}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{206a}'..='\u{206f}' | '\u{feff}');
    let seen: String =
        name.chars().take_while(|sign| *sign != ':').filter(|sign| !is_unseen(sign)).collect();
    let seen = seen.trim_end_matches(['.', ' ']);
    seen.eq_ignore_ascii_case(".git") || seen.eq_ignore_ascii_case("git~1")
}

/// Whether JP reads this file too.
pub fn is_jps(source: &Source) -> bool {
    source.path.iter().flatten().any(|name| Path::new(name).file_stem() == Some(".jp".as_ref()))
}
