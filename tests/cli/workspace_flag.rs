//! `--workspace`: prompts from there, and work here.

use crate::support::Project;

fn project() -> Project {
    Project::with(&[
        ("../there/personas/default.md", "Base."),
        ("../there/personas/a.md", "There."),
        ("../there/AGENTS.md", "Base."),
        ("../there/CLAUDE.md", "Base."),
        ("personas/a.md", "Here."),
        ("note.md", "Note."),
    ])
}

#[test]
fn typed_paths_and_the_program_stay_here() {
    let project = project();
    project.run("--workspace ../there render a ./note.md").renders(&["Base.", "There.", "Note."]);
    project.run("render --workspace ../there a -o out.txt").succeeds();
    assert_eq!(project.read("out.txt"), "Base.\n\nThere.\n");
    let run = project.run("exec a --workspace ../there -- cat {prompt_file} note.md");
    run.prints("Base.\n\nThere.\nNote.");
    project.run("-C personas --workspace ../../there render ./a.md").renders(&["Base.", "Here."]);
}

#[test]
fn an_agent_reads_the_files_of_the_folder_that_it_runs_in() {
    let project = project();
    project.program("claude", r#"cat "$PROMPTC_PROMPT_FILE""#);
    project.run("exec --workspace ../there a -- claude").renders(&["Base.", "There."]);
    project.write("CLAUDE.md", "Base.");
    project.run("exec --workspace ../there a -- claude").renders(&["There."]);
}

#[test]
fn every_command_works_on_that_workspace() {
    let project = project();
    project.write("../there/personas/old.toml", "assistant.system_prompt = 'Old.'");
    let before = project.contents();
    project.run("init --bare --workspace ../there").succeeds();
    project.write("../there/promptc.toml", "build.targets = ['gemini']");
    project.run("build --workspace ../there").succeeds();
    assert!(project.read("../there/GEMINI.md").contains("Base."));
    project.run("migrate --check --workspace ../there").exits(1).shows(&["old.toml"]);
    project.run_with_input("serve --workspace ../there", "{\"cfg\": [\"a\"]}\n").shows(&["There."]);
    project.shell("cd ../there && git init -q && git add . && git commit -qm a").succeeds();
    project.write("../there/personas/a.md", "Changed.");
    project.run("diff --workspace ../there --rev HEAD").exits(1).shows(&["Changed."]);
    project.run("render --workspace ../there --rev HEAD a").renders(&["Base.", "There."]);
    assert_eq!(project.contents(), before);
}

#[test]
fn a_folder_that_is_no_workspace_is_refused() {
    let project = project();
    project.run("render --workspace ../missing").refuses(&["../missing"]);
    project.run("render --workspace ../tmp").refuses(&["is not a workspace"]);
}
