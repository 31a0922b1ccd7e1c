//! The stacks of layers that are checked: the base, and the base under each overlay.

use std::iter::once;
use std::sync::Arc;

use foldhash::HashSet;

use crate::build::{overlays_of, sources};
use crate::compile::Outline;
use crate::config::{Entry, Layer, Settings};
use crate::diagnostic::{Diagnostics, Result};
use crate::load::{Listing, Overlay, Stage, Step};
use crate::origin::{Located, Origin};
use crate::partials::whole_personas;
use crate::request::Request;
use crate::text::Text;
use crate::workspace::Workspace;

pub struct Stack {
    /// The base has none.
    pub overlay: Option<Overlay>,
    /// For an item of `[[build.files]]`, its path. Its overlays are in `request`.
    pub output: Option<Text>,
    pub request: Request,
    pub steps: Vec<Step>,
    pub settings: Settings,
    /// Its files have an error, which no value of an input changes.
    pub is_broken: bool,
}

pub struct Stacks<'a> {
    pub workspace: &'a Workspace,
    pub base: Stack,
    pub personas: Vec<Stack>,
    /// The overlays that are checked in place of the personas and the build, if any were named.
    pub named: Option<Vec<Stack>>,
    /// The sources of the build that are not personas, and then the items of `[[build.files]]`.
    pub built: Vec<Stack>,
}

impl Stack {
    pub fn new(overlay: Option<Overlay>, request: &Request, workspace: &Workspace) -> Self {
        let request = request.with(overlay.clone());
        let Outline { steps, settings, diagnostics } = workspace.outline(&request);
        Stack {
            overlay,
            output: None,
            request,
            steps,
            settings,
            is_broken: diagnostics.errors() > 0,
        }
    }

    pub fn name(&self) -> Option<&str> {
        self.overlay.as_ref().map(Overlay::written).or(self.output.as_deref())
    }

    /// Every entry that any of its layers gives.
    pub fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.steps.iter().flat_map(|step| step.layer.entries()).map(|entry| &**entry)
    }

    pub fn tool_conditions(&self) -> impl Iterator<Item = &Located<Text>> {
        self.settings.tools.values().filter_map(|tool| tool.when.as_ref())
    }

    /// Whether one of its overlays names this file.
    pub fn names_file(&self, file: &str) -> bool {
        let is_named = |step: &&Step| step.stage == Stage::Overlay && step.depth == 0;
        self.steps.iter().filter(is_named).any(|step| step.layer.source.name == file)
    }
}

impl<'a> Stacks<'a> {
    /// A package is also written for those who have other targets and choices than ours.
    pub fn is_packages(&self, origin: &Origin) -> bool {
        let path = origin.source.path.as_deref();
        path.is_some_and(|path| self.workspace.snapshot.packages().holding(path).is_some())
    }

    pub fn of(
        workspace: &'a Workspace,
        request: &Request,
        named: Option<&[Overlay]>,
    ) -> Result<Self> {
        let over_base = |overlay| Stack::new(Some(overlay), request, workspace);
        let base = Stack::new(None, request, workspace);
        let named: Option<Vec<_>> = named.map(|all| all.iter().cloned().map(over_base).collect());
        // Those that are named are still compared with the rest, as far as the rest can be listed.
        let personas = match whole_personas(workspace) {
            Err(_) if named.is_some() => Vec::new(),
            names => names?.into_iter().map(Overlay::Name).map(over_base).collect(),
        };
        let mut built = Vec::new();
        if let Some(build) = base.settings.build.as_ref().filter(|_| named.is_none()) {
            // What is wrong with the lists is among the build's own findings.
            for source in sources(workspace, build, &mut Diagnostics::default()) {
                if !personas.iter().any(|persona| persona.names_file(&source.origin.source.name)) {
                    built.push(over_base(source.overlay()));
                }
            }
            for file in build.files.iter().flatten().filter(|file| file.copy.is_none()) {
                let output = file.path.as_ref().map(|path| path.value.clone());
                let stack = Stack::new(None, &request.with(overlays_of(file)), workspace);
                built.push(Stack { output, ..stack });
            }
        }
        Ok(Stacks { workspace, base, personas, named, built })
    }

    /// The overlays that were named, or else the personas.
    pub fn chosen(&self) -> &[Stack] {
        self.named.as_ref().unwrap_or(&self.personas)
    }

    pub fn checked(&self) -> impl Iterator<Item = &Stack> {
        once(&self.base).chain(self.chosen()).chain(&self.built)
    }

    /// Each with whether it is checked. A persona that is not can still clear a suspicion.
    pub fn checked_then_personas(&self) -> impl Iterator<Item = (&Stack, bool)> {
        let checked = self.checked().map(|stack| (stack, true));
        checked.chain(self.personas.iter().map(|persona| (persona, false)))
    }

    /// Every file that `list` shows, and that can be read.
    pub fn listed_layers(&self) -> impl Iterator<Item = Arc<Layer>> {
        let catalog = self.workspace.catalog(Listing::Everything).unwrap_or_default();
        catalog.into_iter().filter_map(|listed| Some(listed.open(&self.workspace.snapshot).ok()?.0))
    }

    /// The overlays that are in no stack. `--cfg` can still add them.
    pub fn unreached_layers(&self) -> Vec<Arc<Layer>> {
        let steps = self.checked().chain(&self.personas).flat_map(|stack| &stack.steps);
        let reached: HashSet<&str> = steps.map(|step| step.layer.source.name.as_str()).collect();
        self.listed_layers().filter(|layer| !reached.contains(layer.source.name.as_str())).collect()
    }
}

pub fn has_variable(settings: &Settings, name: &str) -> bool {
    settings.vars.iter().any(|var| var.name() == name)
}

/// A file's name and an offset in it, which are the same in every stack that has the file.
pub fn start_of(origin: &Origin) -> (&str, usize) {
    (&origin.source.name, origin.span.start)
}
