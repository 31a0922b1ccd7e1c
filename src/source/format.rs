//! File formats, known by extension.

use std::path::Path;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Toml,
    Json,
    Yaml,
    Markdown,
    Text,
}

/// In the order that they are tried on a name.
pub const EXTENSIONS: [(&str, Format); 6] = [
    ("toml", Format::Toml),
    ("json", Format::Json),
    ("yaml", Format::Yaml),
    ("yml", Format::Yaml),
    ("md", Format::Markdown),
    ("txt", Format::Text),
];

impl Format {
    pub const COUNT: usize = Format::Text as usize + 1;

    pub fn of(path: &Path) -> Option<Format> {
        let extension = path.extension()?;
        let known = EXTENSIONS.iter().find(|(name, _)| extension.eq_ignore_ascii_case(name));
        known.map(|(_, format)| *format)
    }

    /// Whether it holds keys and values, not prose.
    pub fn is_data(self) -> bool {
        matches!(self, Format::Toml | Format::Json | Format::Yaml)
    }
}
