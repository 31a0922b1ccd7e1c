//! Globs in `extends`.

use std::path::{Path, PathBuf};

use globset::GlobBuilder;

use crate::diagnostic::wording::{edits_within, quoted};
use crate::diagnostic::{Code, Diagnostic, Result, is_slip};
use crate::source::{Files, Found, GlobSet, ReadScope, Walked, is_hidden, layout, walk_taking};
use crate::syntax::Format;
use crate::system::Kind;

pub(super) fn is_pattern(text: &str) -> bool {
    text.contains(['*', '?', '[', '{'])
}

/// The matching files, sorted by path.
pub(super) fn expand(
    files: &Files,
    from: &Path,
    pattern: &Path,
    is_optional: bool,
    scope: &ReadScope,
) -> Result<Vec<Result<Found>>> {
    // Only the folder that the pattern's fixed names lead to is searched.
    let mut top = PathBuf::from(from);

    let mut parts = pattern.iter().map(|part| part.to_string_lossy()).peekable();
    while let Some(part) = parts.peek()
        && (!is_pattern(part) || files.is(Kind::Folder, &top.join(&**part))?)
    {
        top.extend(parts.next().as_deref());
    }
    let parts: Vec<_> = parts.collect();
    let rest = parts.join("/");
    // In one folder there is no separator to cross, and globset then needs no regex for `*.md`.
    let glob =
        GlobBuilder::new(&rest).literal_separator(parts.len() > 1 || rest.contains("**")).build();
    let invalid = |cause: String| {
        Diagnostic::error(Code::InvalidGlob, format!("invalid glob: {cause}"))
            .with_help("to match `[`, `{`, `*` or `?` itself, put it in brackets: `[[]`")
    };
    let glob = glob.map_err(|error| invalid(error.kind().to_string()))?;
    let matcher =
        GlobSet::new([glob]).map_err(|_| invalid("it is too long, or nested too deeply".into()))?;

    let Some(top) = files.find(&top)?.filter(|top| top.kind == Kind::Folder) else {
        let slip =
            || misspelt_folder(files, &top, scope).or_else(|| one_folder_up(files, from, &top));
        let slip = if is_optional { None } else { slip() };
        return slip.map_or(Ok(Vec::new()), Err);
    };
    scope.ensure_contains(&top)?;
    let depth = if rest.contains("**") { usize::MAX } else { parts.len() };
    let last = parts.last().map(|part| part.to_ascii_lowercase()).unwrap_or_default();
    let takes = |name: &Path, is_folder: bool| match is_folder {
        true => !is_hidden(name),
        false => Format::of(name).is_some() && (!is_hidden(name) || is_named_dotfile(name, &last)),
    };
    let walked = walk_taking(files, &top.path, depth, scope, takes)?.into_iter();
    let matching = walked.filter(|one| one.is_barred_folder || matcher.is_match(&one.relative));
    let hits: Vec<_> = matching.map(|one| one.found).collect();
    if !hits.is_empty() {
        return Ok(hits);
    }
    // As in a shell, a hidden name matches only a part that starts with a dot, so `.gitkeep` is
    // nobody's loss.
    let dotted: Vec<_> = parts.iter().filter(|part| part.starts_with('.')).collect();
    let is_seen = |name: &Path, is_folder: bool| match is_folder {
        _ if !is_hidden(name) => true,
        true => dotted.iter().any(|part| Path::new(&***part) == name),
        false => last.starts_with('.'),
    };
    let all = walk_taking(files, &top.path, depth, scope, is_seen).unwrap_or_default();
    let first = all.iter().find(|one| !one.is_barred_folder && matcher.is_match(&one.relative));
    Ok(first.map(|one| Err(passed_over(files, &top.path, one))).into_iter().collect())
}

/// Whether it is a file such as `.cursorrules`, which has no other name, and the pattern names it.
fn is_named_dotfile(name: &Path, pattern: &str) -> bool {
    name.extension().is_none() && pattern.contains(&name.to_string_lossy().to_ascii_lowercase())
}

fn passed_over(files: &Files, top: &Path, first: &Walked) -> Diagnostic {
    let shown = quoted(&files.show(&top.join(&first.relative)));
    let help = if first.relative.iter().any(|name| is_hidden(Path::new(name))) {
        "a glob skips hidden names: write out the path as far as the hidden name"
    } else {
        "promptc does not know this extension: rename the file to .md or .txt, or make it an entry's `file`"
    };
    let message = format!("this glob matches only files that are passed over, such as {shown}");
    Diagnostic::error(Code::FilePassedOver, message).with_help(help)
}

/// A persona's paths start from `personas/`, and are easily written as if from the workspace.
fn one_folder_up(files: &Files, from: &Path, missing: &Path) -> Option<Diagnostic> {
    let typed = missing.strip_prefix(from).ok().filter(|typed| !typed.starts_with(".."))?;
    let above = from.parent().filter(|_| from.ends_with(layout::PERSONAS))?;
    files.is(Kind::Folder, &above.join(typed)).ok()?.then(|| {
        let typed = typed.to_string_lossy();
        Diagnostic::error(
            Code::MisspeltFolder,
            format!("there is no folder {} beside this file", quoted(&typed)),
        )
        .with_help(format!(
            "a path starts from its own file: write {}",
            quoted(&format!("../{typed}"))
        ))
    })
}

/// A glob may look in a folder that is yet to be made, but one next to a near namesake is a slip.
pub(super) fn misspelt_folder(
    files: &Files,
    missing: &Path,
    scope: &ReadScope,
) -> Option<Diagnostic> {
    let outermost = missing
        .ancestors()
        .take_while(|path| matches!(files.is(Kind::Folder, path), Ok(false)))
        .last()?;
    let typed = outermost.file_name()?.to_str()?;
    let siblings = scope.siblings(files, outermost);
    let folders = siblings.iter().filter(|(_, kind)| *kind == Kind::Folder);
    let names = folders.filter_map(|(name, _)| name.to_str());
    let slip = names.clone().filter(|name| *name != typed && is_slip(typed, name)).min();
    // `roles` may be meant beside `rules`, so that is only worth a hint. `v1` beside `v2` is not.
    let meant = slip.or_else(|| {
        names.filter(|name| name.len() > 3 && edits_within(typed, name, 1).is_some()).min()
    })?;
    let error =
        Diagnostic::error(Code::MisspeltFolder, format!("there is no folder {}", quoted(typed)))
            .with_help(format!("did you mean {}? If not, make the folder", quoted(meant)));
    Some(if slip.is_some() { error } else { error.into_warning() })
}
