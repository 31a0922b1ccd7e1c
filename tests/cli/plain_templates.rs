//! A template that only pastes values runs without MiniJinja. Nobody may be able to tell.

use promptc::{Options, Request, Workspace};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use serde_json::{Value, json};

use crate::support::Project;

const OPERANDS: &str = "word|word|word|accent|blank|lines|no|two|count|count|zero|half|yes|null|\
    words|mixed|empty|user|user.name|user['name']|user.title|user.items|user.age|user.none|missing|\
    missing.name|word.name|it|it.name|loop.index|loop.index0|loop.first|loop.last|loop.length|\
    loop|range|'plan'|'a\\nb'|'\\x41'|2|02|1.5|true|none|['plan', 'act']";
const FILTERS: [&str; 6] = ["default('-')", "default(0)", "join(', ')", "length", "lower", "upper"];

fn variables() -> Value {
    json!({
        "word": "plan", "accent": "Straße", "blank": "", "lines": "a\n\n b\n", "no": "no",
        "two": "2", "count": 2, "zero": 0, "half": 0.5, "yes": true, "null": null,
        "words": ["plan", "no"], "mixed": [2, "2", { "name": "Bo" }], "empty": [],
        "user": { "name": "Ada", "title": "Dr", "items": 3, "age": 36 },
    })
}

fn operands() -> BoxedStrategy<String> {
    let one = || select(Vec::from_iter(OPERANDS.split('|').map(str::to_owned)));
    prop_oneof![
        5 => one(),
        2 => (one(), select(&FILTERS[..])).prop_map(|(it, filter)| format!("{it} | {filter}")),
        1 => [one(), one(), one()].prop_map(|[a, b, c]| format!("({a} if {b} else {c})")),
    ]
    .boxed()
}

fn conditions() -> BoxedStrategy<String> {
    let signs = select(&["==", "==", "!=", "<", "<=", ">", ">=", "in", "not in", "and", "or"][..]);
    let one = prop_oneof![
        operands(),
        operands().prop_map(|it| format!("{it} is defined")),
        (operands(), signs, operands()).prop_map(|(a, sign, b)| format!("{a} {sign} {b}")),
    ];
    (select(&["", "", "not "][..]), one).prop_map(|(not, it)| format!("{not}{it}")).boxed()
}

fn templates() -> BoxedStrategy<String> {
    let space = || select(&["", " ", "\n", "\n  ", "text\n", "{# note #}"][..]);
    let value =
        (space(), operands(), space()).prop_map(|(a, it, b)| format!("{a}{{{{ {it} }}}}{b}"));
    let whole = value.prop_recursive(2, 4, 2, move |body| {
        let lists = select(&["words", "words", "mixed", "empty", "user", "word"][..]);
        prop_oneof![
            (conditions(), body.clone(), space()).prop_map(|(test, body, gap)| {
                format!("{gap}{{% if {test} %}}{body}{{%- else %}}{gap}no{{% endif %}}{gap}")
            }),
            (lists, body.clone(), space()).prop_map(|(list, body, gap)| {
                format!("{{% for it in {list} %}}{gap}{body}{gap}{{% endfor -%}}{gap}.")
            }),
            (space(), body, space()).prop_map(|(before, body, after)| {
                format!("{body}{before}{{% include 'part.EXTENSION' %}}{after}")
            }),
        ]
    });
    whole.boxed()
}
/// Its text or its error, with each of two endings. The second has a tag that only MiniJinja knows.
fn outcomes(template: &str, extension: &str) -> [Result<String, String>; 2] {
    const PART: &str = "{{ word }}\n\n{% if it is defined %}\n {{ lines }}\n{% endif %}\n\n";
    let header = if extension == "md" { "---\ntemplate: true\n---\n" } else { "" };
    let variables = variables().as_object().unwrap().clone().into_iter();
    let used = variables.filter(|(name, _)| template.contains(name) || PART.contains(name));
    let request = used.fold(Request::new().cfg("main"), |all, (name, value)| all.var(&name, value));
    [".", ".{% if false %}{% set unused = 1 %}{% endif %}"].map(|ending| {
        let project = Project::with(&[
            (&format!("personas/part.{extension}"), PART),
            (
                &format!("personas/main.{extension}"),
                &format!("{header}.{}{ending}", template.replace("EXTENSION", extension)),
            ),
        ]);
        let workspace = Workspace::around(project.path(""), Options::new()).unwrap();
        let compiled = workspace.compile(&request);
        let text = compiled.prompt().map(|prompt| prompt.text().to_owned());
        text.map_err(|error| error.message().to_owned())
    })
}

#[test]
fn a_tag_that_never_runs_changes_nothing() {
    let (templates, runner) = (templates(), &mut TestRunner::deterministic());
    let mut rendered = 0;
    for template in (0..400).map(|_| templates.new_tree(runner).unwrap().current()) {
        for extension in ["md", "j2"] {
            let [plain, full] = outcomes(&template, extension);
            assert_eq!(plain, full, "{extension}: {template:?}");
            rendered += usize::from(plain.is_ok());
        }
    }
    assert!(rendered > 150, "{rendered}");
}
