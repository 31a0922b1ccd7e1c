//! One writer at a time. The system drops a lock when its holder dies, so none is ever stale.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use super::atomic::{sync_after_change, unwritable, write_locked};
use crate::diagnostic::Result;
use crate::platform;

const SUFFIX: &str = ".promptc-lock";

pub struct Lock {
    path: PathBuf,
    /// Folders made for the lock, innermost first. They go again if nothing was stored in them.
    made: Vec<PathBuf>,
    _held: File,
}

impl Lock {
    /// Waits for the lock on everything in a folder.
    pub fn on_folder(folder: &Path) -> Result<Self> {
        let path = folder.join(SUFFIX);
        Lock::take(&path, File::lock).map_err(|error| unwritable(folder, &error))
    }

    /// The lock on one file, or `None` if another process has it.
    pub fn try_on_file(file: &Path) -> Result<Option<Self>> {
        let path = file
            .with_file_name(format!(".{}{SUFFIX}", file.file_name().unwrap_or_default().display()));
        match Lock::take(&path, |file| file.try_lock().map_err(TryLockError::into)) {
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => Ok(None),
            taken => taken.map(Some).map_err(|error| unwritable(file, &error)),
        }
    }

    fn take(path: &Path, lock: fn(&File) -> io::Result<()>) -> io::Result<Self> {
        let folder = path.parent().unwrap_or(path);
        let mut made = Vec::new();
        loop {
            made.extend(
                folder.ancestors().take_while(|folder| !folder.exists()).map(Path::to_owned),
            );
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
                return Ok(Lock { path: path.to_owned(), made, _held: held });
            }
        }
    }

    pub fn write(&self, path: &Path, bytes: &[u8]) -> Result<()> {
        write_locked(path, bytes, path)
    }

    /// Writes a file with the mode of another, so that a copy is as private as its original.
    pub fn write_like(&self, path: &Path, bytes: &[u8], original: &Path) -> Result<()> {
        write_locked(path, bytes, original)
    }

    /// Writes a file of promptc's own, and so never through a link that was left in its place.
    pub fn mark(&self, path: &Path, text: &str) -> Result<()> {
        if path.is_symlink() {
            self.remove(path)?;
        }
        self.write(path, text.as_bytes())
    }

    pub fn remove(&self, path: &Path) -> Result<()> {
        match fs::remove_file(path) {
            Ok(()) => sync_after_change(path, path.parent().unwrap_or(path)),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
            Err(error) => Err(unwritable(path, &error)),
        }
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        platform::release_lock_file(&self.path);
        for folder in &self.made {
            _ = fs::remove_dir(folder);
        }
    }
}
