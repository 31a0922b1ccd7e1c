//! What can be named: personas, other overlays, and the sources of a build.

use indexmap::IndexSet;
use serde::Serialize;
use serde_json::json;

use crate::build::{self, sources};
use crate::diagnostic::wording::shell_word;
use crate::diagnostic::{Diagnostics, Result};
use crate::load::{Listed, Listing, Overlay, Root};
use crate::merge::matches_name;
use crate::order::Order;
use crate::output::{Look, Page, cell, json, style, width_of};
use crate::partials::whole_personas;
use crate::request::Request;
use crate::workspace::Workspace;

/// A longer name pushes its own row out, and not the whole column.
const NAME_WIDTH: usize = 36;
const DESCRIPTION_FLOOR: usize = 60;

/// What [`list`] is asked for.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ListRequest {
    /// Only the names that hold this text, in any letter case. `*` is the wildcard. After
    /// `org:`, only those in that package.
    pub pattern: Option<String>,
}

/// What a workspace holds.
#[derive(Debug)]
#[non_exhaustive]
pub struct ListReport {
    /// The personas first, each kind in order of name.
    pub overlays: Vec<ListedOverlay>,
    /// Those of `[build]`.
    pub sources: Vec<ListedSource>,
    /// Whether some source could not even be listed.
    pub lacks_sources: bool,
}

/// A file that `--cfg` can name.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct ListedOverlay {
    /// What `--cfg` takes.
    pub name: String,
    /// Whether it is a persona.
    pub persona: bool,
    /// `builtin`, `user`, `workspace`, `private` or `package`.
    pub root: &'static str,
    /// The name of the package that has it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub package: Option<String>,
    /// `None` for a link to nothing.
    pub path: Option<String>,
    /// What it says of itself.
    pub description: Option<String>,
    /// Whether it has errors.
    pub broken: bool,
    /// What `check` must be given to show those errors, if it would pass over the file.
    #[serde(skip)]
    to_check: Option<String>,
}

/// A source of a build.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct ListedSource {
    /// What `--cfg` takes.
    pub name: String,
    /// `rule`, `agent`, `skill` or `command`.
    pub kind: &'static str,
    /// From the workspace.
    pub path: String,
    /// What it says of itself.
    pub description: Option<String>,
    /// Whether it has errors.
    pub broken: bool,
}

/// A row of either kind, as the view shows it.
struct Line<'a> {
    heading: &'static str,
    name: &'a str,
    /// The root, or the kind of source.
    label: String,
    description: Option<&'a str>,
    broken: bool,
    to_check: Option<&'a str>,
}

/// Lists what can be named, as `promptc list` does.
pub fn list(workspace: &Workspace, request: &ListRequest) -> Result<ListReport, Diagnostics> {
    let workspace = &workspace.thawed();
    workspace.snapshot.ensure_no_migration()?;
    let packages = workspace.snapshot.packages();
    packages.faults().cloned().collect::<Diagnostics>().stop_on_error()?;
    // The base says where to look, so without it the list would be short.
    workspace.outline(&Request::new()).diagnostics.stop_on_error()?;
    let typed = request.pattern.as_deref().unwrap_or_default();
    let (only, typed) =
        packages.split(typed, None).map_or((None, typed), |(one, rest)| (Some(one), rest));
    let pattern = format!("*{}*", typed.to_lowercase());
    let is_wanted = |name: &str| matches_name(&pattern, &name.to_lowercase());
    let catalog = workspace.catalog(Listing::Everything)?;
    let listed =
        catalog.iter().filter(|listed| !listed.is_inside_pattern && is_wanted(&listed.name));
    let listed = listed.filter(|listed| only.is_none_or(|package| package.root == listed.root));
    let mut faults = Diagnostics::default();
    let mut sources = source_rows(workspace, &mut faults);
    let lacks_sources = faults.errors() > 0 && sources.iter().all(|row| !row.broken);
    let folder = only.map(|package| workspace.files().show(&package.folder) + "/");
    sources.retain(|source| {
        is_wanted(&source.name) && folder.iter().all(|it| source.path.starts_with(it))
    });
    let personas = IndexSet::from_iter(whole_personas(workspace)?);
    let mut overlays: Vec<_> = listed.map(|listed| row(workspace, listed, &personas)).collect();
    overlays.order_by(|a, b| (!a.persona, &a.name).cmp(&(!b.persona, &b.name)));
    Ok(ListReport { overlays, sources, lacks_sources })
}

impl ListReport {
    /// What `list --format json` prints.
    pub fn json(&self) -> String {
        json::document(
            &json!({ "version": json::VERSION, "overlays": self.overlays, "sources": self.sources }),
        )
    }

    /// What `list --names` prints: each name once, as `--cfg` takes it. One's own personas come
    /// first, then those under a load path, in a package or built in, and then all else.
    pub fn names(&self) -> String {
        let mut overlays: Vec<_> = self.overlays.iter().collect();
        overlays.sort_by_key(|row| {
            let is_theirs = (row.root == Root::Builtin.name(), row.package.is_some());
            (!row.persona, is_theirs, !row.name.starts_with("personas/"))
        });
        let sources = self.sources.iter().map(|row| row.name.as_str());
        let all: IndexSet<&str> =
            overlays.iter().map(|row| row.name.as_str()).chain(sources).collect();
        // A control character would break the list, or drive the terminal.
        let lines = all.into_iter().filter(|name| !name.contains(char::is_control)).map(|name| {
            let is_misread = name.starts_with(['-', '{']) || name.contains('=');
            format!("{}{name}\n", if is_misread { "@" } else { "" })
        });
        lines.collect()
    }

    /// For people.
    pub fn view(&self, look: Look) -> String {
        view(&lines(&self.overlays, &self.sources), look)
    }
}

fn row(workspace: &Workspace, listed: &Listed, personas: &IndexSet<String>) -> ListedOverlay {
    let opened = listed.open(&workspace.snapshot).ok();
    let about = opened
        .as_ref()
        .and_then(|(layer, _)| layer.description.as_ref().or(layer.assistant_name.as_ref()));
    let persona = listed.is_persona && personas.contains(&listed.name);
    let broken = opened.as_ref().is_none_or(|(_, faults)| faults.errors() > 0);
    ListedOverlay {
        name: listed.name.clone(),
        persona,
        root: listed.root.name(),
        package: listed.package(&workspace.snapshot).map(str::to_owned),
        path: listed.path().map(|path| workspace.files().show(path)),
        description: about.map(|text| text.trim().to_owned()),
        broken,
        to_check: broken.then(|| argument_for_check(workspace, listed, persona)).flatten(),
    }
}

/// By itself, `check` opens only personas, and of those only the files that their names lead to.
fn argument_for_check(workspace: &Workspace, listed: &Listed, is_persona: bool) -> Option<String> {
    let named = workspace.paths_of(&Overlay::Name(listed.name.clone()));
    match (listed.path(), named) {
        (Some(path), Ok(named)) if !named.contains(&workspace.files().show(path)) => {
            Some(path.to_string_lossy().into_owned())
        }
        _ => (!is_persona).then(|| listed.name.clone()),
    }
}

fn source_rows(workspace: &Workspace, faults: &mut Diagnostics) -> Vec<ListedSource> {
    let base = workspace.outline(&Request::new());
    let Some(build) = &base.settings.build else { return Vec::new() };
    let mut rows = Vec::new();
    for source in sources(workspace, build, faults) {
        let with_source = workspace.outline(&Request::new().with([source.overlay()]));
        rows.push(ListedSource {
            name: name_for_cfg(workspace, &source),
            kind: source.kind.name(),
            path: source.origin.source.name.clone(),
            description: source.metadata.description.as_ref().map(|text| text.trim().to_owned()),
            broken: with_source.diagnostics.errors() > base.diagnostics.errors()
                || source.metadata.faults.iter().any(|fault| fault.is_error()),
        });
    }

    rows
}

/// The shortest name that means this file. A persona of the same name would win over it.
fn name_for_cfg(workspace: &Workspace, source: &build::ListedSource) -> String {
    let shown = &source.origin.source.name;
    let stem = shown.rsplit_once('.').map_or(shown.as_str(), |(stem, _)| stem);
    let means_it = |name: &&str| {
        workspace.paths_of(&Overlay::Typed((*name).into())).is_ok_and(|paths| paths.contains(shown))
    };
    let below = workspace.files().cwd.strip_prefix(workspace.snapshot.home());
    let from_here = "../".repeat(below.map_or(0, |below| below.iter().count())) + shown;
    match [stem, shown, &from_here].into_iter().find(means_it) {
        Some(name) => name.to_owned(),
        None => source.found.path.to_string_lossy().into_owned(),
    }
}

fn lines<'a>(rows: &'a [ListedOverlay], sources: &'a [ListedSource]) -> Vec<Line<'a>> {
    let overlays = rows.iter().map(|row| Line {
        heading: if row.persona { "Personas" } else { "Other overlays" },
        name: &row.name,
        label: row.package.as_ref().map_or(row.root.into(), |name| format!("{} {name}", row.root)),
        description: row.description.as_deref(),
        broken: row.broken,
        to_check: row.to_check.as_deref(),
    });
    let sources = sources.iter().map(|row| Line {
        heading: "Sources of the build",
        name: &row.name,
        label: row.kind.into(),
        description: row.description.as_deref(),
        broken: row.broken,
        to_check: None,
    });
    overlays.chain(sources).collect()
}

fn view(rows: &[Line<'_>], look: Look) -> String {
    let mut page = Page::new(look);
    for group in rows.chunk_by(|a, b| a.heading == b.heading) {
        page.gap().line(style::STRONG, group[0].heading);
        let name_width =
            group.iter().map(|row| width_of(row.name)).max().unwrap_or(0).min(NAME_WIDTH);
        let label_width = group.iter().map(|row| width_of(&row.label)).max().unwrap_or(0);
        for row in group {
            page.plain("  ")
                .put(style::ACCENT, &cell(row.name, width_of(row.name).max(name_width), false));
            page.plain("  ").put(style::FAINT, &row.label);
            let about = row.description.and_then(|text| text.lines().next());
            let argument = row.to_check.map_or(String::new(), |it| format!(" {}", shell_word(it)));
            let advice = format!("has errors: see `promptc check{argument}`");
            let broken = row.broken.then_some((style::REMOVED, advice.as_str()));
            if let Some((tone, text)) = broken.or(about.map(|text| (style::PLAIN, text))) {
                let room =
                    look.width.saturating_sub(6 + name_width + label_width).max(DESCRIPTION_FLOOR);
                // A command that is cut short cannot be run.
                let room = if row.broken { usize::MAX } else { room };
                page.plain(&" ".repeat(2 + label_width - width_of(&row.label)))
                    .put(tone, &cell(text, width_of(text).min(room), false));
            }
            page.end_line();
        }
    }
    page.finish()
}
