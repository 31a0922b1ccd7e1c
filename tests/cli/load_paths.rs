//! The prompts of Fabric, llm and aichat side by side, in load paths.

use crate::support::Project;

fn three_tools() -> Project {
    Project::with(&[
        ("promptc.toml", "config_load_paths = ['patterns', 'templates', 'roles']"),
        ("patterns/sum/system.md", "Fabric's."),
        ("patterns/sum/user.md", "CONTENT:"),
        ("patterns/translate/system.md", "Translate."),
        ("templates/sum.yaml", "system: Of llm."),
        ("templates/greet.yaml", "system: Greet $who in $lang, $who.\nprompt: Be $tone."),
        ("roles/shell.md", "Use {{__shell__}} on {{__os_distro__}}."),
    ])
}

fn rows(project: &Project) -> Vec<String> {
    project.run("list --format json").rows("/overlays", &["/name", "/persona"])
}

#[test]
fn a_pattern_before_a_file_of_its_name_is_refused() {
    let project = three_tools();
    project.run("render sum").refuses(&["patterns/sum/system.md", "templates/sum.yaml"]);
    project.run("render sum/system sum.yaml").renders(&["Fabric's.", "Of llm."]);
    project.write("promptc.toml", "config_load_paths = ['templates', 'patterns']");
    project.run("render sum").renders(&["Of llm."]);
}

#[test]
fn templates_and_roles_are_personas_and_partials_are_not() {
    let project = three_tools();
    let all = ["greet true", "shell true", "sum.yaml true", "sum/system true", "translate true"];
    assert_eq!(rows(&project), all);
    project.run("check").exits(1).says(&["`sum` could mean"]);
    project.write("promptc.toml", "config_load_paths = ['templates', 'patterns', 'roles']");
    project.run("check").succeeds().shows(&["5 personas"]);
    project.write("personas/page.j2", "{% include 'part.j2' %}");
    project.write("personas/part.j2", "A part.");
    assert_eq!(rows(&project).last().unwrap(), "personas/part false");
}

#[test]
fn list_reports_a_broken_base() {
    let project = three_tools();
    project
        .write("promptc.toml", "config_load_paths = ['patterns']\nconfig_load_paths = ['roles']");
    for command in ["list", "list --names"] {
        project.run(command).refuses(&["promptc.toml:2"]);
    }
}

#[test]
fn the_command_that_list_names_shows_the_error() {
    for (file, text) in [
        ("templates/bad.yaml", "system: Hi\nattachments: [a.png]"),
        ("templates/bad.yaml", "system: [unclosed"),
        ("roles/greet.toml", "= hidden by the template"),
    ] {
        let project = three_tools();
        project.write(file, text);
        let list = project.run("list").succeeds().stdout;
        let command = list.split_once("see `promptc ").unwrap().1.split_once('`').unwrap().0;
        // The output has `/work` for the project's folder.
        let run = project.run(&command.replace("/work/", "./")).exits(1);
        assert!(format!("{}{}", run.stdout, run.stderr).contains(file), "{command}");
    }
}

#[test]
fn a_name_in_extends_gets_its_path() {
    let project = three_tools();
    project.write("personas/french.md", "---\nextends: translate\n---\nFrench.");
    project.run("render french").refuses(&["write `../patterns/translate/system.md`"]);
    project
        .write("personas/french.md", "---\nextends: ../patterns/translate/system.md\n---\nFrench.");
    project.run("render french").renders(&["Translate.", "French."]);
}

#[test]
fn all_missing_variables_are_named_at_once() {
    let project = three_tools();
    project.run("render shell").refuses(&["--var __shell__=VALUE --var __os_distro__=VALUE"]);
    project.run("render greet").refuses(&["`$who`, `$lang` have no value", "`$tone`"]);
}

#[test]
fn a_folder_of_jinja_files_is_checked() {
    let project = Project::with(&[
        ("promptc.toml", "config_load_paths = ['.']"),
        ("chat/a.j2", "Hello."),
        ("chat/b.j2", "{% if %}"),
    ]);
    project.run("render chat/a").prints("Hello.\n");
    project.run("check --format json").exits(1).shows(&["chat/b.j2"]);
}
