//! A cloned repository cannot put other files into a prompt.

use crate::support::Project;

fn beside_a_secret(files: &[(&str, &str)]) -> Project {
    let project = Project::with(files);
    project.write("../home/secret.md", "secret");
    project.write("personas/.keep", "");
    project
}

#[test]
fn nothing_that_reads_can_leave_the_project() {
    let attempts = [
        "extends = '../home/secret'",
        "extends = '../home/*'",
        "extends = 'door/*.md'",
        "assistant.system_prompts = { file = 'door/secret.md' }",
        "assistant.system_prompts = { template = true, content = \"{{ tree('door') }}\" }",
        "inputs.x.file = '../home/secret.md'",
        "allow_read = '..'\nextends = '../home/secret'",
        "config_load_paths = '../home'",
    ];
    for attempt in attempts {
        let project = beside_a_secret(&[("promptc.toml", attempt)]);
        project.link("door", "../home");
        let overlay = if attempt.starts_with("config") { "-c secret" } else { "" };
        project.run(&format!("render {overlay}")).refuses(&["outside the project", "--allow-read"]);
    }
}

#[test]
fn a_persona_that_is_a_link_must_stay_inside() {
    let project = beside_a_secret(&[]);
    project.link("personas/x.md", "../../home/secret.md");
    project.run("render -c x").refuses(&["--allow-read"]);
    project.run("render -c x --allow-read ../home").renders(&["secret"]);
    project.write("../user/promptc.toml", "allow_read = ['~']");
    project.run("render -c x").renders(&["secret"]);
}

#[test]
fn the_user_root_and_a_file_named_by_path_are_the_users_choice() {
    let project =
        beside_a_secret(&[("../user/personas/mine.toml", "extends = '../../home/secret'")]);
    project.run("render -c mine").renders(&["secret"]);
    project.run("render -c ../home/secret.md").renders(&["secret"]);
}

#[test]
fn the_project_is_the_repository_around_the_workspace() {
    let project =
        Project::with(&[("app/promptc.toml", "extends = '../common.md'"), ("common.md", "common")]);
    project.run("-C app render").refuses(&["--allow-read"]);
    project.commit();
    project.run("-C app render").renders(&["common"]);
}

#[test]
fn a_typed_path_may_lie_anywhere_but_a_projects_link_may_not_lead_out() {
    let project = Project::with(&[("personas/default.md", "base"), ("../home/s.md", "secret")]);
    project.link("personas/x.md", "../../home/s.md");
    project.link("out", "../home");
    project.link("new.md", "hop");
    project.link("hop", "../home/new.md");
    for flags in [
        "-c personas/x.md",
        "-c ../work/personas/x",
        "-c out/s.md",
        "--var-file a=personas/x.md",
        "--tools out/s.md",
        "--format openai --request out/s.md",
        "-o personas/x.md --check",
        "-o new.md",
    ] {
        project.run(&format!("render {flags}")).refuses(&["is a link", "outside the project"]);
    }
    project.link("../tmp/mine.md", "../home/s.md");
    for flags in ["-c ../home/s.md", "-c ../tmp/mine.md", "-c out/s.md --allow-read ../home"] {
        project.run(&format!("render {flags}")).renders(&["base", "secret"]);
    }
}
