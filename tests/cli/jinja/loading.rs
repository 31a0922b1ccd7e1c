//! How a Jinja file reaches others, and how promptc's own templates reach one.

use super::{folder, render};
use crate::support::Project;

#[test]
fn an_include_has_its_options() {
    let others = [
        ("parts/b.j2", "{% include 'parts/c.txt' %}\n"),
        ("parts/c.txt", "{{ n | default('-') }}\n"),
    ];
    let text = "{% set n = 1 %}{% include 'parts/b.j2' %}{% include 'parts/b.j2' without context %}\
        {% include 'no.j2' ignore missing %}{% for n in [2] %}{% include ['no.j2', 'parts/b.j2'] %}{% endfor %}\
        {% if false %}{% include 'no.j2' %}{% endif %}";
    render(text, &others).prints("1-2\n");
    render("{% set a %}{% include 'parts/b.j2' without context %}{% endset %}", &others)
        .refuses(&["`without context`", "is not supported"]);
    render("\n{% include 'parts/bb.j2' %}", &others)
        .refuses(&["cannot find `parts/bb.j2`", "a.j2:2"]);
}

#[test]
fn an_import_has_no_context_unless_it_asks() {
    let library =
        [("lib.j2", "{% set v = 2 %}{% macro m() %}{{ n | default('-') }}{{ v }}{% endmacro %}")];
    let text = "{% set n = 1 %}{% import 'lib.j2' as lib %}{% from 'lib.j2' import m as own with context %}\
        {{ lib.m() }} {{ own() }} {{ lib.v }}";
    render(text, &library).prints("-2 12 2\n");
}

#[test]
fn a_child_fills_the_blocks_of_its_parents() {
    let parents = [
        ("b.j2", "{% extends 'c.j2' %}{% block x %}b{{ super() }}{% endblock %}"),
        (
            "c.j2",
            "{% block x %}c{{ n }}{% endblock %} {{ self.x() }}{% for i in [1] %} {% block y scoped %}{% endblock %}{% endfor %}",
        ),
    ];
    let text = "{% extends 'b.j2' %}lost{% set n = 5 %}{% block x %}a{{ super() }}{% endblock %}{% block y %}{{ i }}{% endblock %}";
    render(text, &parents).prints("abc5 abc5 1\n");
}

#[test]
fn a_fault_points_into_the_file_that_has_it() {
    for (text, cause) in [
        ("{{ whom }}", "`whom` is undefined"),
        ("{{ 1 + }}", "syntax error"),
        ("{{ 1 / 0 }}", "zero"),
    ] {
        render("{% include 'b.j2' %}", &[("b.j2", &format!("One\n{text}"))])
            .refuses(&[cause, "b.j2:2"]);
    }
}

#[test]
fn a_computed_name_reaches_only_the_jinja_files_of_the_folder() {
    let others =
        [("m/b.j2", "B"), ("broken.j2", "{{"), ("notes.txt", "secret"), (".own.j2", "secret")];
    let project = folder("{% include name %}", &others);
    project.write("outside.j2", "secret");
    let run = |name: &str| project.run(&format!("render a --var name={name}"));
    run("m/b.j2").prints("B\n");
    run("notes.txt").refuses(&["a computed name cannot reach `notes.txt`"]);
    run(".own.j2").refuses(&["a computed name cannot reach"]);
    run("../outside.j2").refuses(&["cannot find", "has no `..`"]);
    let fingerprint = || run("m/b.j2 --format json").json()["fingerprint"].clone();
    let before = fingerprint();
    project.write("personas/m/c.j2", "C");
    assert_ne!(before, fingerprint());
}

#[test]
fn no_link_leads_out_of_the_project() {
    let project = folder("{% include name %}", &[("b.j2", "{% include 'out.j2' %}")]);
    project.write("../secret.j2", "secret");
    project.link("personas/out.j2", "../../secret.j2");
    project.run("render a --var name=out.j2").refuses(&["outside"]);
    project.run("render b").refuses(&["outside"]);
}

#[test]
fn a_link_cannot_make_a_jinja_file() {
    let project =
        Project::with(&[("promptc.toml", ""), ("blob", "{{ none }}"), ("personas/b.md", "B")]);
    project.link("personas/a.j2", "../blob");
    project.run("render a").refuses(&["give it the extension .j2"]);
}

#[test]
fn it_keeps_its_rules_as_a_file_and_as_an_include() {
    let base = "assistant.system_prompts = [\n\
        { template = true, for_each = 'docs', file = 'j/a.j2' },\n\
        { template = true, content = '{% set item = 3 %}{{ os is defined }} {% include \"j/a.j2\" %}' }]";
    let files = [
        ("promptc.toml", base),
        ("j/a.j2", "{{ item }}\n{% if 1 %}\n{% include 'b.j2' %}{% endif %}\n"),
        ("j/b.j2", "{{ os is defined }}"),
    ];
    let run = Project::with(&files).run("render --var docs:=[1]");
    assert_eq!(run.succeeds().stdout.to_lowercase(), "1\n\nfalse\n\ntrue 3\n\nfalse\n");
}

#[test]
fn any_template_can_import_macros() {
    let text = "---\ntemplate: true\n---\n{% from 'lib.j2' import code %}\n{% import 'own.md' as own with context %}\n{{ code('a') }} {{ own.greet() }}\n";
    let own = "{% macro greet() %}\n{% include 'hi.md' %}\n{% endmacro %}\n";
    let project = Project::with(&[
        ("p.md", text),
        ("lib.j2", "{% macro code(x) %}`{{ x }}`{% endmacro %}"),
        ("own.md", own),
        ("hi.md", "Hi {{ who }}."),
    ]);
    project.run("render -c p.md --var who=you").prints("`a` Hi you.\n");
    project.run("render -c p.md").refuses(&["`who` is undefined", "hi.md:1"]);
    project.write("own.md", "{% import 'p.md' as p %}");
    project.run("render -c p.md").refuses(&["includes itself"]);
}
