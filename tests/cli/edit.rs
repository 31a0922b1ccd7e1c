//! `promptc edit`.

use crate::support::{Project, Run};

const APPEND: &str = r#"echo Written. >> "$1""#;

fn edit(project: &Project, name: &str, editor: &str) -> Run {
    project.program("my-editor", editor);
    project.shell(&format!("EDITOR=my-editor promptc edit {name}"))
}

#[test]
fn it_opens_the_file_that_the_name_means() {
    let project = Project::with(&[("personas/it's a.toml", "assistant.system_prompts = ['One.']")]);
    project
        .shell(r#"VISUAL='sed -i "s/One/And two/"' EDITOR=false promptc edit "it's a""#)
        .prints("");
    project.run("render \"it's a\"").renders(&["And two."]);
    project.write("../user/personas/b.md", "Mine.\n");
    project.write("personas/b.md", "Ours.\n");
    edit(&project, "b", APPEND).succeeds().says(&["also means /user/personas/b.md"]);
    assert_eq!(project.read("personas/b.md"), "Ours.\nWritten.\n");
}

#[test]
fn a_new_persona_goes_in_the_workspace_or_else_the_user_root() {
    let project = Project::with(&[]);
    project.shell("rmdir ../user").succeeds();
    edit(&project, "mine", APPEND).prints("created /user/personas/mine.md\n");
    project.write("promptc.toml", "");
    edit(&project, "personas/ours", APPEND).prints("created personas/ours.md\n");
    edit(&project, "knowledge/v1.2", APPEND).prints("created knowledge/v1.2.md\n");
    project.run("render ours").renders(&["Written."]);
}

#[test]
fn nothing_stays_if_the_editor_writes_nothing() {
    let project = Project::with(&[("promptc.toml", "")]);
    for name in ["team/new", "reviewer"] {
        edit(&project, name, "true").succeeds().says(&["Nothing was written"]);
        edit(&project, name, "exit 3").refuses(&["status 3"]);
    }
    project.shell("EDITOR=no-such-editor promptc edit a").refuses(&["cannot run the editor"]);
    project.run("edit a").refuses(&["VISUAL or EDITOR"]);
    edit(&project, "a=b", APPEND).refuses(&["not the name of a file"]);
    project.shell("ls -A").prints("promptc.toml\n");
}

#[test]
fn what_was_saved_stays_if_the_editor_then_fails() {
    let project = Project::with(&[("promptc.toml", "")]);
    edit(&project, "new", &format!("{APPEND}; exit 3")).refuses(&["status 3"]);
    project.run("render new").prints("Written.\n");
}

#[test]
fn what_the_editor_leaves_unreadable_stays() {
    let project = Project::with(&[("promptc.toml", "")]);
    // Not even root can read a link to itself.
    edit(&project, "new", r#"rm "$1"; ln -s "$1" "$1"; exit 3"#).refuses(&["status 3"]);
    project.shell("ls personas").prints("new.md\n");
}

#[test]
fn a_built_in_persona_is_extended() {
    for files in [&[][..], &[("promptc.toml", "")]] {
        let project = Project::with(files);
        let original = project.run("render builtin:reviewer").stdout;
        edit(&project, "reviewer", APPEND).succeeds().shows(&["personas/reviewer.md"]);
        project.run("render reviewer").prints(&format!("{original}\nWritten.\n"));
        edit(&project, "builtin:reviewer", "echo Again. >> \"$1\"").prints("");
        project.run("render reviewer").shows(&["Written.\nAgain."]);
    }
}

#[test]
fn a_package_is_extended_and_its_copy_stays() {
    let project = Project::with(&[
        ("promptc.toml", ""),
        ("../org/promptc.toml", ""),
        ("../org/personas/a.md", "Theirs."),
    ]);
    project.shell("cd ../org && git init -q && git add . && git commit -qm a").succeeds();
    project.run("add ../org --name org").succeeds();
    let copy = "prompts/packages/org/personas/a.md";
    edit(&project, copy, APPEND).refuses(&["package's copy"]);
    edit(&project, "org:a", APPEND).prints("created personas/a.md\n");
    project.run("render a").renders(&["Theirs.", "Written."]);
    assert_eq!(project.read(copy), "Theirs.");
}

#[test]
fn errors_are_reported_afterwards_and_can_be_mended() {
    let project = Project::with(&[("personas/a.toml", ""), ("promptc.toml", "")]);
    for name in ["a", "promptc.toml"] {
        edit(&project, name, r#"echo '[assistant' > "$1""#).exits(1).says(&[".toml:1"]);
        edit(&project, name, &format!(r#"echo 'assistant.system_prompts = ["{name}"]' > "$1""#))
            .prints("");
    }
}
