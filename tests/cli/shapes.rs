//! `assistant.system_prompts`: its shapes, its merge fields, and how entries render.

use crate::support::{Project, Run};

/// Renders one overlay for each value of `assistant.system_prompts`.
pub fn layered(values: &[&str]) -> Run {
    let project = Project::with(&[]);
    let mut arguments = "render".to_owned();
    for (index, value) in values.iter().enumerate() {
        project.write(&format!("{index}.toml"), format!("assistant.system_prompts = {value}"));
        arguments += &format!(" -c {index}");
    }
    project.run(&arguments)
}

#[test]
fn a_string_swaps_the_plain_text_and_keeps_its_place() {
    layered(&["'old'", "['listed']", "{ value = 'also plain' }", "'new'"])
        .renders(&["new", "listed"]);
    layered(&["['listed']", "'new'"]).renders(&["listed", "new"]);
    layered(&["['a', { id = 'text.me', content = 'old', position = -1 }]", "'new'"])
        .renders(&["new", "a"]);
}

#[test]
fn a_lone_table_is_read_by_its_keys() {
    layered(&["['a']", "{ tag = 't', content = 'entry' }"]).renders(&["a", "<t>\nentry\n</t>"]);
    layered(&["['a']", "{ strategy = 'prepend', value = 'merged' }"]).renders(&["merged", "a"]);
    layered(&["{ value = 'x', position = 1 }"]).refuses(&["`value`", "`position`"]);
}

#[test]
fn only_replace_starts_over() {
    layered(&["['a']", "'b'", "{ strategy = 'replace', value = { content = 'c' } }"])
        .renders(&["c"]);
    assert_eq!(layered(&["['a']", "{ strategy = 'replace' }"]).warns(&["empty"]).stdout, "");
}

#[test]
fn a_separator_stands_before_an_appended_entry_and_after_a_prepended_one() {
    let values = [
        "['mid']",
        "{ value = ['x', 'y'], separator = 'line' }",
        "{ value = 'pre', strategy = 'prepend', separator = 'space' }",
        "{ value = '!', separator = 'none' }",
    ];
    layered(&values).prints("pre mid\nx\ny!\n");
}

#[test]
fn the_last_dedup_stated_decides() {
    let on = "{ value = ['x'], dedup = true }";
    layered(&["['x']", "['x']"]).renders(&["x", "x"]);
    layered(&[on, "{ value = ['x'], dedup = 'inherit' }"]).renders(&["x"]);
    layered(&[on, "{ value = ['x'], dedup = false }"]).renders(&["x", "x"]);
    layered(&[on, "{ content = 'x', position = 1 }"]).renders(&["x", "x"]);
}

#[test]
fn a_placeholder_goes_once_the_key_is_set_again() {
    let placeholder = "{ value = ['todo'], discard_when_merged = true }";
    layered(&[placeholder]).renders(&["todo"]);
    layered(&[placeholder, "['real']"]).renders(&["real"]);
}

#[test]
fn entries_sort_stably_by_position() {
    layered(&[
        "[{ content = 'c', position = 1 }, 'a', ' ', 'b', { content = 'first', position = -1 }]",
    ])
    .renders(&["first", "a", "b", "c"]);
}

#[test]
fn each_kind_of_block() {
    layered(&[r#"[
        { title = "T", content = " x " },
        { tag = "t", title = '"<&>', content = " x " },
        { tag = "t", content = " a]]>b\n" },
        { tag = "t", raw = true, content = " <b/> " },
        { tag = "", title = "", content = "<bare>" },
    ]"#])
    .renders(&[
        "# T\n\nx",
        "<t title=\"&quot;&lt;&amp;&gt;\">\nx\n</t>",
        "<t>\n<![CDATA[\n a]]]]><![CDATA[>b\n\n]]>\n</t>",
        "<t>\n<b/>\n</t>",
        "<bare>",
    ]);
    layered(&["{ tag = 'a>b', content = 'x' }"]).refuses(&["cannot be a tag"]);
}

#[test]
fn assignments_never_parse_text() {
    let project = Project::with(&[("promptc.toml", "assistant.system_prompts = ['base']")]);
    project
        .run(r#"render -c 'assistant.system_prompt=["a", b] = c'"#)
        .renders(&["base", r#"["a", b] = c"#]);
    project
        .run("render -c assistant.system_prompts+=x -c assistant.system_prompts+=y")
        .renders(&["base", "x", "y"]);
    project.run(r#"render -c 'assistant.system_prompts:=["x"]'"#).renders(&["x"]);
    project.run(r#"render -c 'assistant.system_prompts:={"content":"x"}'"#).renders(&["x"]);
    project.run(r#"render -c 'assistant.system_prompts:={"value":"x"}'"#).renders(&["base", "x"]);
    project.run(r#"render -c 'assistant.system_prompts:+=["x"]'"#).renders(&["base", "x"]);
    project.run("render -c assistant.model.id=m").warns(&["no effect"]);
}

#[test]
fn an_entry_can_be_a_file() {
    let entries =
        "assistant.system_prompts = [{ file = 'b.md' }, { file = 'no.md', optional = true }]";
    let project =
        Project::with(&[("sub/a.toml", entries), ("sub/b.md", "---\ntag: t\n---\n{{ x }}")]);
    project.run("render -c sub/a").renders(&["---\ntag: t\n---\n{{ x }}"]);
}

#[test]
fn instructions_render_as_tagged_entries() {
    let file = r#"
        [[assistant.instructions]]
        title = "T"
        description = "D"
        items = ["one", "two"]
        examples = ["plain", { good = "g", bad = "b", reason = "r" }]"#;
    let content = "D\n\n- one\n- two\n\n**Examples**\n\nplain\n\nGood: g\nBad: b\nReason: r";
    Project::with(&[("a.toml", file)])
        .run("render -c a")
        .prints(&format!("<instruction title=\"T\">\n{content}\n</instruction>\n"));
}

#[test]
fn the_retired_key_is_a_list_of_its_own_and_plain_text_leads() {
    let project = Project::with(&[
        (
            "s.toml",
            "assistant.system_prompt_sections = [{ content = 'low', position = -5 }, 'tie']",
        ),
        ("p.toml", "assistant.system_prompts = { strategy = 'replace', value = 'plain' }"),
        ("l.toml", "assistant.system_prompts = ['listed']"),
        ("r.toml", "assistant.system_prompt_sections = { strategy = 'replace', value = ['only'] }"),
    ]);
    project.run("render -c s -c p -c l").renders(&["plain", "low", "listed", "tie"]);
    project.run("render -c s -c p -c l -c r").renders(&["plain", "listed", "only"]);
}

#[test]
fn json_gives_each_block_with_its_source() {
    let project = Project::with(&[(
        "a.toml",
        "\n[[assistant.system_prompts]]\ntag = 't'\ncontent = 'x'\nposition = -1",
    )]);
    let source = serde_json::json!({ "path": "a.toml", "line": 2 });
    let entry = serde_json::json!({ "text": "<t>\nx\n</t>", "id": null, "tag": "t", "title": null, "position": -1, "source": source });
    let json = project.run("render -c a --format json").json();
    let fingerprint = json["fingerprint"].as_str().unwrap();
    assert_eq!(
        json,
        serde_json::json!({ "version": 1, "text": "<t>\nx\n</t>", "entries": [entry], "dropped": [], "fingerprint": fingerprint })
    );
}
