//! Whether code comes from a Jinja file, where values behave and print as they do in Python.
//!
//! One run can hold code of both kinds, so the name of the instructions says which it is.

use minijinja::State;

/// What the name of a Jinja file's instructions starts with.
pub const JINJA: &str = "<jinja>";

/// For instructions that are being compiled, by their `name()`.
pub fn names_jinja(name: &str) -> bool {
    name.starts_with(JINJA)
}

/// For the code that is running.
pub fn is_jinja(state: &State<'_, '_>) -> bool {
    names_jinja(state.name())
}
