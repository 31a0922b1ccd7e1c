//! Which file a name leads to. All are read beforehand, so a run never touches the disk.

use std::path::Path;
use std::sync::Arc;

use indexmap::IndexMap;

use super::unit::Unit;
use crate::diagnostic::wording::quoted;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::syntax::Format;

pub struct Routes {
    pub units: Arc<[Unit]>,
    pub folders: Vec<Folder>,
}

/// The folder of a Jinja overlay, as Jinja2's file loader would see it.
#[derive(Clone, Default)]
pub struct Folder {
    /// The overlay's name.
    pub overlay: String,
    /// Its number among the units.
    pub first: usize,
    pub routes: IndexMap<String, Route>,
}

#[derive(Clone)]
pub enum Route {
    File(usize),
    Missing,
    /// It fails only if a run gets there, as in Jinja2. For a folder, so does all that it holds.
    Refused(Box<Diagnostic>),
}

/// Without empty parts and `.`. The loader finds no name that has `..`.
pub fn normalised(name: &str) -> Option<String> {
    let parts = Vec::from_iter(name.split('/').filter(|part| !matches!(*part, "" | ".")));
    (!parts.contains(&"..")).then(|| parts.join("/"))
}

impl Folder {
    /// `None` if there is no such file.
    pub fn find(&self, name: &str, is_computed: bool) -> Result<Option<usize>> {
        let Some(name) = normalised(name) else { return Ok(None) };
        let is_hidden = name.split('/').any(|part| part.starts_with('.'));
        if is_computed && (is_hidden || Format::of(Path::new(&name)) != Some(Format::Jinja)) {
            let message = format!("a computed name cannot reach {}", quoted(&name));
            return Err(Diagnostic::error(Code::InvalidTemplate, message).with_help(
                "it chooses among the .j2, .jinja and .jinja2 files that are not hidden: rename the file, or write its name out",
            ));
        }
        let mut upwards = std::iter::successors(Some(&*name), |it| Some(it.rsplit_once('/')?.0));
        match upwards.find_map(|path| self.routes.get_key_value(path)) {
            Some((path, Route::File(index))) if *path == name => Ok(Some(*index)),
            Some((_, Route::Refused(fault))) => Err(Diagnostic::clone(fault)),
            _ => Ok(None),
        }
    }

    pub fn missing(&self, names: &[&str]) -> Diagnostic {
        let shown = Vec::from_iter(names.iter().map(|name| quoted(name))).join(" or ");
        let shown = if names.is_empty() { "a file in an empty list" } else { &shown };
        let files = self.routes.iter().filter(|(_, route)| matches!(route, Route::File(_)));
        Diagnostic::error(Code::MissingFile, format!("cannot find {shown}"))
            .suggest(names.first().unwrap_or(&""), files.map(|(name, _)| name.as_str()))
            .with_help(format!(
                "a name starts from the folder of {}, and has no `..`",
                self.overlay
            ))
    }
}
