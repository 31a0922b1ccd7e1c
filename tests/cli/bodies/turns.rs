//! Entries that are messages, in each request body.

use serde_json::{Value, json};

use crate::support::{Project, Run};

const DIALOGUE: &str = "assistant.system_prompts = [
    { id = 'q', turn = 'user', content = 'Q' },
    { id = 'a', turn = 'assistant', content = 'A' },
    { id = 's', content = 'S' },
]";

fn render(entries: &str, format: &str, body: &Value) -> Run {
    let arguments = format!("render --format {format} --request -");
    Project::with(&[("promptc.toml", entries)]).run_with_input(&arguments, &body.to_string())
}

fn filled(entries: &str, format: &str, body: &Value) -> Value {
    render(entries, format, body).succeeds().json()
}

fn said(role: &str, text: &str) -> Value {
    json!({ "role": role, "content": text })
}

fn parts(role: &str, text: &str) -> Value {
    json!({ "role": role, "parts": [{ "text": text }] })
}

#[test]
fn each_format_has_the_turns_once_before_the_requests_own() {
    let (q, a, u) = (said("user", "Q"), said("assistant", "A"), said("user", "U"));
    let blocks = |role, text| json!({ "role": role, "content": [{ "text": text }] });
    let chat = json!({ "messages": [u] });
    let contents = json!([parts("user", "Q"), parts("model", "A"), parts("user", "U")]);
    let typed = json!({ "role": "system", "content": [{ "type": "text", "text": "S" }] });
    let converse = json!([blocks("user", "Q"), blocks("assistant", "A"), blocks("user", "U")]);
    for (format, body, key, expected) in [
        ("anthropic", chat.clone(), "messages", json!([q, a, u])),
        ("openai", chat.clone(), "messages", json!([typed, q, a, u])),
        ("openai-compatible", chat.clone(), "messages", json!([said("system", "S"), q, a, u])),
        ("ollama", chat, "messages", json!([said("system", "S"), q, a, u])),
        ("openai-responses", json!({ "input": "U" }), "input", json!([q, a, u])),
        ("gemini", json!({ "contents": "U" }), "contents", contents.clone()),
        ("gemini", json!({ "contents": parts("user", "U") }), "contents", contents.clone()),
        ("gemini", json!({ "contents": [{ "text": "U" }] }), "contents", contents),
        ("bedrock", json!({ "messages": [blocks("user", "U")] }), "messages", converse),
    ] {
        let once = filled(DIALOGUE, format, &body);
        assert_eq!(once[key], expected, "{format}");
        assert_eq!(filled(DIALOGUE, format, &once), once, "{format}");
    }
    let for_sdk = filled(DIALOGUE, "gemini", &json!({ "contents": "U" }));
    assert_eq!(for_sdk["config"]["systemInstruction"]["parts"][0]["text"], "S");
}

#[test]
fn a_user_may_ask_the_question_of_an_example() {
    let body = filled(DIALOGUE, "anthropic", &json!({ "messages": [said("user", "Q")] }));
    assert_eq!(
        body["messages"],
        json!([said("user", "Q"), said("assistant", "A"), said("user", "Q")])
    );
}

#[test]
fn neighbours_are_joined_and_equal_turns_are_kept() {
    let entries = "[assistant.system_prompts]
        dedup = true
        value = [
            { turn = 'user', content = 'Q' }, { turn = 'assistant', content = ' ' },
            { turn = 'user', content = 'R' }, { turn = 'assistant', content = 'A' },
            { turn = 'user', content = 'Q' },
        ]";
    let messages = json!([said("user", "Q\n\nR"), said("assistant", "A"), said("user", "Q")]);
    for format in ["anthropic", "openai", "openai-compatible"] {
        assert_eq!(filled(entries, format, &json!({})), json!({ "messages": messages }));
    }
}

#[test]
fn a_turn_takes_a_cache_breakpoint() {
    let entries = "assistant.system_prompts = [{ content = 'S', cache = true },
        { turn = 'user', content = 'P' }, { turn = 'user', content = 'Q', cache = true },
        { turn = 'user', content = 'R' }]";
    let body = filled(entries, "anthropic", &json!({}));
    let marked =
        json!({ "type": "text", "text": "P\n\nQ", "cache_control": { "type": "ephemeral" } });
    assert_eq!(body["messages"][0]["content"], json!([marked, { "type": "text", "text": "R" }]));
    for format in ["anthropic", "bedrock"] {
        let once = filled(entries, format, &json!({}));
        assert_eq!(filled(entries, format, &once), once);
    }
    let longer = entries.replace("'Q', cache = true", "'Q', cache = '1h'");
    render(&longer, "anthropic", &json!({})).refuses(&["one-hour"]);
}

#[test]
fn a_history_on_the_server_does_not_get_the_turns_again() {
    let body = json!({ "previous_response_id": "r", "input": "U" });
    assert_eq!(filled(DIALOGUE, "openai-responses", &body)["input"], "U");
    let stored = json!({ "conversation": "c", "input": "U" });
    render(DIALOGUE, "openai-responses", &stored).refuses(&["again with each request"]);
    render(DIALOGUE, "ollama", &json!({ "prompt": "U" })).refuses(&["/api/chat"]);
}

#[test]
fn turns_count_towards_the_budget_and_are_never_dropped() {
    let entries = DIALOGUE.replace("content = 'S'", "content = 'S', drop_order = 1");
    let project = Project::with(&[("promptc.toml", &entries)]);
    assert_eq!(project.run("render --format json --max-tokens 3").json()["text"], "S");
    assert_eq!(project.run("render --format json --max-tokens 2").json()["text"], "");
    project.run("render --format json --max-tokens 1").refuses(&["2 tokens"]);
    project.run("render").refuses(&["turns", "--format"]);
    project
        .write("promptc.toml", DIALOGUE.replace("content = 'A'", "content = 'A', drop_order = 1"));
    project.run("render --format json").refuses(&["`turn` cannot have a `drop_order`"]);
}

#[test]
fn an_output_of_system_text_alone_is_refused() {
    let project = Project::with(&[("promptc.toml", DIALOGUE)]);
    for command in ["render -o out.txt", "exec -- true", "apply --conversation stored"] {
        project.run(command).refuses(&["has no place for them"]);
    }
    assert_eq!(project.contents().len(), 1);
    project.run("exec --without q --without a --reads-env -- true").succeeds();
}

#[test]
fn a_build_puts_turns_only_into_a_file_that_holds_messages() {
    let build = |keys: &str| Project::with(&[("promptc.toml", &format!("{keys}\n{DIALOGUE}"))]);
    let agent = build("build.targets = ['claude']");
    agent.run("build").refuses(&["an agent's file", "target is undefined"]);
    let advised = agent.read("promptc.toml").replace("turn", "when = 'target is undefined', turn");
    agent.write("promptc.toml", advised);
    agent.run("build").succeeds();
    build("build.files = [{ path = 'a.txt' }]").run("build").refuses(&["a text file"]);
    let body = build("build.files = [{ path = 'a.json', format = 'anthropic' }]");
    body.run("build").succeeds();
    assert!(body.read("a.json").contains(r#"{"role":"assistant","content":"A"}"#));
}

#[test]
fn a_tool_loop_keeps_one_copy_of_the_turns() {
    let entries = DIALOGUE.replace("'S' },", "'S' }, { turn = 'user', content = 'U' },");
    let call = json!({ "role": "assistant", "content": [{ "type": "tool_use", "id": "t" }] });
    let result = json!({ "role": "user", "content": [{ "type": "tool_result" }] });
    let mut body = filled(&entries, "anthropic", &json!({}));
    body["messages"].as_array_mut().unwrap().extend([call.clone(), result.clone()]);
    assert_eq!(filled(&entries, "anthropic", &body), body);
    let own = filled(&entries, "anthropic", &json!({ "messages": [call, result] }));
    assert_eq!(own, body);
}

#[test]
fn a_turn_changes_the_fingerprint() {
    let of = |entries: &str| {
        let project = Project::with(&[("promptc.toml", entries)]);
        project.run("render --format json").json()["fingerprint"].clone()
    };
    assert_ne!(of(DIALOGUE), of(&DIALOGUE.replace("'user'", "'assistant'")));
}

#[test]
fn explain_diff_and_serve_show_turns() {
    let project = Project::with(&[
        ("promptc.toml", DIALOGUE),
        ("personas/text.toml", "assistant.system_prompts = [{ id = 'a', content = 'B' }]"),
        ("personas/role.toml", "assistant.system_prompts = [{ id = 'a', turn = 'user' }]"),
    ]);
    project.run("check").succeeds();
    project.run("explain").shows(&["user: q", "assistant: a", "3 tokens"]);
    project.run("diff text").shows(&["changed", "assistant turn"]);
    project.run("diff role").shows(&["assistant turn → user turn"]);
    let answer = project.run_with_input("serve", r#"{"max_tokens":9}"#).json();
    assert_eq!((&answer["text"], &answer["tokens"]), (&json!("S"), &json!(3)));
    assert_eq!(answer["messages"], json!([said("user", "Q"), said("assistant", "A")]));

    project.commit();
    project.write("promptc.toml", DIALOGUE.replace("'Q'", "'Why?'"));
    project.run("diff --rev HEAD").shows(&["Why?", "user turn"]);
}

#[test]
fn a_body_that_was_filled_in_with_other_values_is_refused() {
    let for_user = |name: &str| {
        let entries = "['Fixed.', { template = true, content = 'User {{ name }}' }]";
        format!("vars.name = '{name}'\nassistant.system_prompts = {entries}")
    };
    for format in ["anthropic", "openai", "openai-compatible"] {
        let mine = json!({ "messages": [said("user", "U")] });
        let first = filled(&for_user("Ada"), format, &mine);
        assert_eq!(filled(&for_user("Ada"), format, &first), first);
        render(&for_user("Bob"), format, &first).refuses(&["other values", "your own request"]);
    }
    let only_fixed = filled(&for_user("Bob"), "anthropic", &json!({ "system": "Fixed." }));
    assert!(only_fixed.to_string().contains("User Bob"));
}
