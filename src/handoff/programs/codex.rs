//! `codex` takes a file in place of its own prompt, or a text to add to it.

use std::ffi::OsString;
use std::path::PathBuf;

use crate::diagnostic::Result;
use crate::handoff::arguments::{Argument, Syntax, is_among};
use crate::handoff::launch::{Launch, OwnPrompt, Program, cannot_append, fit_in_argument};
use crate::handoff::own_reading;

pub(in crate::handoff) const PROGRAM: Program = Program {
    name: "codex",
    package: "codex",
    syntax: Syntax {
        with_value: "-c --config --enable --disable --remote --remote-auth-token-env --env -i \
            --image -m --model --local-provider -p --profile -s --sandbox -C --cd --add-dir -a \
            --ask-for-approval --thread-source --cyber-access-program --output-schema --color -o \
            --output-last-message --base --commit",
        with_optional_value: "",
        with_text: "--title",
    },
    adapt,
    reads: own_reading::codex,
};

const REPLACING: &str = "model_instructions_file";
const ADDING: &str = "developer_instructions";
const WITHOUT_PROMPT: &str = "agents login logout mcp plugin remote-control completion update \
    doctor sandbox apply a cloud queue archive delete migrate-rollouts migrate-nfs-db unarchive \
    exec-server features help";

fn adapt(launch: &mut Launch<'_>) -> Result<()> {
    let first = launch.word(0);
    if is_among(WITHOUT_PROMPT, &first) {
        launch.warn(
            format!("`codex {first}` takes no system prompt"),
            "use `codex`, `codex exec` or `codex review`",
        );
    }
    if let Some(argument) = launch.last_of("--cloud --remote") {
        launch.warn(
            format!(
                "codex's `{}` runs the session elsewhere, where the prompt may not arrive",
                argument.flag
            ),
            "leave the flag out, or keep the prompt in AGENTS.md with `promptc render -o`",
        );
    }
    let command = if is_among("exec e", &first) { launch.word(1) } else { first };
    let must_keep = launch.own_prompt == OwnPrompt::Keep;
    if launch.is_placed {
        if command == "review" {
            launch.warn(
                format!("`codex review` ignores `{REPLACING}`"),
                "leave out the setting with `{prompt_file}`, and the prompt is added to the review's",
            );
        }
        Ok(())
    } else if must_keep && is_among("resume fork", &command) {
        let cause = format!("`codex {command}` ignores new text to add to its prompt");
        Err(cannot_append(&cause, "start a new session, or leave --append out"))
    } else if must_keep || command == "review" {
        // A review has a prompt of its own, which nothing replaces.
        add_to_own_prompt(launch)
    } else {
        replace_own_prompt(launch)
    }
}

fn replace_own_prompt(launch: &mut Launch<'_>) -> Result<()> {
    let theirs = setting(launch, REPLACING);
    if let Some((_, path)) = &theirs {
        let folder = launch.last_of("-C --cd").and_then(|folder| folder.value).unwrap_or_default();
        launch.add_file(&PathBuf::from(folder).join(path))?;
    }
    let mut word = OsString::from(format!("{REPLACING}="));
    word.push(launch.file);
    set(launch, theirs, word);
    Ok(())
}

fn add_to_own_prompt(launch: &mut Launch<'_>) -> Result<()> {
    let theirs = setting(launch, ADDING);
    if let Some((_, text)) = &theirs {
        launch.add_text(text);
    }
    // A JSON string is a TOML string, but for the delete character.
    let text = serde_json::Value::from(launch.text.as_str()).to_string();
    let word = format!("{ADDING}={}", text.replace('\x7f', "\\u007f"));
    let help = "shorten it, or use `codex exec` without --append, which takes a file";
    fit_in_argument("in a review or with --append, codex", &word, help)?;
    set(launch, theirs, word.into());
    Ok(())
}

/// codex takes the last setting of a key, so the user's own is rewritten to hold both texts.
fn set(launch: &mut Launch<'_>, theirs: Option<(Argument, String)>, word: OsString) {
    match theirs {
        Some((argument, _)) => launch.set_value(&argument, word),
        None => launch.insert(0, "-c", word),
    }
}

/// The user's last `-c KEY=VALUE` for this key, and its value.
fn setting(launch: &Launch<'_>, key: &str) -> Option<(Argument, String)> {
    let settings = launch.typed.iter().filter(|argument| is_among("-c --config", &argument.flag));
    settings.rev().find_map(|argument| {
        let (name, value) = argument.text().split_once('=')?;
        (name.trim() == key).then(|| (argument.clone(), unquoted(value.trim())))
    })
}

/// A value is a TOML string, or else plain text.
fn unquoted(value: &str) -> String {
    let source = toml_parser::Source::new(value);
    let string = source
        .lex()
        .next()
        .filter(|token| token.kind().encoding().is_some() && token.span().end() == value.len());
    let (mut text, mut error) = (String::new(), None);
    match string.and_then(|token| source.get(token)) {
        Some(raw) => _ = raw.decode_scalar(&mut text, &mut error),
        None => return value.to_owned(),
    }
    if error.is_none() { text } else { value.trim_matches(['"', '\'']).to_owned() }
}
