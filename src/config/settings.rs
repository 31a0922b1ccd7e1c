//! Everything that a layer sets besides entries: variables, inputs, tools and generators.

use std::sync::Arc;

use indexmap::IndexMap;
use serde_json::{Value as Json, json};

use super::declare::record;
use super::keys;
use super::reader::KeyReader;
use super::shape::{Labels, Shape};
use super::stated::StatedKey;
use super::{Build, Generator, Input, Target, Tool};
use crate::diagnostic::Result;
use crate::origin::{Located, Origin};
use crate::syntax::{Member, Node, Value};
use crate::text::Text;

const TARGET: &str = "target";

type Named<T> = IndexMap<Text, T, foldhash::fast::RandomState>;

#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub token_budget: Option<Located<usize>>,
    /// In the order stated; `compose` merges them, as it knows their types.
    pub vars: Vec<Member>,
    pub inputs: Named<Input>,
    pub tools: Named<Tool>,
    pub generators: Named<Generator>,
    pub build: Option<Arc<Build>>,
    pub jinja: JinjaSettings,
}

impl Settings {
    /// Lays a later layer's settings over these, field by field.
    pub fn overlay(&mut self, later: &Settings) {
        if later.token_budget.is_some() {
            self.token_budget.clone_from(&later.token_budget);
        }
        match (&mut self.build, &later.build) {
            (Some(build), Some(later)) => Arc::make_mut(build).add(later),
            (build @ None, later) => build.clone_from(later),
            (Some(_), None) => {}
        }
        self.jinja.overlay(&later.jinja);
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

    /// With `build.targets`, `target` is an input whose choices are those and the empty text.
    pub fn declare_target(&mut self, current: Option<Target>) {
        let Some(targets) = self.build.as_ref().and_then(|build| build.targets.as_ref()) else {
            return;
        };
        // Outside a build, a `target` that a layer states keeps its value. A build refuses it.
        if self.stated_target().is_some() {
            return;
        }
        let text =
            |name: &str| Node { origin: targets.origin.clone(), value: Value::Text(name.into()) };
        let names = std::iter::once("").chain(targets.iter().map(|target| target.name()));
        let mut input = Input::new(targets.origin.clone());
        input.choices = Some(names.map(text).collect());
        input.default = Some(text(current.map_or("", Target::name)));
        self.inputs.insert(TARGET.into(), input);
    }

    /// The keys that guard a prompt, by their dotted names. Variables and tools are data for its
    /// text instead.
    pub fn stated(&self) -> Vec<StatedKey> {
        // With no `..`, a new field does not compile until it has its place here.
        let Settings { token_budget, vars: _, inputs, tools: _, generators, build, jinja } = self;
        let budget = token_budget
            .as_ref()
            .and_then(|budget| StatedKey::new(keys::TOKEN_BUDGET, &[], budget));
        let mut all = Vec::from_iter(budget);
        all.extend(build.iter().flat_map(|build| build.stated()).map(|key| key.under(keys::BUILD)));
        all.extend(jinja.stated().into_iter().map(|key| key.under(keys::JINJA)));
        let mut add = |table: &str, name: &Text, origin: &Origin, stated: Vec<StatedKey>| {
            for mut key in stated {
                key.origin = Some(origin.clone());
                all.push(key.under(name).under(table));
            }
        };
        // The input that `build.targets` declares would say the same again.
        let has_targets = build.as_ref().is_some_and(|build| build.targets.is_some());
        for (name, input) in inputs {
            if name.as_str() != TARGET || !has_targets || self.stated_target().is_some() {
                add(keys::INPUTS, name, &input.origin, input.stated_with_type());
            }
        }
        for (name, generator) in generators {
            add(keys::GENERATORS, name, &generator.origin, generator.stated());
        }
        all
    }

    /// Where a layer states a `target` beside `build.targets`, which declares one too.
    pub fn stated_target(&self) -> Option<&Origin> {
        let targets = &self.build.as_ref()?.targets.as_ref()?.origin;
        let is_declared =
            |at: &&Origin| Arc::ptr_eq(&at.source, &targets.source) && at.span == targets.span;
        let input =
            self.inputs.get(TARGET).map(|input| &input.origin).filter(|at| !is_declared(at));
        input.or(self.vars.iter().find(|var| var.name() == TARGET).map(|var| &var.key.origin))
    }

    pub fn overlay_tool(&mut self, name: &Text, new: &Tool) {
        let tool = self.tools.entry(name.clone()).or_insert_with(|| new.clone());
        tool.overlay(new);
        tool.is_patch &= new.is_patch;
    }
}

/// A table with any keys.
pub struct Vars;

impl Shape for Vars {
    type Value = Vec<Member>;

    fn read(_: &mut KeyReader<'_>, member: &Member) -> Result<Vec<Member>> {
        Ok(member.table()?.to_vec())
    }

    fn schema() -> Json {
        json!({ "type": "object" })
    }
}

record! {
    #[derive(Clone, Debug, Default)]
    pub struct JinjaSettings {}
    keys of "`jinja`" {
        /// Drops the first line break after a `{% … %}` tag or a comment.
        key "trim_blocks": bool as trim_blocks;
        /// Drops the indentation before a `{% … %}` tag or a comment.
        key "lstrip_blocks": bool as lstrip_blocks;
    }
}

record! {
    #[derive(Clone, Debug, Default)]
    pub struct CheckSettings {}
    keys of "`check`" {
        /// The codes of the warnings to accept, and of the faults that `promptc build` may pass over.
        key "allow": Labels as allow;
    }
}
