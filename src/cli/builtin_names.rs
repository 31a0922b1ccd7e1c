//! On the command line, a name that a workspace lacks stands for the built-in file of that name.
//!
//! The name is rewritten before anything is compiled, so the engine never falls back, and both
//! sides of a `diff --rev` agree on what it means.

use indexmap::IndexSet;

use super::Console;
use crate::diagnostic::wording::quoted;
use crate::load::Overlay;
use crate::request::Request;
use crate::source::builtin;
use crate::workspace::Workspace;

/// Rewrites each of the request's overlays, and each of `others`, that none of `views` has.
pub(super) fn fall_back<'a>(
    request: &'a mut Request,
    others: impl IntoIterator<Item = &'a mut String>,
    views: &[&Workspace],
    console: &Console,
) {
    let typed = request.selection.overlays.iter_mut().filter_map(|overlay| match overlay {
        Overlay::Typed(argument) => Some(argument),
        _ => None,
    });
    let mut notes = IndexSet::new();
    for name in typed.chain(others) {
        let is_only_builtin = |view: &&Workspace| {
            view.files().find_builtin(name).is_ok() && view.lacks(&Overlay::Typed(name.clone()))
        };
        if views.iter().all(is_only_builtin) {
            let full = format!("{}{name}", builtin::PREFIX);
            notes.insert(format!(
                "note: this workspace has no {}, so {} is used",
                quoted(name),
                quoted(&full)
            ));
            *name = full;
        }
    }
    notes.iter().for_each(|note| console.note(note));
}
