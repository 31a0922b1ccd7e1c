//! A comparison, for tools.

use serde::{Serialize, Serializer};
use serde_json::{Value as Json, json};

use super::review::Role;
use super::{Comparison, Presence, Review, Side, Subject};
use crate::output::json::{Rendered, VERSION, document};

#[derive(Serialize)]
struct Whole<'a> {
    version: u32,
    equal: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    persona: Option<&'static str>,
    shared_prefix_bytes: usize,
    changes: Vec<Change<'a>>,
}

#[derive(Serialize)]
struct Change<'a> {
    kind: &'static str,
    name: String,
    left: Option<Rendered<'a>>,
    right: Option<Rendered<'a>>,
}

fn whole<'a>(comparison: &Comparison<'a>) -> Whole<'a> {
    let rendered = |side: Side<'a>| Rendered::new(side.block, side.text);
    let changes = comparison.changes.iter().map(|change| Change {
        kind: change.kind.name(),
        name: change.name(),
        left: change.left.map(rendered),
        right: change.right.map(rendered),
    });
    Whole {
        version: VERSION,
        equal: comparison.is_equal(),
        persona: None,
        shared_prefix_bytes: comparison.shared_prefix_bytes(),
        changes: changes.collect(),
    }
}

impl Serialize for Subject {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let persona = match self.presence {
            Presence::Both => None,
            Presence::Added => Some("added"),
            Presence::Deleted => Some("deleted"),
            Presence::Repaired => Some("repaired"),
        };
        Whole { persona, ..whole(&self.compare()) }.serialize(serializer)
    }
}

impl Review {
    /// `subjects` has the JSON of each row's `Subject`. One overlay's stands at the top.
    pub fn json(&self, mut subjects: Vec<Json>, is_of_one_overlay: bool) -> String {
        for (subject, row) in subjects.iter_mut().zip(&self.rows) {
            subject["equal"] = row.is_equal.into();
            if let Some(old_name) = &row.renamed_from {
                subject["renamed_from"] = json!(old_name);
            }
        }
        let mut subjects = subjects.into_iter();
        let mut all = subjects.next().unwrap_or_default();
        if !is_of_one_overlay {
            all = json!({ "version": VERSION, "equal": null, "base": all });
            all["personas"] = json!({});
            for (row, subject) in self.rows.iter().skip(1).zip(subjects) {
                let group = match row.role {
                    Role::Source => "sources",
                    Role::File => "files",
                    Role::Persona | Role::Other => "personas",
                };
                all[group][&row.name] = subject;
            }
        }
        all["equal"] = self.is_equal().into();
        all["edits"] = json!(self.changes);
        all["source_edits"] = json!(self.source_changes);
        all["settings"] = json!(self.setting_changes);
        all["not_compared"] = json!(self.not_compared);
        document(&all)
    }
}
