//! `explain`.

use crate::support::Project;

fn every_fate() -> Project {
    Project::with(&[
        (
            "personas/default.toml",
            "assistant.system_prompts = { value = ['placeholder'], discard_when_merged = true }",
        ),
        ("k/deep.toml", "assistant.system_prompts = 'swapped'"),
        (
            "k/near.toml",
            "extends = 'deep'\nassistant.system_prompts = [{ id = 'tone', content = 'Be kind.' }, { id = 'cut', content = 'x' }]",
        ),
        ("k/last.md", "hello world"),
        (
            "personas/a.toml",
            "extends = ['default', '../k/near', { path = '../k/last', strategy = 'after' }]
            [assistant.system_prompts]
            dedup = true
            value = [
              { id = 'tone', content = 'Be brief, always.' },
              { id = 'off', content = 'x', when = '1 > 2' },
              { id = 'blank', content = ' ' },
              'hello world',
            ]",
        ),
    ])
}

const STACK: &str = "explain -c a -c assistant.system_prompt=mine --without cut";

#[test]
fn the_overview_and_one_entry_in_full() {
    let project = every_fate();
    insta::assert_snapshot!(
        ["", "tone", "off"]
            .map(|pattern| project.run(&format!("{STACK} {pattern}")).to_string())
            .join("\n")
    );
}

#[test]
fn json_has_every_status_and_its_cause() {
    let rows = every_fate()
        .run(&format!("{STACK} --format json"))
        .rows("/entries", &["/name", "/status", "/cause/path", "/tokens"]);
    assert_eq!(
        rows,
        [
            "mine included null 1",
            "tone included null 5",
            "hello world included null 2",
            "placeholder discarded k/deep.toml 0",
            "swapped replaced --cfg 0",
            "cut removed --without 0",
            "off condition personas/a.toml 0",
            "blank empty personas/a.toml 0",
            "hello world duplicate personas/a.toml 0",
        ]
    );
}

#[test]
fn a_sentence_finds_its_entry() {
    let project = every_fate();
    project.run("explain -c a 'be BRIEF,  always'").succeeds().shows(&["tone", "k/near.toml:2"]);
    project.run("explain -c a 'Be kind'").succeeds().shows(&["overwritten, from k/near.toml:2"]);
    project.run("explain -c a tnoe").refuses(&["did you mean `tone`"]);
}

#[test]
fn long_names_and_paths_fit_in_eighty_columns() {
    let project = Project::with(&[("promptc.toml", "extends = 'a/**/*'")]);
    for number in 0..75 {
        let path =
            format!("a/rather/long/way/down/to/{}/some-knowledge-file-{number}.md", number % 2);
        project.write(
            &path,
            format!(
                "---\ntitle: 長い題名 and a title that goes on and on {number}\n---\n{}",
                "word ".repeat(500)
            ),
        );
    }
    let view = project
        .run("explain")
        .succeeds()
        .shows(&["some-knowledge-file-74.md:1", "75 entries"])
        .stdout;
    assert_eq!(view.lines().map(unicode_width::UnicodeWidthStr::width).max(), Some(80));
}

#[test]
fn an_example_stands_in_only_where_render_would_stop() {
    let project = Project::with(&[
        (
            "promptc.toml",
            "inputs = { who.example = 'Ada', shop = { default = 'Acme', example = 'x' } }",
        ),
        ("needs.md", "---\nid: hi\ntemplate: true\n---\n{{ who }} at {{ shop }}"),
        ("may.md", "---\nid: hi\ntemplate: true\n---\n{{ who | default('you') }}"),
        ("keyed.md", "---\ntemplate: true\n---\n{{ who }} {{ key }}"),
    ]);
    let note = "The input `who` has no value, so its example is used.";
    project.run("explain -c needs.md").succeeds().shows(&[note]);
    project.run("explain -c needs.md hi").succeeds().shows(&["Ada at Acme", note]);
    let examples = |flags: &str| {
        let json = project.run(&format!("explain hi --format json {flags}")).succeeds().json();
        format!("{} {}", json["entries"][0]["text"], json["examples"])
    };
    assert_eq!(examples("-c needs.md"), r#""Ada at Acme" ["who"]"#);
    assert_eq!(examples("-c needs.md --var who=Bo"), r#""Bo at Acme" null"#);
    assert_eq!(examples("-c may.md"), r#""you" null"#);
    project.run("explain -c keyed.md").refuses(&["--key"]);
}

#[test]
fn the_name_of_a_persona_means_that_persona() {
    let project = Project::with(&[
        ("personas/default.md", "Be a poet."),
        ("personas/pirate.md", "Arr."),
        ("personas/poet.md", "Rhyme."),
    ]);
    project.run("explain pirate").prints(&project.run("explain -c pirate").stdout);
    project.run("explain poet").prints(&project.run("explain -c poet").stdout);
    assert!(!project.run("explain 'a poet'").succeeds().stdout.contains("Rhyme."));
    project.run("explain -c poet pirate").prints(&project.run("explain poet pirate").stdout);
    project.run("explain reviewer").shows(&["builtin:personas/reviewer.toml"]);
}
