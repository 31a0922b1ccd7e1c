//! `tree()`: a listing of a folder.

use std::path::Path;

use crate::diagnostic::wording::{grouped, quoted};
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::source::{Files, ReadScope, Unignored, is_hidden, layout};
use crate::system::Kind;

const DEFAULT_LIMIT: usize = 200;
/// Past this many names, what is left out is given as "at least".
const NAMES_COUNTED: usize = 100_000;
/// Looking at a name takes about as long as this many instructions.
pub const FUEL_PER_NAME: u64 = 8;

/// The listing, and how many names were looked at for it.
pub fn list(
    files: &Files,
    workspace: &Path,
    path: &str,
    depth: Option<usize>,
    limit: Option<usize>,
    scope: &ReadScope,
) -> Result<(String, usize)> {
    if files.is_bundle {
        return Err(Diagnostic::error(
            Code::MissingFile,
            "a bundle has no folders for tree() to list",
        )
        .with_help("pass the listing as a variable, or open the folder itself"));
    }
    let package = scope.project().filter(|_| scope.is_package());
    let start = if package.is_some() {
        "the package, which reads only inside itself"
    } else {
        "the workspace"
    };
    let workspace = package.unwrap_or(workspace);
    let top = files.find(&workspace.join(path))?.filter(|found| found.kind == Kind::Folder);
    let top = top.ok_or_else(|| {
        Diagnostic::error(Code::MissingFile, format!("tree() finds no folder {}", quoted(path)))
            .with_help(format!("its path is relative to {start}"))
    })?;
    scope.ensure_contains(&top)?;
    let (depth, limit) = (depth.unwrap_or(usize::MAX), limit.unwrap_or(DEFAULT_LIMIT));
    let most = NAMES_COUNTED.max(limit);

    // What is too deep waits to be counted, so that a large folder cannot hide what follows it.
    let (mut lines, mut left_out) = (Vec::new(), Vec::new());
    let is_shown =
        |name: &Path| !is_hidden(name) && (package.is_none() || name != Path::new(layout::PIN));
    let start = Unignored::at(files, &top.path, scope.project().unwrap_or(workspace));
    let mut pending = start.map_or(Ok(Vec::new()), |start| start.inside(files, is_shown))?;
    while lines.len() < limit
        && let Some(name) = pending.pop()
    {
        if name.depth > depth {
            left_out.push(name);
            continue;
        }
        let slash = if name.kind == Kind::Folder { "/" } else { "" };
        lines.push(format!("{}{slash}", files.show(&name.path).replace('\n', "\\n")));
        pending.extend(name.inside(files, is_shown)?);
    }
    left_out.append(&mut pending);
    let mut seen = lines.len();
    while seen < most
        && let Some(name) = left_out.pop()
    {
        seen += 1;
        left_out.extend(name.inside(files, is_shown)?);
    }
    let at_least = if seen >= most { "at least " } else { "" };
    let more = (seen - lines.len()).max(usize::from(!left_out.is_empty()));
    if more > 0 {
        lines.push(format!("… {at_least}{} more not shown", grouped(more)));
    }
    Ok((lines.join("\n"), seen))
}
