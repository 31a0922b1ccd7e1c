#![no_main]

use promptc_fuzz::{contents, folder_with, run_in};

const PATHS: [&str; 12] = [
    ".claude/agents/a.md",
    ".claude/rules/a.md",
    ".claude/skills/a/SKILL.md",
    ".claude/commands/a.md",
    ".cursor/rules/a.mdc",
    ".github/instructions/a.instructions.md",
    ".codex/agents/a.toml",
    ".gemini/commands/a.toml",
    ".opencode/agents/a.md",
    ".github/agents/a.agent.md",
    ".github/prompts/a.prompt.md",
    "AGENTS.md",
];

// The first byte picks the file. A dry run changes nothing, and neither does a refused import.
libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let [choice, text @ ..] = bytes else { return };
    let path = PATHS[usize::from(*choice) % PATHS.len()];
    let folder = folder_with(&[("promptc.toml", b""), (path, text)]);
    let top = folder.path();

    let before = contents(top);
    run_in(top, &["import"]);
    assert_eq!(contents(top), before, "a dry run wrote something");

    if run_in(top, &["import", "--write"]) {
        run_in(top, &["build", "--no-user"]);
    } else {
        assert_eq!(contents(top), before, "a refused import wrote something");
    }
});
