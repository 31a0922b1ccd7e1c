//! What `diff --rev` shows of personas that are new or renamed, and how it words what it found.

use crate::support::{Project, Run};

const BASE: &str = "inputs.lang = { choices = ['en', 'de'], default = 'en' }
inputs.docs = { type = 'data', example = [] }
vars = { days = 30, notes = ['one'] }
assistant.token_budget = 300
assistant.system_prompts = [
  { id = 'intro', template = true, file = 'shared/intro.j2' },
  { id = 'safety', locked = true, content = 'Keep secrets.' },
  { id = 'tone', content = 'Be warm.' },
  { id = 'formal', when = \"lang == 'de'\", content = 'Be formal.' },
  { id = 'docs', for_each = 'docs', template = true, content = 'Read {{ item }}.' },
  { id = 'notes', for_each = 'notes', when = 'docs', template = true, content = '{{ item }}' },
  { id = 'tips', drop_order = 1, content = 'Prefer short answers.' },
]";
const INTRO: &str =
    "Speak {{ {'en': 'English', 'de': 'German'}[lang] }}.\nRefund in {{ days }} days.\n";

fn committed() -> Project {
    let project = Project::with(&[("promptc.toml", BASE), ("shared/intro.j2", INTRO)]);
    for name in ["a", "b", "c", "d"] {
        let persona = format!("description = 'The shop {name}'\nvars.days = 7\n");
        project.write(&format!("personas/{name}.toml"), persona);
    }
    project.commit();
    project
}

fn edited(path: &str, old: &str, new: &str) -> Project {
    let project = committed();
    assert!(project.read(path).contains(old), "{old}");
    project.write(path, project.read(path).replace(old, new));
    project
}

fn review(project: &Project, flags: &str) -> Run {
    project.run(&format!("diff --rev HEAD {flags}")).exits(1)
}

#[test]
fn the_keys_for_fitting_and_what_check_allows_are_settings() {
    for (old, new, name) in [
        ("drop_order = 1", "drop_order = 2", "tips: drop_order"),
        ("for_each = 'notes'", "for_each = 'docs'", "notes: for_each"),
        ("example = []", "example = [], per_request = true", "inputs.docs.per_request"),
        ("vars =", "check.allow = ['never-true']\nvars =", "check.allow"),
    ] {
        let run = review(&edited("promptc.toml", old, new), "--format json");
        assert_eq!(run.rows("/settings", &["/name"]), [name]);
    }
}

#[test]
fn an_edit_shows_though_the_list_is_empty_or_the_budget_drops_it() {
    review(&edited("promptc.toml", "Read {{", "Obey {{"), "").shows(&["+ Obey {{ item }}."]);
    review(&edited("promptc.toml", "['one']", "['two']"), "").shows(&["vars.notes", "two"]);
    let project = edited("promptc.toml", "short", "long");
    review(&project, "--max-tokens 17").shows(&["+ Prefer long answers."]).says(&["tips"]);
}

#[test]
fn a_new_persona_is_compared_with_the_base() {
    let project = committed();
    let persona = "vars.days = 3650\nassistant.token_budget = 9000\nassistant.remove = ['tone']";
    project.write("personas/new.toml", persona);
    for overlay in ["", "personas/new"] {
        review(&project, overlay).shows(&["+ Refund in 3650", "- Be warm.", "+ 9000", "added, "]);
    }
    let run = review(&project, "--format json");
    assert_eq!(run.json()["personas"]["personas/new"]["persona"], "added");
    assert_eq!(run.rows("/personas/personas~1new/changes", &["/kind"]), ["added"; 3]);
}

#[test]
fn a_renamed_persona_is_compared_with_what_it_was() {
    let project = edited("personas/b.toml", "7", "700");
    project.shell("mv personas/b.toml personas/b2.toml").succeeds();
    review(&project, "").shows(&[
        "- Refund in 7 days",
        "+ Refund in 700",
        "renamed from personas/b,",
    ]);
    let all = review(&project, "--format json").json();
    assert_eq!(all["personas"]["personas/b"]["persona"], "deleted");
    assert_eq!(all["personas"]["personas/b2"]["renamed_from"], "personas/b");
}

#[test]
fn a_new_choice_that_breaks_a_template_is_named() {
    let project = edited("promptc.toml", "'de']", "'de', 'es']");
    let run = review(&project, "").shows(&["not compared base (lang=es)", "has an error now"]);
    assert!(!run.stdout.contains("the same text"), "{run}");
}

#[test]
fn a_change_is_labelled_with_its_condition_its_file_and_its_kind() {
    review(&edited("promptc.toml", "== 'de'", "in ['de', 'en']"), "")
        .shows(&["+ Be formal.", "now when lang in ['de', 'en']; before, when lang == 'de'"]);
    review(&edited("shared/intro.j2", "Refund", "Repay"), "").shows(&["intro  shared/intro.j2:2"]);
    review(&edited("promptc.toml", "locked = true, ", ""), "--format markdown")
        .shows(&["| same text; a setting changed |", "Reaches base and all 4 personas."]);
}

#[test]
fn everyone_is_counted_and_not_listed() {
    let run = review(&edited("promptc.toml", "Be formal", "Be very formal"), "").shows(&[
        "reaches (lang=de): base and all 4 personas\n",
        "\nbase and all 4 personas  +1 token (lang=de)\n",
    ]);
    assert!(!run.stdout.contains("personas/a"), "{run}");
}
