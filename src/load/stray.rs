//! The warning for a loose note that happens to have the name of a persona.
//!
//! `promptc render summarize > summarize.md` makes such a file, and so does a project that has a
//! `shell.md` of its own beside the user's persona `shell`.

use std::path::Path;

use super::search::Hit;
use super::{Overlay, Root, Search, fabric};
use crate::diagnostic::wording::{quoted, shell_word};
use crate::diagnostic::{Code, Diagnostic};
use crate::source::{Format, Found, builtin};

pub(super) fn warning(search: &Search<'_>, overlay: &Overlay, hits: &[Hit]) -> Option<Diagnostic> {
    let Overlay::Typed(name) = overlay else { return None };
    if name.contains(std::path::is_separator) || Format::of(Path::new(name)).is_some() {
        return None;
    }
    let (_, stray) = hits.iter().find(|hit| is_loose_note(search, hit))?;
    let stray = &stray.layer.source.name;
    let message = match hits.iter().find(|(root, _)| *root == Root::User) {
        Some((_, own)) => format!("{stray} is added to your own {}", own.layer.source.name),
        None => format!("{stray} is used in place of {}", passed_over(search, name)?),
    };
    let help = format!(
        "both answer to {}: rename one, or write `./{}` if you mean that file",
        quoted(name),
        shell_word(name)
    );
    Some(Diagnostic::warning(Code::AmbiguousName, message).with_help(help))
}

/// Prose that builds on nothing, and lies in none of the folders that are kept for personas.
fn is_loose_note(search: &Search<'_>, (root, document): &Hit) -> bool {
    let layer = &document.layer;
    let Some(path) = layer.source.path.as_deref() else { return false };
    let mut persona_folders = search.dirs.iter().filter(|dir| !dir.is_root);
    *root == Root::Workspace
        && Format::of(path).is_some_and(|format| !format.is_data())
        && layer.extends.is_empty()
        && !persona_folders.any(|dir| path.starts_with(&dir.folder))
        && is_at_the_top(search, path)
}

/// A link from a folder of personas can lead anywhere, and is no accident.
fn is_at_the_top(search: &Search<'_>, path: &Path) -> bool {
    let session = search.session;
    let tops = [session.snapshot.home(), &session.files.cwd];
    let depth = if path.ends_with(fabric::PROMPT_FILE) { 2 } else { 1 };
    path.ancestors().nth(depth).is_some_and(|folder| tops.contains(&folder))
}

/// The Fabric pattern or built-in file that the name would stand for without the note.
fn passed_over(search: &Search<'_>, name: &str) -> Option<String> {
    let files = search.session.files;
    let mut folders = search.dirs.iter().filter(|dir| !dir.is_root);
    let pattern: Option<Found> =
        folders.find_map(|dir| fabric::prompt_in(files, &dir.folder.join(name)).ok()?);
    match pattern {
        Some(found) => Some(files.show(&found.path)),
        None => files.find_builtin(name).ok().map(|_| format!("{}{name}", builtin::PREFIX)),
    }
}
