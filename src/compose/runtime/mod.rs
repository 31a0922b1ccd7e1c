//! What is known only at run time: variables, the clock, the host and the tools.

mod checks;
mod clock;
mod comments;
mod environment;
mod evaluator;
mod fault;
mod filters;
mod folding;
mod instrument;
mod list;
mod mode;
mod options;
mod pieces;
mod probe;
mod program;
mod refusal;
mod scope;
mod size;
mod syntax;
mod tool_list;
mod tools;
mod trace;
mod tree;
mod variables;
mod writers;

pub use clock::{Clock, Zone};
pub(super) use evaluator::Evaluator;
pub use mode::Mode;
pub use options::Runtime;
pub use pieces::{Piece, pieces_of, pieces_of_condition};
pub use probe::{holds_with, names_in_condition};
pub(super) use program::as_template;
pub(super) use scope::ITEM;
pub use tool_list::read_tool_list;
pub use variables::{Given, VarFlag};
