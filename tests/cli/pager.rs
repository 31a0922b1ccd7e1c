//! Long output on a terminal, which util-linux's `script` provides.
#![cfg(target_os = "linux")]

use crate::support::Project;

fn project() -> Project {
    let long: String = (1..=20_000).map(|number| format!("line {number}\n")).collect();
    let project = Project::with(&[("personas/long.md", &long), ("personas/short.md", "Short.")]);
    project.program("less", r#"cat > ../paged; echo "less $LESS $*""#);
    project
}

fn on_terminal(project: &Project, line: &str) -> String {
    let run = project.shell(&format!("TERM=xterm script -qec \"{line}\" /dev/null"));
    run.stdout.replace('\r', "")
}

#[test]
fn the_variables_choose_the_pager() {
    let project = project();
    for (variables, screen) in [
        ("", "less FRX \n"),
        ("LESS=S PAGER='less -i'", "less S -i\n"),
        ("PAGER=less PROMPTC_PAGER='head -n 1'", "line 1\n"),
    ] {
        assert_eq!(on_terminal(&project, &format!("{variables} promptc render long")), screen);
    }
}

#[test]
fn colour_and_status_are_kept_and_warnings_come_last() {
    let project = project();
    let screen = on_terminal(&project, "promptc render long reviewer");
    assert!(screen.starts_with("less FRX") && screen.contains("builtin:reviewer"), "{screen}");
    let screen = on_terminal(&project, "promptc diff long || echo differs");
    assert_eq!(screen, "less FRX \ndiffers\n");
    assert!(project.read("../paged").contains('\x1b'));
}

#[test]
fn all_else_is_printed_as_it_is() {
    let project = project();
    for line in [
        "promptc render long --no-pager",
        "promptc render long | cat",
        "promptc exec long -- cat {prompt_file}",
        "PROMPTC_PAGER= promptc render long",
        "PAGER=no-such-pager promptc render long",
        "PAGER='no-such-pager -x' promptc render long",
    ] {
        assert!(on_terminal(&project, line).ends_with("line 20000\n"), "{line}");
    }
    assert_eq!(on_terminal(&project, "promptc render short"), "Short.\n");
    assert!(!project.path("../paged").exists());
}
