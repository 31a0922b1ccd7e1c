//! Most templates only paste text and integers into branches and loops. To start MiniJinja costs
//! more than all of that, so they run here.
//!
//! This knows only the cases on which Jinja2 and promptc's own rules agree, and has no errors. It
//! gives up at anything else, and MiniJinja then runs the template from its start.

mod read;
mod run;
mod tree;

pub use read::Reader;
pub use tree::Plain;
