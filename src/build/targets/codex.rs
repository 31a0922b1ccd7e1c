//! Codex. It has no rules for paths, and its commands are skills that only a person may call.

use super::{Dialect, InstructionFile, Key, Limit, Names, Place, Tool};
use crate::build::Kind;

pub static TOOL: Tool = Tool {
    instructions: &[InstructionFile::named("AGENTS.md")],
    takes_the_rest: false,
    drops_copies: false,
    limit: Some(Limit::BytesInAll(32_768)),
    local_file: Some(("AGENTS.override.md", true)),
    restricting_keys: &["sandbox_mode"],
    read_only: r#""sandbox_mode": "read-only""#,
    places: &[
        Place {
            suffix: ".toml",
            dialect: Dialect::Toml("developer_instructions"),
            ..Place::agents(&[".codex/agents"])
        },
        Place::skills(&[".codex/skills"]),
        Place {
            kind: Kind::Command,
            keys: &[Key::Name, Key::DescriptionOrName],
            names: Names::Any,
            companion: Some((
                "agents/openai.yaml",
                "policy:\n  allow_implicit_invocation: false\n",
            )),
            ..Place::skills(&[".codex/skills"])
        },
    ],
};
