//! Templates and conditions, and what they see: variables, the clock, the host and the tools.

mod clock;

mod data;
mod evaluator;
mod fault;
mod filling;
mod host_data;
mod includer;
mod input_types;
mod links;
mod loader;
mod parsed;
mod prepared;
mod probe;
mod request_templates;
mod runtime;
mod sandbox;
mod script;
mod tool_list;
mod unexpanded;
mod var_flag;
mod variables;

pub use clock::{Clock, Zone};

pub use evaluator::Evaluator;
pub use filling::fill_placeholders;
pub use host_data::{Data, HostFields, HostObject, HostValue, Shape};
pub use includer::Includer;
pub use parsed::Template;
pub use prepared::Prepared;
pub use probe::{
    ensure_condition_parses, ensure_template_parses, faults_in_any_branch, holds_with,
    names_in_condition,
};
pub use request_templates::ensure_few_words;
pub use runtime::Runtime;
pub use sandbox::{
    Compared, Destination, ITEM, Item, LOOP, Piece, comparisons_in, names_in_template, pieces_of,
    pieces_of_condition, pieces_of_jinja, printing_parts,
};
pub use script::{Script, is_provided};
pub use tool_list::read_tool_list;
pub use unexpanded::{placeholders, unexpanded_include, unexpanded_placeholder};
pub use var_flag::{Given, VarFlag};
pub use variables::Mode;
