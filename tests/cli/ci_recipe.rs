//! The steps of the workflow in docs/review.md, run as they are written, with a stand-in for `gh`.

use std::path::Path;

use serde_json::Value;

use crate::support::{Project, REPOSITORY, Run};

/// It keeps one comment, number 7, and notes each write.
const GH: &str = r#"
case "$*" in
    *"--method POST repos/o/r/issues/1/comments "*) echo POST >> writes; cp comment.md posted ;;
    *"--method PATCH repos/o/r/issues/comments/7 "*) echo PATCH >> writes; cp comment.md posted ;;
    *"--paginate repos/o/r/issues/1/comments "*) [ ! -e posted ] || echo 7 ;;
    *) exit 1 ;;
esac"#;

fn step(project: &Project, name: &str) -> Run {
    let page = std::fs::read_to_string(Path::new(REPOSITORY).join("docs/review.md")).unwrap();
    let yaml = page.split("```yaml\n").nth(1).unwrap().split("```").next().unwrap();
    let workflow: Value = serde_saphyr::from_str(yaml).unwrap();
    let steps = workflow["jobs"]["review"]["steps"].as_array().unwrap();
    let script = steps.iter().find(|step| step["name"] == name).unwrap()["run"].as_str().unwrap();
    project.shell(&format!(
        "set -e; RUNNER_TEMP=$TMPDIR GITHUB_REPOSITORY=o/r PR=1
        GITHUB_STEP_SUMMARY=$TMPDIR/summary GITHUB_OUTPUT=$TMPDIR/output
        touch $GITHUB_OUTPUT; STATUS=$(tail -n 1 $GITHUB_OUTPUT | cut -d= -f2)
        {script}"
    ))
}

/// Puts one commit with this file on the target, and runs the comparison and the comment.
fn push(project: &Project, path: &str, text: &str) -> Run {
    project.shell("git checkout -q --detach target").succeeds();
    project.write(path, text);
    project.commit();
    let compared = step(project, "Compare");
    step(project, "Comment").succeeds();
    compared
}

#[test]
fn one_comment_follows_the_pull_request() {
    let project = Project::with(&[("personas/default.md", "one"), ("../tmp/writes", "")]);
    project.program("gh", GH);
    project.commit();
    project.shell("git branch target").succeeds();

    push(&project, "notes.txt", "no prompt").succeeds();
    assert_eq!(project.read("../tmp/writes"), "");

    push(&project, "personas/default.md", "two").succeeds();
    let posted = project.read("../tmp/posted");
    assert!(posted.starts_with("<!-- promptc -->\n") && posted.contains("+ two"), "{posted}");
    assert!(project.read("../tmp/summary").contains("+ two"));

    push(&project, "personas/a.toml", "broken = [").exits(1);
    assert!(project.read("../tmp/posted").contains("could not be compared"));

    push(&project, "notes.txt", "no prompt again").succeeds();
    assert!(project.read("../tmp/posted").contains("No difference"));
    assert_eq!(project.read("../tmp/writes"), "POST\nPATCH\nPATCH\n");
}
