//! The coding agents that `build` writes for.

use serde_json::Value as Json;

use super::reader::KeyReader;
use super::shape::{Choice, OneOf, Shape};
use super::table::one_or_list;
use crate::diagnostic::Result;
use crate::order::Order;
use crate::syntax::Member;

/// The list of targets, which it hands to the macro `$then`, ahead of any other input. A line has
/// the variant, the module in `agents` that describes it, the word for it and its maker's name for it.
macro_rules! with_targets {
    ($then:ident $(, $($input:tt)*)?) => {
        $then! {
            [
                Claude claude "claude" "Claude Code",
                Codex codex "codex" "Codex",
                Gemini gemini "gemini" "Gemini CLI",
                Cursor cursor "cursor" "Cursor",
                Copilot copilot "copilot" "Copilot",
                Opencode opencode "opencode" "opencode",
                Antigravity antigravity "antigravity" "Antigravity",
                Cline cline "cline" "Cline",
                Devin devin "devin" "Devin",
                Kiro kiro "kiro" "Kiro",
                Qwen qwen "qwen" "Qwen Code",
                AgentsMd agents_md "agents-md" "any tool that reads only the shared files",
            ]
            $($($input)*)?
        }
    };
}

macro_rules! declare_target {
    ([$($variant:ident $module:ident $word:literal $title:literal,)+]) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Target {
            $($variant,)+
        }

        impl Choice for Target {
            const WORDS: &[(&str, Self)] = &[$(($word, Target::$variant),)+];
        }
    };
}

with_targets!(declare_target);

pub(crate) use with_targets;

impl Target {
    pub fn all() -> impl Iterator<Item = Target> {
        Target::WORDS.iter().map(|(_, target)| *target)
    }

    pub fn named(name: &str) -> Option<Target> {
        Target::all().find(|target| target.name() == name)
    }

    pub fn name(self) -> &'static str {
        Target::WORDS[self as usize].0
    }
}

/// A list of targets, or one. They come out sorted, each once.
pub struct Targets;

impl Shape for Targets {
    type Value = Vec<Target>;

    fn read(reader: &mut KeyReader<'_>, member: &Member) -> Result<Vec<Target>> {
        let mut targets = Vec::new();
        for node in member.node.items() {
            let item = Member { key: member.key.clone(), node: node.clone() };
            targets.push(OneOf::<Target>::read(reader, &item)?);
        }
        targets.order();
        targets.dedup();
        Ok(targets)
    }

    fn schema() -> Json {
        one_or_list(OneOf::<Target>::schema())
    }
}
