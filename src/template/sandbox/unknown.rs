//! The filters, tests and functions that a template names and that do not exist. MiniJinja looks
//! each up only when its branch runs.

use std::ops::Range;

use foldhash::HashSet;
use minijinja::machinery::Instruction::*;
use minijinja::machinery::Instructions;
use minijinja::{Error, ErrorKind, tests};

use super::environment;
use super::python::NO_SUCH;
use crate::limits;

/// Each with the words of the error that a run would give, and its place in the text.
pub fn names_in(all: &[&Instructions<'_>]) -> Vec<(Error, Range<usize>)> {
    let state = environment::shared().empty_state();
    let steps =
        || all.iter().flat_map(|code| (0..).map_while(move |at| Some((*code, at, code.get(at)?))));
    let stored =
        steps().filter_map(|(.., it)| if let StoreLocal(name) = it { Some(*name) } else { None });
    let own: HashSet<&str> = stored.chain(["caller", "loop", "super"]).collect();
    let filter = |name: &str| {
        let message = || Error::new(ErrorKind::UnknownFilter, format!("filter {name} is unknown"));
        (!tests::is_filter(&state, name)).then(message)
    };
    let test = |name: &str| {
        let message = || Error::new(ErrorKind::UnknownTest, format!("test {name} is unknown"));
        (!tests::is_test(&state, name)).then(message)
    };
    let found = steps().filter_map(|(code, at, instruction)| {
        // An argument of the call, if it and those after it are written out.
        let literal = |position: u16, count: u16| {
            let from = at.checked_sub(count.checked_sub(position).filter(|n| *n > 0)?.into())?;
            let is_written = (from..at).all(|at| matches!(code.get(at), Some(LoadConst(_))));
            match code.get(from)? {
                LoadConst(value) if is_written => value.as_str(),
                _ => None,
            }
        };
        let error = match *instruction {
            // In a Jinja file. Its arguments are the name, and whether that is a test's.
            ApplyFilter(NO_SUCH, ..) => {
                let is_test = matches!(code.get(at - 1), Some(LoadConst(it)) if it.is_true());
                let (kind, what) = match is_test {
                    true => (ErrorKind::UnknownTest, "test"),
                    false => (ErrorKind::UnknownFilter, "filter"),
                };
                Some(Error::new(kind, format!("{what} {} is unknown", literal(0, 2)?)))
            }
            ApplyFilter("map", Some(count), _) => filter(literal(1, count)?),
            ApplyFilter("select" | "reject", Some(count), _) => test(literal(1, count)?),
            ApplyFilter("selectattr" | "rejectattr", Some(count), _) => test(literal(2, count)?),
            ApplyFilter(name, ..) => filter(name),
            PerformTest(name, ..) => test(name),
            CallFunction(name, _) if !own.contains(name) && state.lookup(name).is_none() => {
                Some(Error::new(ErrorKind::UnknownFunction, format!("{name} is unknown")))
            }
            _ => None,
        }?;
        let span = code.get_span(at).unwrap_or_default();
        Some((error, span.start_offset as usize..span.end_offset as usize))
    });
    found.take(limits::SUGGESTIONS).collect()
}
