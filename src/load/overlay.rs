//! What one `--cfg` argument stands for.

use std::path::{Component, Path, is_separator};
use std::sync::Arc;

use super::document::Document;
use super::search::Hit;
use super::unknown_name::{Asker, unknown_name};
use super::{Root, Search, Session, ensure_links_stay_inside, fabric, inline};
use crate::config::{Assignment, Layer};
use crate::diagnostic::wording::quoted;
use crate::diagnostic::{Code, Diagnostic, Diagnostics, Result};
use crate::origin::{Located, Source};
use crate::source::{Found, builtin, layout, may_leave_folder};
use crate::syntax::{EXTENSIONS, Format};
use crate::system::Kind;
use crate::text::Text;

#[derive(Clone, Debug)]
pub enum Overlay {
    /// From the command line: JSON, a path, an assignment or a name.
    Typed(String),
    /// From `--text`.
    Literal(String),
    /// The forms of `Typed`, from a generator's `prompt`, and so bound by what its file may read.
    Declared(Located<Text>),
    /// Only ever a name, and never one that leads out of the folders that are searched.
    Name(String),
    /// The same from an application, and so only of a persona, of knowledge or under a load path.
    Requested(String),
    /// A file that has been found, and held to the read boundary, with its name as users see it.
    File(String, Found),
    /// The same for a source of a build, after those that it is an overlay on.
    Files(String, Vec<Found>),
    /// JSON that comes with an application's request.
    Inline(Arc<Source>),
}

impl Overlay {
    pub fn written(&self) -> &str {
        match self {
            Overlay::Typed(text)
            | Overlay::Literal(text)
            | Overlay::Name(text)
            | Overlay::Requested(text)
            | Overlay::File(text, _)
            | Overlay::Files(text, _) => text,
            Overlay::Declared(text) => text,
            Overlay::Inline(source) => &source.text,
        }
    }

    fn unknown(&self, search: &Search<'_>) -> Diagnostic {
        let error = |asker| unknown_name(search, self.written(), asker);
        match self {
            Overlay::Typed(_) => error(Asker::CommandLine),
            Overlay::Requested(_) => error(Asker::Application),
            Overlay::Declared(written) => error(Asker::File).at(&written.origin, "named here"),
            _ => error(Asker::File),
        }
    }

    /// The files that it names, one for each root that has it.
    pub fn paths(&self, search: &Search<'_>) -> Result<Vec<String>> {
        let hits = self.look_up(search)?;
        Ok(hits.iter().map(|(_, document)| document.layer.source.name.clone()).collect())
    }

    /// One that is there but cannot be read is not missing.
    pub fn is_missing(&self, search: &Search<'_>) -> bool {
        self.look_up(search).is_ok_and(|hits| hits.is_empty())
    }

    /// What it stands for, which is never nothing. A name that a person gives, and that the workspace
    /// lacks, is that of a built-in file. One in a file says `builtin:`, so that a slip cannot.
    pub fn resolve(&self, search: &Search<'_>, warnings: &mut Diagnostics) -> Result<Vec<Hit>> {
        let hits = self.look_up(search)?;
        if !hits.is_empty() {
            return Ok(hits);
        }
        let name = self.written();
        let builtin = search
            .session
            .files
            .find_builtin(name)
            .ok()
            .filter(|_| matches!(self, Overlay::Typed(_) | Overlay::Requested(_)));
        let found = builtin.ok_or_else(|| self.unknown(search))?;
        let full = quoted(&format!("{}{name}", builtin::PREFIX));
        let message = format!("this workspace has no {}, so {full} is used", quoted(name));
        warnings.push(
            Diagnostic::warning(Code::BuiltinUsed, message)
                .with_help(format!("write {full} to say so")),
        );
        Ok(vec![(Root::Builtin, search.session.document(&found)?)])
    }

    fn look_up(&self, search: &Search<'_>) -> Result<Vec<Hit>> {
        let session = search.session;
        match self {
            // `.promptc/` holds someone's private text, and other hidden names may hold secrets.
            Overlay::Requested(name)
                if name.split(is_separator).any(|part| part.starts_with('.')) =>
            {
                let message = format!("no persona or overlay is named {}", quoted(name));
                let help = "a request's name has no part that starts with a dot: write it as `promptc list` does";
                Err(Diagnostic::error(Code::UnknownName, message).with_help(help))
            }
            Overlay::Name(name) | Overlay::Requested(name) if may_leave_folder(Path::new(name)) => {
                Ok(Vec::new())
            }
            Overlay::Name(name) => search.find(name),
            Overlay::Requested(name) => {
                search.find_for_request(name)?.into_iter().map(unquoted).collect()
            }
            Overlay::Literal(text) => {
                let layer = Layer::literal(&Source::argument("--text", text));
                Ok(vec![(Root::Workspace, Document::of(|_| layer))])
            }
            Overlay::Inline(source) => Ok(vec![(Root::Workspace, inline::read(source)?)]),
            Overlay::File(_, found) => Ok(vec![(Root::Workspace, session.document(found)?)]),
            Overlay::Files(_, all) => {
                all.iter().map(|found| Ok((Root::Workspace, session.document(found)?))).collect()
            }
            Overlay::Typed(argument) => {
                let hits = by_form(search, argument, || typed_file(session, argument))?;
                // As in JP, `@` says that the rest is a path or a name, whatever it looks like.
                match argument.strip_prefix('@').map(str::trim).filter(|_| hits.is_empty()) {
                    Some(path) => match typed_file(session, path)? {
                        Some(document) => Ok(vec![(Root::Workspace, document)]),
                        None => search.find(path),
                    },
                    None => Ok(hits),
                }
            }
            Overlay::Declared(written) => {
                let as_file = || declared_file(session, written);
                let hits = if may_leave_folder(Path::new(written.as_str())) && as_file()?.is_none()
                {
                    Err(session.missing_file(written))
                } else {
                    by_form(search, written, as_file)
                };
                hits.map_err(|error| error.or_at(&written.origin, "named here"))
            }
        }
    }
}

/// A request can name a data file, such as `knowledge/prices.yaml`, and a fault would quote it. So
/// outside `personas/`, a file that says nothing of a prompt gives only the code of its fault.
fn unquoted(hit: Hit) -> Result<Hit> {
    let Document { layer, diagnostics, .. } = &*hit.1;
    let name = &layer.source.name;
    let is_markdown = Format::of(Path::new(name)).is_some_and(|format| !format.is_data());
    let is_prompt = is_markdown
        || layer.affects_entries()
        || Path::new(name).iter().any(|part| part == layout::PERSONAS);
    // Unknown keys are only warnings, and they too are the file's own words.
    let has_settings = layer.settings.is_some() || !layer.extends.is_empty();
    let fault = diagnostics.iter().find(|fault| fault.is_error() || !has_settings);
    let Some(code) = fault.filter(|_| !is_prompt).map(|fault| fault.code) else { return Ok(hit) };
    Err(Diagnostic::error(code, format!("{name} cannot be read as a prompt file"))
        .with_help("`promptc render` with its name says why"))
}

/// Takes the first form that fits: JSON, a file, an assignment, a name.
fn by_form(
    search: &Search<'_>,
    argument: &str,
    as_file: impl FnOnce() -> Result<Option<Arc<Document>>>,
) -> Result<Vec<Hit>> {
    let source = Source::argument("--cfg", argument);
    let is_path =
        argument.contains(std::path::is_separator) || Format::of(Path::new(argument)).is_some();
    let document = if argument.trim_start().starts_with('{') {
        Document::parse(&source, Format::Json)
    } else if is_path && let Some(document) = as_file()? {
        document
    } else if let Some(assignment) = Assignment::split(&source) {
        Document::of(|diagnostics| assignment.into_layer(diagnostics))
    } else {
        return search.find(argument);
    };
    Ok(vec![(Root::Workspace, document)])
}

fn declared_file(session: &Session<'_>, written: &Located<Text>) -> Result<Option<Arc<Document>>> {
    let Some(found) = session.files.find_named(&session.snapshot.path_of(written))? else {
        return Ok(None);
    };
    session.scope_of(&written.origin.source).ensure_contains(&found)?;
    session.document(&found).map(Some)
}

fn typed_file(session: &Session<'_>, argument: &str) -> Result<Option<Arc<Document>>> {
    let (typed, files) = (Path::new(argument), session.files);
    let path = files.cwd.join(typed);
    if may_leave_folder(typed) && fabric::prompt_named(files, &path)?.is_some() {
        return typed_file(session, &typed.join(layout::PATTERN_FILE).to_string_lossy());
    }
    let found = match files.find(&path) {
        _ if typed == Path::new("/dev/stdin") => None,
        // `../other/persona` says where it is, so it needs no extension and no search.
        Ok(None) if may_leave_folder(typed) => files.find_named(&path)?,
        Ok(None) if typed.starts_with(Component::CurDir) => files
            .find_named(&path)?
            .filter(|found| session.snapshot.home_scope().ensure_contains(found).is_ok()),
        other => other?,
    };
    // A path that leads nowhere is tried as a name next, and is held to the boundary there.
    let is_there = files.kind_now(&path)?.is_some();
    if found.as_ref().map_or(is_there, |found| found.kind != Kind::Folder) {
        ensure_links_stay_inside(session.snapshot, &path)?;
    }
    if let Some(found) = &found
        && !files.is(Kind::File, &path)?
    {
        for name in EXTENSIONS.map(|(extension, _)| path.with_added_extension(extension)) {
            if files.find(&name)?.is_some_and(|there| there.path == found.path) {
                ensure_links_stay_inside(session.snapshot, &name)?;
            }
        }
    }
    match found {
        Some(Found { kind: Kind::Folder, .. }) => Ok(None),
        Some(found) if found.kind == Kind::File => {
            let its_workspace =
                layout::workspace_around(files, found.path.parent().unwrap_or(&found.path))?;
            if let Some(folder) = its_workspace.filter(|_| !session.snapshot.options.is_migrating) {
                layout::ensure_no_migration(files, &folder)?;
            }
            session.document(&found).map(Some)
        }
        _ => {
            let Some(source) = files.read_typed(typed)? else { return Ok(None) };
            session.count(&source)?;
            Ok(Some(Document::parse(&source, Format::of(typed).unwrap_or(Format::Toml))))
        }
    }
}
