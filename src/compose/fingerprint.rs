//! What a prompt is made from, whatever the request's variables: the ground of its fingerprint.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::config::{Body, Settings};
use crate::digest::{Digest, Sha256, in_hex};
use crate::load::{Role, Session, Stage, Step};
use crate::merge::Slot;
use crate::origin::Source;
use crate::template::Runtime;
use crate::text::Text;

/// By slot, what each include tag of its template led to: `None` for a file that may be missing.
pub(super) type Included = BTreeMap<usize, Vec<Option<Arc<Source>>>>;

/// The files that the layers name. The prompt keeps the layers themselves.
#[derive(Debug, Default)]
pub struct NamedFiles {
    /// Each file that the layers name, or `None` for one that cannot be read.
    files: Vec<Option<Arc<Source>>>,
    without: Vec<Text>,
    pub(super) included: Included,
}

impl NamedFiles {
    /// A file counts even if this request's values leave its entry or tool out.
    pub fn gather(
        slots: &[Slot],
        settings: &Settings,
        without: &[Text],
        included: Included,
        runtime: &Runtime,
        session: &Session<'_>,
    ) -> Self {
        let mut files = Vec::new();
        for fields in slots.iter().filter(|slot| slot.is_live()).map(|slot| &slot.entry.fields) {
            if let Some(Body::File(path)) = &fields.body {
                files.push(session.peek(path));
            }
            if let Some(generated) = &fields.generated {
                let history = session.snapshot.history_for(generated, runtime.key.as_deref());
                files.push(history.ok().map(|history| Arc::clone(&history.source)));
            }
        }
        files.extend(
            settings.inputs.values().filter_map(|input| Some(session.peek(input.file.as_ref()?))),
        );
        for schema in settings.tools.values().filter_map(|tool| tool.parameters.as_ref()) {
            files.extend(
                schema.as_text().map(|path| session.peek(&schema.origin.holding(path.clone()))),
            );
        }
        NamedFiles { files, included, without: without.to_vec() }
    }

    /// Users log this and compare it across versions, so what goes into it must never change.
    /// Paths are left out: they differ between checkouts, and never reach the text.
    pub(super) fn fingerprint(&self, steps: &[Step]) -> String {
        let mut hasher = Sha256::new();
        for step in steps {
            hasher.update(match (step.stage, step.role) {
                (Stage::Stored, _) => b"c",
                (_, Role::First) => b"l",
                (_, Role::NamedAgain) => b"n",
                (_, Role::ExtendedAgain) => b"e",
                (_, Role::SettingsOnly) => b"s",
            });
            let source = &step.layer.source;
            // An overlay that is given as JSON is the same one however it is spaced.
            let inline =
                source.path.is_none().then(|| source.text.parse::<serde_json::Value>().ok());
            match inline.flatten() {
                Some(json) => hasher.update(Sha256::digest(json.to_string())),
                None => hasher.update(source.digest()),
            }
        }
        for file in &self.files {
            hasher.update(b"f");
            hasher.update(file.as_ref().map_or(&[0; 32], |source| source.digest()));
        }
        for file in self.included.values().flatten() {
            hasher.update(b"i");
            hasher.update(file.as_ref().map_or(&[0; 32], |source| source.digest()));
        }
        for pattern in &self.without {
            hasher.update(b"w");
            hasher.update(Sha256::digest(pattern.as_bytes()));
        }
        in_hex(hasher)
    }
}
