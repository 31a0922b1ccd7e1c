//! Each file format, parsed into `Node`s.

pub mod json;
pub mod toml;
mod toml_events;
mod toml_fault;
mod toml_prose;
#[cfg(test)]
mod toml_tests;
mod toml_tree;
pub mod yaml;

use std::sync::Arc;

use super::Node;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::limits;
use crate::origin::{Origin, Source};
use crate::source::Format;

/// Parses a whole file. What is not JSON or YAML is TOML.
pub fn parse(source: &Arc<Source>, format: Format) -> Result<Node> {
    match format {
        Format::Json => json::parse(&source.whole()),
        Format::Yaml => yaml::parse(&source.whole()),
        _ => toml::parse(source, |_| false),
    }
}

/// A syntax error, with the fix for what copying from a chat or a web page leaves behind.
fn malformed(format: &str, cause: &str, origin: &Origin) -> Diagnostic {
    let error = Diagnostic::error(Code::InvalidSyntax, format!("invalid {format}: {cause}"))
        .at(origin, "here");
    let source = &origin.source;
    let line =
        source.line_span(origin.line()).and_then(|span| source.text.get(span)).unwrap_or_default();
    if source.text.is_blank() {
        error.with_help("there is nothing in it")
    } else if source.text.trim_start().starts_with("```") {
        error.with_help("remove the ``` lines around it")
    } else if line.contains('\u{a0}') {
        error.with_help("this line holds a no-break space, which only looks like a space")
    } else {
        error
    }
}

fn too_deep(origin: &Origin) -> Diagnostic {
    Diagnostic::error(
        Code::TooDeep,
        format!("values are nested past the limit of {} levels", limits::NESTING),
    )
    .at(origin, "too deep")
}
