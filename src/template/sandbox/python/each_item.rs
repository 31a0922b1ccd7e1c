//! `map`, `select` and their kin, which call another filter or a test by its name.

use minijinja::{ErrorKind, State, Value};

use super::arguments::{Call, Function};
use super::kinds::*;
use super::list_filters::generator;
use super::lookup::Path;
use crate::limits;
use crate::template::sandbox::refusal;

/// Gives the filter, or the test, of a name.
type Finder = fn(&str) -> Result<Function>;

fn call_named(state: &mut State, find: Finder, item: &Value, name: &Value, rest: Call) -> Result {
    let name = text_of(name)?;
    let function = find(name)?;
    let positional = [std::slice::from_ref(item), rest.positional].concat();
    pay_for_items(state, positional.len())?;
    rest.pay(state, 0)?;
    function(state, Call { name, positional: &positional, named: rest.named })
}

/// What `step` makes of each item. Python works only when an item is asked for, so an undefined
/// value does no harm unless the result is read that far.
fn generated(
    state: &mut State,
    source: &Value,
    mut step: impl FnMut(&mut State, Value) -> Result<Option<Value>>,
) -> Result {
    let all = match kind(source) {
        _ if !truth(source)? => Vec::new(),
        Py::Generator(earlier) => {
            pay_for_items(state, source.len().unwrap_or(0))?;
            earlier.rest()
        }
        _ => items(state, source)?,
    };
    let mut results = Vec::new();
    for item in all {
        match valid(item).and_then(|item| step(state, item)) {
            Ok(result) => results.extend(result),
            Err(error) if error.kind() == ErrorKind::UndefinedError => {
                results.push(error.into());
                break;
            }
            Err(error) => return Err(error),
        }
    }
    Ok(generator(results, source))
}

pub fn map(state: &mut State, call: Call, filters: Finder) -> Result {
    let (source, rest) = call.positional.split_first().ok_or(ErrorKind::MissingArgument)?;
    match rest {
        _ if rest.len() > limits::TEMPLATE_MAP_ARGUMENTS => Err(refusal::too_many_for_map()),
        _ if !truth(source)? => Ok(generator(Vec::new(), source)),
        [] => {
            let [attribute, default] =
                Call { positional: &[], ..call }.bind(["attribute", "default"], 1)?;
            let path = Path::new(state, attribute.stated())?;
            generated(state, source, |state, item| {
                path.follow(state, &item, default.stated()).map(Some)
            })
        }
        [name, positional @ ..] => {
            let (rest, mut bytes) = (Call { positional, ..call }, 0);
            generated(state, source, |state, item| {
                visit(state, &item, 0)?;
                let result = call_named(state, filters, &item, name, rest)?;
                bytes += result.as_str().map_or(0, str::len);
                visit(state, &result, 0)?;
                make_room(state, bytes).map(|()| Some(result))
            })
        }
    }
}

pub fn select(state: &mut State, call: Call, tests: Finder) -> Result {
    let (source, rest) = call.positional.split_first().ok_or(ErrorKind::MissingArgument)?;
    let (attribute, rest) = match rest {
        _ if !call.name.ends_with("attr") || !truth(source)? => (None, rest),
        [attribute, rest @ ..] => (Some(attribute).filter(|it| !it.is_none()), rest),
        [] => return Err(wrong(format!("`{}` lacks the name of a field", call.name))),
    };
    let path = Path::new(state, attribute)?;
    generated(state, source, |state, item| {
        let mut outcome = path.follow(state, &item, None)?;
        if let [name, positional @ ..] = rest {
            let rest = Call { positional, ..call };
            outcome = call_named(state, tests, &outcome, name, rest)?;
        }
        Ok((truth(&outcome)? == call.name.starts_with("select")).then_some(item))
    })
}
