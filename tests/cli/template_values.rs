//! Values that a template could mistake, titles, and entries that forgot `template`.

use crate::support::{Project, Run};

const ROWS: &str =
    r#"--var 'rows:=[{"id":"b","old":"false","note":null},{"id":"a","old":true,"age":"7"}]'"#;

fn template(text: &str) -> Project {
    Project::with(&[("a.md", &format!("---\ntemplate: true\n---\n{text}"))])
}

fn render(text: &str, flags: &str) -> Run {
    template(text).run(&format!("render a.md {flags}"))
}

#[test]
fn a_word_for_no_is_never_true() {
    for test in [
        "v",
        "not not v",
        "v or 0",
        "(v if 1 else 1)",
        "v | bool",
        "v != false",
        "v not in [false]",
        "v is not false",
        "[v] | select | list",
    ] {
        let project = template(&format!("{{% if {test} %}}open{{% else %}}shut{{% endif %}}"));
        project.write("v.txt", "False\n");
        project.run("render a.md --var v=false").prints("shut\n");
        project.run("render a.md --var-file v=v.txt").prints("shut\n");
        for word in ["no", "OFF", "0"] {
            project
                .run(&format!("render a.md --var v={word}"))
                .refuses(&["neither true nor false", "a.md:4"]);
        }
    }
    render("{{ v }} {{ v == 'false' }}", "--var v=false").prints("false True\n");
    let tested = "{% if v | trim %}said{% endif %}";
    render(tested, "-c inputs.v.example=Hello --var v=no").prints("said\n");
    render(tested, "-c inputs.v.default=no").refuses(&["neither true nor false"]);
}

#[test]
fn text_is_not_taken_for_a_list() {
    for text in [
        "{% for x in v %}{{ x }},{% endfor %}",
        "{% for x in v if x %}{{ x }},{% endfor %}",
        "{{ v | join(', ') }}",
        "{{ ', '.join(v) }}",
        "{{ [v] | map('join', ', ') }}",
        "{{ v | sort }}",
        "{{ v | map('upper') }}",
    ] {
        render(text, "--var v=red").refuses(&["letter by letter", "| list", "a.md:4"]);
    }
    let meant = "{{ v | list | join('-') }} {{ 'ab' | join('-') }} {{ v | reverse | join }} \
        {% for x in 'ab' %}{{ x }},{% endfor %}{% for x in w | default('') %}{{ x }}{% endfor %}";
    render(meant, "--var v=red").prints("r-e-d a-b der a,b,\n");
}

#[test]
fn numerals_in_text_are_not_ordered_by_their_letters() {
    for filter in ["max", "min", "sort"] {
        let text = format!("{{{{ v | {filter} }}}}");
        render(&text, r#"--var 'v:=["9", "10"]'"#).refuses(&["numerals", "| int", "a.md:4"]);
    }
    render("{{ v | sort(attribute='n') }}", r#"--var 'v:=[{"n":"9"}, {"n":"10"}]'"#)
        .refuses(&["numerals"]);
    let text = "{{ v | max }} {{ v | map('int') | min }} {{ (v + ['a']) | min }}";
    render(text, r#"--var 'v:=["9", "10", "95"]'"#).prints("95 9 10\n");
}

#[test]
fn methods_and_jinja2s_filters_keep_the_rules_on_values() {
    let table = r#"--var 't:={"a": "x, y z", "off": "false", "n": 1.10}'"#;
    let text = "{% for k, v in t.items() %}{{ k.upper() }}={{ v }} {% endfor %}{{ t.a.split(', ')[1] }} \
        {{ t.a | wordcount }} {{ t.a | truncate(4, true, '', 0) }} {{ '{}'.format(t.n) }} \
        {{ t.keys() | join('+') }} {{ t.a.split() | tojson }} {{ 'on' if t.get('off') else 'off' }}";
    render(text, table)
        .prints("A=x, y z OFF=false N=1.10 y z 3 x, y 1.10 a+off+n [\"x,\", \"y\", \"z\"] off\n");
    for text in ["{{ t.get('b') }}", "{{ '{}'.format(none) }}", "{{ none | center }}"] {
        render(text, table).refuses(&["null cannot be printed"]);
    }
    render("{{ [].append(1) }}", "").refuses(&["`append` outside a Jinja file", "namespace"]);
}

#[test]
fn text_is_not_taken_for_a_number() {
    for test in
        ["v >= 18", "1 < v < 18", "v is lt 18", "v > '18'", "v == 9", "v in [9]", "[v, 18] | max"]
    {
        render(&format!("{{{{ {test} }}}}"), "--var v=9").refuses(&["text", "| int", "a.md:4"]);
    }
    for filter in ["select('gt', 18)", "sort"] {
        render(&format!("{{{{ v | {filter} }}}}"), r#"--var 'v:=[1.10, "9"]'"#).refuses(&["text"]);
    }
    render("{{ '9' > 18 }}", "").refuses(&["text"]);
    render("{{ v < 18 }}", "--var v:=null").refuses(&["null"]);
    render("{{ v | int < 18 }} {{ v < 'a' }} {{ v == 3 }}", "--var v=9")
        .prints("True True False\n");
}

#[test]
fn an_example_fixes_the_type() {
    for (example, wrong) in
        [("1", "'\"1\"'"), ("0.5", "[]"), ("[]", "{}"), ("{}", "1"), ("'\"a\"'", "1")]
    {
        let run = |value| {
            render("{{ v | tojson }}", &format!("-c inputs.v.example:={example} --var v:={value}"))
        };
        run(wrong).refuses(&["`v` must be"]);
        run(example).succeeds();
        run("null").prints("null\n");
    }
}

#[test]
fn null_is_missing() {
    for use_of in [
        "v",
        "'a' ~ v",
        "v | upper",
        "[v]",
        "[v] | join",
        "'%s' | format(v)",
        "v | e",
        "[v] | map('title') | list",
    ] {
        render(&format!("{{{{ {use_of} }}}}"), "--var v:=null").refuses(&["null cannot", "a.md:4"]);
    }
    render("{{ v | default('none given') }}", "--var v:=null").prints("none given\n");
}

#[test]
fn no_field_or_argument_is_passed_over() {
    for filter in [
        "rejectattr('olf')",
        "selectattr('ID', 'defined')",
        "map(attribute='x')",
        "sort(attribute='id,x')",
        "unique(attribute='x')",
        "groupby('x')",
        "sum('x')",
        "join(',', 'x')",
        "max(attribute='x')",
    ] {
        render(&format!("{{{{ rows | {filter} }}}}"), ROWS).refuses(&["no item has the field"]);
    }
    render("{{ rows | rejectattr('old') | join(attribute='id') }}", ROWS).prints("b\n");
    render("{{ rows | selectattr('x', 'defined') | length }}", ROWS).prints("0\n");
    for call in [
        "'{}' | format(1)",
        "'%s%%' | format(1, 2)",
        "'%(a)s' | format(a=1, b=2)",
        "[1.26] | map('round', precision=1)",
    ] {
        render(&format!("{{{{ {call} }}}}"), "").refuses(&["argument"]);
    }
    render("{{ '%d%% %s' | format(5, '</a>' | escape) }}", "").prints("5% &lt;/a&gt;\n");
}

#[test]
fn check_reads_the_branches_that_never_run() {
    for call in ["1 | nope", "1 is nope", "nope()", "[] | map('nope')"] {
        let project = template(&format!("Hi.{{% if false %}}{{{{ {call} }}}}{{% endif %}}"));
        project.run("render a.md").prints("Hi.\n");
        project.run("check a.md").exits(1).says(&["nope is unknown", "a.md:4"]);
    }
    template("{{ 1 | nope }}").run("check a.md").exits(1).shows(&["1 error,"]);
}

#[test]
fn a_broken_template_may_use_any_variable() {
    for text in ["{{ v }}{% endif %}", "{% include 'gone.md' %}"] {
        assert!(!render(text, "--var v=1").exits(2).stderr.contains("warning"));
    }
}

#[test]
fn a_title_is_filled_in_and_stored_so() {
    let entry = "assistant.system_prompts = [{ template = true, title = 'For {{ who }}', content = 'Hi.' }]";
    let project = Project::with(&[("promptc.toml", entry)]);
    project.run("render --var 'who=A\nB'").prints("# For A B\n\nHi.\n");
    project.run("render").refuses(&["`who` is undefined", "promptc.toml:1"]);
    project.run("apply --conversation c --var who=Bo").succeeds();
    project.run("render --conversation c").prints("# For Bo\n\nHi.\n");
}

#[test]
fn a_title_from_a_request_reads_no_file() {
    let entry = "assistant.system_prompts = [{ id = 'a', template = true, content = 'Hi.' }]";
    let request =
        r#"{"cfg":[{"assistant":{"system_prompts":[{"id":"a","title":"{{ tree() }}"}]}}]}"#;
    let project = Project::with(&[("promptc.toml", entry), ("private.txt", "")]);
    let answer = project.run_with_input("serve", request).stdout;
    assert!(answer.contains("in a template") && !answer.contains("private.txt"), "{answer}");
}

#[test]
fn a_forgotten_template_is_refused() {
    let run = |keys: &str, text: &str| {
        let file = format!("---\nvars: {{ who: Bo, os: bsd }}\n{keys}---\n{text}\n");
        Project::with(&[("a.md", &file)]).run("render a.md")
    };
    for text in ["Hi {{ who }}", "{{who|upper}}", "{% if not who %}", "{% for x in who %}"] {
        run("", text).refuses(&["`who` is not filled in", "a.md:4", "template"]);
        run("template: false\n", text).prints(&format!("{text}\n"));
        run("when: who\n", text).prints(&format!("{text}\n"));
    }
    run("title: For {{ who }}\n", "Hi").refuses(&["`who` is not filled in"]);
    for text in ["`{{ who }}`", "```\n{{ who }}\n```", "{{ os }} {{ other }} {{who it is}}"] {
        run("", text).prints(&format!("{text}\n"));
    }
}
