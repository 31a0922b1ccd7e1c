//! The examples in the README, the manual and the examples' own pages are true.
//!
//! A fenced block with `title="PATH"` is a file. In a `console` block, each `$` line is run, and
//! the lines below it are what it prints; `…` alone on a line stands for any lines. A page's blocks
//! run in order, in one folder. `sh` blocks need other programs, and are not run.

use std::path::Path;

use crate::support::{Project, REPOSITORY, contents};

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
    let mut commands = 0;
    for (info, body) in
        text.split("\n```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap())
    {
        if let Some((_, path)) = info.split_once("title=") {
            project.write(path.trim_matches('"'), format!("{body}\n"));
        }
        for step in format!("\n{body}").split("\n$ ").skip(1).filter(|_| info == "console") {
            let lines: Vec<&str> = step.lines().collect();
            let (command, expected) =
                lines.split_at(1 + lines.iter().take_while(|line| line.ends_with('\\')).count());
            let run = project.shell(&format!("exec 2>&1; {}", command.join("\n")));
            assert!(fits(expected, &run.stdout.lines().collect::<Vec<_>>()), "{page}:\n{run}");
            commands += 1;
        }
    }
    for link in text.split("](").skip(1).map(|rest| rest.split([')', '#']).next().unwrap()) {
        assert!(
            link.starts_with("http")
                || Path::new(REPOSITORY).join(page).with_file_name(link).exists(),
            "{page}: {link}"
        );
    }
    commands
}

#[test]
fn the_readme() {
    let project = Project::with(&[]);
    ["personas", "knowledge"].iter().for_each(|folder| project.copy(folder, folder));
    assert!(follow("README.md", &project) > 0);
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
