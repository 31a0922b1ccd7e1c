//! A row for each entry, then the reason for each that is missing.

use indexmap::IndexSet;

use super::rows::{Explanation, Row, shared_folder};
use crate::compose::TOKENIZER;
use crate::diagnostic::wording::{counted, grouped};
use crate::output::{Page, cell, style, width_of};

const BAR: usize = 6;
const EIGHTHS: [&str; 8] = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"];
/// A long name gives way to its source down to this width.
const NAME_FLOOR: usize = 22;

pub(super) fn write(page: &mut Page, explanation: &Explanation<'_>) {
    let prompt = explanation.prompt;
    let (included, missing) = explanation.rows.split_at(prompt.blocks.len());
    if !included.is_empty() {
        table(page, included);
    }
    let total = format!(
        "{}, {}, {}",
        counted(included.len(), "entry"),
        counted(prompt.bytes(), "byte"),
        counted(explanation.tokens, "token")
    );
    page.gap().put(style::STRONG, &total);
    page.line(style::FAINT, &format!(" ({TOKENIZER}; elsewhere, an estimate)"));

    changed_sections(page, included);
    included_files(page, &explanation.rows);
    if !missing.is_empty() {
        page.gap().line(style::STRONG, "Not in the prompt");
    }
    for row in missing {
        let Some((why, by)) = row.why_absent() else { continue };
        let source = row.slot.entry.origin.to_string();
        let room = page.look.width.saturating_sub(4 + width_of(&source)).max(NAME_FLOOR);
        page.plain("  ").plain(&cell(&row.name, width_of(&row.name).min(room), false));
        page.plain("  ").name(style::FAINT, &source).end_line();
        let place = by.to_string();
        page.wrapped(
            4,
            why.split(' ').map(|word| (style::CHANGED, word)).chain([(style::PLAIN, &*place)]),
        );
    }
}

fn changed_sections(page: &mut Page, rows: &[Row<'_>]) {
    let mut changes = rows.iter().flat_map(Row::section_changes).peekable();
    if changes.peek().is_some() {
        page.gap().line(style::STRONG, "Sections that later layers changed");
    }
    for change in changes {
        page.plain("  ").name(style::PLAIN, &change.path).plain("  ");
        page.name(style::FAINT, &change.heading.origin.to_string()).end_line();
        page.plain("    ").name(style::CHANGED, &change.told()).end_line();
    }
}

fn included_files(page: &mut Page, rows: &[Row<'_>]) {
    let mut lines = IndexSet::new();
    for row in rows {
        lines.extend(row.includes.iter().map(|file| (*file, row.slot.entry.origin.to_string())));
    }
    if !lines.is_empty() {
        page.gap().line(style::STRONG, "Files that templates include");
    }
    for (file, entry) in lines {
        page.plain("  ").name(style::PLAIN, file).put(style::FAINT, "  in the entry at ");
        page.name(style::FAINT, &entry).end_line();
    }
}

fn table(page: &mut Page, rows: &[Row<'_>]) {
    let column = |heading: &str, value: &dyn Fn(&Row<'_>) -> String| {
        let cells: Vec<String> =
            std::iter::once(heading.to_owned()).chain(rows.iter().map(value)).collect();
        let width = widest(&cells);
        (cells, width)
    };
    let (positions, position_width) = column("pos", &|row| {
        if row.leads { "lead".to_owned() } else { row.slot.entry.position().to_string() }
    });
    let (names, longest_name) = column("name", &|row| match row.slot.entry.turn() {
        Some(turn) => format!("{}: {}", turn.name(), row.name),
        None => row.name.clone(),
    });
    let (mut sources, longest_source) = column("source", &|row| row.slot.entry.origin.to_string());
    let (bytes, byte_width) = column("bytes", &|row| grouped(row.bytes()));
    let (tokens, token_width) = column("tokens", &|row| grouped(row.tokens));

    let fixed = 2 + position_width + 1 + 1 + 1 + byte_width + 1 + token_width + 1 + BAR;
    let room = page.look.width.saturating_sub(fixed).max(2 * NAME_FLOOR);
    let least_name = longest_name.min(NAME_FLOOR);
    page.gap().put(style::STRONG, "Entries");
    if least_name + longest_source > room {
        let folder = shared_folder(sources[1..].iter().map(String::as_str)).to_owned();
        for path in sources[1..].iter_mut() {
            path.replace_range(..folder.len(), "");
        }
        page.name(
            style::FAINT,
            &if folder.is_empty() { folder } else { format!(" (sources are under {folder})") },
        );
    }
    page.end_line();
    let source_width = widest(&sources).min(room - least_name);
    let name_width = longest_name.min(room - source_width);

    let largest = rows.iter().map(|row| row.tokens).max().unwrap_or(0).max(1);
    let bars =
        std::iter::once("share".to_owned()).chain(rows.iter().map(|row| bar(row.tokens, largest)));
    for (index, bar) in bars.enumerate() {
        let or_heading = |look| if index == 0 { style::FAINT } else { look };
        page.put(style::FAINT, &format!("  {:>position_width$} ", positions[index]));
        page.put(or_heading(style::PLAIN), &cell(&names[index], name_width, false)).plain(" ");
        page.put(style::FAINT, &cell(tail(&sources[index], source_width), source_width, true));
        page.put(
            or_heading(style::PLAIN),
            &format!(" {:>byte_width$} {:>token_width$} ", bytes[index], tokens[index]),
        );
        page.line(or_heading(style::ACCENT), &bar);
    }
}

fn widest(cells: &[String]) -> usize {
    cells.iter().map(|text| width_of(text)).max().unwrap_or(0)
}

/// As much of a path's end as fits, in whole names.
fn tail(path: &str, width: usize) -> &str {
    let mut tails =
        std::iter::once(path).chain(path.match_indices('/').map(|(at, _)| &path[at + 1..]));
    tails.find(|tail| width_of(tail) <= width).unwrap_or(path)
}

/// The largest entry fills the bar, so that seventy small shares can still be told apart.
fn bar(size: usize, largest: usize) -> String {
    let eighths = (size * BAR * 8).div_ceil(largest);
    "█".repeat(eighths / 8) + EIGHTHS[eighths % 8]
}
