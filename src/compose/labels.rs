//! An entry's title and attributes, filled in for one block.

use std::sync::Arc;

use super::fill::{Filler, Written};
use super::recipe::kept;
use crate::config::Attribute;
use crate::diagnostic::Result;
use crate::merge::Slot;
use crate::template::Template;
use crate::text::Text;

impl Filler<'_> {
    /// `None` for a blank text, which gets no block. The slot keeps the title as it was written, as
    /// that is the name by which other layers remove the entry.
    pub(super) fn with_labels(&mut self, slot: &Slot, text: Text) -> Result<Option<Written>> {
        if text.is_blank() {
            return Ok(None);
        }
        let mut entry = Arc::clone(&slot.entry);
        if let Some(title) = entry.fields.title.as_ref().filter(|title| title.contains('{')) {
            self.ensure_no_template(slot, &entry.origin.holding(title.clone()))?;
        }
        let compile = || slot.title_template().map(|title| Template::alone(title).compiled());
        if let Some(evaluator) = &mut self.evaluator
            && let Some(title) = &*kept(self.memos.map(|it| &it.title), compile)
        {
            let filled = evaluator.expand(title, &title.text.origin.source)?;
            self.bytes += filled.len();
            self.ensure_room().map_err(|error| error.at(&entry.origin, "this entry passes it"))?;
            // A heading has one line, whatever a value holds.
            let line = filled.trim().replace("\r\n", " ").replace(['\n', '\r'], " ");
            Arc::make_mut(&mut entry).fields.title = Some(line.into());
        }
        if slot.entry.attributes().iter().any(|attribute| attribute.value.contains('{')) {
            Arc::make_mut(&mut entry).fields.attributes = Some(self.attributes_of(slot)?.into());
        }
        Ok(Some((text, entry)))
    }

    fn attributes_of(&mut self, slot: &Slot) -> Result<Vec<Attribute>> {
        let compile = |Attribute { value, .. }: &Attribute| {
            let is_filled = slot.entry.is_template() && value.contains('{');
            is_filled.then(|| Template::alone(value.clone()).compiled())
        };
        let written = slot.entry.attributes();
        let templates =
            kept(self.memos.map(|it| &it.attributes), || written.iter().map(compile).collect());
        let mut all = Vec::with_capacity(written.len());
        for (Attribute { name, value }, template) in written.iter().zip(templates.iter()) {
            self.ensure_no_template(slot, value)?;
            let text = match self.evaluator.as_mut().zip(template.as_ref()) {
                Some((evaluator, template)) => {
                    let filled = evaluator.expand(template, &value.origin.source)?;
                    self.bytes += filled.len();
                    self.ensure_room()
                        .map_err(|error| error.at(&value.origin, "this passes it"))?;
                    filled.into()
                }
                None => value.value.clone(),
            };
            all.push(Attribute { name: name.clone(), value: value.origin.holding(text) });
        }
        Ok(all)
    }
}
