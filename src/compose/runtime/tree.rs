//! `tree()`: a listing of a folder.

use std::path::Path;

use ignore::WalkBuilder;
use minijinja::{Error, ErrorKind};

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
    workspace: &Path,
    path: &str,
    depth: Option<usize>,
    limit: Option<usize>,
    scope: &ReadScope,
) -> Result<(String, usize), Error> {
    walk(workspace, path, depth.unwrap_or(usize::MAX), limit.unwrap_or(DEFAULT_LIMIT), scope)
        .map_err(|fault| {
            // `fault::explain` takes the lines after the first as help.
            let lines: Vec<String> =
                [Some(fault.message), fault.help].into_iter().flatten().collect();
            Error::new(ErrorKind::InvalidOperation, lines.join("\n"))
        })
}

fn walk(
    workspace: &Path,
    path: &str,
    depth: usize,
    limit: usize,
    scope: &ReadScope,
) -> Result<(String, usize)> {
    let files = Files::on_disk(workspace.to_owned());
    let top = files.find(&workspace.join(path))?.filter(|found| found.kind == Kind::Folder);
    let top = top.ok_or_else(|| {
        Diagnostic::error(Code::MissingFile, format!("tree() finds no folder {}", quoted(path)))
            .with_help("its path is relative to the workspace")
    })?;
    scope.ensure_contains(&top.path)?;

    // Only the project's own `.gitignore` files count, so every machine gives the same listing.
    let project = scope.project().unwrap_or(workspace);
    let start = if top.path.starts_with(project) { project } else { &top.path };
    let wanted = top.path.clone();
    let mut walker = WalkBuilder::new(start);
    walker.standard_filters(false).git_ignore(true).require_git(false).sort_by_file_name(Ord::cmp);
    walker.filter_entry(move |entry| {
        let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
        wanted.starts_with(entry.path()) || (entry.path().starts_with(&wanted) && !is_hidden)
    });

    let (mut lines, mut left_out) = (Vec::new(), 0);
    let top_depth = top.path.iter().count() - start.iter().count();
    // A folder that cannot be read is listed, without what it holds.
    let inside = walker.build().flatten().filter(|entry| entry.depth() > top_depth);
    for entry in inside.take(NAMES_COUNTED.max(limit)) {
        if lines.len() < limit && entry.depth() - top_depth <= depth {
            let slash = if entry.file_type().is_some_and(|kind| kind.is_dir()) { "/" } else { "" };
            lines.push(format!("{}{slash}", files.show(entry.path()).replace('\n', "\\n")));
        } else {
            left_out += 1;
        }
    }
    let seen = lines.len() + left_out;
    let at_least = if seen >= NAMES_COUNTED.max(limit) { "at least " } else { "" };
    if left_out > 0 {
        lines.push(format!("… {at_least}{} more not shown", grouped(left_out)));
    }
    Ok((lines.join("\n"), seen))
}
