//! Errors as users see them: the place, the cause and the fix.

use crate::support::Project;

fn refusals(cases: &[(&str, &str)]) -> String {
    let project = Project::with(cases);
    cases
        .iter()
        .map(|(name, _)| format!("{}\n", project.run(&format!("render -c {name}")).exits(2)))
        .collect()
}

#[test]
fn a_misspelt_key_is_found_in_every_format() {
    insta::assert_snapshot!(refusals(&[
        (
            "a.toml",
            "[[assistant.system_prompts]]\ncontent = 'one'\n\n[[assistant.system_prompts]]\ncontnet = 'two'"
        ),
        (
            "a.json",
            "{\"assistant\": {\"system_prompts\": [\n  \"é\",\n  {\"contnet\": \"two\"}\n]}}"
        ),
        ("a.yaml", "assistant:\n  system_prompts:\n    - é\n    - contnet: two"),
    ]));
}

#[test]
fn broken_syntax() {
    insta::assert_snapshot!(refusals(&[
        ("a.toml", "assistant.system_prompts = \"C:\\path\""),
        ("a.json", "{\n  \"description\": \"x\",\n}"),
        ("twice.json", "{\"description\": \"x\", \"description\": \"y\"}"),
        ("a.yaml", "assistant:\n  system_prompts: \"open"),
    ]));
}

#[test]
fn wrong_keys_and_values() {
    insta::assert_snapshot!(refusals(&[
        ("level.toml", "system_prompts = 'x'"),
        ("slip.toml", "assistant.system_promts = 'x'"),
        ("both.toml", "[assistant]\nsystem_prompt = 'x'\nsystem_prompts = 'y'"),
        ("mixed.toml", "[assistant.system_prompts]\nstrategy = 'append'\ncontent = 'x'"),
        ("choice.toml", "assistant.system_prompts = { strategy = 'apend' }"),
        ("quoted.toml", "assistant.system_prompts = { content = 'x', position = '5' }"),
        ("textless.toml", "assistant.system_prompts = [{ tag = 't' }]"),
    ]));
}

#[test]
fn missing_names_missing_files_and_cycles() {
    let project = Project::with(&[
        ("personas/reviewer.toml", "extends = '../knowledge/tetsing.md'"),
        ("knowledge/testing.md", "x"),
        ("personas/a.toml", "extends = 'b'"),
        ("personas/b.toml", "extends = 'a'"),
    ]);
    let runs = ["personas/reviwer", "reviewer", "a"]
        .map(|name| project.run(&format!("render -c {name}")).exits(2).to_string());
    insta::assert_snapshot!(runs.join("\n"));
}

#[test]
fn a_protected_entry_shows_both_places() {
    let project = Project::with(&[
        (
            "promptc.toml",
            "[[assistant.system_prompts]]\nid = 'rules'\nlocked = true\ncontent = 'x'",
        ),
        ("a.toml", "assistant.remove = ['rules']"),
    ]);
    insta::assert_snapshot!(project.run("render -c a").exits(2).to_string());
}

#[test]
fn colour_is_for_terminals_unless_asked_for() {
    let project = Project::with(&[]);
    assert!(!project.run("render -c nowhere").stderr.contains('\u{1b}'));
    assert!(project.run("render -c nowhere --color always").stderr.contains('\u{1b}'));
}

#[test]
fn a_closed_pipe_is_quiet() {
    let project = Project::with(&[("big.txt", &"line\n".repeat(200_000))]);
    project.shell("promptc render -c big | head -1").prints("line\n");
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_an_error() {
    Project::with(&[]).shell("promptc render > /dev/full").refuses(&["no space left"]);
}

#[test]
fn a_newcomers_slips_get_their_fix() {
    let project =
        Project::with(&[("personas/a.toml", "extends = ['reviewer', 'k/x.md']"), ("k/x.md", "x")]);
    project.run("render -c a").refuses(&["`builtin:reviewer`", "`../k/x.md`"]);
    project.shell("promptc render -c <(echo Be brief.)").refuses(&["read as TOML"]);
    project.run("render -c 'Be brief.'").refuses(&["`-t`"]);
    project.write("path.toml", r#"assistant.system_prompts = "C:\Users""#);
    project.run("render -c path.toml").refuses(&["path.toml:1", "a literal string"]);
    project.write("two.yaml", "description: a\n---\ndescription: b\n");
    project.run("render -c two.yaml").refuses(&["two.yaml:3", "starts another document"]);
}

#[test]
fn a_file_and_a_folder_are_not_mistaken_for_each_other() {
    let project = Project::with(&[("personas/a.md", "A"), ("k/x.md", "x")]);
    project.run("render -c a -o k").refuses(&["that is a folder"]);
    for conversation in ["k/x.md", "k/x.md/chat"] {
        project
            .run(&format!("apply -c a --conversation {conversation}"))
            .refuses(&["a file stands where a folder is needed"]);
    }
    let run = project.run("render -c k/").exits(2).says(&["that is a folder"]);
    assert!(!run.stderr.contains("did you mean"), "{run}");
}

#[test]
fn a_glob_into_a_misspelt_folder_is_refused() {
    let project = Project::with(&[("personas/default.md", "Base"), ("knowledge/go/x.md", "x")]);
    let extending = |target: &str| {
        project.write("personas/a.toml", format!("extends = [{target}]"));
        project.run("render -c a")
    };
    extending("'../knowlege/go/*.md'").refuses(&["personas/a.toml:1", "did you mean `knowledge`?"]);
    extending("{ path = '../knowlege/*.md', optional = true }").renders(&["Base"]);
    project.write("../outside/x.md", "x");
    extending("'../../outsider/*.md'").renders(&["Base"]);
    extending("'../local/*.md'").renders(&["Base"]);
    extending("'../knowledge/io/*.md'").renders(&["Base"]);
}

#[test]
fn an_error_in_a_template_points_at_its_tag_after_escapes() {
    let file = "{\"assistant\":{\"system_prompts\":[{\"template\":true,\n\"content\":\"Hello.\\nYou\\nhave {{ n }} items.\"}]}}";
    Project::with(&[("a.json", file)]).run("render -c a").refuses(&["a.json:2:33"]);
}
