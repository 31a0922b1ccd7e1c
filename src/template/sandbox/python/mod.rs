//! Values as Python has them: Jinja2's operators, filters, tests and functions, and the methods of
//! text, lists and dicts. Each gives what Python gives, or an error, and pays for its work in fuel.

mod arguments;
mod braces;
pub mod copies;
mod dates;
mod dumping;
mod each_item;
mod globals;
mod kinds;
mod layout;
mod letters;
mod library;
mod links;
mod list_filters;
mod literals;
mod lookup;
mod methods;
mod numerals;
mod objects;
mod operators;
mod order;
mod percent;
mod printing;
mod steps;
mod text_filters;
mod text_methods;
mod tree;
mod web;
mod wrapping;

pub use kinds::valid;
pub use letters::is_space;
pub use lookup::is_attribute_of_dict;
pub use objects::dict;
pub use steps::{NO_SUCH, Translator, add_to, print};
pub use tree::Source;
