//! Where a prompt's variables are read, and the placeholders that were meant to read one.

use std::cell::OnceCell;

use foldhash::HashSet;

use super::Recipe;
use crate::config::Settings;
use crate::diagnostic::Diagnostic;
use crate::load::Session;
use crate::origin::Located;
use crate::template::{Evaluator, Runtime, Script, unexpanded_include, unexpanded_placeholder};
use crate::text::Text;

pub(super) struct Uses<'a> {
    recipe: &'a Recipe,
    settings: &'a Settings,
    runtime: &'a Runtime,
    session: &'a Session<'a>,
    /// Those of `[vars]`, and the names that are read. Few prompts need either.
    set: OnceCell<HashSet<&'a str>>,
    read: OnceCell<HashSet<String>>,
}

impl<'a> Uses<'a> {
    pub fn new(
        recipe: &'a Recipe,
        settings: &'a Settings,
        runtime: &'a Runtime,
        session: &'a Session<'a>,
    ) -> Self {
        Uses { recipe, settings, runtime, session, set: OnceCell::new(), read: OnceCell::new() }
    }

    /// Every template and condition, including those that are off in this mode.
    pub fn scripts(&self) -> impl Iterator<Item = Script> {
        let conditions = self.settings.tools.values().filter_map(|tool| tool.when.as_ref());
        let uses = self.recipe.live().flat_map(|slot| Script::all_in(&slot.entry, self.session));
        uses.chain(conditions.map(Script::expression))
    }

    /// The variables that other tools' placeholders name.
    pub fn of_placeholders(&self) -> impl Iterator<Item = String> {
        self.recipe.live().flat_map(|slot| slot.entry.placeholder_variables())
    }

    /// The error for a text that was meant to be a template. A variable that something else reads
    /// may have been given for that, and the placeholder may be one for the model.
    pub fn forgotten_template(
        &self,
        text: &Located<Text>,
        evaluator: Option<&Evaluator<'_>>,
    ) -> Option<Diagnostic> {
        let has_value = |name: &str| match evaluator {
            Some(evaluator) => evaluator.has_value(name),
            None => {
                let set = || self.settings.vars.iter().map(|var| var.name()).collect();
                self.set.get_or_init(set).contains(name)
            }
        };
        let read = || {
            self.scripts()
                .filter_map(|it| it.names())
                .flatten()
                .chain(self.of_placeholders())
                .collect()
        };
        let was_meant = |name: &str| {
            let is_of_build = name == "target" && self.runtime.target.is_some();
            !is_of_build && has_value(name) && !self.read.get_or_init(read).contains(name)
        };
        let has_variables = evaluator.is_some() || !self.settings.vars.is_empty();
        unexpanded_include(text, self.session)
            .or_else(|| has_variables.then(|| unexpanded_placeholder(text, was_meant)).flatten())
    }
}
