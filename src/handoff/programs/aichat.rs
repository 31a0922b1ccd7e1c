//! `aichat` takes the prompt as a role, from a folder of roles.

use crate::diagnostic::Result;
use crate::diagnostic::wording::quoted;
use crate::handoff::arguments::Syntax;
use crate::handoff::launch::{Launch, OwnPrompt, Program, ROLE, cannot_append};
use crate::handoff::own_reading;

pub(in crate::handoff) const PROGRAM: Program = Program {
    name: "aichat",
    package: "aichat",
    syntax: Syntax {
        with_value: "-m --model -r --role -a --agent --agent-variable --rag --macro -f --file",
        with_optional_value: "-s --session --serve",
        with_text: "--prompt",
    },
    adapt,
    reads: own_reading::none,
};

fn adapt(launch: &mut Launch<'_>) -> Result<()> {
    if launch.is_placed {
        return Ok(());
    }
    if let Some(mode) = launch.last_of("-c --code -e --execute")
        && launch.own_prompt == OwnPrompt::Keep
    {
        let cause = format!("any role takes the place of the prompt of aichat's `{}`", mode.flag);
        return Err(cannot_append(&cause, "leave --append out"));
    }
    warn_of_flags(launch);
    warn_of_markers(launch);
    // `--prompt` would win over the role.
    if let Some(theirs) = launch.last_of("--prompt").filter(|theirs| theirs.value.is_some()) {
        launch.add_text(theirs.text());
        launch.arguments.drain(theirs.at - usize::from(theirs.prefix.is_empty())..=theirs.at);
    }
    // It takes any `---`…`---`, even a table's rule, for front matter, unless some comes first.
    launch.text.insert_str(0, "---\n---\n");
    // It refuses a second role, and the user's own is in the usual folder.
    if launch.last_of("-r --role").is_none() {
        let folder = launch.file.parent();
        launch.environment.extend(folder.map(|folder| ("AICHAT_ROLES_DIR", folder.into())));
        launch.insert(0, "-r", ROLE);
    }
    Ok(())
}

fn warn_of_flags(launch: &mut Launch<'_>) {
    if let Some(argument) = launch.last_of("-r --role -a --agent") {
        launch.warn(
            format!("aichat's `{}` sets a prompt of its own, in place of this one", argument.flag),
            "leave the flag out",
        );
    }
    if let Some(argument) = launch.last_of("--macro --serve") {
        launch.warn(
            format!("aichat's `{}` uses no role, so it drops the prompt", argument.flag),
            "leave the flag out",
        );
    }
    if let Some(session) = launch.last_of("-s --session").filter(|named| named.value.is_some()) {
        launch.warn(
            format!("if aichat has saved the session {} before, it keeps that session's prompt, and drops this one", quoted(session.text())),
            "a new prompt needs a session with a new name",
        );
    }
}

fn warn_of_markers(launch: &mut Launch<'_>) {
    for marker in ["__INPUT__", "### INPUT:"] {
        if launch.text.contains(marker) {
            launch.warn(
                format!("aichat turns a prompt that holds `{marker}` into a user message"),
                "reword it, or use another program",
            );
        }
    }
    let is_name = |rest: &str| rest.split("}}").next().is_some_and(|name| name.ends_with("__"));
    if launch.text.split("{{__").skip(1).any(is_name) {
        launch.warn(
            "aichat fills in names such as `{{__os__}}`".into(),
            "the model may not see that part as written",
        );
    }
}
