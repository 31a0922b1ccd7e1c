//! Reads all that a Jinja file can reach, as Jinja2's file loader would find it.

use std::path::Path;
use std::sync::Arc;

use super::fault;
use super::links::Links;
use super::parsed::{File, Part, Template, locate, with_including_tag};
use super::sandbox::linked::{Folder, Route, Routes, Unit, normalised, surveyed};
use crate::diagnostic::wording::grouped;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::limits;
use crate::load::Session;
use crate::origin::Source;
use crate::source::{is_hidden, walk_taking, with_slashes};
use crate::syntax::Format;
use crate::system::Kind;
use crate::text::Text;

/// The files of one template, so far.
#[derive(Default)]
pub struct Loader {
    pub files: Vec<File>,
    /// What each name led to: `None` if to nothing.
    pub read: Vec<Option<Arc<Source>>>,
    /// The texts that are compiled apart, and where each was written.
    units: Vec<Unit>,
    parts: Vec<Vec<Part>>,
    folders: Vec<Folder>,
}

impl Loader {
    /// Adds one of promptc's own templates, with its includes in place. Returns its number.
    pub fn add_own(&mut self, text: String, parts: Vec<Part>) -> Result<usize> {
        let text = Text::from(text);
        let unit = surveyed(Unit::new(self.units.len(), text.clone(), None)).map_err(|error| {
            let whole = Template::alone(self.files[0].text.origin.holding(text));
            let (files, parts) = (self.files.clone(), parts.clone());
            fault::malformed_in(&error, &Template { files, parts, ..whole })
        })?;
        self.units.push(unit);
        self.parts.push(parts);
        Ok(self.units.len() - 1)
    }

    /// Adds a Jinja file, with all that it names from its own folder. Returns its number.
    pub fn add_jinja(&mut self, file: File, session: &Session<'_>) -> Result<usize> {
        let top = Arc::clone(&file.text.origin.source);
        if let Some(known) = self.folders.iter().find(|it| it.overlay == top.name) {
            return Ok(known.first);
        }
        let first = self.add_to_folder(file)?;
        let mut folder = Folder { overlay: top.name.clone(), first, ..Folder::default() };
        let own_name = top.path.as_deref().and_then(|path| path.file_name()?.to_str());
        folder.routes.extend(own_name.map(|name| (name.to_owned(), Route::File(first))));
        let (mut next, mut is_listed) = (first, false);
        while let Some(Unit { survey, .. }) = self.units.get(next) {
            let written = survey.references.iter().filter_map(|it| normalised(&it.name));
            let mut names = Vec::from_iter(written);
            if let Some(tag) = survey.computed_at.clone().filter(|_| !is_listed) {
                let tag = locate(&self.files[self.parts[next][0].file].text, tag);
                let at = |error: Diagnostic| error.at(&tag, "this can choose any Jinja file there");
                names.extend(list(&top, &mut folder, session).map_err(at)?);
                is_listed = true;
            }
            for name in names {
                if folder.routes.contains_key(&name) {
                    continue;
                }
                let route = match self.route(&name, &top, session) {
                    Err(error) if session.is_over_limit() => return Err(error),
                    other => other.unwrap_or_else(|fault| Route::Refused(Box::new(fault))),
                };
                folder.routes.insert(name, route);
                ensure_few(&folder)?;
            }
            next += 1;
        }
        self.folders.push(folder);
        Ok(first)
    }

    pub fn is_linked(&self) -> bool {
        !self.units.is_empty()
    }

    /// A run starts with the unit `main`, so its text comes first.
    pub fn into_linked(self, main: usize) -> Template {
        let (mut text, mut parts) = (String::new(), Vec::new());
        let mut starts = vec![0; self.units.len()];
        for unit in [main].into_iter().chain((0..starts.len()).filter(|unit| *unit != main)) {
            // Without this, a file that ends in `{` would run into the next.
            text.extend((unit != main).then_some('\n'));
            starts[unit] = text.len();
            let moved = |part: &Part| Part { start: part.start + text.len(), ..part.clone() };
            parts.extend(self.parts[unit].iter().map(moved));
            text += &self.units[unit].written;
        }
        let routes = Routes { units: self.units.into(), folders: self.folders };
        let whole = Template::alone(self.files[0].text.origin.holding(text.into()));
        let links = Some(Arc::new(Links::new(routes, starts, main)));
        Template { files: self.files, parts, included: self.read, links, ..whole }
    }

    fn add_to_folder(&mut self, file: File) -> Result<usize> {
        let (text, at) = (file.text.clone(), self.files.len());
        self.files.push(file);
        let unit = Unit::new(self.units.len(), text.value.clone(), Some(self.folders.len()));
        let refused = |error| with_including_tag(fault::malformed(&error, &text), &self.files, at);
        self.units.push(surveyed(unit).map_err(refused)?);
        self.parts.push(vec![Part { start: 0, file: at, range: 0..text.len(), is_tag: false }]);
        Ok(self.units.len() - 1)
    }

    fn route(&mut self, name: &str, top: &Arc<Source>, session: &Session<'_>) -> Result<Route> {
        // To the loader, a leading `~` is a name like any other.
        let path = top.at(0..0).holding(Text::from(format!("./{name}")));
        let source = session.include(&path).map_err(|mut error| {
            error.places.retain(|it| !Arc::ptr_eq(&it.origin.source, top));
            error
        })?;
        self.read.push(source.clone());
        let Some(source) = source else { return Ok(Route::Missing) };
        let unit = self.add_to_folder(File { text: source.whole_text(), included_at: None })?;
        // Its names would be looked up in our folder, with our right to read.
        let (scope, survey) = (session.scope_of(&source), &self.units[unit].survey);
        if scope.is_package()
            && scope.project() != session.scope_of(top).project()
            && (survey.computed_at.is_some() || !survey.references.is_empty())
        {
            self.units.pop();
            self.parts.pop();
            let message = format!("{} is a package's, and would load your files", source.name);
            let help = "name it as an overlay of its own";
            return Err(Diagnostic::error(Code::OutsideProject, message).with_help(help));
        }
        Ok(Route::File(unit))
    }
}

fn ensure_few(folder: &Folder) -> Result<()> {
    if folder.routes.len() <= limits::INCLUDES {
        return Ok(());
    }
    let most = grouped(limits::INCLUDES);
    let message = format!("{} can reach more than the limit of {most} files", folder.overlay);
    Err(Diagnostic::error(Code::TooLarge, message).with_help("give it a folder with fewer files"))
}

/// The names of the Jinja files in and under the overlay's folder.
fn list(overlay: &Source, folder: &mut Folder, session: &Session<'_>) -> Result<Vec<String>> {
    let (files, scope) = (session.files, session.scope_of(overlay));
    let top = overlay.folder().unwrap_or(&files.cwd);
    let takes = |name: &Path, is_folder| {
        !is_hidden(name) && (is_folder || Format::of(name) == Some(Format::Jinja))
    };
    let mut names = Vec::new();
    for walked in walk_taking(files, top, usize::MAX, &scope, takes)? {
        let name = with_slashes(&walked.relative);
        match walked.found {
            Ok(_) => names.push(name),
            Err(fault) => _ = folder.routes.insert(name, Route::Refused(Box::new(fault))),
        }
    }
    // The walk enters each folder once, so a link to one of them has none of its files yet.
    let parents = names.iter().flat_map(|name| Path::new(name).ancestors().skip(1));
    let mut again = Vec::new();
    for parent in std::collections::BTreeSet::from_iter(parents) {
        let Some(real) = files.find(&top.join(parent))? else { continue };
        for (link, _) in files.list(&real.path)?.iter().filter(|(_, kind)| *kind == Kind::Link) {
            let Ok(Some(target)) = files.find(&real.path.join(link)) else { continue };
            let Ok(inside) = target.path.strip_prefix(top) else { continue };
            if target.kind == Kind::Folder && !is_hidden(Path::new(link)) {
                let held = names.iter().filter_map(|it| Path::new(it).strip_prefix(inside).ok());
                let held = held.take(limits::INCLUDES.saturating_sub(again.len()));
                again.extend(held.map(|name| with_slashes(&parent.join(link).join(name))));
            }
        }
    }
    names.append(&mut again);
    Ok(names)
}
