//! Variables are shared among templates and requests, so a Jinja file cannot change them. Few try.
//! A run that does is stopped, and starts again on copies of its own.

use minijinja::{State, Value};

use super::kinds::*;
use super::objects::{dict, list};
use crate::template::sandbox::instance::Instance;

struct Asked;

pub(super) fn ask_for(state: &mut State) {
    state.get_or_insert_extension(Asked);
}

pub fn are_needed(state: &mut State) -> bool {
    state.get_extension_mut::<Asked>().is_some()
}

/// The same value, with lists and dicts that may change. No variable is deep enough to fill the stack.
pub fn of(state: &mut State, value: &Value) -> Result {
    match kind(value) {
        _ if Instance::of(value).is_some() => Ok(value.clone()),
        this @ (Py::List | Py::Tuple) => {
            let all = items(state, value)?;
            let all = all.iter().map(|item| of(state, item)).collect::<Result<_>>();
            all.map(if let Py::List = this { list } else { tuple })
        }
        Py::Dict => {
            let all = pairs(state, value)?.into_iter();
            all.map(|(key, item)| Ok((key, of(state, &item)?))).collect::<Result<_>>().map(dict)
        }
        _ => Ok(value.clone()),
    }
}
