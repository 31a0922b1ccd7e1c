//! Slips of the fingers in the names of variables, choices, tools and generators. Each would give
//! another prompt and no other error. Start with `find.rs`.

mod elsewhere;
mod find;
mod harmless;
mod names;
mod variables;

pub use find::{refuse, unknown_choice};
pub use harmless::HarmlessNames;
