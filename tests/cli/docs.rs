//! The examples in the README, the manual and the examples' own pages are true.
//!
//! A fenced block with `title="PATH"` is a file. In a `console` block, each `$` line is run, and
//! the lines below it are what it prints; `…` alone on a line stands for any lines. A page's blocks
//! run in order, in one folder. `sh` blocks need other programs: their promptc commands run last,
//! with stand-ins for those. tests/consumers.py tries the real ones.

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

/// Returns how many commands it ran.
fn follow(page: &str, project: &Project) -> usize {
    let text = std::fs::read_to_string(Path::new(REPOSITORY).join(page)).unwrap();
    let (mut commands, mut with_other_programs) = (0, Vec::new());
    for (info, body) in
        text.split("\n```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap())
    {
        if let Some((_, path)) = info.split_once("title=") {
            project.write(path.trim_matches('"'), format!("{body}\n"));
        }
        if info == "sh" {
            let joined = body.replace("\\\n", " ").replace("|\n", "| ");
            let calls_promptc =
                |line: &&str| line.starts_with("promptc ") || line.contains("| promptc ");
            with_other_programs.extend(joined.lines().filter(calls_promptc).map(str::to_owned));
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
    if !with_other_programs.is_empty() {
        add_stand_ins(project);
    }
    for command in with_other_programs {
        let run = project.shell(&format!("{AS_A_USER}; {command}")).succeeds();
        assert!(!run.stderr.contains("warning"), "{page}:\n{run}");
    }
    check_links(page);
    commands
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
    assert!(follow("README.md", &Project::with(&[("AGENTS.md", "Use tabs.\n")])) > 0);
    check_links("CONTRIBUTING.md");
    let readme = std::fs::read_to_string(Path::new(REPOSITORY).join("README.md")).unwrap();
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
