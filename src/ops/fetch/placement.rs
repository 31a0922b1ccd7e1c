//! Where each file of a repository lies in the copy, so that something uses it.

use std::collections::BTreeSet;
use std::path::Path;

use super::selection::{Layout, USUAL, folders_of, is_loose_source, is_markdown, split};
use super::tool_files::{ToolFile, folder_for, is_tools_skill};
use crate::agents::{SKILL_FILE, SourceKind, instruction_folder};
use crate::source::layout::{CONFIG, PATTERN_FILE, PERSONAS, PROMPTS};
use crate::syntax::Format;

pub(super) struct Placement<'a> {
    pub layout: &'a Layout<'a>,
    /// It names a skill or a pattern at the top.
    pub package: &'a str,
    /// The files that are taken whether or not another names them.
    pub chosen: &'a BTreeSet<&'a str>,
    /// The files that another one names.
    pub named: &'a BTreeSet<&'a str>,
}

impl Placement<'_> {
    /// `None` if nothing would use the file.
    pub fn of(&self, path: &str) -> Option<String> {
        let (layout, (folder, name)) = (self.layout, split(path));
        let is_usual = folders_of(path).next().is_some_and(|top| USUAL.contains(&top));
        // A workspace's files name each other by their paths.
        let must_stay = |path: &str| {
            !self.chosen.contains(path) || (layout.is_configured && self.named.contains(path))
        };
        let skills = folder_for(SourceKind::Skill);
        if path.starts_with(skills) || (layout.is_configured && is_usual) {
            return Some(path.to_owned());
        }
        if let Some(skill) = layout.skill_of(path) {
            let own = format!("{skill}/{SKILL_FILE}");
            let own = own.trim_start_matches('/');
            return match skill {
                _ if !self.chosen.contains(own) && !self.named.contains(own) => {
                    self.named.contains(path).then(|| path.to_owned())
                }
                "" => Some(format!("{skills}{}/{path}", self.package)),
                _ if must_stay(own) && !is_tools_skill(skill) => Some(path.to_owned()),
                _ => Some(format!("{skills}{}{}", split(skill).1, &path[skill.len()..])),
            };
        }
        if must_stay(path) {
            return Some(path.to_owned());
        }
        if is_loose_source(path) {
            return Some(format!("{PROMPTS}/{path}"));
        }
        if let Some(file) = layout.tool_file(path).filter(|_| !is_usual || folder == PROMPTS) {
            return Some(file.place());
        }
        if instruction_folder(path) == Some("") {
            return Some(format!("{PERSONAS}/default.md"));
        }
        let pattern = if folder.is_empty() { self.package } else { split(folder).1 };
        if name == PATTERN_FILE && !is_usual && !USUAL.contains(&pattern) {
            // Only a package without settings has its top searched for every name.
            let personas = if self.chosen.contains(CONFIG) { "personas/" } else { "" };
            return Some(format!("{personas}{pattern}/{name}"));
        }
        let is_persona = folder.is_empty() && Format::of(Path::new(name)).is_some();
        (is_usual || is_persona || self.named.contains(path)).then(|| path.to_owned())
    }
}

/// For a file that is only linked to. Neither promptc nor a tool may take it for a prompt.
pub(super) fn place_of_linked(path: &str) -> String {
    let is_special = |name: &str| {
        name.starts_with('.')
            || [PATTERN_FILE, CONFIG].contains(&name)
            || instruction_folder(name).is_some()
    };
    let is_searched = folders_of(path).next().is_none_or(|top| USUAL.contains(&top));
    let names = path.split('/').map(|it| if is_special(it) { format!("_{it}") } else { it.into() });
    format!("{}{}", if is_searched { "linked/" } else { "" }, Vec::from_iter(names).join("/"))
}

/// What the main file of a source or of the base shares with those of the same kind and name.
pub(super) fn identity(place: &str) -> Option<String> {
    if place.starts_with(folder_for(SourceKind::Skill)) {
        return (split(place).1 == SKILL_FILE).then(|| place.to_owned());
    }
    // A collection's source may keep a tool's ending.
    let stem = place.rsplit_once('.')?.0;
    let plain = ToolFile::at(place).filter(|_| is_markdown(place)).map(|file| file.place());
    let name = plain.as_deref().and_then(|plain| Some(split(plain).1.rsplit_once('.')?.0));
    Some(name.map_or_else(|| stem.to_owned(), |name| format!("{}/{name}", split(place).0)))
}
