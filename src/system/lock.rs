//! One writer at a time. The system drops a lock when its holder dies, so none is ever stale.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use super::atomic::{self, TEMPORARY, hidden_beside, unwritable};
use super::{FileChange, Writer, platform};
use crate::diagnostic::Result;

const SUFFIX: &str = ".promptc-lock";

/// The right to write to the disk. Take it before you read what you mean to change.
pub struct Lock {
    path: PathBuf,
    /// Folders made for the lock, innermost first. They go again if nothing was stored in them.
    made: Vec<PathBuf>,
    /// `None` once it is released.
    held: Option<File>,
}

impl Lock {
    /// Waits for the lock on everything in a folder.
    pub fn on_folder(folder: &Path) -> Result<Self> {
        let path = folder.join(SUFFIX);
        Lock::take(&path, File::lock).map_err(|error| unwritable(&folder.to_string_lossy(), &error))
    }

    /// Waits for the lock on one file.
    pub fn on_file(file: &Path) -> Result<Self> {
        Lock::take(&hidden_beside(file, SUFFIX), File::lock)
            .map_err(|error| unwritable(&file.to_string_lossy(), &error))
    }

    /// The same, or `None` if another process has it.
    pub(crate) fn try_on_file(file: &Path) -> Result<Option<Self>> {
        match Lock::take(&hidden_beside(file, SUFFIX), |file| {
            file.try_lock().map_err(TryLockError::into)
        }) {
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => Ok(None),
            taken => taken.map(Some).map_err(|error| unwritable(&file.to_string_lossy(), &error)),
        }
    }

    fn take(path: &Path, lock: fn(&File) -> io::Result<()>) -> io::Result<Self> {
        let folder = path.parent().unwrap_or(path);
        let mut made = Vec::new();
        loop {
            let is_missing = |folder: &&Path| matches!(folder.try_exists(), Ok(false));
            made.extend(folder.ancestors().take_while(is_missing).map(Path::to_owned));
            fs::create_dir_all(folder)?;
            let held = match platform::open_lock_file(path) {
                Err(error) if error.kind() == io::ErrorKind::NotFound && !folder.exists() => {
                    continue;
                }
                opened => opened?,
            };
            lock(&held)?;
            // The last holder removes the file, and a lock on a removed file excludes nobody.
            if platform::is_same_file(&held, path) {
                return Ok(Lock { path: path.to_owned(), made, held: Some(held) });
            }
        }
    }

    pub(crate) fn write(&self, change: &FileChange) -> Result<()> {
        atomic::write(change)
    }

    pub(crate) fn clear_beside(&self, file: &Path) {
        _ = fs::remove_file(hidden_beside(file, TEMPORARY));
    }

    pub(crate) fn remove_link(&self, link: &Path) -> Result<()> {
        fs::remove_file(link).map_err(|error| unwritable(&link.to_string_lossy(), &error))
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        if let Some(held) = self.held.take() {
            platform::release_lock_file(held, &self.path);
        }
        for folder in &self.made {
            _ = fs::remove_dir(folder);
        }
    }
}

/// Whether it is the name of a lock or a temporary file.
pub fn is_own_name(name: &str) -> bool {
    name.ends_with(SUFFIX) || name.ends_with(TEMPORARY)
}

impl Writer for Lock {
    fn write(&mut self, change: &FileChange) -> Result<()> {
        atomic::write(change)
    }

    fn clear_beside(&mut self, file: &Path) {
        Lock::clear_beside(self, file);
    }

    fn remove_if_empty(&mut self, folder: &Path) -> bool {
        fs::remove_dir(folder).err().is_none_or(|error| error.kind() == io::ErrorKind::NotFound)
    }
}
