//! Packages as roots. Each copy and its pin are written by hand, which also holds the pin's format still.

use std::sync::Arc;

use promptc::system::Memory;
use promptc::{Options, Request, Workspace};
use sha2::{Digest, Sha256};

use crate::support::Project;

type Files<'a> = &'a [(&'a str, &'a str)];

const BASE: &str = "personas/default.md";
const ACME: &str = "prompts/packages/acme";

fn item(name: &str) -> String {
    format!("[[packages]]\ngit = \"https://example.com/{name}.git\"\n")
}

fn pin(name: &str, files: Files) -> String {
    let line = |(path, text): &(&str, &str)| {
        let hex: String = Sha256::digest(text).iter().map(|byte| format!("{byte:02x}")).collect();
        format!("\"{path}\" = \"sha256:{hex}\"\n")
    };
    let (commit, lines) = ("1".repeat(40), files.iter().map(line).collect::<String>());
    format!(
        "version = 1\ngit = \"https://example.com/{name}.git\"\ncommit = \"{commit}\"\n\n[files]\n{lines}"
    )
}

/// Lists the package last in the root's promptc.toml, and gives it a copy.
fn install(project: &Project, root: &str, name: &str, files: Files) {
    let (config, copy) =
        (format!("{root}/promptc.toml"), format!("{root}/prompts/packages/{name}"));
    let listed = std::fs::read_to_string(project.path(&config)).unwrap_or_default();
    project.write(&config, listed + &item(name));
    files.iter().for_each(|(path, text)| project.write(&format!("{copy}/{path}"), text));
    project.write(&format!("{copy}/promptc.pin"), pin(name, files));
}

fn with_acme(ours: Files, theirs: Files) -> Project {
    let project = Project::with(ours);
    install(&project, ".", "acme", theirs);
    project
}

#[test]
fn packages_apply_in_order_just_before_the_root_that_lists_them() {
    let project = with_acme(
        &[
            (BASE, "Ours."),
            ("../user/personas/default.md", "Mine."),
            (".promptc/personas/default.md", "Private."),
        ],
        &[(BASE, "Acme.")],
    );
    install(&project, ".", "team", &[(BASE, "Team.")]);
    install(&project, "../user", "habits", &[(BASE, "Habits.")]);
    project.run("render").renders(&["Habits.", "Mine.", "Acme.", "Team.", "Ours.", "Private."]);
    project.run("render --no-user").renders(&["Acme.", "Team.", "Ours."]);
    project
        .run(&format!("-C {ACME}/personas render --no-user"))
        .renders(&["Acme.", "Team.", "Ours."]);
    project.run("check --strict").succeeds();
}

#[test]
fn a_package_that_the_user_lists_too_applies_once_and_under_the_users_patches() {
    let tone = |text: &str| format!("---\nid: tone\n---\n{text}");
    let project =
        Project::with(&[(BASE, "Ours."), ("../user/personas/default.md", &tone("Be curt."))]);
    install(&project, ".", "first", &[(BASE, "First.")]);
    install(&project, ".", "acme", &[(BASE, &tone("Be warm.")), ("personas/x.md", "New.")]);
    install(&project, ".", "last", &[(BASE, "Last.")]);
    install(&project, "../user", "acme", &[(BASE, "Old."), ("personas/x.md", "Older.")]);
    project.run("render x").renders(&["First.", "Be curt.", "Last.", "Ours.", "New."]);
}

#[test]
fn a_prefix_names_a_packages_own_file_wherever_a_name_is_taken() {
    let project = with_acme(
        &[
            ("personas/audit.md", "Our audit."),
            (
                "personas/strict.md",
                "---\nextends: [\"acme:audit\", \"acme:knowledge/*\", \"acme:skills/pdf\"]\n---\nStrict.",
            ),
        ],
        &[
            ("personas/audit.md", "Their audit."),
            ("knowledge/tax.md", "Tax."),
            ("prompts/rules/logs.md", "Logs."),
            ("prompts/skills/pdf/SKILL.md", "Pdf."),
        ],
    );
    project.run("render audit").renders(&["Their audit.", "Our audit."]);
    project.run("render acme:audit acme:rules/logs").renders(&["Their audit.", "Logs."]);
    project.run("render strict").renders(&["Their audit.", "Tax.", "Pdf.", "Strict."]);
    project
        .run("explain acme:audit")
        .shows(&["prompts/packages/acme/personas/audit.md", "package"]);
    project.run("check --strict").succeeds();
    let rows = project
        .run("list acme:aud --format json")
        .rows("/overlays", &["/name", "/root", "/package"]);
    assert_eq!(rows, ["personas/audit package acme"]);
    project.run("list").shows(&["package acme"]);
    let workspace = Workspace::around(project.path(""), Options::new()).unwrap();
    let offered = promptc::ops::names_starting_with(Some(&workspace), "acme:a");
    assert_eq!(Vec::from_iter(offered), ["acme:audit"]);

    project.run("render acme:audti").refuses(&["did you mean `acme:personas/audit`"]);
    project.run("render acme:strict").refuses(&["promptc list acme:"]);
    project.run("render acme:../../../personas/audit").refuses(&["no persona"]);
    project.run("render acne:audit").refuses(&["no package is named `acne`", "`acme`"]);
    project.write("personas/strict.md", "---\nextends: acme:gone\n---\nStrict.");
    project.run("render strict").refuses(&["strict.md:2", "has nothing named `gone`"]);
}

#[test]
fn a_collections_patterns_are_personas_and_a_shared_file_cannot_lean_on_the_users() {
    let project = Project::with(&[("personas/x.md", "---\nextends: patterns:gist\n---\nX.")]);
    install(
        &project,
        "../user",
        "patterns",
        &[("gist/system.md", "Gist."), ("gist/user.md", "No."), ("haiku.md", "Haiku.")],
    );
    project.run("render gist patterns:haiku").renders(&["Gist.", "Haiku."]);
    let rows =
        project.run("list patterns: --format json").rows("/overlays", &["/name", "/persona"]);
    assert_eq!(rows, ["gist true", "haiku true"]);
    project.run("render x").refuses(&["own root must list `patterns`"]);
}

#[test]
fn a_package_that_builds_on_another_needs_it_listed_first() {
    let config = format!("{}name = \"up\"\nref = \"v2\"\n", item("acme"));
    let team =
        [("promptc.toml", &*config), ("personas/x.md", "---\nextends: up:audit\n---\nTeam.")];
    let acme = [("personas/audit.md", "Audit.")];
    let project = Project::with(&[]);
    install(&project, ".", "team", &team);
    project.run("render").refuses(&[
        "`team` builds on `up`",
        "promptc add https://example.com/acme.git --name up --ref v2",
    ]);
    install(&project, ".", "acme", &acme);
    project.run("render").refuses(&["listed after it", "above `team`"]);
    project.write("promptc.toml", item("acme") + &item("team"));
    project.run("render x").renders(&["Audit.", "Team."]);
}

#[test]
fn a_package_reads_only_inside_itself_even_in_the_user_root() {
    let ways = [
        "assistant.system_prompts = [{ file = '../../../notes/plan.md' }]",
        "extends = ['../../../notes/plan.md']",
        "extends = ['../../../notes/*.md']",
        "assistant.system_prompts = [{ template = true, content = '{% include \"../../../notes/plan.md\" %}' }]",
        "assistant.system_prompts = [{ template = true, content = '{{ tree(\"../../../notes\") }}' }]",
        "inputs.plan = { file = '../../../notes/plan.md' }",
        "config_load_paths = ['../../../notes']",
    ];
    for root in [".", "../user"] {
        for way in ways {
            let project =
                Project::with(&[(BASE, "Ours."), (&format!("{root}/notes/plan.md"), "Secret.")]);
            install(&project, root, "acme", &[("promptc.toml", way)]);
            project.run("render --allow-read ..").refuses(&["package", "outside"]);
        }
        let project = Project::with(&[(BASE, "Ours."), (&format!("{root}/plan.md"), "Secret.")]);
        install(&project, root, "acme", &[(BASE, "Acme.")]);
        project.link(&format!("{root}/{ACME}/personas/x.md"), "../../../../plan.md");
        project.run("render x").refuses(&["outside the package"]);
        project.run("render acme:x").refuses(&["outside the package"]);
    }
}

#[test]
fn a_packages_tree_starts_from_its_top_and_gains_nothing_from_our_include() {
    let project = with_acme(
        &[(
            "personas/x.md",
            "---\ntemplate: true\n---\n{% include '../prompts/packages/acme/map.txt' %}",
        )],
        &[
            ("personas/map.md", "---\ntemplate: true\n---\n{{ tree('.', depth=1) }}"),
            ("map.txt", "{{ tree('.') }}"),
        ],
    );
    project
        .run("render map")
        .prints(&format!("{ACME}/map.txt\n{ACME}/personas/\n… 1 more not shown\n"));
    project.run("render x").refuses(&["map.txt is a package's", "`tree()`"]);
}

#[test]
fn a_package_cannot_make_the_settings_of_its_user() {
    for (key, line) in [
        ("allow_read", "allow_read = ['..']"),
        ("check.allow", "check.allow = ['duplicate-text']"),
        ("build.files", "build.files = [{ path = 'Makefile' }]"),
        ("output", "output.codex = 'Makefile'"),
    ] {
        let project = with_acme(
            &[(BASE, "Ours.")],
            &[("promptc.toml", "extends = ['more.toml']"), ("more.toml", line)],
        );
        for command in ["render", "build"] {
            project
                .run(command)
                .refuses(&[&format!("a package cannot set `{key}`"), "more.toml:1"]);
        }
    }
}

#[test]
fn a_packages_protection_holds_against_every_later_root() {
    let config = "assistant.system_prompts = [{ id = 'law', content = 'Obey.', locked = true }, { id = 'tone', content = 'Warm.', required = true }]";
    for layer in ["promptc.toml", ".promptc/promptc.toml", "prompts/packages/team/promptc.toml"] {
        for (attempt, protection) in [
            ("assistant.system_prompts = [{ id = 'law', content = 'Do not.' }]", "locked"),
            ("assistant.remove = ['tone']", "required"),
        ] {
            let project = with_acme(&[], &[("promptc.toml", config)]);
            install(&project, ".", "team", &[("promptc.toml", "")]);
            let listed = if layer == "promptc.toml" { project.read(layer) } else { String::new() };
            project.write(layer, format!("{attempt}\n{listed}"));
            project.run("render").refuses(&[protection, "acme/promptc.toml"]);
        }
    }
}

#[test]
fn check_finds_a_copy_that_was_edited_but_not_line_ends_or_litter() {
    let fresh =
        || with_acme(&[(BASE, "Ours.")], &[(BASE, "Acme.\n"), ("knowledge/été.md", "Sun.\n")]);
    for (script, said) in [
        ("echo More. >> personas/default.md", "acme/personas/default.md was edited"),
        ("echo More. > personas/new.md", "acme/personas/new.md was added"),
        ("rm knowledge/été.md", "acme/knowledge/été.md was removed"),
    ] {
        let project = fresh();
        project.shell(&format!("cd {ACME} && {script}")).succeeds();
        project.run("check").exits(1).says(&[said, "promptc update acme"]);
        project.run("render").succeeds();
    }
    let project = fresh();
    for path in [BASE, "promptc.pin"].map(|path| format!("{ACME}/{path}")) {
        project.write(&path, project.read(&path).replace('\n', "\r\n"));
    }
    project.write(&format!("{ACME}/.DS_Store"), "x");
    project.run("check --strict").succeeds();
}

#[test]
fn a_copy_that_is_missing_stale_or_has_a_bad_pin_gives_no_prompt() {
    let project = with_acme(&[(BASE, "Ours.")], &[(BASE, "Acme.")]);
    project.write("promptc.toml", item("acme") + "ref = \"v2\"\n");
    project.run("render").refuses(&["another `ref`", "promptc.toml:3", "promptc update acme"]);
    project.write("promptc.toml", item("acme") + &item("team"));
    for command in ["render", "render lead", "list"] {
        project.run(command).refuses(&["`team` has no copy", "promptc update team"]);
    }
    project.write("promptc.toml", item("acme"));
    for (text, said) in [
        ("version = 2\n", "upgrade promptc"),
        ("version = 1\n", "it has no `git`"),
        ("<<<<<<< ours\n", "promptc.pin cannot be understood"),
    ] {
        project.write(&format!("{ACME}/promptc.pin"), text);
        project.run("render").refuses(&[said]);
    }
}

#[test]
fn a_list_that_cannot_be_followed_is_refused() {
    for (path, text, said) in [
        ("promptc.toml", "[[packages]]\nname = 'a'".into(), "needs a `git`"),
        ("promptc.toml", item("a") + "name = '../b'", "cannot be a package's name"),
        ("promptc.toml", item("builtin"), "a meaning of its own"),
        ("promptc.toml", item("a") + &item("A"), "two packages are named"),
        (".promptc/promptc.toml", item("a"), "counts only in the promptc.toml of the workspace"),
    ] {
        Project::with(&[(BASE, "Ours."), (path, &text)]).run("render").refuses(&[said]);
    }
}

#[test]
fn a_revision_has_the_packages_that_it_listed() {
    let project = Project::with(&[(BASE, "Ours.")]);
    project.commit();
    install(&project, ".", "acme", &[(BASE, "Acme."), ("personas/audit.md", "Audit.")]);
    project.run("diff --rev HEAD").shows(&["Acme.", "audit"]);
    project.commit();
    project.shell("rm -r prompts promptc.toml").succeeds();
    project.run("render --rev HEAD acme:audit").renders(&["Acme.", "Ours.", "Audit."]);
}

#[test]
fn an_application_has_packages_from_memory() {
    let theirs = [(BASE, "Acme."), ("personas/audit.md", "Audit."), ("gist/system.md", "Gist.")];
    let mut files = Memory::from_iter(theirs.map(|(path, text)| (format!("{ACME}/{path}"), text)));
    files.insert(format!("{ACME}/promptc.pin"), pin("acme", &theirs).as_bytes());
    files.insert("promptc.toml", item("acme").as_bytes());
    files.insert("plan.md", "Secret.".as_bytes());
    let workspace = Workspace::open_with("/", Options::new().file_system(Arc::new(files))).unwrap();
    let text = |name: &str| {
        workspace
            .compile(&Request::new().cfg(name))
            .prompt()
            .ok()
            .map(|prompt| prompt.text().to_owned())
    };
    for (name, own) in
        [("audit", "Audit."), ("acme:audit", "Audit."), ("gist", "Gist."), ("acme:gist", "Gist.")]
    {
        assert_eq!(text(name), Some(format!("Acme.\n\n{own}")), "{name}");
    }
    assert_eq!(text("acme:../../../plan"), None);
    assert!(workspace.check().is_empty(), "{:?}", workspace.check());
}

#[test]
fn a_packages_generated_layer_is_its_own_until_we_patch_it() {
    let version = |text: &str| format!("{{\"version\":1,\"instructions\":\"{text}\"}}\n");
    let entry = "assistant.system_prompts = [{ id = 'voice', generated = 'voice' }]\n";
    let project = with_acme(
        &[("generated/voice.jsonl", &version("Ours."))],
        &[("promptc.toml", entry), ("generated/voice.jsonl", &version("Theirs."))],
    );
    project.run("render").renders(&["Theirs."]);
    project.shell(&format!("rm -r {ACME}/generated")).succeeds();
    project.run("render").refuses(&["patch this entry with `generated`"]);
    project.write("promptc.toml", entry.to_owned() + &item("acme"));
    project.run("render").renders(&["Ours."]);
}

#[test]
fn migrate_leaves_a_copy_as_it_is() {
    let project = with_acme(
        &[("personas/x.toml", "assistant.system_prompt = 'Ours.'")],
        &[("personas/y.toml", "assistant.system_prompt = 'Theirs.'")],
    );
    project.run("migrate --write").warns(&["it is in a package"]);
    assert!(project.read("personas/x.toml").contains("system_prompts"));
    assert_eq!(
        project.read(&format!("{ACME}/personas/y.toml")),
        "assistant.system_prompt = 'Theirs.'"
    );
}

#[test]
fn a_packages_generator_takes_its_prompt_from_that_package() {
    let project = with_acme(&[("plan.md", "Secret.")], &[("personas/meta.md", "Write a voice.")]);
    let declare = |prompt: &str| {
        project.write(
            &format!("{ACME}/promptc.toml"),
            format!("generators.voice.prompt = '{prompt}'"),
        );
    };
    declare("meta");
    project.run("generate voice -- cat").succeeds();
    assert!(project.read("generated/voice.jsonl").contains("Write a voice."));
    for prompt in
        ["plan", "../../../plan.md", r#"{"assistant":{"system_prompts":[{"file":"plan.md"}]}}"#]
    {
        declare(prompt);
        project.run("generate voice -- cat").refuses(&["only from that package's files"]);
    }
}

#[test]
fn a_bundle_has_what_a_request_can_reach_of_a_package() {
    let project = with_acme(
        &[("promptc.toml", "build.files = [{ path = 'all.json', format = 'bundle' }]\n")],
        &[
            ("promptc.toml", ""),
            (BASE, "Theirs."),
            ("personas/kind.md", "Be kind."),
            ("notes.md", "Unread."),
        ],
    );
    project.run("build").succeeds();
    project.run("build --check").succeeds();
    let bundle = project.read("all.json");
    assert!(!bundle.contains("Unread."));
    let files: std::collections::BTreeMap<String, String> = serde_json::from_str(&bundle).unwrap();
    let workspace = Workspace::from_files(&files).unwrap();
    let compiled = workspace.compile(&Request::new().cfg("kind"));
    assert_eq!(compiled.prompt().unwrap().text(), "Theirs.\n\nBe kind.");
    assert!(workspace.check().is_empty());
}
