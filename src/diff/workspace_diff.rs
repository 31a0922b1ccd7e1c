//! Many personas, each at two times. A change that several share is shown once.

use indexmap::IndexMap;

use super::view::tally;
use super::{Change, Comparison, Differ, Presence, ViewOptions, patch};
use crate::compose::Prompt;
use crate::diagnostic::wording::{counted, grouped};
use crate::load::Stage;
use crate::output::{Page, style, width_of};

/// A persona, or the base alone. Where it did not exist, its prompt is empty.
pub struct Subject {
    pub name: String,
    pub presence: Presence,
    pub left: Prompt,
    pub right: Prompt,
}

pub struct WorkspaceDiff {
    pub base: Subject,
    pub personas: Vec<Subject>,
}

impl Subject {
    pub fn compare(&self) -> Comparison<'_> {
        Comparison::new(&self.left, &self.right)
    }

    pub fn is_equal(&self) -> bool {
        self.presence == Presence::Both && self.left.text() == self.right.text()
    }

    /// For a persona that is new or gone, the base's entries are not its changes.
    fn own_changes(&self) -> Vec<Change<'_>> {
        let prompt = if self.presence == Presence::Deleted { &self.left } else { &self.right };
        let is_own = |change: &Change<'_>| {
            change.latest().is_some_and(|side| prompt.step_of(side.block).stage != Stage::Base)
        };
        let mut changes = self.compare().changes;
        changes.retain(|change| self.presence == Presence::Both || is_own(change));
        changes
    }
}

impl WorkspaceDiff {
    fn differing(&self) -> impl Iterator<Item = &Subject> {
        std::iter::once(&self.base).chain(&self.personas).filter(|subject| !subject.is_equal())
    }

    pub fn is_equal(&self) -> bool {
        self.differing().next().is_none()
    }

    pub fn patch(&self) -> String {
        let differ = Differ::new();
        let one = |subject: &Subject| {
            let (from, to) = (format!("a/{}", subject.name), format!("b/{}", subject.name));
            patch(&differ, (&from, &to), subject.left.printed(), subject.right.printed())
        };
        self.differing().map(one).collect()
    }

    pub fn view(&self, options: ViewOptions) -> String {
        let mut shared = IndexMap::new();
        for subject in self.differing() {
            for change in subject.own_changes() {
                let texts = [change.left, change.right].map(|side| Some(side?.text));
                let (_, reached) =
                    shared.entry((change.kind, texts)).or_insert((change, Vec::new()));
                reached.push(subject.name.as_str());
            }
        }
        let (mut page, differ) = (Page::new(options.look), Differ::new());
        for (change, reached) in shared.values_mut() {
            reached.dedup();
            change.write_heading(page.gap());
            let names = reached.iter().map(|name| (style::ACCENT, *name));
            page.wrapped(2, std::iter::once((style::FAINT, "reaches:")).chain(names));
            if !options.stat {
                change.write_body(&mut page, &differ);
            }
        }
        self.write_totals(page.gap(), &tally(shared.values().map(|(change, _)| change)));
        page.finish()
    }

    fn write_totals(&self, page: &mut Page, tally: &str) {
        let personas = counted(self.personas.len(), "persona");
        if self.is_equal() {
            page.line(style::PLAIN, &format!("No difference in the base and {personas}."));
            return;
        }
        let width = self.differing().map(|subject| width_of(&subject.name)).max().unwrap_or(0);
        for subject in self.differing() {
            let [before, after] =
                [&subject.left, &subject.right].map(|prompt| grouped(prompt.text().len()));
            let padding = " ".repeat(2 + width - width_of(&subject.name));
            page.name(style::PLAIN, &subject.name).plain(&padding);
            match subject.presence {
                Presence::Added => page.line(style::ADDED, &format!("added, {after} bytes")),
                Presence::Deleted => {
                    page.line(style::REMOVED, &format!("deleted, was {before} bytes"))
                }
                Presence::Repaired => {
                    page.line(style::ADDED, &format!("had errors, now {after} bytes"))
                }
                Presence::Both => {
                    let shared = grouped(subject.compare().shared_prefix_bytes());
                    page.line(
                        style::FAINT,
                        &format!("{before} → {after} bytes; the first {shared} are shared"),
                    )
                }
            };
        }
        let differing = self.personas.iter().filter(|subject| !subject.is_equal()).count();
        let opening = if tally.is_empty() { String::new() } else { format!("{tally}; ") };
        page.line(style::STRONG, &format!("{opening}{differing} of {personas} affected"));
    }
}
