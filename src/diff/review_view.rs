//! A review, for people.

use super::review::{Role, Row};
use super::view::{write_heading, write_texts};
use super::{Differ, Presence, Reach, Review, ViewOptions};
use crate::diagnostic::wording::{counted, grouped};
use crate::output::{Page, style, width_of};

/// A longer reach is given as a count and its first names.
const NAMES_SHOWN: usize = 8;

impl Review {
    pub fn view(&self, options: ViewOptions) -> String {
        let (mut page, differ) = (Page::new(options.look), Differ::new());
        let marked = [(&self.changes, false), (&self.source_changes, true)];
        for (edit, is_source) in
            marked.iter().flat_map(|(all, mark)| all.iter().zip(std::iter::repeat(*mark)))
        {
            write_heading(page.gap(), edit.kind, &edit.name, &edit.places);
            if is_source {
                page.line(style::CHANGED, "  in the source only: no variant shows it");
            }
            self.write_reach(&mut page, &edit.reach);
            if let Some(tokens) = edit.tokens.filter(|_| edit.old != edit.new) {
                page.line(style::FAINT, &format!("  {}", tokens.shown()));
            }
            if !options.stat {
                for note in &edit.notes {
                    page.plain("  ").name(style::ACCENT, note).end_line();
                }
                write_texts(&mut page, &differ, edit.old.as_deref(), edit.new.as_deref());
            }
        }
        for change in &self.setting_changes {
            page.gap().put(style::CHANGED.bold(), "! setting ").name(style::STRONG, &change.name);
            page.plain("  ").name(style::FAINT, &change.place).end_line();
            self.write_reach(&mut page, &change.reach);
            if !options.stat {
                let [old, new] =
                    [&change.old, &change.new].map(|one| one.as_deref().or(Some("(not set)")));
                write_texts(&mut page, &differ, old, new);
            }
        }
        for unknown in &self.not_compared {
            page.gap()
                .put(style::REMOVED.bold(), "? not compared ")
                .name(style::STRONG, &unknown.name);
            page.end_line().plain("  ").name(style::PLAIN, &unknown.reason).end_line();
        }
        self.write_totals(page.gap());
        page.finish()
    }

    fn write_reach(&self, page: &mut Page, reach: &[Reach]) {
        for (variants, names) in Reach::by_variants(reach) {
            let mut words = vec![(style::FAINT, "reaches:")];
            let is_persona = |name: &&&str| **name != "base";
            let count = counted(names.iter().filter(is_persona).count(), self.noun_for(&names));
            if names.len() > NAMES_SHOWN {
                words.extend([(style::PLAIN, count.as_str()), (style::FAINT, "-")]);
            }
            words.extend(names.iter().take(NAMES_SHOWN).map(|name| (style::ACCENT, *name)));
            words.extend((names.len() > NAMES_SHOWN).then_some((style::FAINT, "…")));
            let in_brackets = format!("({variants})");
            words.extend((!variants.is_empty()).then_some((style::CHANGED, in_brackets.as_str())));
            page.wrapped(2, words);
        }
    }

    fn noun_for(&self, names: &[&str]) -> &'static str {
        let last = self.rows.iter().find(|row| names.last() == Some(&row.name.as_str()));
        match last.map(|row| row.role) {
            Some(Role::Persona | Role::Other) => "persona",
            Some(Role::Source | Role::File) => "prompt",
            None => "overlay",
        }
    }

    fn write_totals(&self, page: &mut Page) {
        if self.is_equal() {
            let what = match &self.rows[..] {
                [only] if only.name != "base" => only.name.clone(),
                _ => {
                    let personas = counted(self.count(Role::Persona), "persona");
                    match self.count(Role::Source) + self.count(Role::File) {
                        0 => format!("the base and {personas}"),
                        _ => format!("the base, {personas} and the build"),
                    }
                }
            };
            page.plain("No difference in ").name(style::PLAIN, &what).plain(".").end_line();
            return;
        }
        let differing = || self.rows.iter().filter(|row| !row.is_equal);
        let width = differing().map(|row| width_of(&row.name)).max().unwrap_or(0);
        for row in differing() {
            page.name(style::PLAIN, &row.name).plain(&" ".repeat(2 + width - width_of(&row.name)));
            write_sizes(page, row);
        }
        page.line(style::STRONG, &self.totals());
    }
}

fn write_sizes(page: &mut Page, row: &Row) {
    let [before, after, shared] = [row.bytes.0, row.bytes.1, row.shared_prefix_bytes].map(grouped);
    let is_same = row.bytes == (row.shared_prefix_bytes, row.shared_prefix_bytes);
    let (look, words) = match (row.presence, row.tokens) {
        (Presence::Added, _) => (style::ADDED, format!("added, {after} bytes")),
        (Presence::Deleted, _) => (style::REMOVED, format!("deleted, was {before} bytes")),
        (Presence::Repaired, _) => (style::ADDED, format!("had errors, now {after} bytes")),
        (Presence::Both, None) => (style::FAINT, "the same text in each variant compared".into()),
        (Presence::Both, Some(tokens)) if is_same && row.variants.is_empty() => {
            (style::FAINT, tokens.shown())
        }
        (Presence::Both, Some(tokens)) if is_same => {
            (style::FAINT, format!("{} ({})", tokens.shown(), row.variants))
        }
        (Presence::Both, Some(_)) => {
            (style::FAINT, format!("{before} → {after} bytes; the first {shared} are shared"))
        }
    };
    page.name(look, &words).end_line();
}
