//! How each LLM CLI takes a system prompt from a file.

use std::ffi::OsString;

use super::launch::{Launch, PLACEHOLDER, ROLE};
use crate::diagnostic::wording::{listed, quoted};
use crate::diagnostic::{Code, Diagnostic};

type Adapter = fn(&mut Launch<'_>);

const ADAPTERS: [(&str, Adapter); 5] =
    [("llm", llm), ("aichat", aichat), ("claude", claude), ("codex", codex), ("gemini", gemini)];

pub(super) fn adapt(launch: &mut Launch<'_>, program: &str) {
    match ADAPTERS.iter().find(|(name, _)| *name == program) {
        Some((_, adapter)) => adapter(launch),
        None => launch.warnings.push(
            Diagnostic::warning(Code::UnknownProgram, format!("promptc does not know how {} takes a system prompt", quoted(program)))
                .with_help(format!("write `{PLACEHOLDER}` where it takes a file's path, or have it read $PROMPTC_PROMPT_FILE"))
                .with_help(format!("the programs that need neither are {}", listed(ADAPTERS.map(|(name, _)| name)))),
        ),
    }
}

fn llm(launch: &mut Launch<'_>) {
    const PROMPTING: [&str; 2] = ["prompt", "chat"];
    #[rustfmt::skip]
    const OTHERS: [&str; 17] = [
        "aliases", "collections", "embed", "embed-models", "embed-multi", "fragments", "install", "keys",
        "logs", "models", "openai", "plugins", "schemas", "similar", "templates", "tools", "uninstall",
    ];
    let first = launch.arguments.first().and_then(|first| first.to_str()).unwrap_or_default();
    if OTHERS.contains(&first) {
        return launch.warn(
            format!("`llm {first}` takes no system prompt"),
            "use `llm`, `llm prompt` or `llm chat`",
        );
    }
    let at = usize::from(PROMPTING.contains(&first));
    launch.arguments.splice(at..at, ["--sf".into(), launch.file.into()]);
}

fn aichat(launch: &mut Launch<'_>) {
    // It takes any `---`…`---`, even a table's rule, for front matter, unless some comes first.
    launch.preamble = "---\n---\n";
    for marker in ["__INPUT__", "### INPUT:"] {
        if launch.text.contains(marker) {
            launch.warn(
                format!("aichat turns a prompt that holds `{marker}` into a user message"),
                "reword it, or use another program",
            );
        }
    }
    if launch
        .text
        .split("{{__")
        .skip(1)
        .any(|rest| rest.split("}}").next().is_some_and(|name| name.ends_with("__")))
    {
        launch.warn(
            "aichat fills in names such as `{{__os__}}`".into(),
            "the model may not see that part as written",
        );
    }
    if let Some(flag) = launch.first_of(&[
        "-r",
        "--role",
        "--prompt",
        "-a",
        "--agent",
        "-e",
        "--execute",
        "-c",
        "--code",
    ]) {
        launch.warn(
            format!("aichat's `{flag}` sets a prompt of its own, in place of this one"),
            "leave the flag out",
        );
    }
    launch
        .environment
        .extend(launch.file.parent().map(|folder| ("AICHAT_ROLES_DIR", folder.into())));
    launch.prepend(["-r".into(), ROLE.into()]);
}

fn claude(launch: &mut Launch<'_>) {
    const SNAPSHOT: &str = "--system-prompt-snapshot";
    // A continued chat would keep its old prompt.
    if launch.first_of(&["-c", "--continue", "-r", "--resume"]).is_some()
        && launch.first_of(&[SNAPSHOT]).is_none()
    {
        launch.prepend([SNAPSHOT.into(), "off".into()]);
    }
    let flag = if launch.replace { "--system-prompt-file" } else { "--append-system-prompt-file" };
    launch.prepend([flag.into(), launch.file.into()]);
}

fn codex(launch: &mut Launch<'_>) {
    let mut setting = OsString::from("model_instructions_file=");
    setting.push(launch.file);
    launch.prepend(["-c".into(), setting]);
}

fn gemini(launch: &mut Launch<'_>) {
    launch.environment.push(("GEMINI_SYSTEM_MD", launch.file.into()));
}
