//! `format = "bundle"` in an item of `build.files`.

use std::collections::BTreeMap;

use promptc::{Request, Workspace};

use crate::support::Project;

/// Users keep bundles, so this one must open in every later version.
const SAMPLE: &str = include_str!("../../samples/bundle.json");
const CONFIG: &str = "build.files = [{ path = 'out/bundle.json', format = 'bundle' }]\n";

fn files_in(bundle: &str) -> BTreeMap<String, String> {
    serde_json::from_str(bundle).unwrap()
}

fn bundling(files: &[(&str, &str)]) -> Project {
    Project::with(&[&[("promptc.toml", CONFIG), ("personas/default.md", "Base.")], files].concat())
}

fn built(project: &Project) -> BTreeMap<String, String> {
    project.run("build").succeeds();
    files_in(&project.read("out/bundle.json"))
}

fn rendered(files: &BTreeMap<String, String>, request: Request) -> Result<String, String> {
    let compiled = Workspace::from_files(files).unwrap().compile(&request);
    compiled.prompt().map(|prompt| prompt.text().to_owned()).map_err(|error| format!("{error:#}"))
}

#[test]
fn the_sample_opens_and_renders() {
    let files = files_in(SAMPLE);
    let text = "You answer questions.\n\nBe brief, café.\n\nUse short words.\n\nSign as Ada.";
    assert_eq!(rendered(&files, Request::new().cfg("support")).unwrap(), text);
    assert!(Workspace::from_files(&files).unwrap().check().is_empty());
}

#[test]
fn a_later_version_is_refused() {
    let mut files = files_in(SAMPLE);
    files.insert("/version".into(), "1".into());
    assert_eq!(rendered(&files, Request::new()).unwrap(), "You answer questions.");
    files.insert("/version".into(), "2".into());
    assert!(Workspace::from_files(&files).unwrap_err().message().contains("has version `2`"));
}

#[test]
fn a_private_build_puts_nothing_private_in_it() {
    let project = bundling(&[(".promptc/personas/default.md", "secret")]);
    project.write("promptc.toml", format!("{CONFIG}build.targets = ['claude']"));
    project.shell("git init -q").succeeds();
    let files = built(&project);
    project.run("build --private").succeeds();
    assert_eq!(files_in(&project.read("out/bundle.json")), files);
    assert_eq!(Vec::from_iter(files.keys()), ["personas/default.md", "promptc.toml"]);
}

#[test]
fn it_holds_what_a_request_can_reach_and_nothing_else() {
    let project = Project::with(&[
        (".gitignore", "mine.md\n"),
        ("app/.env", "secret"),
        ("app/notes.md", "secret"),
        ("app/personas/mine.md", "secret"),
        ("app/.promptc/personas/default.md", "secret"),
        ("app/generated/style/ada.jsonl", "secret"),
        ("shared/other.md", "secret"),
    ]);
    project.shell("git init -q").succeeds();
    for (path, text) in files_in(SAMPLE) {
        project.write(&format!("app/{path}"), format!("\u{feff}{}", text.replace('\n', "\r\n")));
    }
    project.run("-C app build").succeeds();
    assert_eq!(project.read("app/out/bundle.json"), SAMPLE);
    project.run("-C app build --check").succeeds();
    project.write("app/parts/sign.md", "Do not sign.");
    project.run("-C app build --check").exits(1);
}

#[test]
fn the_sources_of_a_build_are_left_out() {
    let project = bundling(&[("rules/tests.md", "Run the tests.")]);
    project.write(
        "promptc.toml",
        format!("{CONFIG}build.targets = ['claude']\nbuild.rules = ['rules/*.md']"),
    );
    let files = built(&project);
    assert_eq!(Vec::from_iter(files.keys()), ["personas/default.md", "promptc.toml"]);
    assert!(Workspace::from_files(&files).unwrap().check().is_empty());
}

#[test]
fn a_link_becomes_a_copy_unless_that_changes_a_prompt() {
    let project = bundling(&[("texts/kind.md", "Be kind."), ("texts/more/calm.md", "Be calm.")]);
    project.link("personas/kind.md", "../texts/kind.md");
    project.link("knowledge", "texts/more");
    let text = rendered(&built(&project), Request::new().cfg("kind").cfg("knowledge/calm"));
    assert_eq!(text.unwrap(), "Base.\n\nBe kind.\n\nBe calm.");

    project.write("texts/near.toml", "assistant.system_prompts = [{ file = 'more/calm.md' }]");
    project.link("personas/near.toml", "../texts/near.toml");
    project.run("build").refuses(&["more/calm.md", "no links"]);
}

#[test]
fn what_a_bundle_cannot_give_is_refused() {
    let listing = "assistant.system_prompts = [{ template = true, content = '{{ tree() }}' }]";
    bundling(&[("personas/a.toml", listing)]).run("build").refuses(&["no folders for tree()"]);
    let config = CONFIG.replace("format", "cfg = 'a', format");
    bundling(&[("promptc.toml", &config)]).run("build").refuses(&["takes no `cfg`"]);
    let config = CONFIG.replace("out/", "personas/");
    bundling(&[("promptc.toml", &config)]).run("build").refuses(&["files that this build reads"]);

    let (mut files, keyed) = (files_in(SAMPLE), || Request::new().cfg("support").key("ada"));
    assert!(rendered(&files, keyed()).unwrap_err().contains("lacks generated/style/ada.jsonl"));
    files
        .insert("generated/style/ada.jsonl".into(), r#"{"version":1,"instructions":"Hi."}"#.into());
    assert!(rendered(&files, keyed()).unwrap().contains("Hi."));
}

#[test]
fn a_path_that_is_not_plain_is_refused() {
    for path in ["/etc/a.md", "a/../b.md", "a\\b.md", "", "promptc.toml/a", "./promptc.toml"] {
        let error = Workspace::from_files([("promptc.toml", ""), (path, "")]).unwrap_err();
        assert_eq!(error.code(), "invalid-value", "{path}");
    }
    let error = Workspace::from_files([("prompts/personas/default.md", "A.")]).unwrap_err();
    assert!(error.message().contains("not a workspace"));
}

#[test]
fn it_holds_each_jinja_file_that_a_computed_include_can_choose() {
    let project = bundling(&[
        (
            "personas/agent.toml",
            "assistant.system_prompts = [{ template = true, file = '../j/main.j2' }]",
        ),
        ("j/main.j2", "{% include 'modes/' ~ mode ~ '.j2' %}"),
        ("j/modes/plan.j2", "{% include 'sign.txt' %}"),
        ("j/modes/act.j2", "Act."),
        ("j/sign.txt", "Plan."),
        ("j/notes.md", "secret"),
    ]);
    let files = built(&project);
    assert!(!files.contains_key("j/notes.md"));
    for (mode, text) in [("plan", "Base.\n\nPlan."), ("act", "Base.\n\nAct.")] {
        assert_eq!(rendered(&files, Request::new().cfg("agent").var("mode", mode)).unwrap(), text);
    }
}
