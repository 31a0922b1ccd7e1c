//! Tells a persona from a Jinja file that lies among them and that a template loads. Such a
//! partial may need that template's variables and folder, so it cannot be tried on its own.

use std::path::{Path, PathBuf};

use foldhash::{HashMap, HashSet};

use crate::diagnostic::Result;
use crate::load::{Listing, Overlay, Session, names_of};
use crate::request::Request;
use crate::syntax::Format;
use crate::template::Script;
use crate::workspace::Workspace;

/// The names of the personas, but for the partials.
pub fn whole_personas(workspace: &Workspace) -> Result<Vec<String>> {
    let listed = workspace.catalog(Listing::Personas)?;
    let mut names = names_of(&listed);
    if listed.iter().all(|one| one.path().and_then(Format::of) != Some(Format::Jinja)) {
        return Ok(names);
    }
    let mut by_name: HashMap<&str, Vec<Option<&Path>>> = HashMap::default();
    for one in &listed {
        by_name.entry(&one.name).or_default().push(one.path());
    }
    let is_among = |name: &str, paths: &HashSet<&PathBuf>| {
        by_name.get(name).into_iter().flatten().all(|path| {
            let jinja = path.filter(|path| Format::of(path) == Some(Format::Jinja));
            jinja.is_some_and(|path| paths.contains(&path.to_owned()))
        })
    };
    let loads = Vec::from_iter(names.iter().map(|name| loaded_by(name, workspace)));
    let loaded: HashSet<&PathBuf> = loads.iter().flatten().collect();
    // Files that only load each other stay, or nothing would try them.
    let tops = names.iter().zip(&loads).filter(|(name, _)| !is_among(name, &loaded));
    let mut partials: HashSet<&PathBuf> = tops.flat_map(|(_, paths)| paths).collect();
    let of_base = files_loaded(&Request::default(), workspace);
    partials.extend(&of_base);
    names.retain(|name| !is_among(name, &partials));
    Ok(names)
}

fn loaded_by(persona: &str, workspace: &Workspace) -> Vec<PathBuf> {
    files_loaded(&Request::default().with([Overlay::Name(persona.to_owned())]), workspace)
}

fn files_loaded(request: &Request, workspace: &Workspace) -> Vec<PathBuf> {
    let (steps, session) = (workspace.outline(request).steps, Session::new(&workspace.snapshot));
    let mut paths = Vec::new();
    for entry in steps.iter().flat_map(|step| step.layer.entries()) {
        for script in Script::all_in(entry, &session) {
            paths.extend(script.code.linked_files().filter_map(|file| file.path.clone()));
        }
    }
    paths
}
