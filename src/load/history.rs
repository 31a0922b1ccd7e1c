//! The versions of a generated layer, one JSON object a line.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Deserialize;
use serde_json::Value as Json;

use crate::diagnostic::wording::listed;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::order::Order;
use crate::origin::Source;
use crate::source::Files;
use crate::syntax::decode_lossily;
use crate::system::Kind;

const FOLDER: &str = "generated";
const EXTENSION: &str = ".jsonl";
const KEYS_SHOWN: usize = 8;

#[derive(Deserialize)]
pub struct Version {
    pub version: u64,
    pub instructions: String,
    #[serde(default)]
    pub model: Json,
    #[serde(default)]
    pub generated_at: Json,
    /// Counted from 1.
    #[serde(skip)]
    pub line: usize,
}

pub struct History {
    pub source: Arc<Source>,
    pub versions: Vec<Version>,
    unreadable_lines: Vec<usize>,
}

impl History {
    pub fn path(workspace: &Path, name: &str, key: Option<&str>) -> PathBuf {
        let folder = workspace.join(FOLDER);
        match key {
            Some(key) => folder.join(name).join(format!("{key}{EXTENSION}")),
            None => folder.join(format!("{name}{EXTENSION}")),
        }
    }

    pub fn parse(name: String, path: PathBuf, bytes: &[u8]) -> Self {
        // Lossy, as a torn line may end inside a character; such a line is no JSON either way.
        let (text, _) = decode_lossily(bytes);
        let (mut versions, mut unreadable_lines) = (Vec::new(), Vec::new());
        for (line, written) in (1..).zip(text.lines()).filter(|(_, text)| !text.trim().is_empty()) {
            match serde_json::from_str::<Version>(written) {
                Ok(version) => versions.push(Version { line, ..version }),
                Err(_) => unreadable_lines.push(line),
            }
        }
        // As for any other file, a checkout's line ends do not change the fingerprint.
        let source = Arc::new(Source::new(name, Some(path), text.replace("\r\n", "\n").into()));
        History { source, versions, unreadable_lines }
    }

    /// Refuses to go on without `--key` where only keyed histories exist.
    pub fn require_key_if_keyed(&self, files: &Files, name: &str, key: Option<&str>) -> Result<()> {
        let folder = self.source.folder().unwrap_or(&files.cwd).join(name);
        if key.is_some() || !self.versions.is_empty() || !files.is(Kind::Folder, &folder)? {
            return Ok(());
        }
        let names = files.list(&folder)?;
        let mut keys: Vec<_> =
            names.iter().filter_map(|(name, _)| name.to_str()?.strip_suffix(EXTENSION)).collect();
        keys.order();
        if keys.is_empty() {
            return Ok(());
        }
        let more = if keys.len() > KEYS_SHOWN { ", …" } else { "" };
        let keys = listed(keys.iter().take(KEYS_SHOWN));
        Err(Diagnostic::error(
            Code::KeyRequired,
            format!("`{name}` has a history for each key, and no key was given"),
        )
        .with_flag_help(
            format!("pass --key with one of {keys}{more}"),
            &format!("give the request a `key`, one of {keys}{more}"),
        ))
    }

    pub fn latest(&self) -> Option<&Version> {
        self.versions.iter().max_by_key(|version| version.version)
    }

    pub fn version(&self, number: u64) -> Result<&Version> {
        self.versions.iter().rfind(|version| version.version == number).ok_or_else(|| {
            let latest = self.latest().map_or(0, |latest| latest.version);
            Diagnostic::error(
                Code::MissingVersion,
                format!("{} has no version {number}", self.source.name),
            )
            .with_help(format!("the latest is {latest}; `promptc history` lists them"))
        })
    }

    /// A warning for each unreadable line past line `after`.
    pub fn damage(&self, after: usize) -> impl Iterator<Item = Diagnostic> {
        self.unreadable_lines.iter().filter(move |line| **line > after).map(|line| {
            Diagnostic::warning(Code::DamagedHistory, format!(
                "{}:{line} is not a whole version, and is skipped", self.source.name))
.at(&self.source.at(self.source.line_span(*line).unwrap_or_default()), "skipped")
            .with_help(
                "a write may have been cut short; the other versions are intact, and the line can be deleted",
            )
        })
    }
}
