//! The rule of `build`, against a model of how each tool reads a tree: from any folder, it gets each
//! entry that is meant for it once and unchanged, and no other. If not, a warning names the file.

use std::collections::{BTreeMap, BTreeSet};

use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use proptest::test_runner::{Config, RngSeed};

use crate::support::Project;

const TOOLS: [&str; 6] = ["claude", "codex", "gemini", "cursor", "copilot", "opencode"];
const FOLDERS: [&str; 4] = ["", "api/", "api/v1/", "web/"];
/// Each glob, with the folders whose `x.ts` it matches.
const GLOBS: [(&str, &[&str]); 5] = [
    ("api/**", &["api/", "api/v1/"]),
    ("api/v1/**", &["api/v1/"]),
    ("web/**", &["web/"]),
    ("api/*.{ts,js}", &["api/"]),
    ("**/*.ts", &FOLDERS),
];
const TAILS: [&str; 5] =
    ["plain", "a: \"b\" # c", "back\\slash \\n ''' \"\"\"", "above\n---\nbelow", "é 'x'"];

#[derive(Clone, Debug)]
struct Source {
    /// `base`, or a list of `[build]`.
    list: &'static str,
    globs: Vec<&'static str>,
    tail: &'static str,
    only: Option<Vec<&'static str>>,
}

impl Source {
    fn text(&self, index: usize) -> String {
        format!("ENTRY-{index}. {}.", self.tail)
    }

    fn is_for(&self, tool: &str) -> bool {
        self.only.as_ref().is_none_or(|only| only.contains(&tool))
    }
}

fn source() -> impl Strategy<Value = Source> {
    let lists = vec!["base", "base", "rules", "rules", "rules", "agents", "skills", "commands"];
    let globs = subsequence(GLOBS.map(|(glob, _)| glob).to_vec(), 0..=2);
    let only = proptest::option::weighted(0.25, subsequence(TOOLS.to_vec(), 1..=4));
    (select(lists), globs, select(TAILS.to_vec()), only).prop_map(|(list, globs, tail, only)| {
        Source { list, globs: if list == "rules" { globs } else { Vec::new() }, tail, only }
    })
}

fn project(tools: &[&str], sources: &[Source]) -> Project {
    let project = Project::with(&[]);
    let mut lists: BTreeMap<&str, Vec<String>> = BTreeMap::new();
    let mut base = Vec::new();
    for (index, source) in sources.iter().enumerate() {
        let (text, list) = (source.text(index), source.list);
        if list == "base" {
            let when =
                source.only.as_ref().map(|only| format!(", when = '''target in {only:?}'''"));
            base.push(format!("{{ content = {text:?}{} }}", when.unwrap_or_default()));
            continue;
        }
        let path =
            format!("src/{list}/n{index}{}.md", if list == "skills" { "/SKILL" } else { "" });
        let mut header = "description: Does a job\n".to_owned();
        header.extend(source.only.as_ref().map(|only| format!("targets: {only:?}\n")));
        if !source.globs.is_empty() {
            header += &format!("paths: {:?}\n", source.globs);
        }
        project.write(&path, format!("---\n{header}---\n{text}\n"));
        lists.entry(list).or_default().push(path);
    }
    let mut config = format!("assistant.system_prompts = [{}]\n", base.join(", "));
    config += &format!("build.targets = {tools:?}\n");
    config.extend(lists.iter().map(|(list, paths)| format!("build.{list} = {paths:?}\n")));
    project.write("promptc.toml", config);
    project
}

type Tree = BTreeMap<String, String>;

/// The instruction files and rules that a tool loads when it starts in `folder`, to work on `x.ts`.
fn loaded<'a>(tree: &'a Tree, tool: &str, folder: &str) -> Vec<&'a String> {
    let named = |name: &str| -> Vec<&String> {
        let above = FOLDERS.iter().filter(|above| folder.starts_with(**above));
        above.filter_map(|above| Some(tree.get_key_value(&format!("{above}{name}"))?.0)).collect()
    };
    let either = |first, second| if named(first).is_empty() { named(second) } else { named(first) };
    let (mut files, rules): (_, &[&str]) = match tool {
        "claude" => (either("CLAUDE.md", "AGENTS.md"), &[".claude/rules/"]),
        "codex" => (named("AGENTS.md"), &[]),
        "gemini" => (named("GEMINI.md"), &[]),
        "cursor" => (named("AGENTS.md"), &[".cursor/rules/"]),
        "opencode" => (either("AGENTS.md", "CLAUDE.md"), &[]),
        _ => {
            let names = [".github/copilot-instructions.md", "AGENTS.md", "CLAUDE.md", "GEMINI.md"];
            let mut seen = BTreeSet::new();
            let files = names.into_iter().flat_map(named).filter(|path| seen.insert(&tree[*path]));
            (files.collect(), &[".github/instructions/", ".claude/rules/"])
        }
    };
    for (path, text) in tree.iter().filter(|(path, _)| rules.iter().any(|it| path.starts_with(it)))
    {
        let header = text.split("\n---\n").next().unwrap();
        let is_always = header.contains("alwaysApply: true")
            || header.contains("applyTo: \"**\"")
            || (path.starts_with(".claude") && !header.contains("paths:"));
        if is_always || GLOBS.iter().any(|(glob, on)| header.contains(glob) && on.contains(&folder))
        {
            files.push(path);
        }
    }
    files
}

/// Every file in which a tool would find the agent, skill or command of this name.
fn offered<'a>(tree: &'a Tree, tool: &str, name: &str) -> Vec<&'a String> {
    let patterns = match tool {
        "claude" => ".claude/agents/*.md .claude/commands/*.md .claude/skills/*/SKILL.md",
        "codex" => ".codex/agents/*.toml .codex/skills/*/SKILL.md",
        "gemini" => ".gemini/agents/*.md .gemini/commands/*.toml .gemini/skills/*/SKILL.md",
        "cursor" => ".cursor/agents/*.md .cursor/commands/*.md .cursor/skills/*/SKILL.md",
        "opencode" => {
            ".opencode/agents/*.md .opencode/commands/*.md .opencode/skills/*/SKILL.md \
             .claude/skills/*/SKILL.md"
        }
        _ => {
            ".github/agents/*.agent.md .github/prompts/*.prompt.md .github/skills/*/SKILL.md \
             .claude/agents/*.md .claude/commands/*.md .claude/skills/*/SKILL.md"
        }
    };
    let patterns =
        patterns.split(' ').chain((tool != "claude").then_some(".agents/skills/*/SKILL.md"));
    patterns.filter_map(|it| Some(tree.get_key_value(&it.replace('*', name))?.0)).collect()
}

fn body(tree: &Tree, path: &str) -> String {
    if !path.ends_with(".toml") {
        return tree[path].clone();
    }
    let table: toml::Table = tree[path].parse().unwrap();
    table
        .get("prompt")
        .or(table.get("developer_instructions"))
        .unwrap()
        .as_str()
        .unwrap()
        .to_owned()
}

fn check(tools: &[&str], sources: &[Source]) {
    let project = project(tools, sources);
    let run = project.run("build").succeeds();
    let paths = project.contents().into_iter();
    let tree: Tree = paths.map(|(path, bytes)| (path, String::from_utf8(bytes).unwrap())).collect();
    if sources.iter().all(|source| source.only.is_none()) {
        assert_eq!(run.stderr, "", "what is meant for all can reach all");
    }
    let is_named = |tool: &str, path: &str| {
        let mut warnings =
            run.stderr.split("warning").map(|it| it.split_whitespace().collect::<String>());
        warnings.any(|it| it.contains(&format!("`{path}`")) && it.contains(tool))
    };
    for (&tool, folder) in tools.iter().flat_map(|tool| FOLDERS.map(|folder| (tool, folder))) {
        for (index, source) in sources.iter().enumerate() {
            let is_loaded = ["base", "rules"].contains(&source.list);
            let mut files = match is_loaded {
                true => loaded(&tree, tool, folder),
                false => offered(&tree, tool, &format!("n{index}")),
            };
            files.retain(|path| tree[*path].contains(&format!("ENTRY-{index}.")));
            let context = format!("{tool} in {folder:?}, entry {index}, {files:?}\n{run}");
            let matches =
                GLOBS.iter().any(|(glob, on)| source.globs.contains(glob) && on.contains(&folder));
            let applies = source.globs.is_empty() || matches;
            assert!(!(source.is_for(tool) && applies && files.is_empty()), "lost: {context}");
            for path in &files {
                let body = body(&tree, path);
                assert_eq!(body.matches(&source.text(index)).count(), 1, "altered: {context}");
                let is_stated = source.globs.iter().all(|glob| body.contains(glob));
                assert!(applies || is_stated, "out of its scope: {context}");
                let is_right = source.is_for(tool) && (files.len() == 1 || !is_loaded);
                assert!(is_right || is_named(tool, path), "twice, or not meant: {context}");
            }
        }
    }
}

proptest! {
    #![proptest_config(Config {
        cases: 150,
        rng_seed: RngSeed::Fixed(13),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn each_tool_gets_each_entry_once_or_a_warning_names_the_file(
        tools in subsequence(TOOLS.to_vec(), 1..=6),
        sources in proptest::collection::vec(source(), 1..6),
    ) {
        check(&tools, &sources);
    }
}
