//! `render -o` never costs text that was there before.

use crate::support::Project;

fn with_old(text: &str) -> Project {
    Project::with(&[("personas/default.md", "New.\n\n---\n\nMore."), ("AGENTS.md", text)])
}

#[test]
fn hand_written_text_is_kept_beside_the_file_once() {
    let project = with_old("Mine.\n---\n");
    project.shell("chmod 600 AGENTS.md; echo older > AGENTS.md.bak").prints("");
    project.run("render -o AGENTS.md").warns(&["is kept in AGENTS.md.2.bak"]);
    assert_eq!(project.read("AGENTS.md.2.bak"), "Mine.\n---\n");
    assert_eq!(
        (project.read("AGENTS.md.bak").as_str(), project.mode("AGENTS.md.2.bak")),
        ("older\n", 0o600)
    );

    project.write("personas/default.md", "New.\n\nEdited.");
    project.run("render -o AGENTS.md").prints("");
    assert_eq!(project.contents().len(), 4);
}

#[test]
fn no_copy_is_kept_of_what_git_has_or_of_nothing() {
    let project = with_old("Mine.");
    project.commit();
    project.run("render -o AGENTS.md").prints("");
    project.write("AGENTS.md", " \n");
    project.run("render -o AGENTS.md").prints("");
    project.write("other.md", "New.\nOne.\nTwo.\nThree.");
    project.run("render -o other.md").warns(&["other.md.bak"]);
    project.write("AGENTS.md", b"Mine, in Latin-1: caf\xe9");
    project.run("render -o AGENTS.md").warns(&["AGENTS.md.bak"]);
    assert_eq!(project.contents()["AGENTS.md.bak"], b"Mine, in Latin-1: caf\xe9");
}

#[test]
fn a_file_that_the_shell_has_opened_is_added_to() {
    let project = Project::with(&[("personas/default.md", "p"), ("log", "old\n")]);
    let script = "promptc render -o /dev/stdout >> log; promptc render -o /dev/fd/3 3>> log
        promptc render -o /dev/stderr 2>> log
        { echo a; promptc render -o /dev/stdout; echo b; } > new; cat log new";
    project.shell(script).prints("old\np\np\np\na\np\nb\n");
}

#[test]
fn an_output_that_would_become_an_input_is_refused_before_it_is_written() {
    let base = "extends = 'rules/**/*.md'\nassistant.system_prompts = [{ file = 'local.md', optional = true }]";
    let project = Project::with(&[("promptc.toml", base), ("rules/a/b.md", "Rule.")]);
    let before = project.contents();
    for path in ["rules/all.md", "rules/a/../a/all.md", "local.md"] {
        project.run(&format!("render -o {path}")).refuses(&[path, "would become"]);
    }
    assert_eq!(project.contents(), before);
    project.run("render -o rules/all.txt").prints("");
}
