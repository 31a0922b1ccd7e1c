//! Getting a prompt to another program, whole.

mod arguments;
mod ask;
mod failure;
mod instruction_file;
mod launch;
mod own_reading;
mod plan;
mod programs;
mod repetition;
mod run;
mod wrapper;

pub use ask::ask;
pub use instruction_file::warnings_for_file;
pub use launch::OwnPrompt;
pub use plan::{Invocation, known_programs};
pub use repetition::base_given_twice;
pub use run::Handoff;
