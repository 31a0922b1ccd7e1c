//! Advice for an `extends` that holds a name, as `--cfg` takes it, where a path belongs.

use std::path::Path;

use super::{Root, Search};
use crate::config::Layer;
use crate::diagnostic::wording::quoted;
use crate::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::source::{may_leave_folder, path_from};

/// The faults of `layer`'s `extends` with that advice, if any of them needs it.
pub(super) fn advised(
    search: &Search<'_>,
    layer: &Layer,
    faults: &Diagnostics,
) -> Option<Diagnostics> {
    let better = |fault| with_path(search, layer, fault);
    faults.iter().find_map(better)?;
    Some(faults.iter().map(|fault| better(fault).unwrap_or_else(|| fault.clone())).collect())
}

/// The same error with the path to write, if it is about such a name in `layer`.
fn with_path(search: &Search<'_>, layer: &Layer, error: &Diagnostic) -> Option<Diagnostic> {
    let (session, own) = (search.session, layer.source.path.as_deref()?);
    let place = error.places.first().filter(|_| error.code == Code::MissingFile)?;
    let name = &layer.extends.iter().find(|it| it.path.origin.span == place.origin.span)?.path;
    if may_leave_folder(Path::new(name.as_str())) {
        return None;
    }
    let hits = search.find(name).ok()?;
    let others = hits.iter().rev().filter(|(root, _)| *root != Root::Builtin);
    let path =
        others.filter_map(|(_, it)| it.layer.source.path.as_deref()).find(|it| *it != own)?;
    let found = session.files.find(path).ok()??;
    Some(error.clone().with_help(match session.scope_of(&layer.source).ensure_contains(&found) {
        Ok(()) => format!(
            "`extends` takes a path, not a name: write `{}`", path_from(own.parent()?, path)
        ),
        Err(_) => format!(
            "the name {} means a file that this one may not read: copy it here, or name both in the command",
            quoted(name)
        ),
    }))
}
