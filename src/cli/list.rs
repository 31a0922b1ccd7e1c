//! `promptc list`.

use clap::Args;
use serde::Serialize;
use serde_json::json;

use super::flags::Roots;
use super::{Console, Outcome, OutputFormat, Status};
use crate::build::{Source, sources};
use crate::diagnostic::Diagnostics;
use crate::diagnostic::wording::quoted;
use crate::load::{Listed, Listing, Overlay};
use crate::merge::matches_name;
use crate::output::{Look, Page, cell, json, style, width_of};
use crate::request::Request;
use crate::workspace::Workspace;

/// A longer name pushes its own row out, and not the whole column.
const NAME_WIDTH: usize = 36;
const DESCRIPTION_FLOOR: usize = 60;

#[derive(Args)]
#[command(after_help = "\
Examples:
  promptc list
  promptc list review
  promptc list --format json")]
pub(super) struct List {
    /// Show only the names that hold this text, in any letter case; `*` is the wildcard
    pattern: Option<String>,

    /// A view for people, or JSON
    #[arg(long, value_enum, default_value = "text")]
    format: OutputFormat,

    #[command(flatten)]
    roots: Roots,
}

#[derive(Serialize)]
struct Row {
    name: String,
    persona: bool,
    root: &'static str,
    path: Option<String>,
    description: Option<String>,
    broken: bool,
}

/// A source of a build.
#[derive(Serialize)]
struct SourceRow {
    name: String,
    kind: &'static str,
    path: String,
    description: Option<String>,
    broken: bool,
}

/// A row of either kind, as the view shows it.
struct Line<'a> {
    heading: &'static str,
    name: &'a str,
    /// The root, or the kind of source.
    label: &'static str,
    description: Option<&'a str>,
    broken: bool,
}

impl List {
    pub fn run(self, console: &Console) -> Outcome {
        let workspace = self.roots.workspace()?;
        workspace.snapshot.ensure_no_migration()?;
        let pattern = format!("*{}*", self.pattern.as_deref().unwrap_or_default().to_lowercase());
        let is_wanted = |name: &str| matches_name(&pattern, &name.to_lowercase());
        let rows: Vec<Row> = workspace
            .catalog(Listing::Everything)?
            .iter()
            .filter(|listed| !listed.is_inside_pattern && is_wanted(&listed.name))
            .map(|listed| row(&workspace, listed))
            .collect();
        let mut sources = source_rows(&workspace, console);
        sources.retain(|source| is_wanted(&source.name));
        if rows.is_empty() && sources.is_empty() {
            console.note(&match &self.pattern {
                Some(pattern) => format!("No name here holds {}.", quoted(pattern)),
                None => "There are no personas here yet. Write personas/NAME.md, or run `promptc init` for a set to start from.".to_owned(),
            });
        }
        console.print(&match self.format {
            OutputFormat::Text => view(&lines(&rows, &sources), console.look()),
            OutputFormat::Json => json::document(
                &json!({ "version": json::VERSION, "overlays": rows, "sources": sources }),
            ),
        })?;
        Ok(Status::Fine)
    }
}

fn row(workspace: &Workspace, listed: &Listed) -> Row {
    let opened = listed.open(&workspace.snapshot).ok();
    let about = opened
        .as_ref()
        .and_then(|(layer, _)| layer.description.as_ref().or(layer.assistant_name.as_ref()));
    Row {
        name: listed.name.clone(),
        persona: listed.is_persona,
        root: listed.root.name(),
        path: listed.path().map(|path| workspace.files().show(path)),
        description: about.map(|text| text.trim().to_owned()),
        broken: opened.is_none_or(|(_, faults)| faults.errors() > 0),
    }
}

fn source_rows(workspace: &Workspace, console: &Console) -> Vec<SourceRow> {
    let base = workspace.outline(&Request::new());
    let Some(build) = &base.settings.build else { return Vec::new() };
    let mut faults = Diagnostics::default();
    let mut rows = Vec::new();
    for source in sources(workspace, build, &mut faults) {
        let with_source = workspace.outline(&Request::new().with([source.overlay()]));
        rows.push(SourceRow {
            name: name_for_cfg(workspace, &source),
            kind: source.kind.name(),
            path: source.origin.source.name.clone(),
            description: source.metadata.description.as_ref().map(|text| text.trim().to_owned()),
            broken: with_source.diagnostics.errors() > base.diagnostics.errors()
                || source.metadata.faults.iter().any(|fault| fault.is_error()),
        });
    }
    if faults.errors() > 0 && rows.iter().all(|row| !row.broken) {
        console.note("Some sources of the build cannot be read: see `promptc check`.");
    }
    rows
}

/// The shortest name that means this file. A persona of the same name would win over it.
fn name_for_cfg(workspace: &Workspace, source: &Source) -> String {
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

fn lines<'a>(rows: &'a [Row], sources: &'a [SourceRow]) -> Vec<Line<'a>> {
    let overlays = rows.iter().map(|row| Line {
        heading: if row.persona { "Personas" } else { "Other overlays" },
        name: &row.name,
        label: row.root,
        description: row.description.as_deref(),
        broken: row.broken,
    });
    let sources = sources.iter().map(|row| Line {
        heading: "Sources of the build",
        name: &row.name,
        label: row.kind,
        description: row.description.as_deref(),
        broken: row.broken,
    });
    overlays.chain(sources).collect()
}

fn view(rows: &[Line<'_>], look: Look) -> String {
    let mut page = Page::new(look);
    for group in rows.chunk_by(|a, b| a.heading == b.heading) {
        page.gap().line(style::STRONG, group[0].heading);
        let name_width =
            group.iter().map(|row| width_of(row.name)).max().unwrap_or(0).min(NAME_WIDTH);
        let label_width = group.iter().map(|row| row.label.len()).max().unwrap_or(0);
        for row in group {
            page.plain("  ")
                .put(style::ACCENT, &cell(row.name, width_of(row.name).max(name_width), false));
            page.plain("  ").put(style::FAINT, row.label);
            let about = row.description.and_then(|text| text.lines().next());
            let broken = row.broken.then_some((style::REMOVED, "has errors: see `promptc check`"));
            if let Some((tone, text)) = broken.or(about.map(|text| (style::PLAIN, text))) {
                let room =
                    look.width.saturating_sub(6 + name_width + label_width).max(DESCRIPTION_FLOOR);
                page.plain(&" ".repeat(2 + label_width - row.label.len()))
                    .put(tone, &cell(text, width_of(text).min(room), false));
            }
            page.end_line();
        }
    }
    page.finish()
}
