//! Which of a repository's files are prompt files.

use std::collections::BTreeSet;
use std::path::Path;

use globset::{GlobBuilder, GlobMatcher};

use super::tool_files::{ToolFile, is_tools_skill};
use crate::agents::SKILL_FILE;
use crate::source::layout::is_litter;
use crate::source::layout::{CONFIG, KNOWLEDGE, PATTERN_FILE, PERSONAS, PIN};
use crate::syntax::Format;

/// The folders of a workspace that are read without being named.
pub(super) const USUAL: [&str; 4] = [PERSONAS, KNOWLEDGE, "prompts", "generated"];
/// A collection has these at its top, where a workspace has them in `prompts/`.
const SOURCES: [&str; 3] = ["rules", "agents", "commands"];
/// They are about the repository, or for an agent that works in it.
const NOTES: &str = "readme license licence changelog contributing security code_of_conduct notice \
                     third_party_notices agents claude gemini qwen";

/// A path or a glob. It stands for what it matches, and for all that lies below that.
pub(super) struct Pattern {
    plain: String,
    glob: Option<GlobMatcher>,
}

impl Pattern {
    pub fn new(plain: String) -> Self {
        let glob = plain.contains(['*', '?', '[', '{']).then(|| {
            Some(GlobBuilder::new(&plain).literal_separator(true).build().ok()?.compile_matcher())
        });
        Pattern { plain, glob: glob.flatten() }
    }

    pub fn is(&self, path: &str) -> bool {
        path == self.plain || self.glob.as_ref().is_some_and(|glob| glob.is_match(path))
    }

    pub fn covers(&self, path: &str) -> bool {
        self.plain.is_empty() || self.is(path) || folders_of(path).any(|folder| self.is(folder))
    }

    /// How every path that it covers starts.
    pub fn start(&self) -> &str {
        self.plain.split(['*', '?', '[', '{']).next().unwrap_or_default()
    }
}

/// `written`, from `folder`, with no `.` or `..`. `None` if it leaves the package.
pub(super) fn joined(folder: &str, written: &str) -> Option<String> {
    let mut names = Vec::new();
    for name in folder.split('/').chain(written.split('/')) {
        match name {
            "" | "." => {}
            ".." => _ = names.pop()?,
            _ => names.push(name),
        }
    }
    (!written.starts_with('/')).then(|| names.join("/"))
}

/// Outermost first.
pub(super) fn folders_of(path: &str) -> impl Iterator<Item = &str> + Clone {
    path.match_indices('/').map(|(at, _)| &path[..at])
}

/// The folder and the name.
pub(super) fn split(path: &str) -> (&str, &str) {
    path.rsplit_once('/').unwrap_or(("", path))
}

/// How a repository is laid out.
pub(super) struct Layout<'a> {
    /// It has a `promptc.toml`, and so says itself what its sources are.
    pub is_configured: bool,
    has_usual_folders: bool,
    skills: BTreeSet<&'a str>,
    /// The folder of the repository that is the package.
    top: &'a str,
}

impl<'a> Layout<'a> {
    pub fn of(paths: impl Iterator<Item = &'a str> + Clone, top: &'a str) -> Self {
        let skills = paths.clone().map(split).filter(|(_, name)| *name == SKILL_FILE);
        Layout {
            is_configured: paths.clone().any(|path| path == CONFIG),
            has_usual_folders: paths.clone().any(|path| folders_of(path).next() == Some(PERSONAS)),
            skills: skills.map(|(folder, _)| folder).collect(),
            top,
        }
    }

    /// The folder of the skill that it is a part of.
    pub fn skill_of<'p>(&self, path: &'p str) -> Option<&'p str> {
        let top = (!self.is_configured && !self.has_usual_folders).then_some("");
        top.into_iter().chain(folders_of(path)).find(|folder| self.skills.contains(folder))
    }

    /// Whether a folder that is taken brings it along. A link may stand for a whole folder.
    pub fn is_prompt_file(&self, path: &str, is_plain: bool) -> bool {
        let name = split(path).1;
        let is_read = Format::of(Path::new(name)).is_some() || (!is_plain && !name.contains('.'));
        self.skill_of(path).is_some() || (is_read && !is_note(path)) || name.ends_with(".jsonl")
    }

    /// Whether it is taken though nothing names it.
    pub fn is_usual(&self, path: &str, is_plain: bool) -> bool {
        let top = path.split('/').next().unwrap_or_default();
        let is_hidden = path.split('/').any(|name| name.starts_with('.'));
        if USUAL.contains(&top) || path == CONFIG {
            return self.skill_of(path).is_some()
                || (!is_hidden && self.is_prompt_file(path, is_plain));
        }
        if let Some(folder) = self.skill_of(path) {
            let are_all_hidden = || self.skills.iter().all(|it| it.starts_with('.'));
            let is_meant =
                !folder.starts_with('.') || (!self.has_usual_folders && are_all_hidden());
            return is_tools_skill(folder) || (!self.is_configured && is_meant);
        }
        let is_loose = !self.is_configured && !is_hidden;
        // A link among a tool's files leads to a source. A folder further down is for that part of the code.
        let is_tools = self.tool_file(path).is_some_and(|file| match file.folder_at {
            Some(at) => is_plain && at <= self.top.len() + 1,
            None => is_loose && folders_of(path).count() <= 1,
        });
        is_tools || (is_loose && (split(path).1 == PATTERN_FILE || is_loose_source(path)))
    }

    /// The tool's folder may be a part of the package's `path`.
    pub fn tool_file(&self, path: &str) -> Option<ToolFile> {
        ToolFile::at(&format!("{}/{path}", self.top))
    }
}

/// The last resort: a folder that is nothing but prompts, one to a file.
pub(super) fn is_loose_prompt(path: &str) -> bool {
    !path.contains('/') && !path.starts_with('.') && is_markdown(path) && !is_note(path)
}

/// In the copy, these would steer our own git, or be a second copy of another package.
pub(super) fn is_never_taken(path: &str) -> bool {
    let is_gits = |name: &str| {
        [".gitignore", ".gitattributes", ".gitmodules"]
            .iter()
            .any(|it| name.eq_ignore_ascii_case(it))
    };
    path.starts_with("prompts/packages/")
        || split(path).1.eq_ignore_ascii_case(PIN)
        || path.starts_with(".promptc")
        || path.split('/').any(|name| is_gits(name) || is_litter(name))
}

pub(super) fn is_loose_source(path: &str) -> bool {
    let is_in_one = folders_of(path).next().is_some_and(|top| SOURCES.contains(&top));
    is_in_one && is_markdown(path) && !is_note(path) && split(path).1 != PATTERN_FILE
}

pub(super) fn is_markdown(path: &str) -> bool {
    Format::of(Path::new(path)) == Some(Format::Markdown)
}

/// Further down, `security.md` is a rule, and only the names in capitals are notes.
fn is_note(path: &str) -> bool {
    let (folder, name) = split(path);
    let stem = name.split('.').next().unwrap_or_default();
    let is_listed = NOTES.split_whitespace().any(|note| stem.eq_ignore_ascii_case(note));
    let is_in_usual = folders_of(path).next().is_some_and(|top| USUAL.contains(&top));
    is_listed && !is_in_usual && (folder.is_empty() || !stem.contains(char::is_lowercase))
}
