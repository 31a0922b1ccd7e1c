//! The instruction files that each coding agent loads by itself when it starts in a folder.

use std::path::{Path, PathBuf};

use serde_json::Value as Json;

use super::arguments::{Argument, is_among};
use super::repetition::text_of;

const IMPORT_HOPS: usize = 4;

pub(super) fn none(_: &Path, _: &[Argument]) -> Vec<PathBuf> {
    Vec::new()
}

pub(super) fn claude(folder: &Path, typed: &[Argument]) -> Vec<PathBuf> {
    if typed.iter().any(|argument| argument.flag == "--bare") {
        return Vec::new();
    }
    let mut files = existing(folder.ancestors(), &["CLAUDE.md", ".claude/CLAUDE.md"]);
    if files.is_empty() {
        files = existing(folder.ancestors(), &["AGENTS.md"]);
    }
    files.extend(existing(folder.ancestors(), &["CLAUDE.local.md"]));
    for rules in folder.ancestors().filter_map(|up| up.join(".claude/rules").read_dir().ok()) {
        let mut paths: Vec<PathBuf> = rules.flatten().map(|entry| entry.path()).collect();
        paths.sort();
        files.extend(paths.into_iter().filter(|path| is_always_on_rule(path)));
    }
    // An import from outside the folder that it starts in needs the user's approval.
    with_imports(files, folder)
}

pub(super) fn codex(folder: &Path, typed: &[Argument]) -> Vec<PathBuf> {
    let moved = typed.iter().rfind(|argument| is_among("-C --cd", &argument.flag));
    let folder = folder.join(moved.map_or("", Argument::text));
    let folder = dunce::canonicalize(&folder).unwrap_or(folder);
    let first_in = |up| existing([up], &["AGENTS.override.md", "AGENTS.md"]).into_iter().next();
    up_to_git_root(&folder).filter_map(first_in).collect()
}

pub(super) fn gemini(folder: &Path, _: &[Argument]) -> Vec<PathBuf> {
    let settings = text_of(&folder.join(".gemini/settings.json"));
    let settings: Json =
        settings.and_then(|text| serde_json::from_str(&text).ok()).unwrap_or_default();
    let names: Vec<&str> = match settings.pointer("/context/fileName") {
        Some(Json::String(name)) => vec![name],
        Some(Json::Array(names)) => names.iter().filter_map(Json::as_str).collect(),
        _ => vec!["GEMINI.md"],
    };
    let root = up_to_git_root(folder).last().unwrap_or(folder);
    with_imports(existing(up_to_git_root(folder), &names), root)
}

/// Outside a repository, the folder alone.
fn up_to_git_root(folder: &Path) -> impl Iterator<Item = &Path> {
    let height = folder.ancestors().position(|up| up.join(".git").exists());
    folder.ancestors().take(height.unwrap_or(0) + 1)
}

fn existing<'a>(folders: impl IntoIterator<Item = &'a Path>, names: &[&str]) -> Vec<PathBuf> {
    let paths = folders.into_iter().flat_map(|folder| names.iter().map(|name| folder.join(name)));
    paths.filter(|path| path.is_file()).collect()
}

fn is_always_on_rule(path: &Path) -> bool {
    let has_paths = |text: String| {
        let mut header = text.lines().skip(1).take_while(|line| *line != "---");
        text.starts_with("---") && header.any(|line| line.starts_with("paths:"))
    };
    path.extension().is_some_and(|extension| extension == "md")
        && !text_of(path).is_none_or(has_paths)
}

/// Adds each file within `limit` that an `@path` names.
fn with_imports(mut files: Vec<PathBuf>, limit: &Path) -> Vec<PathBuf> {
    let mut done = 0;
    for _ in 0..IMPORT_HOPS {
        let hop = files[done..].to_vec();
        done = files.len();
        for file in hop {
            let text = text_of(&file).unwrap_or_default();
            // Every second piece between backticks is code, where an `@` imports nothing.
            let words = text.split('`').step_by(2).flat_map(str::split_whitespace);
            for name in words.filter_map(|word| word.strip_prefix('@')) {
                let Ok(path) = dunce::canonicalize(file.with_file_name("").join(name)) else {
                    continue;
                };
                if path.starts_with(limit) && !files.contains(&path) {
                    files.push(path);
                }
            }
        }
    }
    files
}
