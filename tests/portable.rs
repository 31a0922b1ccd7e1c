//! The main commands, through the binary, with no shell and no links. `tests/cli` needs both, so
//! these are the only tests of the program that run on Windows.

use std::io::Write;
use std::process::{Command, Stdio};
use std::{env, fs};

use serde_json::Value;
use tempfile::TempDir;

/// Commands run in `work`. Beside it are an empty user root, and `bin`, which leads the PATH.
struct Folder(TempDir);

impl Folder {
    fn with(files: &[(&str, &str)]) -> Self {
        let folder = Folder(TempDir::new().unwrap());
        fs::create_dir(folder.0.path().join("work")).unwrap();
        files.iter().for_each(|(path, text)| folder.write(path, text));
        folder
    }

    fn write(&self, path: &str, text: &str) {
        let path = self.0.path().join("work").join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    fn read(&self, path: &str) -> String {
        fs::read_to_string(self.0.path().join("work").join(path)).unwrap()
    }

    /// Requires this exit status, and returns the standard output.
    #[track_caller]
    fn run(&self, arguments: &str, status: i32) -> String {
        self.run_with_input(arguments, "", status)
    }

    #[track_caller]
    fn run_with_input(&self, arguments: &str, input: &str, status: i32) -> String {
        let inherited = env::var_os("PATH").unwrap();
        let programs = [self.0.path().join("bin")].into_iter().chain(env::split_paths(&inherited));
        let mut child = Command::new(env!("CARGO_BIN_EXE_promptc"))
            .args(arguments.split(' '))
            .current_dir(self.0.path().join("work"))
            .env("PROMPTC_CONFIG_DIR", self.0.path().join("user"))
            .env("XDG_STATE_HOME", self.0.path().join("state"))
            .env("PATH", env::join_paths(programs).unwrap())
            .env("NO_COLOR", "1")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        let output = child.wait_with_output().unwrap();
        let stdout = String::from_utf8(output.stdout).unwrap();
        let stderr = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(status), "promptc {arguments}\n{stdout}{stderr}");
        stdout
    }
}

const LAYERS: [(&str, &str); 3] = [
    ("personas/default.md", "One.\nTwo.\n"),
    (
        "personas/pirate.toml",
        "extends = '../knowledge/*.md'\nassistant.system_prompts = ['''\nAhoy.\nMatey.''']\n",
    ),
    ("knowledge/the sea é.md", "---\ntag: sea\n---\nSalt.\nWater.\n"),
];
const PIRATE: &str = "One.\nTwo.\n\n<sea>\nSalt.\nWater.\n</sea>\n\nAhoy.\nMatey.\n";

#[test]
fn init_copies_the_built_in_personas() {
    let folder = Folder::with(&[]);
    let built_in = folder.run("render --cfg=personas/reviewer", 0);
    folder.run("init", 0);
    assert_eq!(folder.read("personas/reviewer.toml"), include_str!("../personas/reviewer.toml"));
    assert_eq!(folder.run("render --cfg=reviewer", 0), built_in);
    assert!(!built_in.contains('\r'));
    folder.run("check --strict", 0);
}

#[test]
fn render_layers_the_files() {
    assert_eq!(Folder::with(&LAYERS).run("render --cfg=pirate", 0), PIRATE);
}

#[test]
fn files_saved_with_crlf_and_a_byte_order_mark_give_the_same_prompt() {
    let folder = Folder::with(&[]);
    for (path, text) in LAYERS {
        folder.write(path, &format!("\u{feff}{}", text.replace('\n', "\r\n")));
    }
    assert_eq!(folder.run("render --cfg=pirate", 0), PIRATE);
}

#[test]
fn diff_names_each_file_with_forward_slashes() {
    let shown = Folder::with(&LAYERS).run("diff pirate", 1);
    assert!(shown.contains("knowledge/the sea é.md") && shown.contains("+ Ahoy."), "{shown}");
}

#[test]
fn check_finds_a_misspelt_key() {
    let folder = Folder::with(&[("personas/a.toml", "assistant.system_promts = ['a']\n")]);
    let findings = folder.run("check --format json", 1);
    assert!(findings.contains("unknown-key") && findings.contains("personas/a.toml"), "{findings}");
}

#[test]
fn build_writes_once_and_spares_an_edit() {
    let folder = Folder::with(&[
        ("promptc.toml", "[build]\ntargets = ['claude', 'codex']\nagents = ['agents/*.md']\n"),
        ("personas/default.md", "Use tabs.\n"),
        ("agents/helper.md", "---\ndescription: Helps.\n---\nHelp.\n"),
    ]);
    folder.run("build --check", 1);
    folder.run("build", 0);
    let built = folder.read("AGENTS.md");
    assert!(built.ends_with("\nUse tabs.\n"), "{built}");
    assert!(folder.read(".claude/agents/helper.md").ends_with("\nHelp.\n"));
    assert!(folder.read("promptc.lock").contains("\".claude/agents/helper.md\""));

    // As git checks it out on Windows.
    folder.write("AGENTS.md", &built.replace('\n', "\r\n"));
    folder.run("build --check", 0);

    folder.write("AGENTS.md", &format!("{built}Mine.\n"));
    folder.run("build", 2);
    assert!(folder.read("AGENTS.md").ends_with("Mine.\n"));
}

#[test]
fn import_makes_sources_that_build() {
    let folder = Folder::with(&[("AGENTS.md", "Use tabs.\r\nRun the tests.\r\n")]);
    folder.run("import --write", 0);
    assert_eq!(folder.run("render", 0), "Use tabs.\nRun the tests.\n");
    folder.run("build", 0);
    folder.run("build --check", 0);
}

#[test]
fn serve_answers_each_line_however_it_ends() {
    let requests = "{\"id\": 1, \"cfg\": [\"pirate\"]}\r\n{\"id\": 2, \"cfg\": [\"nobody\"]}\n";
    let output = Folder::with(&LAYERS).run_with_input("serve", requests, 0);
    let answers: Vec<Value> =
        output.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(answers.len(), 2);
    assert_eq!(answers[0]["text"], PIRATE.trim_end());
    assert_eq!(answers[1]["error"]["code"], "unknown-name");
}

#[test]
fn writers_take_turns_and_leave_no_lock_file() {
    let folder = Folder::with(&[
        ("promptc.toml", "build.targets = ['codex']\n"),
        ("personas/default.md", "Use tabs.\n"),
    ]);
    std::thread::scope(|threads| {
        for _ in 0..3 {
            threads.spawn(|| folder.run("build", 0));
            threads.spawn(|| folder.run("render -o prompt.txt", 0));
        }
    });
    assert_eq!(folder.read("prompt.txt"), "Use tabs.\n");
    let locks = ignore::WalkBuilder::new(folder.0.path()).standard_filters(false).build();
    let locks: Vec<_> = locks
        .map(|entry| entry.unwrap().into_path())
        .filter(|path| path.to_string_lossy().ends_with("promptc-lock"))
        .collect();
    assert!(locks.is_empty(), "{locks:?}");
}

#[test]
fn the_deepest_chain_of_files_fits_on_the_stack() {
    let folder = Folder::with(&[]);
    for depth in 0..250 {
        folder.write(&format!("f{depth}.toml"), &format!("extends = 'f{}.toml'\n", depth + 1));
    }
    let nested = format!("vars.deep = {}1{}\n", "[".repeat(70), "]".repeat(70));
    folder.write("f250.toml", &format!("{nested}assistant.system_prompts = ['End.']\n"));
    assert_eq!(folder.run("render --no-base ./f0.toml", 0), "End.\n");
}

/// npm installs both files. The one without an extension is for Git's bash.
#[cfg(windows)]
#[test]
fn exec_starts_a_program_that_npm_installed() {
    let folder = Folder::with(&[
        ("personas/default.md", "Use tabs."),
        ("../bin/claude", "#!/bin/sh\n"),
        ("../bin/claude.cmd", "@echo %*\r\n@exit /b 7\r\n"),
    ]);
    let arguments = folder.run("exec -- claude -p hello", 7);
    assert!(arguments.contains("--append-system-prompt-file"), "{arguments}");
    assert!(arguments.trim_end().ends_with("-p hello"), "{arguments}");
}
