//! No template ends the process, on a 2 MiB stack and with 2 GB of memory.

use crate::support::{Project, Run};

fn run(arguments: &str, template: &str) -> Run {
    let project = Project::with(&[("t.md", &format!("---\ntemplate: true\n---\n{template}"))]);
    project.shell(&format!(
        "ulimit -s 2048; ulimit -v 2000000 2> /dev/null; promptc {arguments} --no-base -c t.md"
    ))
}

fn render(template: &str) -> Run {
    run("render", template)
}

/// Sets `ns.x`, which starts as `[1]`, to `step` over and over.
fn repeated(times: usize, step: &str) -> String {
    format!(
        "{{% set ns = namespace(x=[1]) %}}{{% for i in range({times}) %}}\
         {{% set ns.x = {step} %}}{{% endfor %}}"
    )
}

#[test]
fn a_value_cannot_grow_too_deep() {
    for step in [
        "[ns.x]",
        "(ns.x,)",
        "{'a': ns.x}",
        "dict(a=ns.x)",
        "ns.x | batch(1)",
        "ns.x | slice(1)",
        "ns.x | zip([1])",
        "[ns.x] | map('zip', [1])",
        "{'a': ns.x} | items",
        "[ns.x][:1] + []",
        "loop.cycle([ns.x])",
    ] {
        render(&repeated(100_000, step)).refuses(&["t.md:4", "limit of 100 levels"]);
    }
    let in_a_row = "{% set x = 1 %}".to_owned() + &"{% set x = [x] %}\n".repeat(5000);
    render(&in_a_row).refuses(&["t.md:104", "limit of 100 levels"]);
}

#[test]
fn lazy_values_do_not_pile_up() {
    for step in [
        "ns.x[:]",
        "ns.x * 1",
        "ns.x | reverse",
        "ns.x | chain([])",
        "(ns.x + [])[:]",
        "[ns.x] | sum(start=[])",
        "(ns.x | groupby('a', default=0))[0].list",
    ] {
        render(&(repeated(20_000, step) + "{{ ns.x }}")).prints("[1]\n");
    }
    let tables = repeated(20_000, "(ns.x if i else {}) | chain({'a': i})");
    render(&(tables + "{{ ns.x }}")).prints("{'a': 19999}\n");
}

#[test]
fn a_value_cannot_grow_too_large() {
    let text = "{% set s = 'x' * 1000000 %}";
    for template in [
        repeated(99, "[ns.x, ns.x]") + "{{ ns.x == ns.x[0] }}",
        repeated(99, "{'a': ns.x, 'b': ns.x}"),
        repeated(99, "[ns.x] * 9"),
        format!("{text}{{{{ ([s] * 99999) ~ '' }}}}"),
        format!("{text}{{{{ range(99999) | map(attribute='a', default=s) | upper }}}}"),
        format!("{text}{{{{ ('%(a)s' * 99999) | format(a=[s]) }}}}"),
        format!("{text}{{{{ (s * 90) | split('') }}}}"),
        format!("{text}{{% set n = namespace() %}}{{% set all = [n] * 9999 %}}{{% set n.s = s %}}"),
        format!("{{{{ (['{}'] * 99999999) ~ '' }}}}", "x".repeat(1000)),
        "{{ range(99999) | sort(attribute='a,' * 99999) }}".to_owned(),
    ] {
        render(&template).refuses(&["t.md:4", "limit of 128 MiB"]);
    }
    render("{{ range(99999) | batch(1) | map('batch', 9999, 0) | length }}")
        .refuses(&["t.md:4", "limit"]);
}

#[test]
fn a_value_cannot_hold_itself() {
    for body in ["{% set n.a = n %}", "{% set n.a = [n] %}", "{% set n = namespace(a=n) %}"] {
        render(&format!("{{% set n = namespace() %}}{body}")).refuses(&["t.md:4", "cannot hold"]);
    }
    for body in ["[loop]", "loop.changed(loop)", "loop.changed(a=loop)", "namespace(a=loop)"] {
        render(&format!("{{% for i in [1] %}}{{{{ {body} }}}}{{% endfor %}}"))
            .refuses(&["t.md:4", "cannot hold `loop`"]);
    }
}

#[test]
fn recursion_ends_in_an_error() {
    for template in [
        "{% macro m() %}{{ m() }}{% endmacro %}{{ m() }}".to_owned(),
        "{% macro m() %}{% call m() %}{% endcall %}{{ caller() }}{% endmacro %}{{ m() }}"
            .to_owned(),
        "{% block a %}{{ self.a() }}{% endblock %}".to_owned(),
        "{% for i in [1] recursive %}{{ loop([1]) }}{% endfor %}".to_owned(),
        "{{ 'a' | map(*(['map'] * 50000)) }}".to_owned(),
        format!("{{{{ {}1{} }}}}", "[".repeat(900), "]".repeat(900)),
        format!("{{{{ {}1{} }}}}", "{1:".repeat(900), "} ".repeat(900)),
        "{% if 1 %}".repeat(900),
        "{{ 1 }}".repeat(400_000),
    ] {
        render(&template).refuses(&["t.md:"]);
    }
}

#[test]
fn the_longest_chains_fit_on_a_small_stack() {
    let start = "{% set x = 1 %}";
    render(&format!("{start}{{{{ x{} }}}}", " + x".repeat(999))).prints("1000\n");
    render(&format!("{start}{{{{ {}x }}}}", "not ".repeat(999))).prints("False\n");
    render(&format!("{start}{{{{ x{} }}}}", " | abs".repeat(999))).prints("1\n");
    render(&format!("{{{{ [1]{} }}}}", " * 1".repeat(200))).prints("[1]\n");
    let branches = format!("{{% if 0 %}}{}{{% else %}}a{{% endif %}}", "{% elif 0 %}".repeat(999));
    run("render --var unused=1", &branches).warns(&["unused"]);
}

#[test]
fn what_would_panic_is_an_error() {
    for template in [
        "{% for i in [1] %}{{ loop.cycle() }}{% endfor %}",
        "{% for i in [1] %}{{ loop.cycle(*[]) }}{% endfor %}",
        "{% macro m() %}{% for i in [] %}{% else %}{% break %}{% endfor %}{% endmacro %}",
        "{{ range(9223372036854775807, -9223372036854775807, -1) }}",
        "{{ 'abc'[::-9223372036854775808] }}",
        "{% for i in [1] recursive %}{% for j in [1] if loop([]) %}{% endfor %}{% else %}{% endfor %}",
    ] {
        render(template).refuses(&["t.md:4"]);
    }
}

#[test]
fn break_and_continue_close_the_blocks_that_they_leave() {
    for (open, close) in
        [("with a = 1", "endwith"), ("set a", "endset"), ("filter upper", "endfilter")]
    {
        for (word, expected) in [("break", "1.\n"), ("continue", "12.\n")] {
            render(&format!(
                "{{% for i in [1, 2] %}}{{{{ i }}}}{{% {open} %}}{{% {word} %}}{{% {close} %}}{{% endfor %}}."
            ))
            .prints(expected);
        }
    }
}

#[test]
fn ordinary_work_is_within_the_limits() {
    let rows = repeated(20_000, "ns.x + [{'id': i, 'tags': ['a', i]}]");
    render(&(rows + "{{ ns.x | length }} {{ ns.x[-1].id }} {{ ns.x[7].tags }}"))
        .prints("20001 19999 ['a', 6]\n");
    render(
        "{% set all = [namespace(n=1), namespace(n=2)] %}\
         {% macro show(turn, one) %}{{ turn.cycle('a', 'b') }}{{ one.n }}{% endmacro %}\
         {% for one in all if one.n %}{% set one.n = one.n * 2 %}{{ show(turn=loop, one=one) }}{% endfor %}",
    )
    .prints("a2b4\n");
}

#[test]
fn an_undefined_value_is_named_by_its_cause() {
    for (template, name) in [
        ("{% set user = {'name': 1} %}{{ user.nmae | upper }}", "`user.nmae`"),
        ("{% set copy = reader %}{{ copy }}", "`reader`"),
        ("{{ reader ~ (other | default('')) }}", "`reader`"),
        ("{% set all = [1] %}{{ all[3] }}", "`all[3]`"),
    ] {
        render(template).refuses(&[&format!("{name} is undefined")]);
    }
}
