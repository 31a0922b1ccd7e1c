//! The examples in the README, the manual and the examples' own pages are true.
//!
//! A fenced block with `title="PATH"` is a file. In a `console` block, each `$` line is run, and
//! the lines below it are what it prints; `…` alone on a line stands for any lines. A page's blocks
//! run in order, in one folder. `sh` blocks need other programs: their promptc commands run in a
//! copy of the folder, with stand-ins for those. tests/consumers.py tries the real ones.

use std::path::Path;

use crate::support::{Project, REPOSITORY, contents};

/// The pages keep the user root where it is by default.
const AS_A_USER: &str = "unset PROMPTC_CONFIG_DIR";

fn fits(expected: &[&str], actual: &[&str]) -> bool {
    match expected.split_first() {
        None => actual.is_empty(),
        Some((&"…", rest)) => (0..=actual.len()).any(|skipped| fits(rest, &actual[skipped..])),
        Some((line, rest)) => {
            actual.first().is_some_and(|first| first.trim_end() == *line)
                && fits(rest, &actual[1..])
        }
    }
}

fn read(page: &str) -> String {
    std::fs::read_to_string(Path::new(REPOSITORY).join(page)).unwrap()
}

fn follow(page: &str, project: &Project) -> usize {
    follow_part(page, &read(page), project)
}

/// Returns how many `$` lines it ran.
fn follow_part(page: &str, text: &str, project: &Project) -> usize {
    let mut commands = 0;
    for (info, body) in
        text.split("\n```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap())
    {
        if let Some((_, path)) = info.split_once("title=") {
            project.write(path.trim_matches('"'), format!("{body}\n"));
        }
        if info == "sh" {
            run_with_stand_ins(page, body, project);
        }
        for step in format!("\n{body}").split("\n$ ").skip(1).filter(|_| info == "console") {
            let lines: Vec<&str> = step.lines().collect();
            let (command, expected) =
                lines.split_at(1 + lines.iter().take_while(|line| line.ends_with('\\')).count());
            let run = project.shell(&format!("{AS_A_USER}; exec 2>&1; {}", command.join("\n")));
            assert!(fits(expected, &run.stdout.lines().collect::<Vec<_>>()), "{page}:\n{run}");
            commands += 1;
        }
    }
    check_links(page);
    commands
}

fn run_with_stand_ins(page: &str, block: &str, project: &Project) {
    let copy = Project::with(&[]);
    project.contents().iter().for_each(|(path, bytes)| copy.write(path, bytes));
    add_stand_ins(&copy);
    let joined = block.replace("\\\n", " ").replace("|\n", "| ");
    let calls_promptc = |line: &&str| line.starts_with("promptc ") || line.contains("| promptc ");
    for command in joined.lines().filter(calls_promptc) {
        let run = copy.shell(command).succeeds();
        assert!(!run.stderr.contains("warning"), "{page}:\n{run}");
    }
}

/// Each fails unless a prompt reached it. `llm` answers as the one page that generates text expects.
fn add_stand_ins(project: &Project) {
    for name in ["aichat", "claude", "codex", "gemini", "npx", "my-llm-script"] {
        project.program(name, r#"test -s "$PROMPTC_PROMPT_FILE""#);
    }
    project.program("llm", r#"test -s "$PROMPTC_PROMPT_FILE" || { grep . > /dev/null && tail -n 1 generated/member/bakery.jsonl; }"#);
    project.program("curl", r#"grep '"system"'"#);
    project.program("cargo", "echo 1 failed");
    project.shell("git init -q").succeeds();
}

fn check_links(page: &str) {
    let path = Path::new(REPOSITORY).join(page);
    let text = std::fs::read_to_string(&path).unwrap();
    let links = text.split("](").skip(1).map(|rest| rest.split(')').next().unwrap());
    for link in links.filter(|link| !link.starts_with("http")) {
        let (file, heading) = link.split_once('#').unwrap_or((link, ""));
        let target = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
        assert!(target.exists(), "{page}: {link}");
        if !heading.is_empty() {
            let target = std::fs::read_to_string(target).unwrap();
            assert!(
                target.lines().any(|line| anchor(line).is_some_and(|name| name == heading)),
                "{page}: {link}"
            );
        }
    }
}

/// The name that GitHub gives a heading.
fn anchor(line: &str) -> Option<String> {
    let title = line.strip_prefix('#')?.trim_start_matches('#').trim().to_lowercase();
    let kept = title.chars().filter(|sign| sign.is_alphanumeric() || " -_".contains(*sign));
    Some(kept.collect::<String>().replace(' ', "-"))
}

#[test]
fn the_readme() {
    let readme = read("README.md");
    let (first_screen, rest) = readme.split_once("\n## ").unwrap();
    let example = Project::with(&[]);
    example.copy("examples/layers", ".");
    let shipped = example.contents();
    assert!(follow_part("README.md", first_screen, &example) > 0);
    assert_eq!(example.contents(), shipped, "the README shows the example's files as they are");
    follow_part("README.md", rest, &Project::with(&[("AGENTS.md", "Use tabs.\n")]));
    check_links("CONTRIBUTING.md");
    for page in contents(&Path::new(REPOSITORY).join("docs")).keys() {
        assert!(readme.contains(&format!("(docs/{page})")), "the README lacks {page}");
    }
}

#[test]
fn the_manual() {
    let pages = contents(&Path::new(REPOSITORY).join("docs"));
    assert!(
        pages
            .keys()
            .map(|page| follow(&format!("docs/{page}"), &Project::with(&[])))
            .sum::<usize>()
            > 0
    );
}

#[test]
fn the_examples() {
    for example in ["examples/ide-assistant", "examples/member-ambassador", "examples/team-repo"] {
        let project = Project::with(&[]);
        project.copy(example, ".");
        assert!(follow(&format!("{example}/README.md"), &project) > 0);
    }
}
