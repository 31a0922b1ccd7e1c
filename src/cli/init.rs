//! `promptc init`.

use std::path::Path;

use clap::Args;

use super::{Console, Outcome, Status, host};
use crate::diagnostic::wording::visible;
use crate::diagnostic::{Code, Diagnostic};
use crate::source::{Kind, builtin, layout};
use crate::store::atomic;

const CONFIG: &str = "\
# This file marks the workspace. With personas/default.toml it is the base of every prompt.
# For example:
#
# [assistant]
# system_prompts = [\"This project is written in Rust, and keeps to the 2024 edition.\"]
# token_budget = 8000
";

/// Keeps the private root out of git, without touching the project's own `.gitignore`.
const PRIVATE_IGNORE: (&str, &str) = (".promptc/.gitignore", "*\n");

#[derive(Args)]
#[command(after_help = "\
It adds what is missing, and never overwrites.

Example:
  promptc init")]
pub(super) struct Init {}

impl Init {
    pub fn run(self, console: &Console) -> Outcome {
        let files = host::files()?;
        layout::ensure_no_migration(&files.cwd)?;
        if files.is(Kind::File, &files.cwd.join(layout::JP_CONFIG))
            && !Path::new(layout::CONFIG).exists()
        {
            return Err(Diagnostic::error(
                Code::WorkspaceExists,
                format!("this folder is a workspace already, by its {}", layout::JP_CONFIG),
            )
            .with_help("a promptc.toml would take that file's place; promptc reads it as it is")
            .with_help("the built-in personas can be named here too: --cfg=builtin:reviewer")
            .into());
        }
        let outer = layout::workspace_around(&files, &files.cwd);
        let mut report = String::new();
        for (path, text) in [(layout::CONFIG, CONFIG), PRIVATE_IGNORE].iter().chain(builtin::FILES)
        {
            // A new `default.toml` would hide the user's own `default.md`.
            let namesake = path.starts_with(layout::PERSONAS)
                && files.find_named(&files.cwd.join(path).with_extension(""))?.is_some();
            let is_new = !namesake && atomic::create(Path::new(path), text.as_bytes())?;
            let shown = if namesake && !Path::new(path).exists() {
                path.rsplit_once('.').map_or(*path, |(stem, _)| stem)
            } else {
                path
            };
            report.extend([if is_new { "created " } else { "kept    " }, shown, "\n"]);
        }
        if let Some(outer) = outer.filter(|outer| *outer != files.cwd) {
            report += &format!(
                "\nIn this folder, these now take the place of the workspace {}.\n",
                visible(&outer.to_string_lossy())
            );
        }
        console.print(&(report + "\nNext: promptc render --cfg=personas/reviewer\n"))?;
        Ok(Status::Fine)
    }
}
