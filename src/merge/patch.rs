//! What may be done to a protected entry, and the errors for what may not.

use std::sync::Arc;

use super::Slot;
use crate::config::Entry;
use crate::diagnostic::wording::quoted;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::origin::Origin;

impl Slot {
    /// Applies a later layer's entry with the same id. Stored layers are data, and are `trusted`.
    pub(super) fn patch(&mut self, patch: &Arc<Entry>, step: usize, trusted: bool) -> Result<()> {
        let patched = self.entry.patched(patch);
        let is_restated = self.history().iter().any(|part| Arc::ptr_eq(part, patch));
        if is_restated && patched.fields == self.entry.fields {
            return Ok(());
        }
        if let Some(attempt) = self.breach_by(&patched).filter(|_| !trusted) {
            return Err(self.refusal(attempt, &patch.origin));
        }
        if self.parts.is_empty() {
            self.parts.push(Arc::clone(&self.entry));
        }
        self.parts.push(Arc::clone(patch));
        self.entry = Arc::new(patched);
        if patch.has_text() {
            self.text_step = step;
        }
        Ok(())
    }

    fn breach_by(&self, patched: &Entry) -> Option<&'static str> {
        let is_blank = |entry: &Entry| {
            entry.fields.generated.is_none() && entry.content().is_some_and(|text| text.is_blank())
        };
        if self.entry.is_locked() {
            Some("patched")
        } else if !self.entry.is_protected() {
            None
        } else if !patched.is_protected() {
            Some("unprotected")
        } else if patched.when().is_some() && patched.when() != self.entry.when() {
            Some("given a `when`")
        } else {
            (is_blank(patched) && !is_blank(&self.entry)).then_some("emptied")
        }
    }

    /// The error for an attempt on this protected entry. It shows both places.
    pub fn refusal(&self, attempt: &str, by: &Origin) -> Diagnostic {
        let (protection, allowed) = match self.entry.is_locked() {
            true => ("locked", "to change it, edit the file that locks it"),
            false => {
                ("required", "its text may be patched; to drop it, edit the file that requires it")
            }
        };
        let name = quoted(&self.entry.name(None));
        Diagnostic::error(
            Code::ProtectedEntry,
            format!("{name} is {protection}, and cannot be {attempt}"),
        )
        .at(by, "this tries to")
        .at(self.protected_at(), format!("{protection} here"))
        .with_help(allowed)
    }
}
