//! The workspace as it would be with some drafts written.

use std::collections::BTreeMap;
use std::path::Path;

use super::config::ConfigFile;
use super::formatter::Style;
use super::new_source::NewSource;
use super::original::Original;
use super::source_text::text_of;
use crate::build::{self, LOCK_FILE, Lockfile, Output};
use crate::config::Target;
use crate::diagnostic::{Diagnostics, Result};
use crate::request::Request;
use crate::source::layout::CONFIG;
use crate::source::with_slashes;
use crate::system::Memory;
use crate::workspace::Workspace;

/// By path from the workspace.
pub type BuiltFiles = BTreeMap<String, Output>;

/// The texts to write, by path from the workspace.
pub type NewTexts = BTreeMap<String, String>;

/// All that stays the same while drafts are tried.
pub struct Proposer<'a> {
    pub workspace: &'a Workspace,
    pub config: &'a ConfigFile,
    /// With the files that need no new source.
    pub lock: &'a Lockfile,
    pub targets: &'a [Target],
    pub style: Style,
}

impl Proposer<'_> {
    pub fn home(&self) -> &Path {
        self.workspace.snapshot.home()
    }

    pub fn text_of(&self, draft: &NewSource) -> Option<String> {
        text_of(draft, self.targets, self.style)
    }

    /// The sources, `promptc.toml` and the lock. `built_for` may name more than the targets.
    pub fn texts(&self, drafts: &[NewSource], built_for: &[Target]) -> Result<NewTexts> {
        let sources = drafts.iter().filter_map(|one| Some((one.path(), self.text_of(one)?)));
        let mut texts: NewTexts = sources.collect();
        let config = self.config.with([self.targets, built_for], drafts, self.style)?;
        let mut lock = self.lock.clone();
        for file in drafts.iter().flat_map(NewSource::replaced_files) {
            lock.add(Path::new(&file.path), &file.bytes);
        }
        texts.extend([(CONFIG.to_owned(), config), (LOCK_FILE.to_owned(), lock.text())]);
        Ok(texts)
    }

    pub fn with(&self, texts: &NewTexts) -> Result<Workspace> {
        let written = texts.iter().map(|(path, text)| (self.home().join(path), text));
        self.workspace.through(self.workspace.files().with(Memory::from_iter(written)))
    }

    /// What the workspace's own sources build, if it may replace `originals`.
    pub fn build_over<'a>(
        &self,
        originals: impl Iterator<Item = &'a Original>,
    ) -> Result<BuiltFiles, Diagnostics> {
        let mut lock = self.lock.clone();
        for file in originals.flat_map(Original::files) {
            lock.add(Path::new(&file.path), &file.bytes);
        }
        Ok(self.build(&Proposer { lock: &lock, ..*self }.texts(&[], self.targets)?)?.0)
    }

    /// What `build` would write, and what it would warn of.
    pub fn build(&self, texts: &NewTexts) -> Result<(BuiltFiles, Diagnostics), Diagnostics> {
        let plan = build::plan(&self.with(texts)?, &Request::new())?;
        let outputs = plan.outputs.into_iter().map(|output| (with_slashes(&output.path), output));
        Ok((outputs.collect(), plan.warnings))
    }
}

/// To write an instruction file is to write each of its names.
pub fn add_linked_names(built: &mut BuiltFiles, drafts: &[NewSource]) {
    let originals = drafts.iter().flat_map(|draft| &draft.originals);
    let originals = Vec::from_iter(originals.filter(|one| one.role.is_instructions()));
    for one in &originals {
        let is_same = |other: &&&Original| {
            other.file.real == one.file.real && other.role.scope == one.role.scope
        };
        let mut names = originals.iter().filter(is_same);
        if let Some(output) = names.find_map(|other| built.get(&other.file.path)).cloned() {
            built.entry(one.file.path.clone()).or_insert(output);
        }
    }
}
