//! Looking at the instruction files on disk, before a layout is made.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::layout::{HandWritten, Tree};
use super::lock::{LOCK_FILE, Lockfile, with_plain_line_ends};
use super::places::Places;
use super::targets::instruction_folder;
use super::{Content, region};
use crate::limits;
use crate::source::disk;

/// A path or a lock that cannot be read is passed over here, and reported if the build needs it.
pub(super) fn tree_for(content: &Content, places: &mut Places) -> Tree {
    let lock = Lockfile::read(&places.home.join(LOCK_FILE)).unwrap_or_default();
    // Files that speak for different folders cannot be laid out as one.
    let mut files: BTreeMap<(PathBuf, Option<String>), Vec<String>> = BTreeMap::new();
    for path in Tree::paths_for(content) {
        if let Ok(real) = places.real(Path::new(&path)) {
            let folder = instruction_folder(&path).map(String::from);
            files.entry((real, folder)).or_default().push(path);
        }
    }
    let mut tree = Tree::default();
    for ((real, _), names) in files {
        for name in &names {
            if let Some(text) = hand_written(&real, &names, &lock) {
                tree.hand_written.insert(name.clone(), text);
            }
            if names.len() > 1 {
                tree.links.insert(name.clone(), names.clone());
            }
        }
    }
    tree
}

fn hand_written(real: &Path, names: &[String], lock: &Lockfile) -> Option<HandWritten> {
    let bytes = real.is_file().then(|| disk::read(real, limits::FILE_BYTES))?.ok()?;
    let bytes = with_plain_line_ends(region::without_bom(&bytes));
    // Markers that came with an output's own text do not divide the file.
    if names.iter().any(|name| lock.holds(Path::new(name), &bytes)) {
        return None;
    }
    let text = String::from_utf8_lossy(&bytes);
    let (before, after, has_markers) = match region::around(&text) {
        Some((before, after)) => (before, after, true),
        None if names.iter().any(|name| lock.lists(Path::new(name))) => return None,
        None => (&*text, "", false),
    };
    let tidy = |part: &str| part.trim_start_matches('\n').trim_end().to_owned();
    Some(HandWritten { before: tidy(before), after: tidy(after), has_markers })
}
