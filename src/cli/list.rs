//! `promptc list`.

use clap::Args;
use serde::Serialize;
use serde_json::json;

use super::flags::Roots;
use super::{Console, Outcome, OutputFormat, Status};
use crate::load::{Listed, Listing};
use crate::output::{Look, Page, cell, json, style, width_of};
use crate::workspace::Workspace;

/// A longer name pushes its own row out, and not the whole column.
const NAME_WIDTH: usize = 36;
const DESCRIPTION_FLOOR: usize = 60;

#[derive(Args)]
#[command(after_help = "\
Examples:
  promptc list
  promptc list --format json")]
pub(super) struct List {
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

impl List {
    pub fn run(self, console: &Console) -> Outcome {
        let workspace = self.roots.workspace()?;
        workspace.snapshot.ensure_no_migration()?;
        let rows: Vec<Row> = workspace
            .catalog(Listing::Everything)?
            .iter()
            .map(|listed| row(&workspace, listed))
            .collect();
        if rows.is_empty() {
            console
                .note("There are no personas here yet: `promptc init` writes a set to start from.");
        }
        console.print(&match self.format {
            OutputFormat::Text => view(&rows, console.look()),
            OutputFormat::Json => {
                json::document(&json!({ "version": json::VERSION, "overlays": rows }))
            }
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

fn view(rows: &[Row], look: Look) -> String {
    let mut page = Page::new(look);
    for group in rows.chunk_by(|a, b| a.persona == b.persona) {
        page.gap()
            .line(style::STRONG, if group[0].persona { "Personas" } else { "Other overlays" });
        let name_width =
            group.iter().map(|row| width_of(&row.name)).max().unwrap_or(0).min(NAME_WIDTH);
        let root_width = group.iter().map(|row| row.root.len()).max().unwrap_or(0);
        for row in group {
            page.plain("  ")
                .put(style::ACCENT, &cell(&row.name, width_of(&row.name).max(name_width), false));
            page.plain("  ").put(style::FAINT, row.root);
            let about = row.description.as_deref().and_then(|text| text.lines().next());
            let broken = row.broken.then_some((style::REMOVED, "has errors: see `promptc check`"));
            if let Some((tone, text)) = broken.or(about.map(|text| (style::PLAIN, text))) {
                let room =
                    look.width.saturating_sub(6 + name_width + root_width).max(DESCRIPTION_FLOOR);
                page.plain(&" ".repeat(2 + root_width - row.root.len()))
                    .put(tone, &cell(text, width_of(text).min(room), false));
            }
            page.end_line();
        }
    }
    page.finish()
}
