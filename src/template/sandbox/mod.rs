//! All that touches MiniJinja's insides: its limits, its tokens, and what a template can reach.

pub mod allowance;
mod checks;
pub mod comparing;
pub mod dialect;
pub mod environment;
mod fields;
mod filters;
mod folding;
pub mod include_tags;
pub mod indent;
mod instrument;
mod item;
mod lines;
mod list;
mod marks;
mod nulls;
pub mod outline;
mod pieces;
pub mod program;
mod python;
mod reads;
pub mod refusal;
pub mod scope;
mod size;
pub mod spelling;
pub mod tools;
pub mod trace;
mod tree;
mod unknown;
pub mod values;
mod writers;

pub use allowance::Destination;
pub use item::{ITEM, Item, LOOP};
pub use pieces::{Piece, pieces_of, pieces_of_condition, printing_parts};
pub use program::as_template;
pub use reads::{Compared, comparisons_in, names_in_template};
