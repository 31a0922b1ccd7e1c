//! The shipped personas, `list`, and promptc's descriptions of itself.

use crate::support::Project;

#[test]
fn every_built_in_persona_builds_on_the_default() {
    let project = Project::with(&[]);
    for name in ["architect", "committer", "debugger", "reviewer", "writer"] {
        let blocks = project
            .run(&format!(
                "render -c personas/{name} -c assistant.system_prompts+=mine --format json"
            ))
            .rows("/entries", &["/text"]);
        assert!(
            blocks[1].starts_with("<honesty>")
                && blocks.len() > 4
                && blocks.last().unwrap() == "mine",
            "{blocks:?}"
        );
    }
    let swapped =
        project.run("render -c default -c assistant.system_prompt=Ahoy").succeeds().stdout;
    assert!(swapped.starts_with("Ahoy\n\n<honesty>"), "{swapped}");
}

#[test]
fn every_built_in_persona_has_a_task_to_patch() {
    let project = Project::with(&[("mine.md", "---\nid: task\n---\nMine.")]);
    for name in ["architect", "committer", "debugger", "reviewer", "writer"] {
        let prompt = project.run(&format!("render {name} mine.md")).succeeds().stdout;
        assert!(prompt.ends_with("<task>\nMine.\n</task>\n"), "{prompt}");
        assert_eq!(prompt.matches("<task>").count(), 1);
    }
    // A commit message has no room for the base's questions and corrections.
    let committer = project.run("render committer").shows(&["<tone>\nReply with the commit"]);
    assert!(!committer.stdout.contains("Ask a question"));
}

#[test]
fn any_two_built_in_personas_keep_both_tasks() {
    let names = ["architect", "committer", "debugger", "reviewer", "writer"];
    for is_copied in [false, true] {
        let project = Project::with(&[]);
        if is_copied {
            project.run("init").succeeds();
        }
        let tasks = |personas: &str| {
            let run = project.run(&format!("render {personas} --format json"));
            let texts = run.rows("/entries", &["/text"]).into_iter();
            Vec::from_iter(texts.filter(|text| text.starts_with("<task>")))
        };
        let own = names.map(|name| (name, tasks(name).remove(0)));
        for (first, task) in &own {
            for (second, other) in own.iter().filter(|(name, _)| name != first) {
                assert_eq!(tasks(&format!("{first} {second}")), [task.as_str(), other.as_str()]);
            }
        }
    }
}

#[test]
fn a_task_answers_to_its_own_id_and_the_last_to_task() {
    let project = Project::with(&[
        ("last.md", "---\nid: task\n---\nMine."),
        ("first.md", "---\nid: task.review\n---\nMine."),
        ("late.md", "---\nassert_before: [task]\n---\nLate."),
    ]);
    project.run("render reviewer writer last.md").shows(&["Review the change", "<task>\nMine."]);
    project.run("render reviewer writer first.md").shows(&["<task>\nMine.", "Draft or edit"]);
    assert!(
        !project.run("render reviewer writer --without task").succeeds().stdout.contains("<task>")
    );
    project.run("render reviewer late.md").refuses(&["must come before `task`"]);
}

#[test]
fn built_in_text_never_slips_into_a_users_prompt() {
    let project = Project::with(&[("mine.md", "mine")]);
    project.run("render").succeeds().shows(&["<honesty>"]);
    project.run("render -c mine").renders(&["mine"]);
    project.write("promptc.toml", "");
    project.run("render").warns(&["empty"]);
    project.run("render -c reviewer").succeeds().says(&["builtin:reviewer"]);
    project.run("render -c builtin:reviewer").succeeds().shows(&["<task>"]);
}

#[test]
fn list_names_what_cfg_takes() {
    let project = Project::with(&[
        ("../user/personas/a.md", "x"),
        ("personas/a.toml", "description = 'The A'"),
        ("personas/a.md", "hidden by a.toml"),
        ("personas/team/b.json", "{"),
        ("knowledge/k.md", "x"),
        ("Cargo.toml", "[package]"),
    ]);
    assert_eq!(
        project
            .run("list --format json")
            .rows("/overlays", &["/name", "/root", "/description", "/broken"]),
        [
            "personas/a user null false",
            "personas/a.md workspace null false",
            "personas/a.toml workspace The A false",
            "personas/team/b workspace null true",
            "knowledge/k workspace null false",
        ]
    );
    project.run("list").succeeds().shows(&["personas/a.toml  workspace  The A\n"]);
}

#[test]
fn every_help_has_an_example() {
    let project = Project::with(&[]);
    let overview = project.run("--help").shows(&["Examples:"]).stdout;
    let (grouped, _) = overview.split_once("Options:").unwrap();
    let rows = grouped.lines().filter_map(|line| line.strip_prefix("  "));
    let mut commands: Vec<&str> = rows.filter_map(|row| row.split(' ').next()).collect();
    // The manual page lists the commands by itself, so one that no group names is found.
    let page = project.run("man").stdout;
    let named =
        page.lines().filter_map(|line| line.strip_prefix("promptc\\-")?.strip_suffix("(1)"));
    let mut all: Vec<&str> = named.collect();
    all.sort_unstable();
    commands.sort_unstable();
    assert_eq!(commands, all);
    assert_eq!(commands.len(), 20);
    for command in commands {
        let help = project.run(&format!("{command} --help")).succeeds().stdout;
        assert!(
            help.split("Example")
                .nth(1)
                .is_some_and(|rest| rest.contains(&format!("promptc {command}"))),
            "{help}"
        );
    }
}

#[test]
fn argument_errors_and_help_keep_to_the_colour_flag() {
    let project = Project::with(&[]);
    let has_colour = |script: &str| {
        let run = project.shell(script);
        assert!((run.stdout.clone() + &run.stderr).contains("--help"), "{run}");
        (run.stdout + &run.stderr).contains('\x1b')
    };
    for words in ["render --wrong", "wrong", "render --format wrong", "--help", "diff --help"] {
        assert!(has_colour(&format!("CLICOLOR_FORCE=1 promptc {words}")));
        assert!(!has_colour(&format!("CLICOLOR_FORCE=1 promptc --color never {words}")));
        assert!(!has_colour(&format!("CLICOLOR_FORCE=1 promptc {words} --color=never")));
        assert!(has_colour(&format!("promptc {words} --color always")));
    }
}

#[test]
fn schema_completions_and_manual() {
    let project = Project::with(&[]);
    let schema = project.run("schema").json();
    let keys: Vec<_> =
        schema["definitions"]["assistant"]["properties"].as_object().unwrap().keys().collect();
    assert_eq!(
        keys.iter().filter(|key| key.starts_with("system")).collect::<Vec<_>>(),
        [&"system_prompts"]
    );
    project.shell("promptc completions bash | bash -n").prints("");
    project.run("completions fish").succeeds().shows(&["-l var-file"]);
    project.run("man").succeeds().shows(&[".TH promptc 1", "promptc\\-render"]);
    project.run("man render").succeeds().shows(&["\\-\\-cfg"]);
}
