//! Everything, besides the files, that decides a prompt.

use crate::compose::Runtime;
use crate::conversation::Conversation;
use crate::load::{Overlay, Selection};
use crate::origin::{Located, Source};
use crate::text::Text;

/// What to compile: the overlays to lay over the base, and the values that templates see.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Request {
    pub(crate) selection: Selection,
    pub(crate) conversation: Option<Conversation>,
    pub(crate) without: Vec<Located<Text>>,
    pub(crate) runtime: Runtime,
}

impl Request {
    /// Drops the entries whose id, tag or title matches. `*` is the one wildcard.
    pub fn without(mut self, pattern: &str) -> Self {
        self.without.push(Source::argument("--without", pattern).whole().holding(pattern.into()));
        self
    }

    pub(crate) fn with(&self, overlays: impl IntoIterator<Item = Overlay>) -> Self {
        let mut request = self.clone();
        request.selection.overlays.extend(overlays);
        request
    }
}
