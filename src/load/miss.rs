//! The error for a name that is found nowhere: where it was looked for, and what was likely meant.

use std::path::Path;

use super::{Listing, Loader, Overlay};
use crate::diagnostic::wording::{closest, listed, quoted};
use crate::diagnostic::{Code, Diagnostic};
use crate::source::{EXTENSIONS, Format, Kind, builtin};

const SUGGESTIONS: usize = 3;

impl Loader {
    pub(super) fn no_such_name(&self, overlay: &Overlay) -> Diagnostic {
        let name = overlay.written();
        let mut error = Diagnostic::error(
            Code::UnknownName,
            format!("no persona or overlay is named {}", quoted(name)),
        );
        if let Overlay::Declared(written) = overlay {
            error = error.at(&written.origin, "named here");
        }
        let meant = self.names_close_to(name);
        if !meant.is_empty() {
            error = error
                .with_help(format!("did you mean {}?", listed(meant.iter().take(SUGGESTIONS))));
        }
        if self.builtin(name).is_ok() {
            let shipped = quoted(&format!("{}{name}", builtin::PREFIX));
            error = error.with_help(format!("inside a workspace, the built-in one is {shipped}"));
        } else if self.files.is(Kind::Folder, &self.files.cwd.join(name)) && !name.is_empty() {
            error = error.with_help("that is a folder: name a file in it");
        } else if name.contains(' ') && matches!(overlay, Overlay::Typed(_)) {
            error =
                error.with_help("to add it as text, put `assistant.system_prompts+=` before it");
        }
        let shelves = self.shelves();
        let real = shelves.iter().filter_map(|shelf| self.files.find(&shelf.folder).ok()?);
        let mut places: Vec<String> = real.map(|found| self.files.show(&found.path)).collect();
        places.push("the current folder".into());
        places.extend(self.workspace().is_none().then(|| "the built-in library".into()));
        let extensions = EXTENSIONS.map(|(extension, _)| extension).join(" ");
        error
            .with_help(format!("looked in: {}", places.join(", ")))
            .with_help(format!("with the extensions: {extensions}"))
            .with_help("`promptc list` shows what can be named")
    }

    /// By last name alone, so that a wrong folder or extension is forgiven too.
    fn names_close_to(&self, name: &str) -> Vec<String> {
        let catalog = self.catalog(Listing::Everything).unwrap_or_default();
        let typed = match Format::of(Path::new(name)).and(name.rsplit_once('.')) {
            Some((stem, _)) => last_name(stem),
            None => last_name(name),
        };
        let near = closest(typed, catalog.iter().map(|listed| last_name(&listed.name)));
        let named = |last| catalog.iter().filter(move |listed| last_name(&listed.name) == last);
        let candidates = std::iter::once(typed).chain(near).take(1 + SUGGESTIONS);
        let mut meant: Vec<String> =
            candidates.flat_map(named).map(|listed| listed.name.clone()).collect();
        meant.dedup();
        meant
    }
}

fn last_name(name: &str) -> &str {
    name.rsplit('/').next().unwrap_or_default()
}
