//! The error for a name that is found nowhere: where it was looked for, and what was likely meant.

use std::path::Path;

use super::{Listing, Search, catalog, in_package};
use crate::diagnostic::wording::{closest, listed, quoted, shell_word};
use crate::diagnostic::{Code, Diagnostic};
use crate::source::{builtin, layout};
use crate::syntax::{EXTENSIONS, Format};
use crate::system::Kind;

const SUGGESTIONS: usize = 3;

/// Who gave a name. That decides which advice can be followed.
#[derive(Clone, Copy, PartialEq)]
pub enum Asker {
    CommandLine,
    File,
    Application,
}

pub fn unknown_name(search: &Search<'_>, name: &str, asker: Asker) -> Diagnostic {
    let (files, packages) = (search.session.files, search.session.snapshot.packages());
    // The name may well be in the copy that is missing.
    if let Some(fault) = packages.faults().next() {
        return fault.clone();
    }
    let mut error = Diagnostic::error(
        Code::UnknownName,
        format!("no persona or overlay is named {}", quoted(name)),
    );

    let is_requested = asker == Asker::Application;
    let meant = names_close_to(
        search,
        name,
        if is_requested { Listing::Requestable } else { Listing::Everything },
    );
    if !meant.is_empty() {
        error =
            error.with_help(format!("did you mean {}?", listed(meant.iter().take(SUGGESTIONS))));
    }
    if let Some((package, _)) = packages.split(name, None) {
        return error.with_help(format!("`promptc list {}:` shows what it has", package.item.name));
    }
    if let Some(help) = in_package::help_for_prefix(search.session, name, None) {
        error = error.with_help(help);
    }
    for extension in ["mdc", "markdown"].iter().filter(|_| asker == Asker::CommandLine) {
        if files.is(Kind::File, &files.cwd.join(format!("{name}.{extension}"))).unwrap_or(false) {
            error = error.with_help(format!(
                "write its extension too: {}",
                quoted(&format!("{name}.{extension}"))
            ));
        }
    }
    if files.find_builtin(name).is_ok() {
        let shipped = quoted(&format!("{}{name}", builtin::PREFIX));
        error = error.with_help(format!("inside a workspace, the built-in one is {shipped}"));
    } else if files.is(Kind::Folder, &files.cwd.join(name)).unwrap_or(false) && !name.is_empty() {
        error = error.with_help("that is a folder: name a file in it");
    } else if name.contains(' ') && asker == Asker::CommandLine {
        error = error.with_help("to add it as text, put `-t` before it");
    }
    if !search.session.snapshot.options.hidden.is_empty() {
        error = error.with_help("your user root and private root are left out here");
    }
    if is_requested {
        return error.with_help(
            "a request names only what is in personas/, knowledge/ or the `config_load_paths`",
        );
    }
    if let Some(inner) = layout::workspace_below(files, &files.cwd)
        .filter(|_| search.session.snapshot.workspace().is_none())
    {
        let flag = format!("-C {}", shell_word(&files.show(&inner)));
        error = error.with_help(format!("there is a workspace one folder down: pass `{flag}`"));
    }
    let real = search.dirs.iter().filter_map(|dir| files.find(&dir.folder).ok()?);
    let mut places: Vec<String> = real.map(|found| files.show(&found.path)).collect();
    if search.session.snapshot.workspace() != Some(&files.cwd) {
        places.push("the current folder".into());
    }
    places.extend(
        search.session.snapshot.workspace().is_none().then(|| "the built-in library".into()),
    );
    let extensions = EXTENSIONS.map(|(extension, _)| extension).join(" ");
    error
        .with_help(format!("looked in: {}", places.join(", ")))
        .with_help(format!("with the extensions: {extensions}"))
        .with_help("`promptc list` shows what can be named")
}

/// By last name alone, so that a wrong folder or extension is forgiven too.
fn names_close_to(search: &Search<'_>, name: &str, listing: Listing) -> Vec<String> {
    let mut catalog = catalog(search, listing).unwrap_or_default();
    let in_package = search.session.snapshot.packages().split(name, None);
    let name = in_package.map_or(name, |(_, inner)| inner);
    catalog.retain(|listed| in_package.is_none_or(|(package, _)| listed.root == package.root));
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
    if let Some((package, _)) = in_package {
        return meant.iter().map(|name| format!("{}:{name}", package.item.name)).collect();
    }
    if meant.is_empty() && search.session.files.find_builtin(name).is_err() {
        let shipped = closest(typed, builtin::names().map(last_name));
        let named = builtin::names().filter(|name| shipped.contains(&last_name(name)));
        meant.extend(named.map(|name| format!("{}{name}", builtin::PREFIX)));
    }
    meant
}

fn last_name(name: &str) -> &str {
    name.rsplit('/').next().unwrap_or_default()
}
