//! Kills, races and failed writes: a store is in its old state or its new one, or says how to finish.

use std::time::Instant;

use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};
use serde_json::json;

use crate::conversations::delta;
use crate::support::Project;

const KILLS: usize = 100;
/// Most attempts are cut short, so this many with too few kills means that the test is broken.
const MOST_ATTEMPTS: usize = 20 * KILLS;
const MOST_RERUNS: usize = 1000;

/// Kills `command` at random moments of its life until that has cut it short `KILLS` times.
/// `reader` must then give the old prompt or the new, or refuse; and a rerun must give the new.
fn survives_kills(files: &[(&str, &str)], command: &str, reader: &str) {
    let whole = Project::with(files);
    let old = whole.run(reader).succeeds().stdout;
    let started = Instant::now();
    whole.run(command).succeeds();
    let mut lifetime = started.elapsed();
    let new = whole.run(reader).succeeds().stdout;

    let (mut chance, mut killed) = (TestRng::deterministic_rng(RngAlgorithm::ChaCha), 0);
    for _ in 0..MOST_ATTEMPTS {
        let project = Project::with(files);
        let mut child = project.command(command).spawn().unwrap();
        std::thread::sleep(lifetime.mul_f64(f64::from(chance.next_u32()) / f64::from(u32::MAX)));
        child.kill().unwrap();
        // The window follows the machine's pace, so that kills keep landing up to the very end.
        let was_cut_short = child.wait().unwrap().code().is_none();
        lifetime = lifetime.mul_f64(if was_cut_short { 1.02 } else { 0.9 });
        killed += usize::from(was_cut_short);

        let after = project.run(reader);
        match after.status {
            0 => assert!(after.stdout == old || after.stdout == new, "{after}"),
            _ => after.refuses(&["migrate --write"]),
        }
        // A child that was forked but not yet started holds the lock for a moment more.
        let rerun = std::iter::repeat_with(|| project.run(command))
            .take(MOST_RERUNS)
            .find(|run| !run.stderr.contains("already running"));
        rerun.expect("the lock was never released").succeeds();
        assert_eq!(project.run(reader).succeeds().stdout, new);
        if command.starts_with("migrate") {
            assert_eq!(project.contents(), whole.contents());
        }
        if killed == KILLS {
            return;
        }
    }
    panic!("only {killed} of {MOST_ATTEMPTS} runs of `{command}` were cut short");
}

#[test]
fn a_killed_migration_of_a_workspace() {
    let files = [
        (
            "promptc.toml",
            "extends = ['a', 'z']\nassistant.system_prompt = { strategy = 'replace', value = 'identity' }",
        ),
        ("a.toml", "assistant.system_prompt_sections = [{ content = 'a', position = -1 }]"),
        ("z.toml", "assistant.system_prompt_sections = ['z']"),
    ];
    survives_kills(&files, "migrate --write", "render");
}

#[test]
fn a_killed_migration_of_a_conversation() {
    let base = json!({ "assistant": { "system_prompt": "one", "system_prompt_sections": [{ "content": "s", "position": -1 }] } });
    let events =
        json!([delta(json!({ "system_prompt": "one\n\ntwo", "system_prompt_sections": ["t"] }))]);
    let files =
        [("chat/base_config.json", &*base.to_string()), ("chat/events.json", &*events.to_string())];
    survives_kills(&files, "migrate --write chat", "render --conversation chat");
}

const CHAT: [(&str, &str); 3] = [
    ("chat/base_config.json", r#"{"assistant": {"system_prompts": ["base"]}}"#),
    ("chat/events.json", "[]"),
    ("a.md", "a"),
];

#[test]
fn a_killed_apply() {
    survives_kills(&CHAT, "apply --conversation chat -c a", "render --conversation chat");
}

#[test]
fn a_killed_generate() {
    let files = [
        (
            "promptc.toml",
            "generators.g.prompt = 'meta'\nassistant.system_prompts = { generated = 'g' }",
        ),
        ("meta.md", "new"),
        ("generated/g.jsonl", "{\"version\":1,\"instructions\":\"old\"}\n"),
    ];
    survives_kills(&files, "generate g -- cat", "render");
}

#[test]
fn twenty_applies_at_once_lose_none() {
    let project = Project::with(&[("promptc.toml", "")]);
    let start = |number| {
        project
            .command(&format!("apply --conversation chat -c assistant.system_prompts+={number}"))
            .spawn()
            .unwrap()
    };
    for child in (0..20).map(start).collect::<Vec<_>>() {
        assert!(child.wait_with_output().unwrap().status.success());
    }
    let mut stored: Vec<u8> = project
        .run("render --conversation chat")
        .stdout
        .split_whitespace()
        .map(|text| text.parse().unwrap())
        .collect();
    stored.sort_unstable();
    assert_eq!(stored, (0..20).collect::<Vec<_>>());
}

#[test]
fn a_failed_write_leaves_the_old_file() {
    let project = Project::with(&CHAT);
    project.write("a.md", "x".repeat(100_000));
    project.write("out.md", "old");
    let before = project.contents();
    for command in ["apply --conversation chat -c a", "render -c a -o out.md"] {
        project
            .shell(&format!("trap '' XFSZ; ulimit -f 8; promptc {command}"))
            .refuses(&["cannot write"]);
        assert!(project.contents() == before);
    }
}
