//! A copy of a file that is about to be replaced, if its text would otherwise be gone for good.

use std::path::{Path, PathBuf};
use std::process::Command;

use foldhash::HashSet;

use super::atomic;
use crate::diagnostic::Result;

/// Whether `new` looks like another file altogether, and not like the next version of `old`.
pub(super) fn is_unrelated(old: &str, new: &str) -> bool {
    // A line such as `---` or `}` is in many files, and shows no kinship.
    let has_words = |line: &&str| line.contains(char::is_alphanumeric);
    let old_lines: HashSet<&str> = old.lines().map(str::trim).filter(has_words).collect();
    !old.trim().is_empty() && !new.lines().any(|line| old_lines.contains(line.trim()))
}

/// Whether git's index holds the file as it is now.
pub(super) fn is_in_git(path: &Path) -> bool {
    let answer = |arguments: &[&str]| {
        let mut git = Command::new("git");
        git.arg("--literal-pathspecs").args(arguments).arg("--").arg(path.file_name()?);
        let output = git.current_dir(atomic::folder_of(path)).output().ok()?;
        output.status.success().then_some(output.stdout)
    };
    let staged = answer(&["ls-files", "--stage"]).filter(|line| !line.is_empty());
    staged.is_some_and(|line| {
        let id = answer(&["hash-object"]);
        line.split(|byte| *byte == b' ').nth(1) == id.as_deref().map(<[u8]>::trim_ascii)
    })
}

/// Writes `NAME.bak`, or `NAME.2.bak` and so on if that is taken.
pub(super) fn keep_beside(path: &Path, bytes: &[u8]) -> Result<PathBuf> {
    let (mut copy, mut number) = (path.with_added_extension("bak"), 1);
    while copy.symlink_metadata().is_ok() {
        number += 1;
        copy = path.with_added_extension(format!("{number}.bak"));
    }
    atomic::write_like(&copy, bytes, path).map(|()| copy)
}
