//! Which file a person should edit to change what a name gives.

use std::path::{Component, Path, PathBuf, is_separator};

use crate::config::Assignment;
use crate::diagnostic::wording::quoted;
use crate::diagnostic::{Code, Diagnostic, Diagnostics, Result};
use crate::load::{Overlay, Root, Search, Session};
use crate::origin::Source;
use crate::source::{builtin, layout, may_leave_folder};
use crate::syntax::Format;
use crate::workspace::Workspace;

/// A file of the user's own, which may not exist yet.
#[derive(Debug)]
#[non_exhaustive]
pub struct FileToEdit {
    /// Where it is, or belongs.
    pub path: PathBuf,
    /// The path as users see it.
    pub shown: String,
    /// What `--cfg` takes for it. `None` for a `promptc.toml`, which bears on every prompt.
    pub name: Option<String>,
    /// If there is no such file yet, the text to start it with.
    pub starter: Option<String>,
    /// The files that the name means in other roots.
    pub others: Vec<String>,
}

/// Finds the file that `promptc edit` opens, and writes nothing. Of several, it is the one that has
/// the last word. It is never a built-in file or a package's: a new file extends those.
pub fn file_to_edit(workspace: &Workspace, name: &str) -> Result<FileToEdit, Diagnostic> {
    let is_inline = name.trim_start().starts_with('{')
        || Assignment::split(&Source::argument("edit", name)).is_some();
    if is_inline || name.trim().is_empty() || name.ends_with(is_separator) {
        return Err(not_a_name(name));
    }
    let session = Session::new(&workspace.snapshot);
    let search = Search::new(&session);
    let hits = match Overlay::Typed(name.to_owned()).resolve(&search, &mut Diagnostics::default()) {
        Err(error) if error.code == Code::UnknownName && !name.contains(':') => Vec::new(),
        hits => hits?,
    };
    let is_own = |root: Root| root != Root::Builtin && !root.is_package();
    let own = hits.iter().filter(|(root, _)| is_own(*root));
    let mut own: Vec<&Source> = own.map(|(_, document)| &*document.layer.source).collect();
    let Some(last) = own.pop() else {
        return new_file(workspace, name, hits.last().map(|(root, _)| *root));
    };
    let path = last.path.clone().ok_or_else(|| not_a_name(name))?;
    if layout::package_around(workspace.files(), &path).is_some() {
        return Err(in_package(&last.name));
    }
    Ok(FileToEdit {
        name: (!path.ends_with(layout::CONFIG)).then(|| name.to_owned()),
        path,
        shown: last.name.clone(),
        starter: None,
        others: own.iter().map(|source| source.name.clone()).collect(),
    })
}

/// `original` is the root that has a file of this name which must not be edited.
fn new_file(workspace: &Workspace, typed: &str, original: Option<Root>) -> Result<FileToEdit> {
    let (snapshot, files) = (&workspace.snapshot, workspace.files());
    let typed = typed.strip_prefix('@').unwrap_or(typed);
    let name = typed.split_once(':').filter(|_| original.is_some()).map_or(typed, |(_, rest)| rest);
    let mut relative = PathBuf::from(name);
    if original.is_some() && Format::of(&relative).is_some() {
        relative.set_extension("");
    }
    let is_path = may_leave_folder(&relative) || relative.starts_with(Component::CurDir);
    // A team's file must not extend a package that only this user has.
    let team_root = snapshot.workspace().filter(|_| !original.is_some_and(Root::is_personal));
    let root = match (team_root, &snapshot.options.user_root) {
        _ if is_path => files.cwd.clone(),
        (Some(folder), _) => folder.to_owned(),
        (None, Some(folder)) => files.cwd.join(folder),
        (None, None) => {
            let message = format!("there is no workspace or user root to hold {}", quoted(name));
            return Err(Diagnostic::error(Code::Usage, message)
                .with_help("run `promptc init --bare`, or leave out --no-user"));
        }
    };
    let has_folder = is_path
        || [layout::PERSONAS, layout::KNOWLEDGE]
            .iter()
            .any(|top| relative.starts_with(top) && relative != Path::new(top));
    let name = relative.to_string_lossy().into_owned();
    if !has_folder {
        relative = Path::new(layout::PERSONAS).join(relative);
    }
    let stem = root.join(&relative);
    let found = match files.find_named(&stem)? {
        Some(found) => found,
        None if Format::of(&stem).is_some() => files.find_or_new(&stem)?,
        None => files.find_or_new(&stem.with_added_extension("md"))?,
    };
    // A cloned link must not decide where a file is written.
    if team_root.is_some() && !is_path {
        snapshot.home_scope().ensure_contains(&found)?;
    }
    let shown = files.show(&found.path);
    if layout::package_around(files, &found.path).is_some() {
        return Err(in_package(&shown));
    }
    // The base is under every prompt already, and stock text in it would reach them all.
    let extended = original.filter(|_| relative != Path::new("personas/default")).map(|root| {
        match snapshot.packages().of_root(root) {
            Some(package) => format!("{}:{name}", package.item.name.as_str()),
            None => format!("{}{name}", builtin::PREFIX),
        }
    });
    let starter = extended.as_deref().map(extending).unwrap_or_default();
    Ok(FileToEdit {
        starter: (!files.exists(&found.path)?).then_some(starter),
        path: found.path,
        shown,
        name: Some(name),
        others: Vec::new(),
    })
}

fn extending(original: &str) -> String {
    format!(
        "---\n\
         # Your text goes below the second `---`, and is added to the original.\n\
         # To replace an entry instead, give its `id` here. `promptc explain` lists them.\n\
         extends: {}\n\
         ---\n",
        serde_json::Value::from(original)
    )
}

fn not_a_name(typed: &str) -> Diagnostic {
    Diagnostic::error(Code::Usage, format!("{} is not the name of a file", quoted(typed)))
        .with_help("name a persona, as in `promptc edit reviewer`")
}

fn in_package(shown: &str) -> Diagnostic {
    let message = format!("{shown} lies in a package's copy, which `promptc update` replaces");
    Diagnostic::error(Code::Usage, message)
        .with_help("give its name as `promptc list` shows it, to start a file that extends it")
}
