//! `{% include %}` in templates.

use promptc::{Request, Workspace};
use serde_json::json;

use crate::support::Project;

const PERSONA: &str = "personas/default.md";

/// The template starts on line 5 of the persona.
fn with_template(template: &str, parts: &[(&str, &str)]) -> Project {
    let project = Project::with(parts);
    project.write("promptc.toml", "");
    project.write(PERSONA, format!("---\ntemplate: true\nvars: {{ who: Acme }}\n---\n{template}"));
    project
}

fn in_dead_branch(tag: &str, parts: &[(&str, &str)]) -> Project {
    with_template(&format!("Start.\n{{% if who == 'nobody' %}}{tag}{{% endif %}}\n"), parts)
}

#[test]
fn line_breaks_fit_the_place_of_the_tag() {
    let own_line = "A\nYours, Acme.\nB";
    for (template, expected) in [
        ("A <sign> B", "A Yours, Acme. B"),
        ("A <sign>\nB", "A Yours, Acme.\nB"),
        ("A\n<sign>\nB", own_line),
        ("A\n  <sign>\nB", "A\n  Yours, Acme.\nB"),
        ("A\n<sign>\n\nB", "A\nYours, Acme.\n\nB"),
        ("A\n{% if who %}<sign>{% endif %}\nB", own_line),
        ("A\n{% include '../sign.md' +%}\nB", own_line),
        ("A\n{%- include '../sign.md' -%}\nB", "AYours, Acme.B"),
        ("({% if who %}<sign>{% endif %})", "(Yours, Acme.)"),
        ("{% for n in [1, 2] %}<sign>{% endfor %}", "Yours, Acme.\nYours, Acme."),
        ("A\n{% include 'none.md' ignore missing %}\nB", "A\nB"),
        ("A{% include 'none.md' ignore missing %}\nB", "A\nB"),
        ("{% raw %}{% include x %}{% endraw %}{# <sign> #}", "{% include x %}"),
    ] {
        let template = template.replace("<sign>", "{% include '../sign.md' %}");
        let project = with_template(&template, &[]);
        for sign in ["Yours, {{ who }}.", "{% if who %}\nYours, {{ who }}.\n{% endif %}\n \n"] {
            project.write("sign.md", sign);
            assert_eq!(project.run("render").stdout, format!("{expected}\n"), "{template}");
        }
    }
}

#[test]
fn a_file_sees_the_variables_around_it_and_keeps_its_own() {
    let template = "{% macro row(n) %}[{% include '../n.md' %}]{% endmacro %}\n\
        {% for n in 'ab' %}\n{% include '../parts/row.md' %}\n{% endfor %}\n{{ who }} {{ row(3) }}";
    let row = "{% set who = 'Other' %}\n{{ loop.index }} {% include '../n.md' %} {";
    with_template(template, &[("parts/row.md", row), ("n.md", "{{ n }} {{ who }}\n")])
        .run("render")
        .prints("1 a Other {\n2 b Other {\nAcme [3 Acme]\n");
}

#[test]
fn a_path_starts_from_the_file_that_holds_the_text() {
    let entries = "vars.all = [1, 2]\nassistant.system_prompts = \
        [{ file = 'parts/outer.md', template = true, for_each = 'all' }]";
    let project = Project::with(&[
        ("promptc.toml", entries),
        ("parts/outer.md", "{% include 'inner.md' %}"),
        ("parts/inner.md", "Item {{ item }}"),
        ("inner.md", "From here"),
    ]);
    project.run("render").renders(&["Item 1", "Item 2"]);
    let entry = json!({ "template": true, "content": "{% include \"inner.md\" %}" });
    let layer = json!({ "assistant": { "system_prompts": [entry] } });
    project.run(&format!("render --no-base -c '{layer}'")).renders(&["From here"]);
}

#[test]
fn a_bad_include_is_refused_in_a_branch_that_does_not_run() {
    let parts = [("a.md", "{% include 'b.md' %}"), ("b.md", "\n{% include 'a.md' %}")];
    for (tag, phrases) in [
        ("'../aa.md'", ["cannot find `../aa.md`", "default.md:6", "ignore missing"]),
        ("who", ["one path in quotes", "default.md:6", "{% if %}"]),
        ("'../a' ~ '.md'", ["one path in quotes", "default.md:6", "{% if %}"]),
        ("'../a.md' without context", ["not supported", "default.md:6", "remove it"]),
        ("'../a.md'", ["a.md → b.md → a.md", "b.md:2", "remove one"]),
        ("'../../secret.md' ignore missing", ["outside the project", ".md:6", "--allow-read"]),
        ("'../link.md'", ["outside the project", "default.md:6", "--allow-read"]),
    ] {
        let project = in_dead_branch(&format!("{{% include {tag} %}}"), &parts);
        project.write("../secret.md", "hunter2");
        project.link("link.md", "../secret.md");
        project.run("render").refuses(&phrases);
    }
    let off = "[[assistant.system_prompts]]\nwhen = 'false'\ntemplate = true\n\
        content = \"{% include \\\"gone.md\\\" %}\"";
    Project::with(&[("promptc.toml", off)]).run("render").refuses(&["gone.md", "promptc.toml:4"]);
}

#[test]
fn a_fault_points_into_the_file_that_has_it() {
    let project = with_template("{% if who %}\n{% include '../a.md' %}\n{% endif %}", &[]);
    for (text, cause) in [
        ("{{ whom }}", "`whom` is undefined"),
        ("{{ 1 + }}", "syntax error"),
        ("{% endif %}{% if who %}", "endif"),
        ("{{ who + 1 }}", "unsupported types"),
        ("{% import 'b.md' as b %}", "cannot find `b.md`"),
        ("{% from who import b %}", "one path in quotes"),
        ("{% extends 'b.md' %}", "only in a .j2 file"),
    ] {
        project.write("a.md", format!("One\nTwo\n{text}\n"));
        project.run("render").refuses(&[cause, "a.md:3", "default.md:6", "included here"]);
    }
    project.write("a.md", "One\n${#files[@]} {# #}");
    project.run("render").prints("One\n${#files[@]}\n");
    with_template("{% include '../a.md' %}\n{{ whom }}", &[("a.md", "1\n2\n3\n")])
        .run("render")
        .refuses(&["`whom` is undefined", "default.md:6"]);
}

#[test]
fn front_matter_that_would_act_is_refused_and_the_encoding_changes_nothing() {
    let project = with_template("{% include '../a.md' %}", &[("a.md", "---\ntag: x\n---\nText\n")]);
    project.run("render").refuses(&["`tag`", "a.md:2"]);
    let text = "\u{feff}Für\r\n{{ who }}\r\n";
    for bytes in [text.into(), Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes))] {
        project.write("a.md", bytes);
        project.run("render").prints("Für\nAcme\n");
    }
}

#[test]
fn the_limits_hold() {
    let chain = |length: usize, copies: usize, last: &str| {
        let project = with_template("{% include '../1.md' %}", &[]);
        for number in 1..length {
            let tag = format!("{{% include '{}.md' %}}", number + 1);
            project.write(&format!("{number}.md"), tag.repeat(copies));
        }
        project.write(&format!("{length}.md"), last);
        project
    };
    chain(32, 1, "End").run("render").prints("End\n");
    chain(33, 1, "End").run("render").refuses(&["limit of 32", "32.md:1"]);
    chain(30, 2, "End").run("render").refuses(&["limit of 10,000 files"]);
    chain(9, 2, &"x".repeat(1 << 20)).run("render").refuses(&["limit of 64 MiB"]);
    let busy = "{% for a in range(999) %}{% for b in range(200) %}.{% endfor %}{% endfor %}";
    chain(6, 2, busy).run("render").refuses(&["4,000,000 steps", "6.md:1"]);
}

#[test]
fn the_library_reports_the_file_and_tells_workspaces_apart() {
    let compile = |text: &str| {
        let project = with_template(
            "{% include '../a.md' %}{% if not who %}{% include '../b.md' %}{% endif %}",
            &[("a.md", &text[..1]), ("b.md", &text[1..])],
        );
        let compiled = Workspace::open(project.path("")).unwrap().compile(&Request::new());
        assert!(compiled.files().any(|path| path == project.path("b.md")));
        let prompt = compiled.prompt().unwrap();
        (prompt.text().to_owned(), prompt.fingerprint())
    };
    let [first, again, live, dead] = ["ab", "ab", "xb", "ax"].map(compile);
    assert_eq!([&first.0, &live.0, &dead.0], ["a", "x", "a"]);
    assert!(first == again && first.1 != live.1 && first.1 != dead.1);
}

#[test]
fn a_layer_that_comes_with_a_request_may_include_nothing() {
    let project = Project::with(&[("promptc.toml", ""), ("secret.md", "hunter2")]);
    let entry = json!({ "template": true, "content": "{% include 'secret.md' ignore missing %}" });
    let line = json!({ "cfg": [{ "assistant": { "system_prompts": [entry] } }] });
    let answer = project.run_with_input("serve", &format!("{line}\n"));
    assert_eq!(answer.json()["error"]["code"], "outside-project");
    assert!(!answer.stdout.contains("hunter2"));
}

#[test]
fn explain_names_the_file_and_render_does_not_overwrite_it() {
    let project = in_dead_branch("{% include '../a.md' %}", &[("a.md", "Text")]);
    project.run("explain").shows(&["Files that templates include\n  a.md  in the entry at"]);
    project.run("explain Start").shows(&["includes a.md"]);
    assert_eq!(project.run("explain --format json").json()["entries"][0]["includes"][0], "a.md");
    project.run("render -o a.md").refuses(&["a.md is one of the files"]);
}

#[test]
fn a_revision_has_its_own_copy_of_the_file() {
    let parts = [("parts/a.md", "One\nOld {{ who }}\n")];
    let dead = in_dead_branch("{% include '../parts/a.md' %}", &parts);
    let live = with_template("{% include '../parts/a.md' %}", &parts);
    for (project, list) in [(&dead, "source_edits"), (&live, "edits")] {
        project.commit();
        project.write("parts/a.md", "One\nNew {{ who }}\n");
        let review = project.run("diff --rev HEAD --format json").json();
        assert_eq!(review[list].as_array().unwrap().len(), 1, "{review}");
        assert!(review[list].to_string().contains("parts/a.md:2"), "{review}");
    }
    live.run("render --rev HEAD").prints("One\nOld Acme\n");
}

#[test]
fn check_sees_what_the_file_reads() {
    let config = "inputs.mode = { choices = ['fast', 'slow'], default = 'fast' }\n\
        inputs.user = { per_request = true, default = 'Ann' }\n\
        [[assistant.system_prompts]]\ntemplate = true\ncache = true\n\
        content = \"{% include 'parts/a.md' %}\"";
    let part = "{{ user }} {{ now.time }}\n{% if mode == 'idle' %}{{ extra }}{% endif %}";
    let project = Project::with(&[("promptc.toml", config), ("parts/a.md", part)]);
    let found = project.run("check --format json").stdout;
    for expected in ["cached-request", "cached-clock", "unknown-choice", "parts/a.md"] {
        assert!(found.contains(expected), "no {expected} in {found}");
    }
    assert!(!project.run("render --var extra=1").succeeds().stderr.contains("extra"));
}

#[test]
fn a_build_goes_stale_with_the_file() {
    let project = with_template("{% include '../parts/a.md' %}", &[("parts/a.md", "Old")]);
    project.write("promptc.toml", "build.targets = ['codex']");
    project.run("build").succeeds();
    project.run("build --check").succeeds();
    project.write("parts/a.md", "New");
    project.run("build --check").exits(1);
}

#[test]
fn a_tag_outside_a_template_is_refused_if_its_file_exists() {
    let tag = "{% include '../sign.md' %}";
    let project = Project::with(&[("promptc.toml", "build.targets = ['codex']"), (PERSONA, tag)]);
    project.run("render").renders(&[tag]);
    project.write("sign.md", "Yours.");
    for (command, status) in [("render", 2), ("build", 2), ("check", 1)] {
        project
            .run(command)
            .exits(status)
            .says(&["`../sign.md` is not included", "personas/default.md:1"]);
    }
    project.write(PERSONA, format!("---\ntemplate: false\n---\n{tag}"));
    project.run("render").renders(&[tag]);
}

#[test]
fn an_unseen_slip_in_a_tag_is_named() {
    let parts = [("sign.md", "Yours, {{\u{a0}who }}.")];
    let project = with_template("{% include '../sign' %}", &parts);
    project.run("render").refuses(&["write the extension too: `../sign.md`"]);
    let project = with_template("{% include '../sign.md' %}", &parts);
    project.run("render").refuses(&["sign.md:1", "no-break space"]);
}
