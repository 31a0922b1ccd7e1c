//! A package's text, as templates and patches leave it. Its imports stay inside the package, and it
//! holds no shell command.

use std::ops::Range;
use std::path::{Path, PathBuf};

use foldhash::HashSet;

use super::marks::{self, Import};
use super::refusal::{package_of, unless_allowed};
use crate::agents::{ActiveSyntax, SourceKind, tool};
use crate::build::Passage;
use crate::build::sources::ListedSource;
use crate::config::{Body, Loading, Target};
use crate::diagnostic::wording::quoted;
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::load::{Package, Step};
use crate::origin::Origin;
use crate::system::Kind;
use crate::text::Text;
use crate::workspace::Workspace;

/// How tools may come to read a text. The default is as instructions.
#[derive(Clone, Copy, Default)]
pub struct Reading {
    /// As a skill or a command.
    is_called: bool,
    is_command: bool,
    /// Some target takes any `!` before a backtick for a command.
    runs_anywhere: bool,
}

impl Reading {
    /// `None` for an agent, in whose text no tool runs or imports anything.
    pub fn of(source: &ListedSource, targets: &[Target]) -> Option<Self> {
        let (kind, keys) = (source.kind, &source.metadata);
        let places = |target| tool(target).places.iter();
        // A rule for a folder may be written into it, and that may be a folder of commands.
        let is_among_commands = Target::all().flat_map(places).any(|place| {
            place.kind == SourceKind::Command && keys.paths.iter().any(|glob| place.owns(glob))
        });
        let is_command =
            kind == SourceKind::Command || keys.loading() == Loading::Manual || is_among_commands;
        let is_called =
            is_command || kind == SourceKind::Skill || keys.loading() == Loading::OnDemand;
        let mut read_by = targets.iter().copied().flat_map(places);
        let runs_anywhere = read_by.any(|place| place.live.contains(&ActiveSyntax::ShellAnywhere));
        (kind != SourceKind::Agent).then_some(Reading { is_called, is_command, runs_anywhere })
    }
}

/// A file that has a share in a passage.
struct Share<'a> {
    package: Option<&'a Package>,
    folder: PathBuf,
    /// All that a package's entry came to, or what one of ours says before its template runs.
    text: Text,
    origin: Origin,
}

/// Refuses what the packages among `steps` do unasked in `passages`. It leads each import of theirs
/// to their own file, and escapes any other path, as a teammate may have a file there.
pub fn confine(
    workspace: &Workspace,
    steps: &[Step],
    passages: &mut [Passage],
    reading: Reading,
    found: &mut Diagnostics,
) {
    if workspace.snapshot.packages().iter().next().is_none() {
        return;
    }
    for passage in passages.iter_mut().filter(|passage| passage.text.contains(['@', '!'])) {
        let shares = shares_in(workspace, steps, passage);
        if shares.iter().all(|share| share.package.is_none()) {
            continue;
        }
        let text = &*passage.text;
        let mut refuse = |part: &str, word: &str, deed: String| {
            let Some((package, share)) = author_of(part, &shares) else { return };
            found.extend(unless_allowed(package, word, &deed, &place_of(part, &share.origin)));
        };
        if reading.is_called {
            for part in marks::commands(text, reading.is_command, reading.runs_anywhere) {
                refuse(part, SHELL, running(part));
            }
        }
        for part in marks::braced_files(text).filter(|_| reading.is_command) {
            refuse(part, part, importing(part));
        }
        let (mut confined, mut done) = (String::new(), 0);
        for import in marks::imports(text, reading.is_called) {
            let Some((package, share)) = author_of(&text[import.range()], &shares) else {
                continue;
            };
            let Some((part, new)) = confined_import(workspace, package, share, &import, found)
            else {
                continue;
            };
            confined.extend([&text[done..part.start], &new]);
            done = part.end;
        }
        passage.text = (confined + &text[done..]).into();
    }
}

/// The word of `allow` for shell commands.
pub(super) const SHELL: &str = "shell";

pub(super) fn running(part: &str) -> String {
    format!("would have a tool run {} in a shell", quoted(part))
}

pub(super) fn importing(part: &str) -> String {
    format!("would have a tool import {}, which lies outside the package", quoted(part))
}

/// A part of the text, and what is to take its place.
fn confined_import(
    workspace: &Workspace,
    package: &Package,
    share: &Share<'_>,
    import: &Import<'_>,
    found: &mut Diagnostics,
) -> Option<(Range<usize>, String)> {
    let word = format!("@{}", import.path);
    let origin = place_of(&word, &share.origin);
    let refusal = unless_allowed(package, &word, &importing(&word), &origin)?;
    let folders = [&share.folder, &package.folder];
    let own = folders.into_iter().find_map(|from| own_file(workspace, package, from, import));
    if let Some(own) = own {
        found.extend(imports_through(workspace, package, &own, &origin));
        let is_harmless_example = import.is_in_code && !reaches_out(workspace, import);
        let path = workspace.files().show(&own);
        return (!is_harmless_example).then(|| (import.range(), format!("@{path}")));
    }
    if reaches_out(workspace, import) {
        found.push(refusal);
        return None;
    }
    (!import.is_in_code && import.path.contains(['.', '/']))
        .then(|| (import.at..import.at, "\\".to_owned()))
}

fn own_file(
    workspace: &Workspace,
    package: &Package,
    from: &Path,
    import: &Import<'_>,
) -> Option<PathBuf> {
    let found = workspace.files().find(&from.join(import.path)).ok()??;
    (found.kind == Kind::File && found.path.starts_with(&package.folder)).then_some(found.path)
}

/// Whether it plainly means a file that is not the package's. A hidden file, such as `.env`, is one
/// that only some have.
pub(super) fn reaches_out(workspace: &Workspace, import: &Import<'_>) -> bool {
    let is_hidden = import.path.strip_prefix('.').is_some_and(|rest| !rest.starts_with('/'));
    let kind = if import.path.ends_with('/') { Kind::Folder } else { Kind::File };
    let path = workspace.snapshot.home().join(import.path);
    import.leads_away()
        || (is_hidden && (import.starts_a_word || !import.is_in_code))
        || (import.path != "/" && workspace.files().is(kind, &path).unwrap_or(false))
}

/// A tool reads an imported file as it is, and follows its imports in turn.
fn imports_through(
    workspace: &Workspace,
    package: &Package,
    first: &Path,
    origin: &Origin,
) -> Vec<Diagnostic> {
    let (files, mut found) = (workspace.files(), Vec::new());
    let (mut pending, mut seen) = (vec![first.to_owned()], HashSet::default());
    while let Some(file) = pending.pop() {
        let bytes = files.find(&file).ok().flatten().and_then(|it| files.read_bytes(&it).ok());
        let bytes = bytes.unwrap_or_default();
        let text = String::from_utf8_lossy(&bytes);
        for import in marks::imports(&text, false) {
            match own_file(workspace, package, file.parent().unwrap_or(&file), &import) {
                Some(next) => pending.extend(seen.insert(next.clone()).then_some(next)),
                None if import.leads_away()
                    || (import.path.starts_with('/') && !import.is_in_code) =>
                {
                    let word = &text[import.range()];
                    let deed = format!("{}, through {}", importing(word), files.show(&file));
                    found.extend(unless_allowed(package, word, &deed, origin));
                }
                None => {}
            }
        }
    }
    found
}

/// `None` if we wrote it. What no one file holds was put together, and so counts as the package's.
fn author_of<'s, 'a>(part: &str, shares: &'s [Share<'a>]) -> Option<(&'a Package, &'s Share<'a>)> {
    let mut theirs = shares.iter().filter_map(|share| Some((share.package?, share)));
    let holding = theirs.clone().find(|(_, share)| share.text.contains(part));
    let is_ours = || shares.iter().any(|share| share.text.contains(part));
    holding.or_else(|| theirs.next().filter(|_| !is_ours()))
}

fn place_of(part: &str, origin: &Origin) -> Origin {
    let at = origin.source.text.find(part);
    at.map_or_else(|| origin.clone(), |at| origin.source.at(at..at + part.len()))
}

fn shares_in<'a>(workspace: &'a Workspace, steps: &[Step], passage: &Passage) -> Vec<Share<'a>> {
    let (files, home) = (workspace.files(), workspace.snapshot.home());
    let share = |origin: Origin, text: Text| Share {
        package: package_of(workspace, &origin),
        folder: origin.source.folder().unwrap_or(home).to_owned(),
        text,
        origin,
    };
    let start_of = |path: PathBuf| Some(files.read(&files.find(&path).ok()??).ok()?.at(0..0));
    let included = passage.includes.iter().filter_map(|name| start_of(home.join(name)));
    let mut shares = Vec::from_iter(included.map(|at| share(at.clone(), at.source.text.clone())));
    let mut has_template = false;
    for (entry, content) in passage.entries.iter() {
        let file = match &entry.fields.body {
            Some(Body::File(path)) => path.origin.source.folder().map(|up| up.join(path.as_str())),
            _ => None,
        };
        let origin = file.and_then(start_of).unwrap_or_else(|| entry.origin.clone());
        let is_as_composed = !entry.takes_values() || package_of(workspace, &origin).is_some();
        let text = if is_as_composed { content.clone() } else { origin.source.text.clone() };
        shares.push(share(origin, text));
        // A title, a tag or an attribute is written out too.
        let values = entry.attributes().iter().map(|attribute| &attribute.value);
        shares.extend(values.map(|value| share(value.origin.clone(), value.value.clone())));
        if entry.fields.title.is_some() || entry.fields.tag.is_some() {
            let labels = entry.fields.title.iter().chain(&entry.fields.tag);
            let labels = Vec::from_iter(labels.map(|label| label.as_str())).join("\n");
            let states_them = |step: &&Step| {
                step.layer.entries().any(|own| {
                    own.id().is_some()
                        && own.id() == entry.id()
                        && (own.fields.title.is_some() || own.fields.tag.is_some())
                })
            };
            let by = steps.iter().rfind(states_them).map(|step| step.layer.source.at(0..0));
            shares.push(share(by.unwrap_or_else(|| entry.origin.clone()), labels.into()));
        }
        has_template |= entry.takes_values();
    }
    // A package's values may fill a template of ours.
    for step in steps.iter().filter(|_| has_template) {
        let (source, Some(settings)) = (&step.layer.source, &step.layer.settings) else { continue };
        let vars = settings.vars.iter().map(|var| var.name());
        let tools = (!settings.tools.is_empty()).then_some("tool");
        let mut names = vars.chain(settings.inputs.keys().map(|name| name.as_str())).chain(tools);
        let is_used =
            |name: &str| shares.iter().any(|share| share.origin.source.text.contains(name));
        if package_of(workspace, &source.at(0..0)).is_some() && names.any(is_used) {
            shares.push(share(source.at(0..0), source.text.clone()));
        }
    }
    shares
}
