//! Expressions in a Jinja file. Each expected text is what Jinja2 3.1 gives on Python 3.11.

use crate::support::{Project, Run};

const VARIABLES: &str = r#"{
    "s": "Hello, wORLD", "n": 7, "xs": [3, 1, 2], "d": {"b": 1.10, "a": null, "items": true},
    "users": [{"name": "b", "age": 3, "admin": true}, {"name": "A", "age": 3}]
}"#;

/// It takes an expression, or a template that has a statement.
fn render(code: &str) -> Run {
    let text =
        if code.contains("{%") { format!("[{code}]") } else { format!("[{{{{ {code} }}}}]") };
    let project = Project::with(&[("t.j2", &text), ("v.json", VARIABLES)]);
    project.run("render -c t.j2 --vars v.json")
}

#[track_caller]
fn gives(cases: &[(&str, &str)]) {
    for (code, expected) in cases {
        assert_eq!(render(code).succeeds().stdout, format!("[{expected}]\n"), "{code}");
    }
}

#[test]
fn values_print_as_in_python() {
    gives(&[
        (
            "[none, true, 1.0, 1e16, 1e-5, 0.1 + 0.2]",
            "[None, True, 1.0, 1e+16, 1e-05, 0.30000000000000004]",
        ),
        ("d", "{'b': 1.1, 'a': None, 'items': True}"),
        (r#"((1,), (), "it's")"#, r#"((1,), (), "it's")"#),
        ("d.keys()", "dict_keys(['b', 'a', 'items'])"),
        ("range(3)", "range(0, 3)"),
        ("'a' ~ none ~ xs", "aNone[3, 1, 2]"),
        ("'a' if false", ""),
    ]);
}

#[test]
fn operators_are_pythons() {
    gives(&[
        ("(-7 // 2, -7 % 2, 6 / 3, 2 ** -1, 2 ** 70)", "(-4, 1, 2.0, 0.5, 1180591620717411303424)"),
        ("('9' < '10', '1' == 1, 1 == 1.0, 1 < n < 7)", "(False, False, True, False)"),
        ("{% for c in s[:3] %}{{ loop.revindex }}{% endfor %}", "321"),
        ("'1' + '2' * 2", "122"),
        ("'y' if 'false' else 'n'", "y"),
        ("(s[::-3], xs[-1], xs[1:] + [0])", "('DO,l', 2, [1, 2, 0])"),
        ("'%5.1f|%-3s|%03d' % (2.25, 'a', n)", "  2.2|a  |007"),
        ("(d['items'], xs is sameas xs, d.keys() == d.keys())", "(True, True, True)"),
        ("{% for a, b in ['xy'] %}{{ b }}{{ loop|length }}{% endfor %}", "y1"),
    ]);
}

#[test]
fn text_lists_and_dicts_have_their_methods() {
    gives(&[
        (
            "(s.title(), s.swapcase(), s.strip('HD'))",
            "('Hello, World', 'hELLO, World', 'ello, wORL')",
        ),
        ("(' a  b '.split(), s.rsplit('l', 1))", "(['a', 'b'], ['Hel', 'o, wORLD'])"),
        ("(s.startswith(('x', 'He')), s.find('z'), s.count('l'))", "(True, -1, 2)"),
        ("'-'.join(s.partition(', '))", "Hello-, -wORLD"),
        ("'{:>9,.1f} {k!r}'.format(1234.56, k='a')", "  1,234.6 'a'"),
        ("(d.get('z'), d.get('z', 1), xs.index(2))", "(None, 1, 2)"),
        ("dict.fromkeys(xs, 0)", "{3: 0, 1: 0, 2: 0}"),
    ]);
}

#[test]
fn filters_are_jinja2s() {
    gives(&[
        ("d|tojson", r#"{"a": null, "b": 1.1, "items": true}"#),
        ("'é<'|tojson", r#""\u00e9\u003c""#),
        ("(2.5|round, 2.675|round(2), '3.7'|int, 'x'|float)", "(2.0, 2.67, 3, 0.0)"),
        ("s|truncate(9, leeway=0)", "Hello,..."),
        ("s|wordwrap(6)|indent(2)", "Hello,\n  wORLD"),
        ("none|default('x')", "None"),
        ("users|sort(attribute='name')|join(',', 'name')", "A,b"),
        ("users|groupby('age')|map('first')|list", "[3]"),
        ("xs|batch(2, 0)|list", "[[3, 1], [2, 0]]"),
        ("'<b>R&amp;D</b>'|striptags", "R&D"),
        ("1500|filesizeformat", "1.5 kB"),
        ("{'q': 'a b'}|urlencode", "q=a+b"),
        ("'(a@example.com)'|urlize", r#"(<a href="mailto:a@example.com">a@example.com</a>)"#),
        (
            "'www.example.org.'|urlize(5)",
            r#"<a href="https://www.example.org" rel="noopener">www.e...</a>."#,
        ),
        ("['only']|random", "only"),
    ]);
}

#[test]
fn a_filter_reads_only_as_far_as_it_is_asked() {
    gives(&[
        ("(users|selectattr('admin')|first).name", "b"),
        ("users|selectattr('admin')|map(attribute='name')|first", "b"),
        ("{% set odd = xs|select('odd') %}{{ odd|list }}{{ odd|list }}", "[3, 1][]"),
    ]);
}

#[test]
fn a_template_changes_its_own_lists_and_dicts() {
    gives(&[
        (
            "{% set a = [] %}{% for x in xs %}{% set _ = a.append(x) %}{% endfor %}{{ a }}",
            "[3, 1, 2]",
        ),
        (
            "{% for x in xs %}{% set a = [] %}{{ a.append(x) }}{{ a }}{% endfor %}",
            "None[3]None[1]None[2]",
        ),
        (
            "{% set t = {} %}{% set _ = t.setdefault('k', []).extend(xs) %}{{ t }}",
            "{'k': [3, 1, 2]}",
        ),
        (
            "{% set t = {'a': 1} %}{% set u = t %}{{ u.update(b=2) }}{{ t.pop('a') }}{{ t }}",
            "None1{'b': 2}",
        ),
    ]);
}

#[test]
fn a_change_to_a_variable_lasts_until_the_end_of_its_entry() {
    let project = Project::with(&[
        ("a.j2", "{% set all = d.xs %}{{ all.pop() }} {% include 'part.j2' %} {{ d }}"),
        ("part.j2", "{{ d.update(n=d.xs|length) or '' }}{{ d.xs.append(0) }}"),
        ("b.j2", "{{ d }}"),
    ]);
    project
        .run(r#"render -c a.j2 -c b.j2 --var 'd:={"xs": [1, 2]}'"#)
        .renders(&["2 None {'xs': [1, 0], 'n': 1}", "{'xs': [1, 2]}"]);
    gives(&[(
        "{% macro m() %}{{ kwargs.pop('a') }}{{ kwargs }}{% endmacro %}{{ m(a=1, b=2) }}",
        "1{'b': 2}",
    )]);
}

#[test]
fn what_jinja2_refuses_is_refused() {
    for (code, cause) in [
        ("'a' + 1", "`+` cannot take text and an integer"),
        ("n / 0", "division by zero"),
        ("', '.join(xs)", "text is needed, not an integer"),
        ("xs|select|length", "add `| list`"),
        ("users|selectattr('admin')|list", "undefined"),
        ("{% for u in users|selectattr('admin') %}{% endfor %}", "undefined"),
        ("xs[3]", "`xs[3]` is undefined"),
        ("s|split", "no filter split"),
        ("007", "does not read this as a number"),
        ("dict(a=1, a=2)", "`a` is given twice"),
    ] {
        render(code).refuses(&["t.j2:1", cause]);
    }
}

#[test]
fn what_is_not_supported_is_named() {
    for (code, what) in [
        ("xs|random", "`random`"),
        ("lipsum()", "`lipsum`"),
        ("s.encode()", "the method `encode`"),
        ("s.__class__", "the attribute `__class__`"),
        ("s['upper']()", "`upper` apart from its value"),
        ("n is odd - 1", "`-` straight after `is odd`"),
        ("2 ** 200", "more than 128 bits"),
        ("{% set a = [1] %}{% for x in a %}{{ a.pop() }}{% endfor %}", "still reading"),
    ] {
        render(code).refuses(&["t.j2:1", what, "is not supported"]);
    }
}

#[test]
fn no_method_filter_or_operator_gets_past_the_limits() {
    let grown = |step: &str| {
        format!("{{% set a = [1] %}}{{% for i in range(200) %}}{{{{ {step} }}}}{{% endfor %}}")
    };
    let huge = [
        "s * N",
        "xs * N",
        "([1] * N == [1] * N) ** 2",
        "s.center(N)",
        "s.zfill(N)",
        "'\\t'.expandtabs(N)",
        "'%*d' % (N, 1)",
        "'{:{}}'.format(1, N)",
        "'{:0{},}'.format(1, N)",
        "s|indent(N)",
        "xs|tojson(N)",
        "xs|batch(N, 0)",
        "xs|slice(N)",
        "range(N)|list",
        "(s * 9999).replace('', s * 9999)",
        "(s * 9999).join(s * 9999)",
    ];
    let huge = huge.map(|code| code.replace('N', "1000000000000"));
    for code in huge.into_iter().chain([grown("a.extend(a)"), grown("a.append([a.pop()])")]) {
        render(&code).refuses(&["t.j2:1", "limit"]);
    }
    render(&grown("a.append([a])")).refuses(&["cannot hold itself"]);
    for step in
        ["'a'.partition(long)", "'a'|truncate(9999999, end=long)", "['a']|map('replace', long, '')"]
    {
        let code = format!(
            "{{% set long = 'x' * 4000000 %}}{{% for i in range(99) %}}{{% set _ = {step} %}}{{% endfor %}}"
        );
        render(&code).refuses(&["more work than the limit"]);
    }
}

#[test]
fn a_list_that_grows_from_inside_is_never_walked_to_its_end() {
    let deep = "{% set a, b = [], [] %}{% set ns = namespace(a=a, b=b) %}{% for i in range(20000) %}\
        {% set _ = ns.a.append([]), ns.b.extend([[], 0]) %}{% set ns.a = ns.a[0] %}{% set ns.b = ns.b[0] %}{% endfor %}";
    for code in ["a", "a < b", "a == a", "a|tojson", "a|pprint", "[a]"] {
        render(&format!("{deep}{{{{ {code} }}}}")).refuses(&["limit of 100 levels"]);
    }
}
