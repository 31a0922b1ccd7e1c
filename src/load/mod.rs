//! Roots, `--cfg` and `extends`: the ordered layers of a prompt, with repeats marked.

mod catalog;
mod document;
mod extends;
mod fabric;
mod glob;
mod history;
mod in_package;
pub mod inline;
mod links;
mod memo;
mod name_in_extends;
mod options;
mod overlay;
mod packages;
mod reads;
mod roots;
mod search;
mod session;
mod snapshot;
mod stack;
mod stack_builder;
mod step;

mod unknown_name;

pub use catalog::{Listed, Listing, catalog, names_of, requestable_files};
pub use extends::{files_named, files_named_by_package};
pub use history::History;
pub use links::ensure_links_stay_inside;
pub use memo::Memo;
pub use options::Options;
pub use overlay::Overlay;
pub use packages::{Package, Packages, Pin, is_as_fetched};
pub use reads::Reads;
pub use roots::Root;
pub use search::Search;
pub use session::{Progress, Session};
pub use snapshot::Snapshot;
pub use stack::{Selection, stack};
pub use step::{Role, Stage, Step, settings_of};
