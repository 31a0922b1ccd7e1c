//! An open workspace keeps what no variable changes. No request may be able to tell.

use promptc::{Compiled, Options, Request, Workspace};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use serde_json::{Value, json};

use crate::support::Project;

const SUPPORT: &str = r#"
extends = ["../knowledge/refunds.md"]
vars.shop = { name = "Acme", version = 1.10 }
inputs.customer = { type = "data", default = { name = "you" } }
inputs.mode = { choices = ["plan", "act", "broken"], default = "act" }
inputs.prices = { file = "../parts/prices.json" }
inputs.docs = { type = "data", default = [] }
tools = [{ name = "refund", when = "mode == 'act'" }]

[[assistant.system_prompts]]
id = "greeting"
title = "For {{ customer.name }}"
template = true
content = """{% include "../parts/tone.md" %} {{ shop.name }} {{ shop.version }} {{ prices }}
{{ customer.address.city if customer.address is defined else '-' }} {{ has_tool('refund') }} {{ nickname | default('') }}"""

[[assistant.system_prompts]]
id = "planning"
when = "mode == 'plan'"
template = true
file = "../parts/plan.md"

[[assistant.system_prompts]]
when = "mode == 'broken'"
file = "../parts/missing.md"

[[assistant.system_prompts]]
content = "Answer with {{ reply }}."

[[assistant.system_prompts]]
for_each = "docs"
drop_order = 1
template = true
tag = "document"
content = "{{ item }}"

[[assistant.system_prompts]]
append_to_section = "Refunds"
when = "mode == 'act'"
content = "Act at once."
"#;

const FILES: [(&str, &str); 10] = [
    ("personas/default.md", "Be kind."),
    ("personas/support.toml", SUPPORT),
    ("personas/sales.md", "---\ncolour: red\n---\nSell."),
    (
        "personas/memory.toml",
        "assistant.system_prompts = [{ generated = 'notes', content = 'None.' }]",
    ),
    ("personas/hello.j2", "Hello, {{ nickname | default('stranger') }}."),
    ("knowledge/refunds.md", "# Refunds\n\nIn 30 days."),
    ("parts/tone.md", "Stay calm, {{ customer.name }}."),
    ("parts/plan.md", "Plan.\n{% include 'steps.md' %}"),
    ("parts/steps.md", "In steps."),
    ("parts/prices.json", "[1, 2]"),
];

fn requests() -> impl Strategy<Value = Request> {
    let stacks: Vec<&[&str]> = vec![
        &["support"],
        &["support"],
        &["support", "sales"],
        &["sales", "support"],
        &["support", "memory"],
        &["hello"],
        &["nobody"],
        &[],
    ];
    let variables: Vec<(&str, Value)> = vec![
        ("mode", json!("plan")),
        ("mode", json!("act")),
        ("mode", json!("broken")),
        ("mode", json!("sleep")),
        ("customer", json!({ "name": "Ada" })),
        ("customer", json!({ "name": "Bo", "address": { "city": "Oslo" } })),
        ("customer", json!({ "name": "Bo", "address": { "ciyt": "Oslo" } })),
        ("customer", json!({ "name": "Cy", "adress": {} })),
        ("customer.name", json!("Di")),
        ("shop", json!({ "name": "Zed", "version": 2 })),
        ("shop.name", json!("Yew")),
        ("prices", json!([3])),
        ("docs", json!(["one", "a <b>", "one"])),
        ("nickname", json!("Al")),
        ("nicknmae", json!("Al")),
        ("reply", json!("yes")),
    ];
    let variables = prop::collection::vec(select(variables), 0..4);
    (select(stacks), variables, 0..12).prop_map(|(stack, variables, extra)| {
        let request = stack.iter().fold(Request::new(), |request, name| request.cfg(name));
        let request = variables.iter().fold(request, |request, (name, it)| request.var(name, it));
        match extra {
            0 => request.without("planning"),
            1 => request.without("greeting"),
            2 => request.max_tokens(60),
            3 => request.tools(json!([{ "name": "refund", "description": "Pays back." }])),
            4 => request.layer(json!({ "vars": { "nickname": "Jo" } })),
            5 => request.key("ada"),
            6 => request.only_new(),
            _ => request,
        }
    })
}

/// All that a caller can learn from it.
fn told(compiled: &Compiled) -> String {
    let prompt = compiled.prompt().ok().map(|prompt| (prompt.json(), prompt.fingerprint()));
    let diagnostics = Vec::from_iter(compiled.diagnostics().map(ToString::to_string));
    format!("{prompt:?}\n{diagnostics:#?}\n{:#?}", Vec::from_iter(compiled.files()))
}

#[test]
fn a_request_gets_the_same_whatever_came_before_it_or_runs_beside_it() {
    let (project, runner) = (Project::with(&FILES), &mut TestRunner::deterministic());
    let requests = Vec::from_iter((0..400).map(|_| requests().new_tree(runner).unwrap().current()));
    let fresh =
        |request| Workspace::around(project.path(""), Options::new()).unwrap().compile(request);
    let expected = Vec::from_iter(requests.iter().map(fresh));
    let rendered = expected.iter().filter(|compiled| compiled.prompt().is_ok()).count();
    assert!((150..380).contains(&rendered), "{rendered}");

    let workspace = Workspace::open(project.path("")).unwrap();
    std::thread::scope(|threads| {
        for start in [0, 100, 200] {
            let (workspace, all) = (&workspace, requests.iter().zip(&expected));
            threads.spawn(move || {
                for (request, expected) in all.cycle().skip(start).take(400) {
                    assert_eq!(told(&workspace.compile(request)), told(expected), "{request:?}");
                }
            });
        }
    });
}
