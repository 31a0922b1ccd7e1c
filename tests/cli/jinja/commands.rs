//! What the other commands make of a folder of Jinja files.

use super::folder;
use crate::support::Project;

fn agent() -> Project {
    let text = "{% extends 'parts/frame.j2' %}{% from 'parts/marks.j2' import code %}\
        {% block b %}{% set size = 1 %}{{ code('x') }} {% include 'models/' ~ model ~ '.j2' %}{% endblock %}";
    folder(
        text,
        &[
            ("parts/frame.j2", "# Role\nFor {{ who }}.\n\n# Rules\n{% block b %}{% endblock %}\n"),
            ("parts/marks.j2", "{% macro code(x) %}`{{ x }}`{% endmacro %}"),
            ("models/small.j2", "{{ size }}{% include 'parts/marks.j2' %}"),
        ],
    )
}

const INPUTS: &str = "inputs.who.example = 'me'\ninputs.model.example = 'small'\n";

#[test]
fn a_variable_that_only_a_parent_reads_is_known() {
    let run =
        |flags: &str| agent().run(&format!("render a --var model=small --var who=me {flags}"));
    run("").prints("# Role\nFor me.\n\n# Rules\n`x` 1\n");
    run("--var spare=1").warns(&["nothing declares or uses the variable `spare`"]);
}

#[test]
fn check_sees_a_partial_only_through_the_file_that_loads_it() {
    let project = agent();
    project.run("check").succeeds();
    project.write("promptc.toml", INPUTS);
    project.run("check --strict").succeeds();
    project.write("personas/models/large.j2", "{{ 1 | shout }}\n{% include 'gone.j2' %}");
    project.run("check").exits(1).says(&[
        "shout is unknown",
        "cannot find `gone.j2`",
        "large.j2:2",
    ]);
}

#[test]
fn explain_and_diff_name_the_partials() {
    let project = agent();
    project.write("promptc.toml", INPUTS);
    project.run("explain a").shows(&["personas/parts/frame.j2", "personas/models/small.j2"]);
    project.commit();
    project.write("personas/parts/marks.j2", "{% macro code(x) %}<{{ x }}>{% endmacro %}");
    project.run("diff --rev HEAD").shows(&["<x>"]);
}

#[test]
fn a_section_of_a_parent_can_be_patched() {
    let project = agent();
    project.write(
        "promptc.toml",
        "assistant.system_prompts = [{ id = 'a', template = true, file = 'personas/a.j2' }]",
    );
    project.write(
        "p.toml",
        "assistant.system_prompts = [{ replace_section = 'Role', content = 'New.' }]",
    );
    project
        .run("render -c p.toml --var model=small --var who=me")
        .shows(&["New.", "# Rules\n`x` 1"]);
}

#[test]
fn a_server_has_read_all_that_a_computed_name_can_reach() {
    let request = r#"{"cfg": ["a"], "vars": {"who": "me", "model": "small"}}"#;
    let answer = agent().run_with_input("serve", &format!("{request}\n")).json();
    assert_eq!(answer["text"], "# Role\nFor me.\n\n# Rules\n`x` 1");
}

#[test]
fn a_build_gives_the_text_and_a_bundle_has_the_partials() {
    let base = "vars.model = 'small'\n\
        assistant.system_prompts = [{ template = true, file = 'j/a.j2' }]\n\
        build.files = [{ path = 'out.txt' }, { path = 'out.json', format = 'bundle' }]";
    let project = Project::with(&[
        ("promptc.toml", base),
        ("j/a.j2", "{% include model ~ '.j2' %}"),
        ("j/small.j2", "Be brief."),
        ("j/large.j2", "Explain."),
    ]);
    project.run("build").succeeds();
    assert!(project.read("out.txt").contains("Be brief."));
    assert!(project.read("out.json").contains("j/large.j2"));
}
