//! Composing every persona in every mode, and gathering all that is wrong.

mod allow;
mod built;
mod checker;
mod conditions;
mod forgotten;
mod github;
mod layering;
mod personal;
mod report;
mod similar_ids;
mod subject;
mod view;
mod wording;

pub use checker::check;
pub use report::{Finding, Report};
