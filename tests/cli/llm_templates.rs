//! llm's YAML templates as personas.

use crate::support::{Project, Run};

fn render(template: &str, flags: &str) -> Run {
    let files = [("t.yaml", template), ("notes.md", "Notes on $it.")];
    Project::with(&files).run(&format!("render ./t.yaml {flags}"))
}

#[test]
fn a_template_answers_to_its_name_and_settings_make_no_noise() {
    let template = "model: m\noptions: { temperature: 1 }\ntools: [llm_time]\nsystem: Ahoy.";
    let project = Project::with(&[
        ("../user/promptc.toml", "config_load_paths = ['../llm']"),
        ("../llm/sailor.yaml", template),
        ("../llm/fast.yaml", "model: m"),
    ]);
    project.run("render sailor fast").renders(&["Ahoy."]);
}

#[test]
fn variables_are_filled_as_llm_fills_them() {
    let template = "system: $a ${b}s $$a $$$b $5 {{ c }} $é\ndefaults: { a: true, b: 2 }";
    render(template, "").renders(&["True 2s $a $2 $5 {{ c }} $é"]);
    render(template, "--var 'a=$b' --var b=two").renders(&["$b twos $a $two $5 {{ c }} $é"]);
    render("model: m\nsystem: Use $key.", "--key k").refuses(&["t.yaml:2", "`$key`", "--var key="]);
    render("system: $a\ndefaults: { a: [1] }", "").refuses(&["--var a=", "default"]);
}

#[test]
fn a_prompt_follows_the_system_text() {
    render("prompt: 'Sum up: $input'\nsystem: Be brief.", "").renders(&["Be brief.", "Sum up:"]);
    render("system: Be brief.\nprompt: $input", "").renders(&["Be brief."]);
    render("'Sum up for $who: ${input}'", "--var who=me").renders(&["Sum up for me:"]);
    render("prompt: Put $input in French.", "").refuses(&["--var input=", "end of the text"]);
    render("prompt: Put $input in French.", "--var input=yes").renders(&["Put yes in French."]);
}

#[test]
fn no_text_is_lost() {
    render("system: Last.\nsystem_fragments: [notes.md]", "").renders(&["Notes on $it.", "Last."]);
    render("system: A\nsystem_fragments: [gone.md]", "").refuses(&["gone.md"]);
    for fragment in ["alias", "github:a/b"] {
        render(&format!("system: A\nfragments: ['{fragment}']"), "").refuses(&[fragment, "path"]);
    }
    render("system: A\nattachments: [a.png]", "").refuses(&["attachment"]);
}

#[test]
fn a_misspelt_key_is_refused_in_either_kind_of_file() {
    render("sytem: A", "").refuses(&["did you mean `system`"]);
    render("system: A\ndefault: { a: b }", "").refuses(&["did you mean `defaults`"]);
    render("asistant:\n  system_prompts: [A]", "").refuses(&["did you mean `assistant`"]);
    render("system_prompt: A", "").refuses(&["wrong level"]);
    render("assistant.system_prompts = ['A']", "").refuses(&["must be a table"]);
}
