//! Which file holds which text, so that each tool gets what is meant for it, once. No disk is read.

mod always_on;
mod dialects;
mod draft;
mod entries;
mod header;
mod named;
mod outputs;
mod paths;
mod rules;
mod shared;

pub use outputs::NOTICE;
pub use shared::lay_out;
