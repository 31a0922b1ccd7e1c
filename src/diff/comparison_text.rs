//! A comparison, for people.

use super::lines::write_texts;
use super::{ChangeKind, Comparison, Differ};
use crate::diagnostic::wording::{counted, grouped};
use crate::output::{Look, Page, style};

#[derive(Clone, Copy, Default)]
pub struct ViewOptions {
    pub look: Look,
    /// Headings and totals only.
    pub stat: bool,
}

impl Comparison<'_> {
    pub fn view(&self, options: ViewOptions) -> String {
        let (mut page, differ) = (Page::new(options.look), Differ::new());
        for change in &self.changes {
            if !options.stat {
                page.gap();
            }
            write_heading(&mut page, change.kind, &change.name(), &change.places());
            if !options.stat {
                if let Some(note) = change.note() {
                    page.line(style::ACCENT, &format!("    {note}"));
                }
                let [old, new] = [change.left, change.right].map(|side| Some(side?.text));
                write_texts(&mut page, &differ, old, new);
            }
        }
        let (before, after) = (self.left.bytes(), self.right.bytes());
        if self.is_equal() {
            page.line(
                style::PLAIN,
                &format!("No difference: both prompts are the same {}.", counted(after, "byte")),
            );
            return page.finish();
        }
        let touched = self.changes.iter().filter(|change| change.right.is_some()).count();
        let unchanged = grouped(self.right.blocks.len() - touched);
        let tally = ChangeKind::tally(self.changes.iter().map(|change| change.kind));
        page.gap()
            .put(style::STRONG, &tally.join(", "))
            .line(style::PLAIN, &format!(", {unchanged} unchanged"));
        let (before, after, shared) =
            (grouped(before), grouped(after), grouped(self.shared_prefix_bytes()));
        page.line(
            style::FAINT,
            &format!(
                "{before} → {after} bytes; the first {shared} are shared, and can stay cached"
            ),
        );
        page.finish()
    }
}

pub(super) fn write_heading(page: &mut Page, kind: ChangeKind, name: &str, places: &[String]) {
    let (sign, look) = kind.sign();
    page.put(look.bold(), &format!("{sign} {:<8}", kind.name())).name(style::STRONG, name);
    page.plain("  ").name(style::FAINT, &places.join(" → ")).end_line();
}
