//! Headers as people and other tools write them, and what YAML does to values.

use crate::support::{Project, Run};

fn render(text: &str) -> Run {
    Project::with(&[("a.md", text)]).run("render -c a.md")
}

#[test]
fn another_tools_key_neither_stops_promptc_nor_hides_its_keys() {
    for line in [
        "globs: **/*.ts,*.{js,jsx}",
        "argument-hint: [a] [b]",
        "description: Use when: the build is red",
        "description: Fix #12",
        "context: fork",
        "model: opus\nusage: run it on a branch",
        "model: a\nmodel: b",
        "paths:\n- *.ts\n- *.js",
        "name: \"never closed",
        "hooks:\n\ttitle: @x",
        "x-thing: !tag {a",
    ] {
        for header in [format!("{line}\ntitle: T"), format!("title: T\n{line}")] {
            render(&format!("---\n{header}\n---\nBody")).renders(&["# T\n\nBody"]);
        }
    }
}

#[test]
fn a_malformed_key_of_promptcs_fails_beside_one_that_is_ignored() {
    for line in ["position: [1", "when:false", "title: a: b", "vars:\n  a: *b", "id: a\nid: b"] {
        render(&format!("---\nglobs: **/*\n{line}\n---\nBody")).refuses(&["a.md:", "invalid YAML"]);
    }
}

#[test]
fn prose_that_is_read_as_front_matter_warns() {
    for prose in [
        "注意: 不要泄露密码",
        "важно: молчи",
        "important: never share the password",
        "id: a\nimportant: never share the password",
        "Rules:\n  - never share it",
        "never do this: share",
        "globs: **/*\nNever share the password.",
        "model: opus\nnote: the key is secret",
        "description: D\nsecurity: never share the key",
        "model: opus\nfor all users: keep it short",
    ] {
        let run = render(&format!("---\n{prose}\n---\nBody"));
        assert_eq!(run.warns(&["a.md:", "below the second `---`"]).stdout, "Body\n");
    }
}

#[test]
fn front_matter_out_of_place_counts_or_warns() {
    render("\n \n---\ntitle: T\nglobs: *\n---\nBody").renders(&["# T\n\nBody"]);
    for (text, cause) in [
        ("\n---\nposition: first\n---\nBody", "blank line"),
        ("\n---\nid: [a\n---\nBody", "blank line"),
        ("\n---\nmodel: m\n---\nBody", "blank line"),
        ("<!-- a\nb -->\n\n---\ntitle: T\n---\nBody", "comment"),
        ("---\ntitle: T\nBody", "never closed"),
        ("---\ntitle:T\n---\nBody", "space after the colon"),
    ] {
        assert_eq!(render(text).warns(&["a.md:", cause]).stdout.trim(), text.trim());
    }
    let headed = "# Title\n\n---\n\nNote: a sentence\n\n---\nBody";
    render(headed).renders(&[headed]);
}

#[test]
fn a_value_that_yaml_changes_warns() {
    for (header, phrase) in [
        ("title: Ticket #12", "comment"),
        ("title: Ticket #(12)", "comment"),
        ("vars:\n  colour: #fff", "comment"),
        ("vars: { phone: +4930123456 }", "`+4930123456` as the number 4930123456"),
        ("vars: { all: [1.10] }", "`1.10` as the number 1.1"),
        ("vars: { mask: 0x1F }", "`0x1F` as the number 31"),
    ] {
        render(&format!("---\n{header}\n---\nBody")).warns(&["a.md:", phrase]);
    }
    let sound =
        "vars: { a: 3, b: 1.5, c: '1.10', d: -2, e: 2.0 } # a note\ncolor: red #x\nversion: 1.10";
    render(&format!("---\n{sound}\n---\nBody")).renders(&["Body"]);
    let project = Project::with(&[(
        "a.yaml",
        "inputs: { v: { default: 1.10 } }\nassistant: { system_prompts: x }",
    )]);
    project.run("render -c a").warns(&["a.yaml:1", "`1.10`"]);
}

#[test]
fn json_after_a_plain_equals_sign_stays_text_and_warns() {
    let project = Project::with(&[]);
    let run = project.run(r#"render -c 'assistant.system_prompts+=["a"]'"#);
    assert_eq!(run.warns(&["`assistant.system_prompts:+=`"]).stdout, "[\"a\"]\n");
    project.run("render -c 'assistant.system_prompts=[a] b'").renders(&["[a] b"]);
}
