//! `exec` warns where a coding agent reads the base from a file by itself.

use crate::support::Project;

const BASE: &str = "Run the tests.\n\nKeep commits small.\n";

fn project(files: &[(&str, &str)]) -> Project {
    let project = Project::with(files);
    project.write(
        "promptc.toml",
        r#"assistant.system_prompts = ["Run the tests.", "Keep commits small."]"#,
    );
    project.write("personas/review.md", "Review it.\n");
    project.write("api/keep", "");
    project.write(".git/HEAD", "");
    project
}

/// Which of the agents are warned of, when started in `folder`.
fn warned(files: &[(&str, &str)], folder: &str) -> Vec<&'static str> {
    let project = project(files);
    let is_warned = |program: &&str| {
        let run = project.run(&format!("-C {folder} exec -c review --dry-run -- {program}"));
        run.succeeds().stderr.contains("gets it twice")
    };
    ["claude", "codex", "gemini", "llm"].into_iter().filter(is_warned).collect()
}

#[test]
fn the_warning_names_the_file_and_the_flag_that_ends_it() {
    let project = project(&[]);
    project.program("claude", r#"cat "$PROMPTC_PROMPT_FILE""#);
    project.run("render -o AGENTS.md").succeeds();
    project.run("exec -c review -- claude -p hi").warns(&["AGENTS.md", "twice", "--only-new"]);
    project.run("exec -c review --only-new -- claude -p hi").prints("Review it.\n");
    project.run("exec -c review --no-base -- claude -p hi").prints("Review it.\n");
    assert_eq!(project.run("exec -c review -- claude --bare").stderr, "");
    project.run("exec -c review --dry-run --as codex -- npx @openai/codex").warns(&["twice"]);
}

#[test]
fn each_agent_reads_its_own_files() {
    for folder in [".", "api"] {
        assert_eq!(warned(&[("AGENTS.md", BASE)], folder), ["claude", "codex"]);
        assert_eq!(warned(&[("CLAUDE.md", BASE)], folder), ["claude"]);
        assert_eq!(warned(&[("GEMINI.md", BASE)], folder), ["gemini"]);
    }
    assert_eq!(warned(&[("AGENTS.md", BASE), ("CLAUDE.md", "Other.")], "."), ["codex"]);
    assert_eq!(warned(&[("AGENTS.md", BASE), ("AGENTS.override.md", "Other.")], "."), ["claude"]);
    assert_eq!(warned(&[(".claude/rules/base.md", BASE)], "."), ["claude"]);
    let scoped = format!("---\npaths: api/**\n---\n{BASE}");
    assert_eq!(warned(&[(".claude/rules/base.md", &scoped)], "."), [""; 0]);
    assert_eq!(warned(&[("api/AGENTS.md", BASE)], "."), [""; 0]);
    let settings = (".gemini/settings.json", r#"{"context": {"fileName": ["NOTES.md"]}}"#);
    assert_eq!(warned(&[("NOTES.md", BASE), settings], "."), ["gemini"]);
    project(&[("api/AGENTS.md", BASE)]).run("exec --dry-run -- codex -C api").warns(&["twice"]);
}

#[test]
fn imports_are_followed_where_the_agent_follows_them() {
    let files = [("a.md", BASE), ("CLAUDE.md", "See @a.md"), ("GEMINI.md", "@GEMINI.md @./a.md")];
    assert_eq!(warned(&files, "."), ["claude", "gemini"]);
    assert_eq!(warned(&files, "api"), ["gemini"]);
    assert_eq!(warned(&[("a.md", BASE), ("CLAUDE.md", "```\n@a.md\n```")], "."), [""; 0]);
}

#[test]
fn line_ends_do_not_hide_the_text_and_part_of_a_line_is_not_it() {
    let windows = format!("\u{feff}{}Our own line.\r\n", BASE.replace('\n', "\r\n"));
    assert_eq!(warned(&[("CLAUDE.md", &windows)], "."), ["claude"]);
    assert_eq!(warned(&[("CLAUDE.md", "Run the tests. Or not.\n")], "."), [""; 0]);
}

#[test]
fn a_stale_file_is_to_be_brought_up_to_date_first() {
    project(&[("CLAUDE.md", "Run the tests.\n")])
        .run("exec -c review --dry-run -- claude")
        .warns(&["1 entry", "bring CLAUDE.md up to date", "Keep commits small"]);
}
