//! The `[build]` table, as written. `build/` finds its sources and writes its files.

use std::path::PathBuf;

use foldhash::HashSet;
use serde_json::Value as Json;

use super::declare::record;
use super::reader::KeyReader;
use super::shape::{Labels, Shape};
use super::skill_targets::SkillTargets;
use super::table::{Declared, one_or_list};
use super::target::Targets;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::origin::Located;
use crate::syntax::Member;
use crate::text::Text;

record! {
    #[derive(Clone, Debug, Default)]
    pub struct Build {}
    keys of "`build`" {
        /// The coding agents to write files for.
        key "targets": Located<Targets> as targets;
        /// Rules, loaded for the paths that each names: paths or globs, relative to this file.
        key "rules" [NotCompared]: Labels as rules;
        /// Sub-agents: paths or globs.
        key "agents" [NotCompared]: Labels as agents;
        /// Skills, each a folder with a SKILL.md: paths or globs.
        key "skills" [NotCompared]: Labels as skills;
        /// The only tools that get a skill, by its folder. For a file that is to stay as it is.
        key "skill_targets": SkillTargets as skill_targets;
        /// Commands, which a person runs by name: paths or globs.
        key "commands" [NotCompared]: Labels as commands;
        /// Sources to leave out, each by its kind and name, as in `org:rules/legacy`.
        key "exclude": Labels as exclude;
        /// Any other output. It needs no target.
        key "files" [NotCompared]: OtherFiles as files;
    }
}

impl Build {
    /// Adds a later layer's lists to these. Its `targets` take their place, as does what it says of
    /// the same file or skill.
    pub(super) fn add(&mut self, later: &Build) {
        // With no `..`, a new key does not compile until it has its place here.
        let Build { targets, rules, agents, skills, skill_targets, commands, exclude, files } =
            later;
        if targets.is_some() {
            self.targets.clone_from(targets);
        }
        let path = |written: &Located<Text>| Some(path_of(written));
        add_to(&mut self.rules, rules, path);
        add_to(&mut self.agents, agents, path);
        add_to(&mut self.skills, skills, path);
        add_to(&mut self.commands, commands, path);
        add_to(&mut self.exclude, exclude, path);
        add_to(&mut self.skill_targets, skill_targets, |(folder, _)| path(folder));
        add_to(&mut self.files, files, |file| file.path.as_ref().map(path_of));
    }
}

fn add_to<T: Clone>(
    list: &mut Option<Vec<T>>,
    later: &Option<Vec<T>>,
    path: impl Fn(&T) -> Option<PathBuf>,
) {
    let Some(later) = later else { return };
    let restated: HashSet<PathBuf> = later.iter().filter_map(&path).collect();
    let list = list.get_or_insert_default();
    list.retain(|old| path(old).is_none_or(|path| !restated.contains(&path)));
    list.extend_from_slice(later);
}

/// From the file that states it, and without `..`, so that two files spell one path alike.
fn path_of(written: &Located<Text>) -> PathBuf {
    let mut path = PathBuf::from_iter(written.origin.source.folder());
    for name in written.split('/') {
        if name != ".." || !path.pop() {
            path.push(name);
        }
    }
    path
}

record! {
    #[derive(Clone, Debug)]
    pub struct OtherFile {}
    keys of "an item of `build.files`" {
        /// Where to write it, relative to this file.
        key "path" [Required]: Located<Text> as path;
        /// A file to copy there as it is, in place of a prompt. It is relative to this file too.
        key "copy": Located<Text> as copy;
        /// The overlays to lay over the base, each as --cfg takes it.
        key "cfg": Labels as cfg;
        /// As `render --format` takes it, or `bundle`. The default is text.
        key "format": Located<Text> as format;
    }
}

impl OtherFile {
    pub fn is_bundle(&self) -> bool {
        self.format.as_ref().is_some_and(|format| format.as_str() == "bundle")
    }
}

pub struct OtherFiles;

impl Shape for OtherFiles {
    type Value = Vec<OtherFile>;

    fn read(reader: &mut KeyReader<'_>, member: &Member) -> Result<Vec<OtherFile>> {
        let mut files = Vec::new();
        for node in member.node.items() {
            let mut file = OtherFile::new();
            if OtherFile::TABLE.read(&mut file, reader, node) && file.path.is_none() {
                let message = format!("{} needs a `path`", OtherFile::TABLE.what);
                reader
                    .report(Diagnostic::error(Code::MissingKey, message).at(&node.origin, "here"));
            }
            files.push(file);
        }
        Ok(files)
    }

    fn schema() -> Json {
        one_or_list(OtherFile::TABLE.schema())
    }
}
