//! A whole file, of any format, into a `Layer`.

use std::sync::Arc;

use super::reader::WrittenIn;
use super::table::Declared;
use super::{
    Layer, Metadata, header, header_keys, keys, llm_template, markdown, swallowed_keys, yaml_slips,
};
use crate::diagnostic::Diagnostics;

use crate::origin::Source;
use crate::source::layout;
use crate::syntax::{self, Format};

impl Layer {
    /// Reads as much as it can; what is wrong goes to `diagnostics`.
    pub fn parse(source: &Arc<Source>, format: Format, diagnostics: &mut Diagnostics) -> Self {
        if diagnostics.ok_or_report(syntax::damage::ensure_undamaged(source)).is_none() {
            return Layer::empty(source);
        }
        if !format.is_data() {
            return markdown::read(source, format, diagnostics);
        }
        // JP's own tables are large, and JP checks them itself.
        let document = match layout::is_jps(source) {
            true => syntax::parse_without(source, format, |key| keys::FOREIGN_TOP.contains(&key)),
            false => syntax::parse(source, format),
        };
        let Some(document) = diagnostics.ok_or_report(document) else {
            return Layer::empty(source);
        };
        if format == Format::Yaml && !layout::is_jps(source) && llm_template::is_template(&document)
        {
            return llm_template::read(&document, diagnostics);
        }
        let layer = Layer::read(&document, WrittenIn::File, diagnostics);
        diagnostics.extend(swallowed_keys::find(&document));
        if format == Format::Yaml {
            let members = document.members().iter();
            let ours =
                members.filter(|member| keys::find(Layer::TABLE.keys, member.name()).is_some());
            diagnostics.extend(yaml_slips::find(ours));
        }
        layer
    }
}

impl Metadata {
    /// What a source of a build says about itself, in its front matter or at the top of its file.
    pub fn of(layer: &Layer, format: Format) -> Metadata {
        let mut metadata = layer.metadata.as_deref().cloned().unwrap_or_default();
        metadata.description.clone_from(&layer.description);
        metadata.allow = header_keys::allowed_by(layer);
        if format == Format::Markdown
            && let Ok(Some(matter)) = header::find(&layer.source)
        {
            metadata = header_keys::complete_metadata(&matter, metadata);
        }
        metadata.settle();
        metadata
    }
}
