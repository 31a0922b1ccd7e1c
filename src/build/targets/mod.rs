//! What each coding agent reads, and where. `CONTRIBUTING.md` says how to add one.

mod claude;
mod codex;
mod copilot;
mod cursor;
mod gemini;
mod live;
mod opencode;
mod registry;
mod tool;

pub use live::Live;
pub use registry::{instruction_folder, tool};
pub use tool::{Dialect, InstructionFile, Key, Limit, Names, Place, SHARED_SKILLS, Tool};
