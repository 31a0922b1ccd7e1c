//! `promptc serve`, and what any untrusted request is held to.

use promptc::{Request, Workspace};
use serde_json::{Value, json};

use crate::support::Project;

#[test]
fn a_bad_line_gets_a_code_and_changes_nothing_for_the_next() {
    let project = Project::with(&[("personas/default.md", "Base"), ("secrets.yaml", "hunter2: x")]);
    let many = |key: &str| json!({ key: vec!["default"; 5000] }).to_string().into_bytes();
    for (line, code) in [
        (b"".to_vec(), "invalid-syntax"),
        (b"\xff".to_vec(), "invalid-encoding"),
        (br#"{"cgf": []}"#.to_vec(), "unknown-key"),
        (br#"{"max_tokens": "1"}"#.to_vec(), "invalid-value"),
        (br#"{"cfg": ["secrets.yaml"]}"#.to_vec(), "unknown-key"),
        (json!({ "id": "x".repeat(5000) }).to_string().into_bytes(), "too-large"),
        (vec![b' '; 17 << 20], "too-large"),
        (many("cfg"), "too-large"),
        (many("without"), "too-large"),
    ] {
        project.write("../in", [&line[..], "\n\u{feff}{\"id\": 2}\r\n".as_bytes()].concat());
        let out = project.shell("promptc serve < ../in").succeeds().stdout;
        let answers: Vec<Value> = out.lines().map(|line| line.parse().unwrap()).collect();
        assert_eq!(answers[0]["error"]["code"], code, "{out}");
        assert_eq!((&answers[1]["id"], &answers[1]["text"]), (&json!(2), &json!("Base")));
        assert!(!out.contains("hunter2"), "{out}");
    }
}

#[test]
fn the_command_the_library_and_the_server_agree() {
    let entry = "{ for_each = 'docs', drop_order = 1, template = true, content = '{{ item }} {{ now.iso }}' }";
    let project =
        Project::with(&[("promptc.toml", &format!("assistant.system_prompts = ['Hi', {entry}]"))]);
    let (workspace, now) =
        (Workspace::open(project.path("")).unwrap(), "2026-03-01T09:30:00+01:00");
    let mut seed = 7_usize;
    for tokens in (5..100).step_by(20) {
        let docs: Vec<&str> = (0..4)
            .map(|_| {
                seed = (seed * 75 + 74) % 65537;
                ["é\n x", "{{ a }}", "<b>\u{2028}", "\"\\"][seed % 4]
            })
            .collect();
        let vars = json!({ "docs": docs });
        let line = json!({ "vars": vars, "now": now, "max_tokens": tokens }).to_string();
        let mut served = project.run_with_input("serve", &line).json();
        served.as_object_mut().unwrap().retain(|key, _| key != "id" && key != "warnings");
        let render = format!("render --format json --vars - --now {now} --max-tokens {tokens}");
        assert_eq!(served, project.run_with_input(&render, &vars.to_string()).json());
        let request = Request::new().var("docs", docs).time(now).max_tokens(tokens);
        assert_eq!(served["text"], workspace.compile(&request).prompt().unwrap().text());
    }
}

#[test]
fn a_failed_reload_keeps_the_old_view() {
    let project = Project::with(&[("promptc.toml", "assistant.system_prompts = 'old'")]);
    let script = r#"coproc promptc serve
        ask() { echo "$1" >&"${COPROC[1]}"; read -r line <&"${COPROC[0]}"; echo "$line"; }
        ask '{}' > /dev/null; echo '[' > promptc.toml; ask '{"reload": true}'; ask '{}'"#;
    project.shell(script).shows(&["invalid-syntax", "\"old\""]);
}
