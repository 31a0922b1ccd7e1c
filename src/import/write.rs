//! Carrying out a plan, in an order that lets a second run finish what a first one began.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::plan::Plan;
use crate::build::LOCK_FILE;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::source::layout::CONFIG;
use crate::store::atomic;

impl Plan {
    /// The lock comes last: from then on, `build` may replace the originals, or delete one that has
    /// no source.
    pub fn write(&self) -> Result<()> {
        let mut cleared = BTreeSet::new();
        for file in self.drafts.iter().flat_map(|draft| draft.files(&self.targets)) {
            let path = self.home.join(&file.path);
            clear_temporary_files(&path, &mut cleared);
            let like = file.program.as_ref().map(|original| self.home.join(original));
            let is_new = atomic::create_synced(&path, &file.bytes, like.as_deref())?;
            if !is_new && std::fs::read(&path).ok().as_deref() != Some(&file.bytes) {
                let message = format!("{} appeared while it was being imported", file.path);
                return Err(Diagnostic::error(Code::Busy, message).with_help("import again"));
            }
        }
        if self.new_config != self.config.text {
            atomic::write(
                &self.home.join(CONFIG),
                &self.config.encoding.write(self.new_config.clone()),
            )?;
        }
        atomic::write(&self.home.join(LOCK_FILE), self.lock.text().as_bytes())
    }
}

/// What a killed run left in a skill's folder would be built as one of the skill's files.
fn clear_temporary_files(beside: &Path, cleared: &mut BTreeSet<PathBuf>) {
    let Some(folder) = beside.parent().filter(|folder| cleared.insert(folder.to_path_buf())) else {
        return;
    };
    for entry in std::fs::read_dir(folder).into_iter().flatten().flatten() {
        if entry.file_name().to_string_lossy().starts_with(atomic::TEMPORARY) {
            let _ = std::fs::remove_file(entry.path());
        }
    }
}
