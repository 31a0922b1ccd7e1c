//! One thing to check: the base, or the base plus an overlay.

use crate::compile::Outline;
use crate::config::Settings;
use crate::diagnostic::Result;
use crate::load::{Overlay, Step};
use crate::request::Request;
use crate::text::Text;
use crate::workspace::Workspace;

pub(super) struct Subject {
    /// The base has none.
    pub overlay: Option<Overlay>,
    /// For an item of `[[build.files]]`, its path. Its overlays are in `request`.
    pub output: Option<Text>,
    pub request: Request,
    pub steps: Vec<Step>,
    pub settings: Settings,
}

impl Subject {
    pub fn new(overlay: Option<Overlay>, request: &Request, workspace: &Workspace) -> Self {
        let request = request.with(overlay.clone());
        let Outline { steps, settings, .. } = workspace.outline(&request);
        Subject { overlay, output: None, request, steps, settings }
    }

    pub fn personas(request: &Request, workspace: &Workspace) -> Result<Vec<Subject>> {
        let subject = |name| Subject::new(Some(Overlay::Name(name)), request, workspace);
        Ok(workspace.personas()?.into_iter().map(subject).collect())
    }

    pub fn name(&self) -> Option<&str> {
        self.overlay.as_ref().map(Overlay::written).or(self.output.as_deref())
    }
}
