//! The script that a shell loads.

use clap::Command;
use clap_complete::Shell;

/// How clap's scripts for bash and zsh start the function that the shell calls.
const ENTRY: &str = "_promptc() {";

/// bash would split and expand the file names that this gives, and put them on the line unquoted.
const UNQUOTED_FILES: &str = r#"COMPREPLY=($(compgen -f "${cur}"))"#;

pub fn script(shell: Shell, mut program: Command) -> String {
    let mut bytes = Vec::new();
    clap_complete::generate(shell, &mut program, "promptc", &mut bytes);
    let script = String::from_utf8_lossy(&bytes).into_owned();
    let behind = |wrapper| script.replacen(ENTRY, &format!("{wrapper}\n_promptc_flags() {{"), 1);
    match shell {
        // With no reply, bash completes files itself.
        Shell::Bash => behind(include_str!("wrapper.bash")).replace(UNQUOTED_FILES, "COMPREPLY=()"),
        Shell::Zsh => behind(include_str!("wrapper.zsh")),
        Shell::Fish => script + include_str!("wrapper.fish"),
        _ => script,
    }
}
