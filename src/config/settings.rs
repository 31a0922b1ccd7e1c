//! Everything that a layer sets besides entries: variables, inputs, tools and generators.

use indexmap::IndexMap;
use serde_json::{Value as Json, json};

use super::reader::Reader;
use super::shape::Shape;
use super::{Generator, Input, Member, Tool};
use crate::diagnostic::Result;
use crate::origin::Located;
use crate::text::Text;

type Named<T> = IndexMap<Text, T, foldhash::fast::RandomState>;

#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub token_budget: Option<Located<usize>>,
    /// In the order stated; `compose` merges them, as it knows their types.
    pub vars: Vec<Member>,
    pub inputs: Named<Input>,
    pub tools: Named<Tool>,
    pub generators: Named<Generator>,
}

impl Settings {
    /// Lays a later layer's settings over these, field by field.
    pub fn overlay(&mut self, later: &Settings) {
        if later.token_budget.is_some() {
            self.token_budget.clone_from(&later.token_budget);
        }
        self.vars.extend_from_slice(&later.vars);
        for (name, new) in &later.inputs {
            self.inputs.entry(name.clone()).or_insert_with(|| new.clone()).overlay(new);
        }
        for (name, new) in &later.tools {
            self.overlay_tool(name, new);
        }
        for (name, new) in &later.generators {
            self.generators.entry(name.clone()).or_insert_with(|| new.clone()).overlay(new);
        }
    }

    pub fn overlay_tool(&mut self, name: &Text, new: &Tool) {
        self.tools.entry(name.clone()).or_default().overlay(new);
    }
}

/// A table with any keys.
pub struct Vars;

impl Shape for Vars {
    type Value = Vec<Member>;

    fn read(_: &mut Reader<'_>, member: &Member) -> Result<Vec<Member>> {
        Ok(member.table()?.to_vec())
    }

    fn schema() -> Json {
        json!({ "type": "object" })
    }
}
