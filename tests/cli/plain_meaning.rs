//! Slips that would give another prompt, each with its right result or its refusal.

use crate::support::Project;

fn template(text: &str) -> Project {
    Project::with(&[(
        "personas/default.md",
        &format!("---\ntemplate: true\nvars: {{ names: {{ 404: missing }} }}\n---\n{text}"),
    )])
}

#[test]
fn a_numeral_that_is_text_is_neither_repeated_nor_joined() {
    template("{{ n * 2 }}").run("render --var n=50").refuses(&["a numeral is text", "| int"]);
    template("{{ n + n }}").run("render --var n=50").refuses(&["`+` would join"]);
    template("{{ n | int * 2 }} {{ n ~ n }} {{ '0' * (n | length) }} {{ n + 'x' }}")
        .run("render --var n=50")
        .prints("100 5050 00 50x\n");
}

#[test]
fn a_number_finds_the_key_that_is_written_as_it_is() {
    let text = "{{ names[404] }} {{ names[500] | default('other') }} {% if 404 in names %}known{% endif %}";
    template(text).run("render").prints("missing other known\n");
}

#[test]
fn a_key_that_is_indented_under_a_description_is_refused() {
    let project =
        Project::with(&[("a.md", "---\ndescription: A draft\n  when: false\n---\nDraft.")]);
    project.run("render a.md").refuses(&["a.md:3", "indented under `description`"]);
}

#[test]
fn a_persona_that_forgets_to_go_up_a_folder_is_told_so() {
    let project = Project::with(&[
        ("personas/a.toml", "extends = ['knowledge/*.md']"),
        ("knowledge/x.md", "Known."),
    ]);
    project.run("render a").refuses(&["`../knowledge`"]);
}

#[test]
fn a_misspelt_base_is_not_left_out() {
    let project = Project::with(&[("personas/defualt.md", "Base."), ("personas/a.md", "A.")]);
    project.run("render a").refuses(&["personas/defualt.md", "name it `default`"]);
}

#[test]
fn a_version_that_was_declared_as_a_number_is_told_the_way_out() {
    let project = Project::with(&[(
        "personas/default.md",
        "---\ntemplate: true\ninputs: { v: { default: 1.10 } }\n---\n{{ v }}",
    )]);
    project.run("render --var v=2.0.1").refuses(&["`type = \"string\"`"]);
}
