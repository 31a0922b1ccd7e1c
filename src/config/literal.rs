//! The text of `--text`: one entry, in which nothing has a meaning to promptc.

use std::sync::Arc;

use super::fields::{Body, Fields};
use super::{Entry, Layer, List, Update, keys};
use crate::origin::Source;

impl Layer {
    pub fn literal(source: &Arc<Source>) -> Self {
        let origin = source.whole();
        let body = Some(Body::Content(source.whole_text()));
        let fields = Fields { body, template: Some(false), ..Fields::default() };
        let mut update = Update::appending(List::Prompts, origin.holding(keys::PROMPTS.into()));
        update.entries.push(Arc::new(Entry { origin, bare: false, fields }));
        let mut layer = Layer::empty(source);
        layer.updates.push(update);
        layer
    }
}
