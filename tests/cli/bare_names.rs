//! Personas named without `--cfg`, in `render` and `exec`.

use crate::support::Project;

fn project() -> Project {
    let project = Project::with(&[
        ("personas/a.md", "A"),
        ("personas/b.md", "B"),
        ("personas/c.md", "---\ntemplate: true\n---\n{{ x }}"),
    ]);
    project.program("show", r#"cat "$PROMPTC_PROMPT_FILE"; echo "$*""#);
    project
}

#[test]
fn names_and_flags_apply_in_the_order_typed() {
    let project = project();
    project.run("render a b").renders(&["A", "B"]);
    project.run("render b -c a --var x=C c").renders(&["B", "A", "C"]);
    project.run("render -c b a -c c --var x=C").renders(&["B", "A", "C"]);
    let run = project.run("exec b --var x=C -c a c -- show -- x").succeeds();
    assert_eq!(run.stdout, "B\n\nA\n\nC\n-- x\n");
}

#[test]
fn exec_takes_any_overlay_and_any_flag_before_the_dashes() {
    let project = project();
    project.write("other/personas/d.md", "D");
    for (words, prompt) in [
        ("./personas/a.md", "A"),
        ("assistant.system_prompts=Typed", "Typed"),
        ("d -C other", "D"),
        ("-C other d", "D"),
    ] {
        let run = project.run(&format!("exec {words} -- cat {{prompt_file}}"));
        run.renders(&[prompt]);
    }
    project.run("exec reviewer --dry-run -- llm").shows(&["llm --sf"]).says(&["builtin:reviewer"]);
}

#[test]
fn a_program_keeps_its_own_dashes() {
    let project = project();
    for (words, given) in
        [("show hi", "hi"), ("show -- -hi", "-- -hi"), ("-- show a -- b", "a -- b")]
    {
        let run = project.run(&format!("exec -c a {words}")).succeeds();
        assert_eq!(run.stdout, format!("A\n{given}\n"));
        assert!(!run.stderr.contains("persona"), "{run}");
    }
    project.run("exec -c a --dry-run absent -- -hi").succeeds().shows(&[" absent -- -hi"]);
    project.run("exec -c a -- b -- show").refuses(&["`b`"]);
}

#[test]
fn a_word_that_is_both_is_run_with_a_warning() {
    let project = project();
    project.write("personas/show.md", "S");
    let run =
        project.run("exec -c a show -- x").warns(&["both a program and a persona", "-c show"]);
    assert_eq!(run.stdout, "A\n-- x\n");
    assert!(!project.run("exec -c a -- show -- x").succeeds().stderr.contains("both"));
}

#[test]
fn slips_are_named() {
    let project = project();
    project.run("exec reviwer -- show").refuses(&["personas/reviewer", "no program on the PATH"]);
    project.run("exec a show hi").refuses(&["`a` is a persona", "exec a -- llm"]);
    project.run("exec a --wrong -- show").refuses(&["--wrong"]);
    project.run("exec a --").refuses(&["PROGRAM"]);
    project.run("exec -c a absent --wrong -- x").refuses(&["`absent`"]);
}
