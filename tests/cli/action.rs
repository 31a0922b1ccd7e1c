//! The GitHub Action that installs a released binary, with a stand-in for `gh`.

use crate::support::{Project, REPOSITORY, Run};

const ARCHIVE: &str = concat!("promptc-v", env!("CARGO_PKG_VERSION"), "-linux-x86_64.tar.gz");

fn with_release() -> Project {
    let project = Project::with(&[("promptc", "#!/bin/sh\necho released\n")]);
    let pack = format!(
        "chmod +x promptc; mkdir release; tar -czf release/{ARCHIVE} promptc; cd release
        openssl dgst -sha256 -r {ARCHIVE} | sed 's/ [*]/  /' > SHA256SUMS"
    );
    project.shell(&pack).succeeds();
    let release = project.path("release");
    project.program("gh", &format!("cp '{0}'/\"$6\" '{0}'/\"$8\" .", release.display()));
    project
}

fn install(project: &Project, architecture: &str) -> Run {
    project.shell(&format!(
        "set -e; export GITHUB_ACTION_PATH='{REPOSITORY}' GITHUB_PATH=$PWD/path GH_REPO=o/r
        export RUNNER_TEMP=$TMPDIR RUNNER_OS=Linux RUNNER_ARCH={architecture}
        bash \"$GITHUB_ACTION_PATH/.github/install-release\"
        \"$(cat path)/promptc\""
    ))
}

#[test]
fn the_binary_of_this_version_goes_on_the_path() {
    install(&with_release(), "X64").prints("released\n");
}

#[test]
fn nothing_is_installed_unless_it_is_the_released_file() {
    let project = with_release();
    install(&project, "ARM").exits(1).shows(&["no binary for Linux on ARM", "cargo"]);
    project.write(&format!("release/{ARCHIVE}"), "cut short");
    install(&project, "X64").exits(1).shows(&["does not match"]);
    project.shell("rm release/*").succeeds();
    install(&project, "X64").exits(1).shows(&["Cannot download", "o/r"]);
    assert!(!project.path("path").exists());
}
