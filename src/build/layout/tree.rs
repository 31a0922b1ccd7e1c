//! What a layout must know of the instruction files that are in the repository already.

use std::collections::{BTreeMap, BTreeSet};

use super::paths;
use crate::build::Content;
use crate::build::targets::{instruction_folder, tool};
use crate::config::Target;

#[derive(Default)]
pub struct Tree {
    /// For each name of a file that links give several, all of them, in one order.
    pub links: BTreeMap<String, Vec<String>>,
    /// The files that hold a person's text, by each of their names.
    pub hand_written: BTreeMap<String, HandWritten>,
}

/// The text on either side of the markers. In a file with none, all of it is `before`.
pub struct HandWritten {
    pub before: String,
    pub after: String,
    pub has_markers: bool,
}

impl Tree {
    /// Every instruction file that could bear on the layout of `content`.
    pub fn paths_for(content: &Content) -> BTreeSet<String> {
        let mut folders = BTreeSet::from([String::new()]);
        for item in &content.items {
            folders.extend(paths::whole_folders(item).unwrap_or_default());
            for (_, path) in &item.metadata.outputs {
                folders.extend(instruction_folder(&paths::tidy(path)).map(String::from));
            }
        }
        let files = Target::all().flat_map(|target| tool(target).instructions);
        files.flat_map(|file| folders.iter().map(|folder| folder.clone() + file.name)).collect()
    }

    /// Every name of the file at `path`. The first is the same from each of them.
    pub(super) fn names<'a>(&'a self, path: &'a str) -> Vec<&'a str> {
        match self.links.get(path) {
            Some(names) => names.iter().map(String::as_str).collect(),
            None => vec![path],
        }
    }

    pub(super) fn first_name<'a>(&'a self, path: &'a str) -> &'a str {
        self.links.get(path).and_then(|names| names.first()).map_or(path, String::as_str)
    }
}
