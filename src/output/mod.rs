//! Views of one prompt: for people, for tools, and for each provider's API.

mod breakpoints;
mod gemini_shape;
mod held;
pub mod json;
mod obstacles;
mod openai_cache;
mod page;
pub mod provider;
mod request;
mod shapes;
mod system_text;
mod turns;

pub use page::{Look, Page, cell, style, width_of};
pub use request::reread;
