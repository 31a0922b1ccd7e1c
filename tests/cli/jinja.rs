//! Jinja2's files, as they are. Each expected text is what Jinja2 3.1 gives.

use crate::support::{Project, Run};

mod commands;
mod loading;

/// The template is `personas/a.j2`, and the other files are beside it.
fn folder(text: &str, others: &[(&str, &str)]) -> Project {
    let project = Project::with(&[("promptc.toml", ""), ("personas/a.j2", text)]);
    for (name, text) in others {
        project.write(&format!("personas/{name}"), text);
    }
    project
}

fn render(text: &str, others: &[(&str, &str)]) -> Run {
    folder(text, others).run("render a")
}

#[test]
fn a_jinja_file_is_an_overlay_with_its_own_white_space() {
    let text = " \t---\nid: {{ who }}\n---\n  {% if who %}\n{{ none }}\n{% endif %}\nEnd\n";
    for name in ["personas/a.j2", "personas/a.jinja", "personas/a.jinja2"] {
        Project::with(&[(name, text)])
            .run("render a --var who=me")
            .prints("---\nid: me\n---\n  \nNone\n\nEnd\n");
    }
}

#[test]
fn the_options_for_white_space_hold_however_the_file_was_saved() {
    let text = "A\n  {% if true %}\n  B\n  {# c #}\n  {%+ endif +%}\nC\n";
    for (settings, expected) in [
        ("", "A\n  \n  B\n  \n  \nC\n"),
        ("jinja.trim_blocks = true", "A\n    B\n    \nC\n"),
        ("jinja.lstrip_blocks = true", "A\n\n  B\n\n  \nC\n"),
        ("jinja = { trim_blocks = true, lstrip_blocks = true }", "A\n  B\n  \nC\n"),
    ] {
        for text in [text.to_owned(), format!("\u{feff}{}", text.replace('\n', "\r\n"))] {
            let project = folder(&text, &[]);
            project.write("promptc.toml", settings);
            project.run("render a").prints(expected);
        }
    }
}

#[test]
fn it_sees_no_built_in_name() {
    let text = "{{ [tools is defined, now is defined, os is defined, tree is defined] }}";
    render(text, &[]).prints("[False, False, False, False]\n");
    let project = folder("{{ workspace }}", &[]);
    project.run("render a").refuses(&["`workspace` is undefined", "built-in", "a.j2:1"]);
    project.run("render a --var workspace=mine").prints("mine\n");
}

#[test]
fn scopes_are_those_of_jinja2() {
    for (text, expected) in [
        (
            "{% set n = 0 %}{% for i in [1, 2] %}{% set n = n + i %}{{ n }}{% endfor %}{{ n }}",
            "120",
        ),
        (
            "{% set s = namespace(n=0) %}{% for i in [1, 2] %}{% set s.n = s.n + i %}{% endfor %}{{ s.n }}",
            "3",
        ),
        ("{% set a = 1 %}{% with a = 2, b = a %}{{ a }}{{ b }}{% endwith %}{{ a }}", "211"),
        ("{% set a | upper %}x{% set b = 1 %}{% endset %}{{ a }}{{ b is defined }}", "XFalse"),
        ("{% filter upper %}x{% set b = 1 %}{% endfilter %}{{ b is defined }}", "XFalse"),
        ("{% macro m() %}{{ a }}{% endmacro %}{% set a = 1 %}{{ m() }}", "1"),
        ("{% for i in [1, 2, 3] if i > 1 %}{{ loop.index }}{% else %}no{% endfor %}", "12"),
        ("{% for i in [[[]]] recursive %}{{ loop.depth }}{{ loop(i) }}{% endfor %}", "12"),
    ] {
        render(text, &[]).prints(&format!("{expected}\n"));
    }
}

#[test]
fn loops_and_tags_have_the_habits_of_jinja2() {
    render("{% for c in 'héy': %}{{ c }}{% if not loop.last: -%} ,{% endif %}{% endfor %}", &[])
        .prints("h,é,y\n");
    render("{% for i in [1] %}a{% break %}{% else %}b{% endfor %}", &[]).prints("ab\n");
    render("a {#-#} b", &[]).refuses(&["is not supported"]);
}

#[test]
fn macros_take_their_arguments_as_in_jinja2() {
    let text = "{% macro m(a, b=a + 1) %}{{ a }}{{ b }}{{ varargs }}{{ kwargs }}{% endmacro %}\
        {{ m(1) }} {{ m(1, 5, 6, c=7) }}";
    render(text, &[]).prints("12(){} 15(6,){'c': 7}\n");
    let text =
        "{% macro m() %}<{{ caller(2) }}>{% endmacro %}{% call(n) m() %}{{ n }}{% endcall %}";
    render(text, &[]).prints("<2>\n");
    let plain = "{% macro m(a) %}{{ a }}{% endmacro %}";
    render(&format!("{plain}{{{{ m(1, 2) }}}}"), &[]).refuses(&["`m` takes no more than 1"]);
    render(&format!("{plain}{{{{ m(lost) }}}}"), &[]).refuses(&["`lost` is undefined"]);
}

#[test]
fn the_limits_hold() {
    render("{% include 'a.j2' %}", &[]).refuses(&["nested past the limit of 32"]);
    render("{% extends 'a.j2' %}", &[]).refuses(&["nested past the limit of 32"]);
    render("{% macro m() %}{{ m() }}{% endmacro %}{{ m() }}", &[]).refuses(&["recursion"]);
    render("{% block b %}{{ self.b() }}{% endblock %}", &[]).refuses(&["recursion"]);
    let text = "{% for i in range(9999) %}{% include 'b.j2' %}{% endfor %}";
    render(text, &[("b.j2", "{% for i in range(9999) %}{% endfor %}")]).refuses(&["more work"]);
}
