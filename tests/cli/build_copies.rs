//! `copy` in an item of `build.files`.

mod bundle;

use crate::support::Project;

fn copying(keys: &str) -> Project {
    let config = format!("build.files = [{{ path = 'out/run', {keys} }}]");
    Project::with(&[
        ("promptc.toml", &config),
        ("personas/default.md", "Base."),
        ("tools/run", "{{ a }}\r\n"),
    ])
}

#[test]
fn the_bytes_and_the_mode_are_copied_protected_and_reviewed() {
    let project = copying("copy = 'tools/run'");
    project.shell("chmod +x tools/run && promptc build && promptc check").succeeds();
    assert_eq!(project.read("out/run"), "{{ a }}\r\n");
    assert_ne!(project.mode("out/run") & 0o100, 0);
    project.commit();
    project.write("tools/run", "second\n");
    project.run("diff --rev HEAD").exits(1).shows(&["tools/run", "second"]);
    project.write("out/run", "mine\n");
    project.run("build").exits(2).says(&["out/run was edited", "tools/run"]);
}

#[test]
fn what_cannot_be_copied_is_refused() {
    for (keys, cause) in [
        ("copy = 'tools/none'", "no file `tools/none`"),
        ("copy = 'tools'", "a folder"),
        ("copy = '../away'", "outside the project"),
        ("copy = 'tools/run', format = 'json'", "takes no `cfg` or `format`"),
    ] {
        copying(keys).run("build").refuses(&[cause]);
    }
    let project = copying("copy = 'tools/run'");
    project.shell("git init -q; echo tools > .gitignore").succeeds();
    project.run("build").refuses(&["leaves out what git ignores"]);
}
