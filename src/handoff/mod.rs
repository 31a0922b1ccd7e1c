//! Getting a prompt to another program, whole.

mod adapters;
mod ask;
mod failure;
mod instruction_file;
mod launch;
mod run;

pub use ask::ask;
pub use instruction_file::warnings_for_file;
pub use run::Handoff;
