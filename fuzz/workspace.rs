//! A scratch workspace in which each fuzz target runs real commands.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Once, OnceLock};

use clap::Parser;
use promptc::cli::{Cli, Failure};
use signal_hook::consts::SIGPIPE;
use tempfile::TempDir;

const BASE: &str = r#"
vars.x = 1
[assistant]
system_prompts = [{ id = "text.a", content = "a" }, { id = "b", content = "b", required = true }]
system_prompt_sections = ["section"]
"#;

pub fn folder() -> &'static Path {
    static FOLDER: OnceLock<TempDir> = OnceLock::new();
    let create = || {
        let folder = TempDir::new().unwrap();
        fs::write(folder.path().join("promptc.toml"), BASE).unwrap();
        fs::create_dir(folder.path().join("personas")).unwrap();
        fs::create_dir(folder.path().join("chat")).unwrap();
        // The dictionary's `{% include %}` names this file.
        for part in ["part.md", "personas/part.md"] {
            fs::write(folder.path().join(part), "Part {{ x }}").unwrap();
        }
        folder
    };
    FOLDER.get_or_init(create).path()
}

/// Runs each command while `path` holds `bytes`. Only a panic or a hang is a finding.
pub fn run_on(path: &str, bytes: &[u8], commands: &[&[&str]]) {
    let file = folder().join(path);
    fs::write(&file, bytes).unwrap();
    for command in commands {
        run_in(folder(), &[command, &["--no-user"][..]].concat());
    }
    fs::remove_file(file).unwrap();
}

/// Runs one command, and says whether it ended without an error.
pub fn run_in(folder: &Path, command: &[&str]) -> bool {
    survive_closed_pipes();
    let start = ["promptc", "--color=always", "-C", folder.to_str().unwrap()];
    let Ok(cli) = Cli::try_parse_from(start.iter().chain(command)) else { return false };
    let (home, console) = (std::env::current_dir().unwrap(), cli.console());
    let outcome = cli.run(&console);
    if let Err(Failure::Refused(diagnostics)) = &outcome {
        console.report(diagnostics);
    }
    std::env::set_current_dir(home).unwrap();
    outcome.is_ok()
}

/// Rust's `main` does this for the real program, which writes to git even if git has ended.
fn survive_closed_pipes() {
    static DONE: Once = Once::new();
    DONE.call_once(|| _ = signal_hook::flag::register(SIGPIPE, Arc::default()).unwrap());
}

/// A new folder that holds these files.
pub fn folder_with(files: &[(&str, &[u8])]) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (path, bytes) in files {
        let path = folder.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
    folder
}

/// Everything under `top`, with the bytes of each file. Links are not followed.
pub fn contents(top: &Path) -> BTreeMap<PathBuf, Option<Vec<u8>>> {
    let (mut all, mut pending) = (BTreeMap::new(), vec![top.to_owned()]);
    while let Some(path) = pending.pop() {
        let about = path.symlink_metadata().unwrap();
        if about.is_dir() {
            pending.extend(fs::read_dir(&path).unwrap().map(|entry| entry.unwrap().path()));
        }
        let bytes = about.is_file().then(|| fs::read(&path).unwrap());
        all.insert(path.strip_prefix(top).unwrap().to_owned(), bytes);
    }
    all
}
