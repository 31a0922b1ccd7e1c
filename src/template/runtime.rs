//! What a caller says about one run.

use super::clock::Clock;
use super::sandbox::allowance::Destination;
use super::var_flag::VarFlag;
use super::variables::Mode;
use crate::config::{Target, Tool};
use crate::text::Text;

#[derive(Clone, Debug, Default)]
pub struct Runtime {
    pub vars: Vec<VarFlag>,
    pub tools: Vec<(Text, Tool)>,
    pub clock: Clock,
    /// The subject whose generated history is used.
    pub key: Option<String>,
    pub max_tokens: Option<usize>,
    /// A file's `token_budget` only warns: `explain` is how one finds out what to cut.
    pub tolerates_stated_budget: bool,
    pub mode: Mode,
    /// The prompt is to be stored, so each template says which headings are its own.
    pub notes_headings: bool,
    /// A person gave these values, and can mend a slip. An application has to go on serving.
    pub is_typed: bool,
    /// The output has no place for turns, so the examples of an aichat role stay in its text.
    pub is_text_only: bool,
    pub destination: Destination,
    /// The coding agent that a build is composing for.
    pub target: Option<Target>,
}
