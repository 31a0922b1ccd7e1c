//! The choice of a parser for a file.

use std::sync::Arc;

use super::{json, toml, yaml};
use crate::config::Node;
use crate::diagnostic::Result;
use crate::origin::Source;
use crate::source::Format;

/// Parses a whole file. What is not JSON or YAML is TOML.
pub fn parse(source: &Arc<Source>, format: Format) -> Result<Node> {
    match format {
        Format::Json => json::parse(&source.whole()),
        Format::Yaml => yaml::parse(&source.whole()),
        _ => toml::parse(source, |_| false),
    }
}
