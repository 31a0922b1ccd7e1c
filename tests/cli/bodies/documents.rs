//! Documents and the values that they come from: `attributes`, `loop`, and the types of inputs.

use serde_json::json;

use crate::support::Project;

fn entry(keys: &str) -> Project {
    Project::with(&[("promptc.toml", &format!("[[assistant.system_prompts]]\n{keys}"))])
}

#[test]
fn attributes_are_filled_in_and_stay_inside_their_quotes() {
    let project = entry(
        "tag = 'doc'\ntemplate = true\ncontent = 'T'\nattributes = { to = '{{ url }}', n = 1.10 }",
    );
    project.write("v.json", json!({ "url": "a\">\n<b&" }).to_string());
    let run = project.run("render --vars v.json").succeeds();
    assert_eq!(run.stderr, "");
    run.prints("<doc to=\"a&quot;&gt;&#10;&lt;b&amp;\" n=\"1.10\">\nT\n</doc>\n");
    let record = project.run("render --var url=u --format json").json();
    assert_eq!(record["entries"][0]["attributes"], json!({ "to": "u", "n": "1.10" }));
    project.run("check").says(&["`url` is undefined"]);

    project.run("apply --conversation stored --var url=u").succeeds();
    project.run("render --conversation stored").prints("<doc to=\"u\" n=\"1.10\">\nT\n</doc>\n");
}

#[test]
fn attributes_that_cannot_be_written_are_refused() {
    for (keys, phrase) in [
        ("tag = 'doc {{ n }}'", "attributes"),
        ("tag = 'doc n=\"1\"'", "attributes"),
        ("attributes = { n = 1 }", "needs a `tag`"),
        ("tag = 'doc'\nattributes = { 'a b' = 1 }", "name of an attribute"),
        ("tag = 'doc'\ntitle = 'A'\nattributes = { title = 'B' }", "twice"),
        ("tag = 'doc'\nattributes = { n = '{{ n }}' }\n[vars]\nn = 1", "not a template"),
    ] {
        entry(&format!("content = 'T'\n{keys}")).run("render").refuses(&[phrase]);
    }
}

#[test]
fn entries_that_differ_in_an_attribute_differ() {
    let entries = "[assistant.system_prompts]\ndedup = true\nvalue = [
        { tag = 'd', attributes = { n = 1 }, content = 'T', template = true },
        { tag = 'd', attributes = { n = 2 }, content = 'T', template = true }]";
    let project = Project::with(&[("promptc.toml", entries)]);
    project.run("render").shows(&["n=\"1\"", "n=\"2\""]);
    project.commit();
    project.write("promptc.toml", entries.replace("n = 2", "n = 3"));
    project.run("diff --rev HEAD").shows(&["changed", "3"]);
}

#[test]
fn an_item_keeps_its_place_when_others_are_left_out() {
    let project = entry(
        "for_each = 'all'\nwhen = 'not loop.first'\ndrop_order = 1\ntemplate = true
        content = '{{ loop.index }}/{{ loop.length }} {{ item }}{% for x in [0] %} {{ loop.index }}{% endfor %}'",
    );
    project.write("v.json", json!({ "all": ["a", "b ".repeat(50), "c"] }).to_string());
    assert_eq!(project.run("render --vars v.json --max-tokens 20").succeeds().stdout, "3/3 c 1\n");
}

const TYPED: &str = "template = true
content = '{{ rate }} {{ tags | length }} {% if note is none %}-{% else %}{{ note }}{% endif %}'
[inputs]
rate = { type = 'number', default = 1 }
tags = { type = 'list', default = [] }
note = { type = 'integer', nullable = true, default = 7 }";

#[test]
fn an_input_can_be_a_number_a_list_or_null() {
    let project = entry(TYPED);
    project.run("render --var rate=0.50 --var tags=[1,2] --var note=null").prints("0.50 2 -\n");
    project.run("render --var rate=high").refuses(&["must be a number"]);
    project.run("render --var tags={}").refuses(&["must be a list"]);
    project.run("render --var rate:=null").refuses(&["nullable = true"]);
    project.run("check").succeeds();
    entry(&TYPED.replace("note is none", "false")).run("check").says(&["--var note:=null"]);
}

#[test]
fn an_error_does_not_quote_a_file_of_values() {
    let project = entry(TYPED);
    project.write("v.json", "{\n\"rate\": \"hunter2\"}");
    project.write("rate.txt", "hunter2");
    for (flag, place) in [("--vars v.json", "v.json:2"), ("--var-file rate=rate.txt", "rate.txt")] {
        let run = project.run(&format!("render {flag}")).says(&["`rate` must be a number", place]);
        assert!(!run.stderr.contains("hunter2"), "{}", run.stderr);
    }
    let piped = project.run_with_input("render --vars -", &project.read("v.json")).exits(2);
    assert!(!piped.stderr.contains("hunter2"), "{}", piped.stderr);
}

#[test]
fn an_answer_that_fails_holds_no_value() {
    for (keys, request) in [
        ("content = '{{ v }} and more'", json!({ "vars": { "v": "4711" }, "max_tokens": 1 })),
        ("content = 'T'\ntitle = '{{ v }}'", json!({ "vars": { "v": "4711" }, "max_tokens": 1 })),
        ("content = '{{ v > 1 }}'", json!({ "vars": { "v": "4711" } })),
        ("content = '{{ v * 2 }}'", json!({ "vars": { "v": "4711" } })),
        ("content = '{{ v + v }}'", json!({ "vars": { "v": "4711" } })),
        ("content = '{{ v }}'", json!({ "vars": "{\"v\": 4711}" })),
        ("content = '{{ v }}'\n[inputs.v]\ntype = 'list'", json!({ "vars": { "v": 4711 } })),
    ] {
        let project = entry(&format!("template = true\n{keys}"));
        let answer = project.run_with_input("serve", &request.to_string()).stdout;
        assert!(answer.contains("\"error\"") && !answer.contains("4711"), "{answer}");
    }
}

#[test]
fn a_bad_string_does_not_cost_an_answer_its_id() {
    let project = entry("content = 'T'");
    let lines: [&[u8]; 4] = [br"\ud83d", br"\q", b"\t", b"\xff"];
    let line = |bad: &[u8]| [br#"{"vars":{"all":[""#, bad, b"\"]},\"id\":\"a\\\"b\"}\n"].concat();
    project.write("lines", lines.map(line).concat());
    let answers = project.shell("promptc serve < lines").stdout;
    assert_eq!(answers.matches(r#"{"id":"a\"b","error""#).count(), 4, "{answers}");
    assert!(answers.contains("`vars.all[0]`"), "{answers}");
}
