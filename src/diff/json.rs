//! A comparison, for tools.

use serde::{Serialize, Serializer};

use super::{Comparison, Presence, Side, Subject, WorkspaceDiff};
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
        Whole { persona, equal: self.is_equal(), ..whole(&self.compare()) }.serialize(serializer)
    }
}

impl WorkspaceDiff {
    pub fn json(&self) -> String {
        #[derive(Serialize)]
        struct All<'a> {
            version: u32,
            equal: bool,
            base: &'a Subject,
            #[serde(serialize_with = "by_name")]
            personas: &'a [Subject],
        }
        document(&All {
            version: VERSION,
            equal: self.is_equal(),
            base: &self.base,
            personas: &self.personas,
        })
    }
}

fn by_name<S: Serializer>(subjects: &&[Subject], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(subjects.iter().map(|subject| (&subject.name, subject)))
}
