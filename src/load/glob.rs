//! Globs in `extends`.

use std::path::{Path, PathBuf};

use globset::{GlobBuilder, GlobSet};

use crate::config::Extend;
use crate::diagnostic::wording::{edits_within, quoted};
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::source::{Files, Found, Kind, ReadScope, walk};

pub(super) fn is_pattern(text: &str) -> bool {
    text.contains(['*', '?', '[', '{'])
}

/// The matching files, sorted by path.
pub(super) fn expand(
    files: &Files,
    from: &Path,
    extend: &Extend,
    scope: &ReadScope,
) -> Result<Vec<Result<Found>>> {
    // Only the folder that the pattern's fixed names lead to is searched.
    let mut top = PathBuf::from(from);
    let pattern = Path::new(&**extend.path);
    let mut parts = pattern.iter().map(|part| part.to_string_lossy()).peekable();
    while let Some(fixed) =
        parts.next_if(|part| !is_pattern(part) || files.is(Kind::Folder, &top.join(&**part)))
    {
        top.push(&*fixed);
    }
    let parts: Vec<_> = parts.collect();
    let rest = parts.join("/");
    // In one folder there is no separator to cross, and globset then needs no regex for `*.md`.
    let matcher =
        GlobBuilder::new(&rest).literal_separator(parts.len() > 1 || rest.contains("**")).build();
    let matcher = matcher.and_then(|glob| GlobSet::new([glob])).map_err(|error| {
        Diagnostic::error(Code::InvalidGlob, format!("invalid glob: {}", error.kind()))
            .with_help("to match `[`, `{`, `*` or `?` itself, put it in brackets: `[[]`")
    })?;

    let Some(top) = files.find(&top)?.filter(|top| top.kind == Kind::Folder) else {
        let slip = if extend.optional { None } else { misspelt_folder(files, &top, scope) };
        return slip.map_or(Ok(Vec::new()), Err);
    };
    scope.ensure_contains(&top.path)?;
    let depth = if rest.contains("**") { usize::MAX } else { parts.len() };
    let walked = walk(files, &top.path, depth, scope)?.into_iter();
    let matching = walked.filter(|one| one.is_barred_folder || matcher.is_match(&one.relative));
    Ok(matching.map(|one| one.found).collect())
}

/// A glob may look in a folder that is yet to be made, but one next to a near namesake is a slip.
fn misspelt_folder(files: &Files, missing: &Path, scope: &ReadScope) -> Option<Diagnostic> {
    let outermost = missing.ancestors().take_while(|path| !files.is(Kind::Folder, path)).last()?;
    let typed = outermost.file_name()?.to_str()?;
    let siblings = scope.siblings(files, outermost);
    let folders = siblings.iter().filter(|(_, kind)| *kind == Kind::Folder);
    let names = folders.filter_map(|(name, _)| name.to_str());
    // Short names such as `v1` and `v2` differ by one letter on purpose.
    let meant =
        names.filter(|name| name.len() > 3 && edits_within(typed, name, 1).is_some()).min()?;
    let warning =
        Diagnostic::warning(Code::MisspeltFolder, format!("there is no folder {}", quoted(typed)));
    Some(warning.with_help(format!("did you mean {}?", quoted(meant))))
}
