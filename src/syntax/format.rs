//! File formats, known by extension, and the parser for each.

use std::path::Path;
use std::sync::Arc;

use super::{Node, json, toml, yaml};
use crate::diagnostic::Result;
use crate::origin::Source;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Toml,
    Json,
    Yaml,
    Markdown,
    Jinja,
    Text,
}

/// In the order that they are tried on a name.
pub const EXTENSIONS: [(&str, Format); 12] = [
    ("toml", Format::Toml),
    ("json", Format::Json),
    ("yaml", Format::Yaml),
    ("yml", Format::Yaml),
    ("md", Format::Markdown),
    ("txt", Format::Text),
    ("mdc", Format::Markdown),
    ("markdown", Format::Markdown),
    ("cursorrules", Format::Markdown),
    ("j2", Format::Jinja),
    ("jinja", Format::Jinja),
    ("jinja2", Format::Jinja),
];

impl Format {
    pub const COUNT: usize = Format::Text as usize + 1;

    /// By what follows the last dot, so all of `.cursorrules` is an extension.
    pub fn of(path: &Path) -> Option<Format> {
        let name = path.file_name()?.to_string_lossy();
        let (_, extension) = name.rsplit_once('.')?;
        let known = EXTENSIONS.iter().find(|(known, _)| extension.eq_ignore_ascii_case(known));
        known.map(|(_, format)| *format)
    }

    /// Whether it holds keys and values, not prose.
    pub fn is_data(self) -> bool {
        matches!(self, Format::Toml | Format::Json | Format::Yaml)
    }
}

/// Parses a whole file. What is not JSON or YAML is TOML.
pub fn parse(source: &Arc<Source>, format: Format) -> Result<Node> {
    parse_without(source, format, |_| false)
}

/// To save time, the values of top-level keys that are `unused` may come out as null.
pub fn parse_without(
    source: &Arc<Source>,
    format: Format,
    unused: fn(&str) -> bool,
) -> Result<Node> {
    match format {
        Format::Json => json::parse(&source.whole()),
        Format::Yaml => yaml::parse(&source.whole()),
        _ => toml::parse(source, unused, Format::of(Path::new(&source.name)).is_none()),
    }
}
