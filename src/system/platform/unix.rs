//! Linux, macOS and the other Unixes.

use std::ffi::OsStr;
use std::fs::{self, File, Metadata, Permissions};
use std::io::{self, Read};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{FileTypeExt, MetadataExt, OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::{CWD, OFlags, fcntl_setfl};

/// How long a named pipe may be without a writer, for one that is only just starting.
const WRITER_PATIENCE: Timespec = Timespec { tv_sec: 1, tv_nsec: 0 };

/// Opens a file without hanging on a pipe that nobody writes to.
/// Finding that out may take the first bytes, which are returned too.
pub fn open_for_reading(path: &Path) -> io::Result<(File, Metadata, Vec<u8>)> {
    let nonblocking = OFlags::NONBLOCK.bits().cast_signed();
    let mut file = File::options().read(true).custom_flags(nonblocking).open(path)?;
    let metadata = file.metadata()?;
    let mut first = Vec::new();
    if metadata.file_type().is_fifo()
        && poll(&mut [PollFd::new(&file, PollFlags::IN)], Some(&WRITER_PATIENCE))? == 0
    {
        let mut byte = [0];
        match file.read(&mut byte) {
            Ok(0) => return Err(io::Error::other("it is a pipe with no writer")),
            Ok(_) => first.extend(byte),
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => {}
            Err(error) => return Err(error),
        }
    }
    if !metadata.is_file() {
        fcntl_setfl(&file, OFlags::empty())?;
    }
    Ok((file, metadata, first))
}

/// Never through a link, which a cloned repository could aim anywhere.
pub fn open_lock_file(path: &Path) -> io::Result<File> {
    let flags = (OFlags::NOFOLLOW | OFlags::NONBLOCK).bits().cast_signed();
    File::options().append(true).create(true).custom_flags(flags).open(path)
}

/// Makes a rename or removal in `folder` outlast a power cut.
pub fn sync_folder(folder: &Path) -> io::Result<()> {
    File::open(folder)?.sync_all()
}

pub fn is_executable(about: &Metadata) -> bool {
    about.mode() & 0o100 != 0
}

/// Whoever may read the file may then run it, or nobody.
pub fn set_executable(file: &File, is_executable: bool) -> io::Result<()> {
    let mode = file.metadata()?.mode() & 0o666;
    let runners = if is_executable { (mode & 0o444) >> 2 } else { 0 };
    file.set_permissions(Permissions::from_mode(mode | runners))
}

pub fn is_same_file(open: &File, path: &Path) -> bool {
    let identity = |metadata: Metadata| (metadata.dev(), metadata.ino());
    matches!((open.metadata().map(identity), fs::metadata(path).map(identity)), (Ok(a), Ok(b)) if a == b)
}

/// A path as another program printed it, which need not be UTF-8.
pub fn path_from_bytes(bytes: &[u8]) -> PathBuf {
    OsStr::from_bytes(bytes).into()
}

/// The name goes while the lock is held, so that the next holder can tell.
pub fn release_lock_file(held: File, path: &Path) {
    let _ = fs::remove_file(path);
    drop(held);
}

/// Exchanges two names in one step. Returns whether it did, as not every file system can.
pub fn swap(one: &Path, other: &Path) -> bool {
    #[cfg(any(target_os = "linux", target_vendor = "apple"))]
    if rustix::fs::renameat_with(CWD, one, CWD, other, rustix::fs::RenameFlags::EXCHANGE).is_ok() {
        return true;
    }
    false
}

/// Puts `from` in the place of `to`. Returns whether the old file now has the name `from`.
pub fn swap_or_rename(from: &Path, to: &Path) -> io::Result<bool> {
    if swap(from, to) {
        return Ok(true);
    }
    rustix::fs::renameat(CWD, from, CWD, to).map(|()| false).map_err(io::Error::from)
}
