//! aichat's roles as personas.

use serde_json::json;

use crate::support::Project;

fn role(text: &str) -> Project {
    Project::with(&[("promptc.toml", "config_load_paths = ['roles']"), ("roles/r.md", text)])
}

#[test]
fn settings_are_passed_over_and_a_final_input_is_left_out() {
    let text = "---\nmodel: openai:gpt-4o\ntemperature: 0\ntop_p: 0.9\nuse_tools: fs,web\n---\nFix: __INPUT__\n";
    let project = role(text);
    project.write("loose.md", text);
    project.run("render r ./loose.md").renders(&["Fix:", "Fix:"]);
    let project = role("Put __INPUT__ in emoji.");
    project.run("render r").refuses(&["r.md:1", "--var input="]);
    project.run("render r --var input=rain").renders(&["Put rain in emoji."]);
}

#[test]
fn the_machine_is_filled_in_or_asked_for() {
    let project = role("{{__os__}} {{__os_family__}} {{__cwd__}} {{__now__}} {{__other__}}");
    let expected =
        format!("{} unix /work 2026-03-01T10:00:00+01:00 {{{{__other__}}}}", std::env::consts::OS);
    project.run("render r --now 2026-03-01T10:00:00+01:00").renders(&[&expected]);
    project.write("shell.md", "Use {{__shell__}}.");
    project.run("render ./shell.md").refuses(&["--var __shell__=", "[vars]"]);
    project.write("../user/promptc.toml", "vars.__shell__ = 'zsh'");
    project.run("render ./shell.md").renders(&["Use zsh."]);
}

#[test]
fn examples_are_turns_where_there_is_a_place_for_them() {
    let text = "Code.\n### INPUT:\nq\n### OUTPUT:\na\n### INPUT: r\n### OUTPUT: b";
    let project = role(text);
    project.run("render r").renders(&[text]);
    project.run("exec r -- cat {prompt_file}").shows(&[text]);
    let turns = [("user", "q"), ("assistant", "a"), ("user", "r"), ("assistant", "b")];
    let body = project.run("render r --format anthropic").json();
    assert_eq!(
        body["messages"],
        json!(turns.map(|(role, text)| json!({ "role": role, "content": text })))
    );
    assert!(body["system"].to_string().contains("\"Code.\""), "{body}");

    let unpaired = role("Code.\n### INPUT:\nq").run("render r --format json");
    assert_eq!(unpaired.rows("/entries", &["/text"]), ["Code.\n### INPUT:\nq"]);
}

#[test]
fn other_markdown_keeps_these_marks() {
    let text = "Write `{{__os__}}` or __INPUT__ here.\n### INPUT:\nq\n### OUTPUT:\na";
    let run = Project::with(&[("notes.md", text)]).run("render notes --format json");
    assert_eq!(run.rows("/entries", &["/text"]), [text]);
}
