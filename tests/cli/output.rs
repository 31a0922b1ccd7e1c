//! Provider formats, `--request`, and `-o`.

use crate::support::Project;

fn project() -> Project {
    Project::with(&[
        (
            "promptc.toml",
            r#"assistant.system_prompts = [{ content = 'A "q"', cache = "1h" }, " ", "B"]"#,
        ),
        (
            "joined.toml",
            "assistant.system_prompts = { separator = 'line', value = { content = 'C', cache = true } }",
        ),
    ])
}

#[test]
fn each_provider() {
    let formats = ["anthropic", "openai", "openai-responses", "gemini", "ollama", "bedrock"];
    let project = project();
    let runs = formats.iter().map(|format| {
        project.run(&format!("render --no-base --format {format}")).refuses(&["empty"]);
        project.run(&format!("render -c joined --format {format}")).succeeds().stdout
    });
    insta::assert_snapshot!(runs.collect::<String>());
}

#[test]
fn the_prompt_goes_ahead_of_what_a_request_has_and_the_rest_is_untouched() {
    let project = Project::with(&[("promptc.toml", "assistant.system_prompts = 'P'")]);
    let cases = [
        (
            "anthropic",
            r#"{"n":1.10,"messages":[1e3]}"#,
            r#"{"n":1.10,"system":[{"type":"text","text":"P"}],"messages":[1e3]}"#,
        ),
        (
            "anthropic",
            r#"{"system":"S"}"#,
            r#"{"system":[{"type":"text","text":"P"},{"type":"text","text":"S"}]}"#,
        ),
        ("bedrock", r#"{"system":[{"text":"S"}]}"#, r#"{"system":[{"text":"P"},{"text":"S"}]}"#),
        (
            "ollama",
            r#"{"messages":[{"role":"user"}],"seed":12345678901234567890123}"#,
            r#"{"messages":[{"role":"system","content":"P"},{"role":"user"}],"seed":12345678901234567890123}"#,
        ),
        ("openai-responses", r#"{"instructions":"S"}"#, r#"{"instructions":"P\n\nS"}"#),
        (
            "gemini",
            r#"{"system_instruction":{"role":"r","parts":{"text":"S"}}}"#,
            r#"{"system_instruction":{"role":"r","parts":[{"text":"P"},{"text":"S"}]}}"#,
        ),
    ];
    for (format, request, expected) in cases {
        project
            .run_with_input(&format!("render --format {format} --request -"), request)
            .renders(&[expected]);
    }
    project.run_with_input("render --format openai --request -", "[]").refuses(&["a request body"]);
    project
        .run_with_input("render --format openai --request -", r#"{"messages":"x"}"#)
        .refuses(&["`messages`"]);
    project
        .run_with_input("render --format ollama --request -", r#"{"prompt":"hi","system":"S"}"#)
        .renders(&[r#"{"prompt":"hi","system":"P\n\nS"}"#]);
    project
        .run_with_input("render --format openai --request -", r#"{"input":"hi"}"#)
        .refuses(&["check the format"]);
    project.run("render --request -").refuses(&["--format"]);
    project.run("render --format openai --request - --var-file x=-").refuses(&["standard input"]);
}

#[test]
fn anthropics_breakpoint_limits_hold_for_the_whole_request() {
    let project = project();
    let marked = r#"{"cache_control":{"type":"ephemeral"}}"#;
    let with =
        |request: String| project.run_with_input("render --format anthropic --request -", &request);
    with(format!(r#"{{"messages":[{{"content":[{marked},{marked},{marked}]}}]}}"#)).succeeds();
    with(format!(r#"{{"messages":[{{"content":[{marked},{marked},{marked},{marked}]}}]}}"#))
        .refuses(&["5 cache breakpoints"]);
    with(format!(r#"{{"tools":[{marked}]}}"#)).refuses(&["longer lifetimes must come first"]);
}

#[test]
fn an_output_file_keeps_its_mode_and_links_and_is_left_alone_if_fresh() {
    let project = Project::with(&[("personas/default.md", "rules")]);
    project.shell("echo old > real.md; chmod 640 real.md; ln -s real.md AGENTS.md").prints("");
    project.run("render -o AGENTS.md --check").exits(1).shows(&["-old\n+rules\n"]);
    project.run("render -o AGENTS.md").warns(&["real.md.bak"]);
    assert_eq!((project.read("real.md").as_str(), project.mode("real.md")), ("rules\n", 0o640));
    assert!(project.path("AGENTS.md").is_symlink());

    project.write("real.md", "rules\r\n");
    project.run("render -o AGENTS.md --check").prints("");
    project.run("render -o AGENTS.md").prints("");
    assert_eq!(project.read("real.md"), "rules\r\n");
    project.run("render -o new.md --check").exits(1).says(&["does not exist"]);
    project.shell("umask 022; promptc render -o new.md").prints("");
    assert_eq!(project.mode("new.md"), 0o644);
}

#[test]
fn an_output_file_is_never_damaged() {
    let project = Project::with(&[("personas/default.md", "rules"), ("out.md", "old")]);
    let before = project.contents();
    project.run("render -c nowhere -o out.md").refuses(&["nowhere"]);
    project.run("render -o personas/default.md").refuses(&["made from"]);
    assert_eq!(project.contents(), before);
}

#[test]
fn a_shared_file_warns_of_what_codex_cuts() {
    let project = Project::with(&[
        ("personas/default.md", &"x".repeat(32_768)),
        (".promptc/personas/default.md", "---\nid: tail\n---\nmine"),
    ]);
    project.run("render -o AGENTS.md").warns(&["32,768", "left out: `tail`"]);
    project.run("render -o CLAUDE.md --no-user").prints("");
}

#[test]
fn a_body_gets_each_block_once() {
    let project = project();
    project.write("more.md", "One.\n\nTwo.");
    for (format, own) in [
        ("anthropic", r#"{"system":"B is mine."}"#),
        ("bedrock", "{}"),
        ("openai", r#"{"messages":[{"role":"user","content":"B"}]}"#),
        ("openai-compatible", r#"{"messages":[{"role":"system","content":"Mine."}]}"#),
        ("openai-responses", "{}"),
        ("gemini", "{}"),
        ("gemini", r#"{"config":{}}"#),
        ("ollama", r#"{"prompt":"hi"}"#),
    ] {
        let render = |more: &str, body: &str| {
            project.run_with_input(&format!("render {more} --format {format} --request -"), body)
        };
        let (base, whole) =
            (render("", own).succeeds().stdout, render("more.md", own).succeeds().stdout);
        render("more.md", &whole).prints(&whole);
        render("more.md", &base).prints(&whole);
    }
}
