//! Templates of several files: Jinja files, and those that `import` or include one.
//!
//! MiniJinja compiles the expressions. The statements are compiled here, as its scopes, macros,
//! imports and blocks are not Jinja2's. Each file and each block becomes one of MiniJinja's blocks.

mod context;
mod definitions;
mod generator;
mod loading;
mod loops;
mod macros;
mod names;
mod program;
mod routes;
mod run;
mod spacing;
mod statements;
mod unit;

pub use program::{LinkedProgram, Variant, surveyed};
pub use routes::{Folder, Route, Routes, normalised};
pub use spacing::Spacing;
pub use unit::Unit;
