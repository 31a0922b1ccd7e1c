//! A parsed layer, and the files that its `extends` lead to.

use std::cell::OnceCell;
use std::sync::Arc;

use super::{Loader, glob};
use crate::config::{Extend, Layer};
use crate::diagnostic::wording::quoted;
use crate::diagnostic::{Code, Diagnostic, Diagnostics, Result};
use crate::origin::{Origin, Source};
use crate::source::{Format, Found, Kind, builtin};

pub(super) struct Document {
    pub layer: Arc<Layer>,
    pub diagnostics: Diagnostics,
    targets: OnceCell<Targets>,
}

#[derive(Default)]
pub(super) struct Targets {
    pub all: Vec<Target>,
    pub diagnostics: Diagnostics,
}

pub(super) struct Target {
    pub found: Found,
    pub after: bool,
    pub named_at: Origin,
}

impl Document {
    pub fn parse(source: &Arc<Source>, format: Format) -> Arc<Self> {
        Document::of(|diagnostics| Layer::parse(source, format, diagnostics))
    }

    pub fn of(read: impl FnOnce(&mut Diagnostics) -> Layer) -> Arc<Self> {
        let mut diagnostics = Diagnostics::default();
        let layer = Arc::new(read(&mut diagnostics));
        Arc::new(Document { layer, diagnostics, targets: OnceCell::new() })
    }

    pub fn targets(&self, loader: &Loader) -> &Targets {
        self.targets.get_or_init(|| {
            let mut targets = Targets::default();
            for extend in &self.layer.extends {
                let named_at = &extend.path.origin;
                for found in resolve(loader, extend).unwrap_or_else(|error| vec![Err(error)]) {
                    match found {
                        Ok(found) => {
                            let named_at = named_at.clone();
                            targets.all.push(Target { found, after: extend.after, named_at });
                        }
                        Err(error) => targets.diagnostics.push(error.or_at(named_at, "named here")),
                    }
                }
            }
            targets
        })
    }
}

fn resolve(loader: &Loader, extend: &Extend) -> Result<Vec<Result<Found>>> {
    let (files, written) = (&loader.files, &extend.path);
    if let Some(name) = written.strip_prefix(builtin::PREFIX) {
        return Ok(vec![loader.builtin(name)]);
    }
    let declaring = &written.origin.source;
    let scope = loader.scope_of(declaring);
    let path = loader.beside(written);
    // A file that exists wins over reading its name as a glob: `notes [old].md`.
    let found = match files.find_named(&path)? {
        None => files.find(&path)?,
        named => named,
    };
    let mut hits = match found {
        Some(found) if found.kind == Kind::Folder => {
            let pattern = format!("{}/*", written.trim_end_matches('/'));
            return Err(Diagnostic::error(
                Code::MissingFile,
                format!("{} is a folder, not a file", quoted(written)),
            )
            .with_help(format!("for every file in it, write {}", quoted(&pattern))));
        }
        Some(found) => vec![Ok(found)],
        None if glob::is_pattern(written) => {
            let folder = declaring.folder().unwrap_or(&files.cwd);
            let mut hits = glob::expand(files, folder, extend, &scope)?;
            hits.retain(|hit| {
                !hit.as_ref().is_ok_and(|hit| Some(&hit.path) == declaring.path.as_ref())
            });
            hits
        }
        None if extend.optional => Vec::new(),
        None if loader.builtin(written).is_ok() => {
            let shipped = quoted(&format!("{}{}", builtin::PREFIX, written.value));
            return Err(loader
                .missing(written)
                .with_help(format!("the built-in one is {shipped}")));
        }
        None => return Err(loader.missing(written)),
    };
    for hit in &mut hits {
        if let Ok(found) = hit
            && let Err(refusal) = scope.ensure_contains(&found.path)
        {
            *hit = Err(refusal);
        }
    }
    Ok(hits)
}
