//! A layer that comes with a request. The request is untrusted, and the project holds secrets too,
//! so such a layer may read no file at all.

use std::sync::Arc;

use super::document::Document;
use crate::config::{Body, Layer};
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::origin::{Origin, Source};
use crate::source::Format;

pub(super) fn read(source: &Arc<Source>) -> Result<Arc<Document>> {
    let document = Document::parse(source, Format::Json);
    match first_file_named(&document.layer) {
        Some(origin) => Err(refusal().at(origin, "this names a file")),
        None => Ok(document),
    }
}

pub fn refusal() -> Diagnostic {
    Diagnostic::error(Code::OutsideProject, "a layer that comes with a request may read no file")
        .with_help("put that in a file of the workspace, and name the file in `cfg`")
}

fn first_file_named(layer: &Layer) -> Option<&Origin> {
    let entries =
        layer.entries().filter_map(|entry| match (&entry.fields.body, &entry.fields.generated) {
            (Some(Body::File(path)), _) => Some(&path.origin),
            (_, generated) => generated.as_ref().map(|name| &name.origin),
        });
    let settings = layer.settings.iter().flat_map(|settings| {
        let inputs =
            settings.inputs.values().filter_map(|input| Some(&input.file.as_ref()?.origin));
        let schemas = settings.tools.values().filter_map(|tool| tool.parameters.as_ref());
        inputs.chain(schemas.filter(|schema| schema.as_text().is_some()).map(|path| &path.origin))
    });
    layer.extends.iter().map(|extend| &extend.path.origin).chain(entries).chain(settings).next()
}
