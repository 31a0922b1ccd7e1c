//! The examples, in every mode and on every path.

use crate::support::Project;

fn example(name: &str) -> Project {
    let project = Project::with(&[]);
    project.copy(&format!("examples/{name}"), ".");
    project
}

const NOW: &str = "--now 2026-03-01T23:30:00Z --tz Asia/Tokyo";
const EVERYTHING: &str = r#"--tools data/tools.json --var-file photos=data/photos.json --var 'shown_photos=["p1"]' --var 'advisories=["one","two","three"]'"#;

#[test]
fn all_pass_a_strict_check() {
    for name in ["ide-assistant", "member-ambassador", "team-repo"] {
        example(name).run("check --strict").succeeds();
    }
}

#[test]
fn the_assistant_in_each_mode() {
    let project = example("ide-assistant");
    let session = "--var os=linux --var-file editor=session/editor.json --tools session/mcp-tools.json -c web-for-research";
    for mode in ["case_manager", "research", "drafting"] {
        let run = project.run(&format!(
            "render --var mode={mode} {session} --var 'custom_instructions=Keep letters <1 page.'"
        ));
        insta::assert_snapshot!(format!("assistant_{mode}"), run.to_string());
    }
}

#[test]
fn the_assistant_has_eight_sections_when_nothing_optional_applies() {
    let project = example("ide-assistant");
    std::fs::remove_file(project.path("project/.fileorg.json")).unwrap();
    assert_eq!(
        project.run("render --format json").rows("/entries", &["/id"]),
        [
            "identity",
            "style",
            "workflow.case_manager",
            "tool-format",
            "tools",
            "context",
            "environment",
            "features"
        ]
    );
}

#[test]
fn the_ambassador_on_each_path() {
    let project = example("member-ambassador");
    for path in ["streaming", "voice", "non_streaming"] {
        insta::assert_snapshot!(
            format!("ambassador_{path}"),
            project.run(&format!("render --var path={path} {NOW} {EVERYTHING}")).to_string()
        );
    }
    insta::assert_snapshot!(
        "ambassador_fallback",
        project.run("render --var path=non_streaming --key new").to_string()
    );
}

#[test]
fn a_turn_with_nothing_optional_adds_not_one_byte() {
    let project = example("member-ambassador");
    let full = project.run(&format!("render {NOW} {EVERYTHING} --format json"));
    let mandatory = ["personalization", "contract", "knowledge", "clock", "visitor.gap_rule"];
    let (ids, texts) = (full.rows("/entries", &["/id"]), full.rows("/entries", &["/text"]));
    let blocks =
        mandatory.map(|id| texts[ids.iter().position(|other| other == id).unwrap()].as_str());
    project.run(&format!("render {NOW}")).renders(&blocks);
}

#[test]
fn flipping_or_dropping_the_layers_fails() {
    let project = example("member-ambassador");
    let patched =
        |patch: &str| project.run(&format!("render -c 'assistant.system_prompts:+={patch}'"));
    patched(r#"{"id":"personalization","position":250}"#)
        .refuses(&["`contract` must come after `personalization`"]);
    patched(r#"{"id":"knowledge","position":150}"#)
        .refuses(&["`contract` must come before `knowledge`"]);
    patched(r#"{"id":"contract","content":"none"}"#).refuses(&["locked"]);
    project.run("render --without visitor.gap_rule").refuses(&["required"]);
    project.run("render -c short-gap-rule").succeeds().shows(&["say that you lack it"]);
}

#[test]
fn the_graph_is_capped_at_two_hundred_nodes() {
    let nodes: Vec<_> = (1..=250)
        .map(|number| serde_json::json!({ "name": format!("n{number}"), "summary": "s" }))
        .collect();
    let edge = serde_json::json!({ "source": "n1", "target": "n201", "fact": "about n201" });
    let graph = serde_json::json!({ "nodes": nodes, "edges": [edge] }).to_string();
    let run = example("member-ambassador").run_with_input("render --var-file graph=-", &graph);
    assert!(!run.shows(&["- n200: s\n(50 more"]).stdout.contains("n201"));
}

#[test]
fn the_team_repository_holds_what_its_sources_build() {
    let committed = example("team-repo");
    committed.run("build --check").succeeds();

    let fresh = Project::with(&[("promptc.toml", &committed.read("promptc.toml"))]);
    fresh.copy("examples/team-repo/prompts", "prompts");
    assert_eq!(fresh.run("build").succeeds().stderr, "");
    for path in fresh.contents().keys() {
        assert_eq!(fresh.read(path), committed.read(path), "{path}");
    }
}

#[test]
fn the_script_of_the_release_skill_lists_the_new_commits() {
    let project = example("team-repo");
    project.commit();
    project.shell("git tag v1 && git commit -q --allow-empty -m Later").succeeds();
    let run = project.shell("cd .claude/skills/release && sh scripts/changes.sh");
    assert!(!run.shows(&["Later"]).stdout.contains("snapshot"));
}
