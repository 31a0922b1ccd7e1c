//! What is known only at run time: variables, the clock, the host and the tools.

mod clock;
mod evaluator;
mod fault;
mod guard;
mod scope;
mod tools;
mod tree;
mod variables;

pub use clock::{Clock, Zone};
pub(super) use evaluator::{Evaluator, as_template};
pub use tools::read_tool_list;
pub use variables::{Given, VarFlag};

use crate::config::Tool;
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
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mode {
    #[default]
    Real,
    /// Nobody is there to pass flags: an input with no value takes its `example`.
    Sampled,
    /// The other path for `check`: examples over defaults, and fallbacks over generated text.
    Examples,
    /// Nothing is evaluated, so that two stacks can be compared for all values at once.
    Literal,
}
