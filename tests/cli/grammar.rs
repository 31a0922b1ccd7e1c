//! One way to name overlays in every command: bare, with `--cfg`, or as text.

use crate::support::Project;

fn project() -> Project {
    Project::with(&[
        ("personas/a.md", "---\nid: one\n---\nFirst."),
        ("personas/b.md", "Second."),
        ("personas/zed.md", "Third."),
    ])
}

#[test]
fn text_applies_in_the_order_typed() {
    let project = project();
    let blocks = ["W", "X", "First.", "Y", "Second.", "Z"];
    let words = "-t W --text=X a -t Y -c b -t Z";
    project.run(&format!("render {words}")).renders(&blocks);
    project.run(&format!("exec {words} -- cat {{prompt_file}}")).renders(&blocks);
    project.run(&format!("apply --conversation chat {words}")).succeeds();
    project.run("render --conversation chat").renders(&blocks);
    project.run("check a -t X").shows(&["0 errors"]);
}

#[test]
fn text_stays_text() {
    let project = project();
    for text in
        ["- a list", "--help", "@a", "a", "x=1", "{\"a\": 1}", "{{ x }}", "---\nid: x\n---\nT"]
    {
        let run = project.run(&format!("render --var x=1 -t '{text}'")).succeeds();
        assert_eq!(run.stdout, format!("{text}\n"));
    }
    project.run("apply --conversation chat --var x=1 -t '{{ x }}'").succeeds();
    project.run("render --conversation chat").renders(&["{{ x }}"]);
    project.run("explain a -t Mine").shows(&["personas/a.md", "--text  (overlay)"]);
}

#[test]
fn explain_takes_personas_and_then_an_entry() {
    let project = project();
    project.write("../far.md", "Far.");
    for (words, same) in [
        ("a b", "-c a -c b"),
        ("-c a zed", "-c a -c zed"),
        ("zed -c a", "-c zed -c a"),
        ("b -t X", "-c b -t X"),
        ("a ../far.md", "-c a -c ../far.md"),
        ("a b one", "-c a -c b one"),
    ] {
        let expected = project.run(&format!("explain {same}")).succeeds().stdout;
        project.run(&format!("explain {words}")).prints(&expected);
    }
    project.write("personas/one.md", "Other.");
    project.run("explain -c a one").shows(&["one  included", "First."]);
    project.run("explain a one").shows(&["personas/one.md"]);
    project.run("explain a nothing").refuses(&["no entry is named `nothing`"]);
}

#[test]
fn diff_compares_its_cfg_if_it_has_nothing_else() {
    let project = project();
    let diff = |words: &str| project.run(&format!("diff {words}")).exits(1).stdout;
    assert_eq!(diff("--cfg=a --cfg=b"), diff("a b"));
    assert_eq!(diff("-c a"), diff("a"));
    assert!(diff("a b -c zed --format patch").ends_with(" Third.\n \n-First.\n+Second.\n"));
    assert!(diff("-t X a b -t Y --format patch").ends_with(" X\n \n-First.\n+Second.\n \n Y\n"));
    project.run("diff -c a -c b -c zed").refuses(&["two sides", "--left"]);
    project.run("diff a b zed").refuses(&["two sides"]);
}

#[test]
fn list_gives_names_that_render_takes_back() {
    let project = Project::with(&[
        ("promptc.toml", "config_load_paths = ['patterns']"),
        ("patterns/analyze/system.md", "Analyze."),
        ("patterns/-x=y/system.md", "Odd."),
        ("knowledge/facts.md", "Facts."),
        ("personas/two words.md", "Two."),
        ("../user/personas/two words.md", "Mine."),
    ]);
    project.run("list --names").prints("personas/two words\n@-x=y\nanalyze\nknowledge/facts\n");
    project
        .shell("promptc list --names | while read -r name; do promptc render \"$name\"; done")
        .prints("Mine.\n\nTwo.\nOdd.\nAnalyze.\nFacts.\n");
    let alone = Project::with(&[("../user/personas/zebra.md", "Z")]);
    assert!(alone.run("list --names").stdout.starts_with("personas/zebra\npersonas/architect\n"));
}

#[test]
fn help_starts_with_what_is_common() {
    let project = project();
    for (words, in_order) in [
        ("--help", ["Every day", "  render", "  edit", "  build", "  serve"]),
        ("render --help", ["-c, --cfg", "-t, --text", "--var ", "--format", "--conversation"]),
    ] {
        let help = project.run(words).stdout;
        assert!(in_order.map(|phrase| help.find(phrase).unwrap()).is_sorted(), "{help}");
    }
}
