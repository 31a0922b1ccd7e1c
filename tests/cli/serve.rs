//! `promptc serve`, and what any untrusted request is held to.

use promptc::{Request, Workspace};
use serde_json::{Map, Value, json};

use crate::support::Project;

#[test]
fn a_bad_line_gets_a_code_and_changes_nothing_for_the_next() {
    let project =
        Project::with(&[("personas/default.md", "Base"), ("knowledge/secrets.yaml", "hunter2: x")]);
    let many = |key: &str| json!({ key: vec!["default"; 5000] }).to_string().into_bytes();
    for (line, code) in [
        (b"".to_vec(), "invalid-syntax"),
        (b"\xff".to_vec(), "invalid-encoding"),
        (br#"{"cgf": []}"#.to_vec(), "unknown-key"),
        (br#"{"max_tokens": "1"}"#.to_vec(), "invalid-value"),
        (br#"{"cfg": ["knowledge/secrets.yaml"]}"#.to_vec(), "unknown-key"),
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
        served
            .as_object_mut()
            .unwrap()
            .retain(|key, _| !["id", "warnings", "tokens"].contains(&key.as_str()));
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

/// The answer to one line, from a server with 1 GB that then answers another.
fn capped_answer(line: &str) -> Value {
    let project = Project::with(&[
        ("personas/default.md", "Base"),
        (
            "personas/loop.md",
            "---\ntemplate: true\n---\n{% for item in items %}{{ text }}{% endfor %}",
        ),
        (
            "personas/each.toml",
            "assistant.system_prompts = [{ for_each = 'items', template = true, content = '{{ text }}' }]",
        ),
    ]);
    project.write("../in", format!("{line}\n{{}}\n"));
    let out =
        project.shell("ulimit -v 1000000 2> /dev/null; promptc serve < ../in").succeeds().stdout;
    let mut answers = out.lines().map(|line| line.parse::<Value>().unwrap());
    let answer = answers.next().unwrap();
    assert_eq!(answers.next().unwrap()["text"], "Base");
    answer
}

#[track_caller]
fn is_refused(request: Value, code: &str, limit: &str) {
    let error = &capped_answer(&request.to_string())["error"];
    assert_eq!(error["code"], code, "{error}");
    assert!(error["message"].as_str().unwrap().contains(limit), "{error}");
    assert!(error["help"].is_string(), "{error}");
}

fn with_entry(entry: Value) -> Value {
    json!({ "cfg": [{ "assistant": { "system_prompts": [entry] } }] })
}

#[test]
fn a_line_of_too_many_values_is_refused_under_its_id() {
    let answer =
        capped_answer(&format!(r#"{{"vars":{{"a":[{}1]}},"id":7}}"#, "1,".repeat(1_500_000)));
    assert_eq!((&answer["id"], &answer["error"]["code"]), (&json!(7), &json!("too-large")));
    let as_text = json!({ "vars": { "a": "1,".repeat(1_500_000) } });
    assert_eq!(capped_answer(&as_text.to_string())["text"], "Base");
}

#[test]
fn each_part_of_a_request_has_a_limit() {
    let dotted: Map<_, _> =
        (0..1300).map(|n| (n.to_string() + &".a".repeat(79), json!(1))).collect();
    let layer = json!({ "vars": { "a": vec![1; 130_000] } });
    let server = |label: &str, count| json!({ "tools": [{ "type": "mcp", "server_label": label, "allowed_tools": vec!["a"; count] }] });
    for (request, limit) in [
        (json!({ "vars": dotted }), "100,000"),
        (json!({ "cfg": [layer, layer] }), "250,000"),
        (json!({ "tools": vec![1; 250_000] }), "250,000"),
        (server("a", 10_001), "10,000"),
        (server(&"a".repeat(1025), 1), "1024 bytes"),
        (json!({ "cfg": vec![json!({ "assistant": { "remove": vec!["a"; 200] } }); 2] }), "256"),
        (with_entry(json!({ "content": "a", "id": "a".repeat(1025) })), "1024 bytes"),
        (with_entry(json!({ "content": "a", "assert_after": vec!["a"; 257] })), "256"),
        (with_entry(json!({ "template": true, "content": "{{ 1 }}".repeat(34_000) })), "100,000"),
    ] {
        is_refused(request, "too-large", limit);
    }
}

#[test]
fn a_requests_templates_have_smaller_limits() {
    for (template, limit) in [
        ("{{ '<' * 99999999 }}", "400,000 steps"),
        ("{{ (['<' * 1000000] * 99) ~ '' }}", "16 MiB"),
        ("{{ tools_xml('a' * 1000000) }}", "400,000 steps"),
    ] {
        is_refused(
            with_entry(json!({ "template": true, "content": template })),
            "template-limit",
            limit,
        );
    }
}

#[test]
fn a_small_request_cannot_make_a_huge_answer() {
    let vars = json!({ "items": vec![1; 250], "text": "a".repeat(1 << 20) });
    for name in ["personas/loop", "personas/each"] {
        is_refused(json!({ "cfg": [name], "vars": vars }), "too-large", "32 MiB");
    }
    let vars = json!({ "items": vec![1; 12], "text": "\u{1}".repeat(1 << 20) });
    is_refused(json!({ "cfg": ["personas/loop"], "vars": vars }), "too-large", "128 MiB");
}

#[test]
fn only_the_first_faults_of_a_request_are_kept() {
    let project = Project::with(&[("personas/default.md", "Base")]);
    let request = Request::new().layer(json!({ "assistant": { "system_prompts": vec![1; 99] } }));
    let compiled = Workspace::open(project.path("")).unwrap().compile(&request);
    assert_eq!(compiled.diagnostics().count(), 20);
    let unused: Map<_, _> = (0..2000).map(|n| (format!("a{n}"), json!(1))).collect();
    let answer = capped_answer(&json!({ "vars": unused }).to_string());
    assert_eq!(answer["warnings"].as_array().unwrap().len(), 1000);
}
