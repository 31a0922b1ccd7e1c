//! The layers of one prompt, in the order that they apply.

mod base_order;

use std::sync::Arc;

use super::stack_builder::StackBuilder;
use super::{Overlay, Search, Session, Stage, Step, name_in_extends};
use crate::config::Layer;
use crate::diagnostic::Diagnostics;

/// Which layers to stack.
#[derive(Clone, Debug, Default)]
pub struct Selection {
    pub overlays: Vec<Overlay>,
    /// This many overlays, from the first, give their settings and no entries.
    pub settings_only: usize,
    /// This many overlays, from the last, stay on top of any that a command adds.
    pub on_top: usize,
    pub no_base: bool,
}

/// The base, then the `stored` layers, then the overlays.
pub fn stack(
    session: &Session<'_>,
    selection: &Selection,
    stored: Option<&[Arc<Layer>]>,
    diagnostics: &mut Diagnostics,
) -> Vec<Step> {
    let mut builder = StackBuilder::with_base(session, selection.no_base, diagnostics);
    base_order::put_overridden_first(&mut builder.steps);
    let search = Search::after(session, &builder.steps);
    builder.diagnostics.extend(search.misspelt_load_paths(&builder.steps));
    let advise =
        |layer: &Layer, faults: &Diagnostics| name_in_extends::advised(&search, layer, faults);
    builder.advise = Some(&advise);
    let add = |builder: &mut StackBuilder<'_>, overlay: &Overlay| {
        let hits = overlay.resolve(&search, builder.diagnostics);
        for (root, document) in builder.diagnostics.ok_or_report(hits).into_iter().flatten() {
            builder.add(&document, root);
        }
    };

    let asks_for_nothing = selection.overlays.is_empty() && stored.is_none() && !selection.no_base;
    if asks_for_nothing && builder.steps.is_empty() && session.snapshot.workspace().is_none() {
        add(&mut builder, &Overlay::Name("builtin:default".into()));
    }
    for layer in stored.unwrap_or_default() {
        builder.add_stored(layer);
    }
    builder.stage = Stage::Overlay;
    for (index, overlay) in selection.overlays.iter().enumerate() {
        builder.settings_only = index < selection.settings_only;
        add(&mut builder, overlay);
    }

    builder.steps
}
