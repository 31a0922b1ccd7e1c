//! The pipeline's one entry point: load, merge, compose.

use crate::compose::{Prompt, Runtime, compose};
use crate::config::Settings;
use crate::diagnostic::{Diagnostics, Result};
use crate::load::{Conversation, Loader, Overlay, Selection, Step};
use crate::merge::merge;
use crate::origin::Located;
use crate::text::Text;

/// Everything, besides the files, that decides a prompt.
#[derive(Clone, Default)]
pub struct Request {
    pub selection: Selection,
    pub without: Vec<Located<Text>>,
    pub runtime: Runtime,
}

impl Request {
    pub fn with(&self, overlays: impl IntoIterator<Item = Overlay>) -> Self {
        let mut request = self.clone();
        request.selection.overlays.extend(overlays);
        request
    }
}

/// The prompt with its warnings, or every error of the first stage that had any.
pub fn compile(request: &Request, loader: &Loader) -> Result<Prompt, Diagnostics> {
    let stored = request.selection.conversation.as_ref();
    let mut diagnostics = stored.map(|stored| stored.warnings.clone()).unwrap_or_default();
    // Asked on both sides of the reading, as a migration may begin or end meanwhile.
    loader.ensure_no_migration()?;
    let steps = loader.stack(&request.selection, &mut diagnostics);
    loader.ensure_no_migration()?;
    diagnostics.stop_on_error()?;
    let merged = merge(&steps, &request.without, &mut diagnostics);
    diagnostics.stop_on_error()?;
    compose(steps, merged, &request.runtime, loader, diagnostics)
}

/// The layers and their settings, as far as they can be read, for what must be known before compiling.
pub fn outline(request: &Request, loader: &Loader) -> (Vec<Step>, Settings, Diagnostics) {
    let (mut settings, mut diagnostics) = (Settings::default(), Diagnostics::default());
    let steps = loader.stack(&request.selection, &mut diagnostics);
    let stated = steps
        .iter()
        .filter(|step| step.gives_settings)
        .filter_map(|step| step.layer.settings.as_ref());
    stated.for_each(|later| settings.overlay(later));
    (steps, settings, diagnostics)
}

/// What a conversation says on its own, with no files at all.
pub fn replay(conversation: Conversation) -> Result<Prompt, Diagnostics> {
    let selection = Selection { conversation: Some(conversation), ..Selection::default() };
    compile(&Request { selection, ..Request::default() }, &Loader::default())
}
