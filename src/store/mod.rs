//! Writing users' durable data: atomically, and under a lock.

mod answer;
mod apply;
pub mod atomic;
pub mod backup;
mod delta;
mod generate;
mod lock;
mod output_file;
pub mod private_ignore;
pub mod record;

pub use apply::apply;
pub use generate::Generation;
pub use lock::Lock;
pub use output_file::{OutputFile, descriptor_of};
