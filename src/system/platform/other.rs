//! Windows, and WebAssembly. `unix.rs` says what each function is for.

use std::fs::{File, Metadata};
use std::io;
use std::path::{Path, PathBuf};

pub fn open_for_reading(path: &Path) -> io::Result<(File, Metadata, Vec<u8>)> {
    let file = File::open(path)?;
    let metadata = file.metadata()?;
    Ok((file, metadata, Vec::new()))
}

/// Nobody can remove the file while it is open.
#[cfg(windows)]
pub fn open_lock_file(path: &Path) -> io::Result<File> {
    use std::os::windows::fs::OpenOptionsExt;
    const SHARE_READ_AND_WRITE: u32 = 0b11;
    // Windows gives these for the moment in which the last holder removes the file.
    const ACCESS_DENIED: i32 = 5;
    const SHARING_VIOLATION: i32 = 32;

    let mut options = File::options();
    options.write(true).create(true).truncate(false).share_mode(SHARE_READ_AND_WRITE);
    for _ in 0..50 {
        match options.open(path) {
            Err(error)
                if matches!(error.raw_os_error(), Some(ACCESS_DENIED | SHARING_VIOLATION)) =>
            {
                std::thread::sleep(std::time::Duration::from_millis(10));
            }
            opened => return opened,
        }
    }
    options.open(path)
}

#[cfg(not(windows))]
pub fn open_lock_file(_path: &Path) -> io::Result<File> {
    Err(io::ErrorKind::Unsupported.into())
}

/// A folder cannot be opened for syncing here.
pub fn sync_folder(_folder: &Path) -> io::Result<()> {
    Ok(())
}

/// An open lock file cannot be removed here, so it is always the current one.
pub fn is_same_file(_open: &File, _path: &Path) -> bool {
    true
}

pub fn path_from_bytes(bytes: &[u8]) -> PathBuf {
    String::from_utf8_lossy(bytes).as_ref().into()
}

/// The removal fails if another process is waiting, which then removes the file in its turn.
pub fn release_lock_file(held: File, path: &Path) {
    let _ = held.unlock();
    drop(held);
    let _ = std::fs::remove_file(path);
}

pub fn is_executable(_about: &Metadata) -> bool {
    false
}

pub fn set_executable(_file: &File, _is_executable: bool) -> io::Result<()> {
    Ok(())
}

pub fn swap(_one: &Path, _other: &Path) -> bool {
    false
}

pub fn swap_or_rename(from: &Path, to: &Path) -> io::Result<bool> {
    std::fs::rename(from, to).map(|()| false)
}
