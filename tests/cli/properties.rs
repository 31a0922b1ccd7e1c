//! Rules that hold for any configuration. Seeded, so every run tries the same cases.

use std::cell::Cell;

use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use serde_json::{Value, json};

use crate::conversations::delta;
use crate::support::Project;

fn text() -> impl Strategy<Value = String> {
    let pieces =
        select(&["one", "two", "é", " ", "\n", "\n\n", "<", "]]>", "\r", "--- x", "\\"][..]);
    vec(pieces, 0..5).prop_map(|pieces| pieces.concat())
}

/// An object with the members that are there.
fn object<const N: usize>(members: [(&str, Option<Value>); N]) -> Value {
    members.into_iter().filter_map(|(key, value)| Some((key, value?))).collect()
}

fn word(words: &'static [&'static str], likelihood: f64) -> impl Strategy<Value = Option<Value>> {
    option::weighted(likelihood, select(words).prop_map(Value::from))
}

fn entries() -> impl Strategy<Value = Value> {
    let table = (text(), word(&["a", "b"], 0.4), word(&["T"], 0.2), option::weighted(0.4, -1..2))
        .prop_map(|(text, tag, title, position)| {
            object([
                ("content", Some(text.into())),
                ("tag", tag),
                ("title", title),
                ("position", position.map(Value::from)),
            ])
        });
    vec(prop_oneof![text().prop_map(Value::from), table], 0..4).prop_map(Value::from)
}

fn merged(value: impl Strategy<Value = Value>) -> impl Strategy<Value = Value> {
    let strategy = word(&["append", "prepend", "replace"], 0.6);
    (value, strategy, word(&["line", "space", "none"], 0.25), option::weighted(0.1, any::<bool>()))
        .prop_map(|(value, strategy, separator, dedup)| {
            object([
                ("value", Some(value)),
                ("strategy", strategy),
                ("separator", separator),
                ("dedup", dedup.map(Value::from)),
            ])
        })
}

fn any_shape() -> impl Strategy<Value = Value> {
    let string = || text().prop_map(Value::from);
    prop_oneof![string(), entries(), merged(string()), merged(entries())]
}

fn old_assistant() -> impl Strategy<Value = Value> {
    let flattened = select(&["one", "one\n\ntwo", "one\n\ntwo three", "one\n\ntwo threefold"][..])
        .prop_map(Value::from);
    let prompt = prop_oneof![3 => flattened, 2 => any_shape()];
    let sections = prop_oneof![4 => entries(), 1 => merged(entries())];
    let instructions = option::weighted(0.2, Just(json!([{ "items": ["i"] }])));
    (option::weighted(0.7, prompt), option::weighted(0.6, sections), instructions).prop_map(
        |(prompt, sections, instructions)| {
            object([
                ("system_prompt", prompt),
                ("system_prompt_sections", sections),
                ("instructions", instructions),
            ])
        },
    )
}

/// One file for each value, and the flags that stack them.
fn stack(key: &str, values: &[Value]) -> (Project, String) {
    let project = Project::with(&[("promptc.toml", "")]);
    for (index, value) in values.iter().enumerate() {
        project.write(&format!("{index}.json"), json!({ "assistant": { key: value } }).to_string());
    }
    (project, (0..values.len()).map(|index| format!(" -c {index}")).collect())
}

fn toml(value: &Value) -> String {
    match value {
        Value::Array(items) => {
            format!("[{}]", items.iter().map(toml).collect::<Vec<_>>().join(", "))
        }
        Value::Object(members) => format!("{{ {} }}", pairs(members).join(", ")),
        scalar => scalar.to_string(),
    }
}

fn pairs(members: &serde_json::Map<String, Value>) -> Vec<String> {
    members.iter().map(|(key, value)| format!("{key} = {}", toml(value))).collect()
}

/// A file in one of the layouts that people write, and its extension.
fn written(assistant: &Value, layout: u8) -> (&'static str, String) {
    let members = assistant.as_object().unwrap();
    let header = |(key, value): (&String, &Value)| match value {
        Value::Object(table) => Some(format!("[assistant.{key}]\n{}\n", pairs(table).join("\n"))),
        Value::Array(items) if !items.is_empty() => items
            .iter()
            .map(|item| {
                Some(format!(
                    "# item\n[[assistant.{key}]]\n{}\n",
                    pairs(item.as_object()?).join("\n")
                ))
            })
            .collect(),
        _ => None,
    };
    match layout {
        0 => ("json", format!("{:#}", json!({ "assistant": assistant }))),
        1 => ("yaml", serde_saphyr::to_string(&json!({ "assistant": assistant })).unwrap()),
        2 => (
            "toml",
            pairs(members).iter().map(|pair| format!("assistant.{pair} # note\n")).collect(),
        ),
        _ => {
            let plain = members.iter().filter(|member| header(*member).is_none());
            let plain = pairs(&plain.map(|(key, value)| (key.clone(), value.clone())).collect());
            (
                "toml",
                format!(
                    "[assistant]\n{}\n{}",
                    plain.join("\n"),
                    members.iter().filter_map(header).collect::<String>()
                ),
            )
        }
    }
}

fn config() -> Config {
    Config {
        cases: 64,
        rng_seed: RngSeed::Fixed(20_260_301),
        failure_persistence: None,
        ..Config::default()
    }
}

proptest! {
    #![proptest_config(proptest::test_runner::contextualize_config(config()))]

    #[test]
    fn the_alias_never_changes_a_result(values in vec(any_shape(), 1..4)) {
        let [plural, singular] = ["system_prompts", "system_prompt"].map(|key| {
            let (project, flags) = stack(key, &values);
            let mut json = project.run(&format!("render{flags} --format json")).succeeds().json();
            // It is of the files, which do differ.
            json["fingerprint"].take();
            json
        });
        prop_assert_eq!(plural, singular);
    }

    #[test]
    fn a_file_named_twice_adds_nothing(values in vec(any_shape(), 1..4)) {
        let (project, flags) = stack("system_prompts", &values);
        let once = project.run(&format!("render{flags}")).succeeds().stdout;
        prop_assert_eq!(project.run(&format!("render{flags} -c {}", values.len() - 1)).succeeds().stdout, once);
    }

    #[test]
    fn the_patch_turns_one_render_into_the_other(values in vec(entries(), 2)) {
        let (project, _) = stack("system_prompts", &values);
        let [left, right] = ["render -c 0", "render -c 1"].map(|command| project.run(command).succeeds().stdout);
        let patch = project.run("diff 0 1 --format patch").exits(i32::from(left != right)).stdout;
        project.write("right", &left);
        project.write("change", patch);
        project.shell("test ! -s change || git apply -p0 --whitespace=nowarn change").succeeds();
        prop_assert_eq!(project.read("right"), right);
    }

    #[test]
    fn apply_stores_what_render_showed(values in vec(any_shape(), 1..4)) {
        let (project, _) = stack("system_prompts", &values);
        project.run("apply --conversation chat -c 'assistant.instructions:={\"items\":[\"i\"]}'").succeeds();
        for index in 0..values.len() {
            let shown = project.run(&format!("render --conversation chat -c {index}")).succeeds().stdout;
            project.run(&format!("apply --conversation chat -c {index}")).succeeds();
            prop_assert_eq!(project.run("render --conversation chat").succeeds().stdout, shown);
        }
    }
}

/// A migration may refuse, so its property proves something only if most cases do convert.
/// `converts` says whether this case did.
fn holds_and_mostly_converts<S: Strategy>(cases: S, converts: impl Fn(S::Value) -> bool) {
    let (tried, converted) = (Cell::new(0), Cell::new(0));
    let outcome = TestRunner::new(config()).run(&cases, |case| {
        tried.set(tried.get() + 1);
        converted.set(converted.get() + usize::from(converts(case)));
        Ok(())
    });
    outcome.unwrap();
    let (tried, converted) = (tried.get(), converted.get());
    assert!(converted * 2 > tried, "only {converted} of {tried} cases were converted");
}

#[test]
fn migrating_files_refuses_or_keeps_every_render() {
    holds_and_mostly_converts(vec((old_assistant(), 0..4_u8), 1..4), |files| {
        let project = Project::with(&[]);
        let names = &["default", "a", "b"][..files.len()];
        for (name, (assistant, layout)) in names.iter().zip(&files) {
            let (extension, text) = written(assistant, *layout);
            project.write(&format!("personas/{name}.{extension}"), text);
        }
        let render = |name| project.run(&format!("render -c {name}")).succeeds().stdout;
        let renders = || names.iter().map(render).collect::<Vec<_>>();
        let (before, untouched) = (renders(), project.contents());
        let run = project.run("migrate --write");
        if run.status != 0 {
            let reasons = ["would change the prompt", "cannot hold both"];
            assert!(reasons.iter().any(|why| run.stderr.contains(why)), "{run}");
            assert_eq!(project.contents(), untouched);
            return false;
        }
        assert_eq!(renders(), before);
        let once = project.contents();
        project.run("migrate --write").succeeds().says(&["Nothing to convert"]);
        assert_eq!(project.contents(), once);
        once != untouched
    });
}

#[test]
fn migrating_a_conversation_refuses_or_keeps_every_step() {
    holds_and_mostly_converts(vec(old_assistant(), 1..5), |steps| {
        let events: Value = steps.iter().cloned().map(delta).collect();
        let project = Project::with(&[("chat/events.json", &format!("{events:#}"))]);
        let words = |at| {
            let text =
                project.run(&format!("render --conversation chat --at {at}")).succeeds().stdout;
            text.split_whitespace().collect::<Vec<_>>().join(" ")
        };
        let before: Vec<String> = (0..steps.len()).map(words).collect();
        let (untouched, run) = (project.contents(), project.run("migrate --write chat"));
        if run.status != 0 {
            // Only a separator that joins an instruction to another list's entry cannot be restated.
            let stored = events.to_string();
            assert!(stored.contains("instructions") && stored.contains("separator"), "{run}");
            assert_eq!(project.contents(), untouched);
            return false;
        }
        assert_eq!((0..steps.len()).map(words).collect::<Vec<_>>(), before);
        let once = project.contents();
        project.run("migrate --write chat").succeeds().says(&["Nothing to convert"]);
        assert_eq!(project.contents(), once);
        once != untouched
    });
}
