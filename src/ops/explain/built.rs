//! What `build` makes of an overlay that is one of its sources.

use serde_json::{Map, Value as Json, json};

use crate::build::{BuildPlan, ComposedSource, ListedSource, plan, sources};

use crate::compose::Prompt;
use crate::config::Target;
use crate::diagnostic::Diagnostics;
use crate::load::{Stage, Step};
use crate::ops::features::HAS_REVIEWS;
use crate::order::Order;
use crate::output::{Page, cell, style, width_of};
use crate::request::Request;
use crate::workspace::Workspace;

pub struct BuiltSource {
    source: ListedSource,

    /// Each of the build's targets, and whether it gets this source.
    targets: Vec<(Target, Delivery)>,
    /// The files that hold its text. Empty while the build as a whole has an error.
    files: Vec<String>,
}

#[derive(Clone, Copy, PartialEq)]
enum Delivery {
    Gets,
    NotNamed,
    NoText,
    /// git ignores it, or it is in a personal root.
    Private,
    Broken,
}

impl BuiltSource {
    /// One for each overlay of `prompt` that `[build]` lists.
    pub fn all_in(workspace: &Workspace, request: &Request, prompt: &Prompt) -> Vec<BuiltSource> {
        let is_overlay = |step: &&Step| step.stage == Stage::Overlay && step.depth == 0;
        let overlays: Vec<_> = prompt.steps.iter().filter(is_overlay).collect();
        let Some(build) =
            prompt.settings.build.as_ref().filter(|_| HAS_REVIEWS && !overlays.is_empty())
        else {
            return Vec::new();
        };
        // A build lays each source over the base alone, and sets `target` itself.
        let mut alone = Request { runtime: request.runtime.clone(), ..Request::default() };
        alone.runtime.vars.retain(|flag| flag.variable() != "target");
        let mut all = Vec::new();
        for source in sources(workspace, build, &mut Diagnostics::default()) {
            let path = Some(&source.found.path);
            if overlays.iter().any(|step| step.layer.source.path.as_ref() == path) {
                let targets = build.targets.iter().flat_map(|targets| &targets.value);
                let deliver = |&target| (target, delivery(workspace, &alone, &source, target));
                all.push(BuiltSource {
                    targets: targets.map(deliver).collect(),
                    source,
                    files: Vec::new(),
                });
            }
        }
        if !all.is_empty()
            && let Ok(plan) = plan(workspace, &alone)
        {
            all.iter_mut().for_each(|built| built.find_in(&plan));
        }
        all
    }

    fn find_in(&mut self, plan: &BuildPlan) {
        let name = &self.source.origin.source.name;
        let is_it = |item: &&ComposedSource| {
            item.kind == self.source.kind && item.origin.source.name == *name
        };
        let texts = plan.content.items.iter().find(is_it).map_or(&[][..], |item| &item.texts);
        for (target, delivery) in &mut self.targets {
            if *delivery == Delivery::Gets && texts.iter().all(|(other, _)| other != target) {
                *delivery = Delivery::Private;
            }
        }
        let outputs = plan.outputs.iter().filter(|output| output.sources.contains(name));
        self.files = outputs.map(|output| output.path.to_string_lossy().into_owned()).collect();
        self.files.order();
    }

    /// What is wrong with its header, which stops a build and no explanation.
    pub fn warnings(&self) -> Diagnostics {
        self.source.metadata.faults.iter().map(|fault| fault.clone().into_warning()).collect()
    }

    pub(super) fn write(&self, page: &mut Page) {
        let ListedSource { kind, stem, origin, metadata, .. } = &self.source;
        page.gap().put(style::STRONG, &format!("Built as the {} ", kind.name()));
        page.name(style::ACCENT, stem).plain("  ");
        page.name(style::FAINT, &origin.source.name).end_line();

        let mut rows: Vec<(String, String)> =
            metadata.stated_keys().into_iter().map(|(key, value)| (key, plain(&value))).collect();
        for (label, delivery) in [
            ("goes to", Delivery::Gets),
            ("not in its `targets`", Delivery::NotNamed),
            ("has no new text for", Delivery::NoText),
            ("left out, as private, for", Delivery::Private),
            ("has errors for", Delivery::Broken),
        ] {
            let names = self.names_of(delivery);
            if !names.is_empty() {
                rows.push((label.to_owned(), names.join(", ")));
            }
        }
        for (index, file) in self.files.iter().enumerate() {
            rows.push((if index == 0 { "written to" } else { "" }.to_owned(), file.clone()));
        }
        let width = rows.iter().map(|(key, _)| width_of(key)).max().unwrap_or(0);
        for (key, value) in &rows {
            page.plain("  ").put(style::FAINT, &cell(key, width, false)).plain("  ");
            page.name(style::PLAIN, value).end_line();
        }
    }

    pub(super) fn json(&self) -> Json {
        json!({
            "kind": self.source.kind.name(),
            "name": self.source.stem,
            "path": self.source.origin.source.name,
            "metadata": self.source.metadata.stated_keys().into_iter().collect::<Map<_, _>>(),
            "targets": self.names_of(Delivery::Gets),
            "files": self.files,
        })
    }

    fn names_of(&self, wanted: Delivery) -> Vec<&'static str> {
        let chosen = self.targets.iter().filter(|(_, delivery)| *delivery == wanted);
        chosen.map(|(target, _)| target.name()).collect()
    }
}

fn delivery(
    workspace: &Workspace,
    request: &Request,
    source: &ListedSource,
    target: Target,
) -> Delivery {
    if source.metadata.targets.as_ref().is_some_and(|only| !only.contains(&target)) {
        return Delivery::NotNamed;
    }
    let mut request = Request { only_new: true, ..request.with([source.overlay()]) };
    request.runtime.target = Some(target);
    match workspace.compile(&request).into_result() {
        Ok(new) if new.text().is_empty() => Delivery::NoText,
        Ok(_) => Delivery::Gets,
        Err(_) => Delivery::Broken,
    }
}

fn plain(value: &Json) -> String {
    match value {
        Json::String(text) => text.clone(),
        Json::Array(items) if !items.is_empty() && items.iter().all(Json::is_string) => {
            items.iter().map(plain).collect::<Vec<_>>().join(", ")
        }
        other => other.to_string(),
    }
}
