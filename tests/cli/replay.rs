//! What a log needs: a fingerprint of the sources, and a way to render them again.

use crate::support::Project;

const BASE: &str = r#"
inputs.who = { default = "you" }
assistant.system_prompts = [
  { content = "Rules.", cache = true },
  { template = true, content = "Hello {{ who }}." },
  { when = "who == 'admin'", file = "admin.md" },
]"#;

fn workspace() -> Project {
    Project::with(&[
        ("promptc.toml", BASE),
        ("admin.md", "A\nB"),
        ("personas/a.md", "A"),
        ("personas/b.md", "B"),
    ])
}

fn fingerprint(project: &Project, flags: &str) -> String {
    let json = project.run(&format!("render --format json {flags}")).succeeds().json();
    json["fingerprint"].as_str().unwrap().to_owned()
}

#[test]
fn a_fingerprint_follows_the_sources_and_nothing_else() {
    let project = workspace();
    let first = fingerprint(&project, "-c a");
    project.write("admin.md", "\u{feff}A\r\nB");
    project.write("personas/b.md", "Edited.");
    assert_eq!(
        fingerprint(&project, "-c personas/a --var who=admin --now 2001-01-01T00:00:00Z"),
        first
    );
    assert_eq!(fingerprint(&workspace(), "-c a"), first);
    let inline = |json| fingerprint(&project, &format!("-c '{json}'"));
    assert_eq!(inline(r#"{"vars":{"x":1}}"#), inline(r#"{ "vars": { "x": 1 } }"#));

    let mut seen = vec![first];
    seen.extend(
        ["", "-c b", "-c a -c b", "-c b -c a", "-c a --no-base", "-c a --without Rules."]
            .map(|flags| fingerprint(&project, flags)),
    );
    project.write("admin.md", "Behind a false condition.");
    seen.push(fingerprint(&project, "-c a"));
    assert_eq!(seen.iter().collect::<std::collections::BTreeSet<_>>().len(), seen.len());
}

#[test]
fn the_hashes_are_those_that_the_manual_defines() {
    let project = workspace();
    let program = if cfg!(target_os = "macos") { "shasum -a 256" } else { "sha256sum" };
    let hash = project.shell(&format!("printf Rules. | {program} | cut -c-64")).stdout;
    let run = project.run("render --format json");
    assert_eq!(run.rows("/entries", &["/prefix_hash"]), [hash.trim(), "null"]);
    // Logs keep fingerprints, so a later version must give this one too.
    assert_eq!(
        fingerprint(&project, "-c a"),
        "b31439e1200fe0a41967ac0c85ef89f49f22257241aff11914e8cd2d7166029e"
    );
}

#[test]
fn a_request_is_replayed_from_a_revision() {
    let project = workspace();
    project.commit();
    let request = "render -c a --var who=admin --format json";
    let then = project.run(request).succeeds().stdout;
    project.shell("rm personas/a.md; echo new > admin.md").prints("");
    project.run(&format!("{request} --rev HEAD")).prints(&then);
    project.run("explain --rev HEAD -c a").shows(&["personas/a.md"]);
    project.run("render --rev HEAD -o promptc.toml").refuses(&["is one of the files"]);
    project.run("render --rev nowhere").refuses(&["nowhere"]);

    let options = promptc::Options::new().revision("HEAD");
    let workspace =
        promptc::Workspace::open_with(project.path(""), options).unwrap().reload().unwrap();
    let compiled = workspace.compile(&promptc::Request::new().cfg("a"));
    assert!(then.contains(&compiled.prompt().unwrap().fingerprint()));
}
