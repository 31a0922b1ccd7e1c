//! Puts Python's operators, filters and tests in place of MiniJinja's, in a Jinja file's instructions.

use minijinja::machinery::Instruction::{self, *};
use minijinja::value::{Rest, ValueOrKwargs};
use minijinja::{AutoEscape, Environment, ErrorKind, Output, State, Value};

use super::arguments::{Call, Function};
use super::kinds::*;
use super::library::{self, Entry, FILTERS, TESTS};
use super::objects::{dict, list};
use super::{globals, lookup, methods, operators, printing, tree};
use crate::template::sandbox::instance::Instance;
use crate::template::sandbox::{allowance, dialect};

/// MiniJinja remembers this many filters, and as many tests, by a number. The rest go by name.
const REMEMBERED: usize = 50;
const BY_NAME: u8 = !0;

const NEGATE: &str = "<negate>";
const SLICE: &str = "<slice>";
const UNPACKED: &str = "<unpacked>";
const LINK: &str = "<link>";
const COMPARABLE: &str = "<comparable>";
pub const NO_SUCH: &str = "<no-such>";

type Operator = fn(&mut State, &Value, &Value) -> Result;

const OPERATORS: [(&str, Operator); 10] = [
    ("<+>", operators::add),
    ("<->", operators::subtract),
    ("<*>", operators::multiply),
    ("</>", operators::divide),
    ("<//>", operators::divide_down),
    ("<%>", operators::remainder),
    ("<**>", operators::power),
    ("<~>", operators::concat),
    ("<[]>", lookup::by_brackets),
    ("<dot>", lookup::by_dot),
];

/// In the order of MiniJinja's private `CompareOp`.
const COMPARISONS: [&str; 8] = ["==", "!=", "<", "<=", ">", ">=", "in", "not in"];

/// Serves one list of instructions.
#[derive(Default)]
pub struct Translator<'a> {
    filters: Vec<&'a str>,
    tests: Vec<&'a str>,
}

impl<'a> Translator<'a> {
    /// What runs in place of an instruction. `None` if it means the same to Python.
    pub fn translated(
        &mut self,
        before: Option<&Instruction>,
        step: &Instruction<'a>,
    ) -> Option<Vec<Instruction<'a>>> {
        let name = match *step {
            Add => "<+>",
            Sub => "<->",
            Mul => "<*>",
            Div => "</>",
            IntDiv => "<//>",
            Rem => "<%>",
            Pow => "<**>",
            StringConcat => "<~>",
            GetItem => "<[]>",
            Eq => "==",
            Ne => "!=",
            Lt => "<",
            Lte => "<=",
            Gt => ">",
            Gte => ">=",
            In => "in",
            _ => return self.other(before, step),
        };
        match library::find(TESTS, name) {
            Some(test) => Some(vec![self.test(test.hidden_name, Some(2))]),
            None => Some(vec![self.filter(name, Some(2))]),
        }
    }

    fn other(
        &mut self,
        before: Option<&Instruction>,
        step: &Instruction<'a>,
    ) -> Option<Vec<Instruction<'a>>> {
        let no_such = |name: &str, is_test: bool| {
            vec![
                LoadConst(name.into()),
                LoadConst(is_test.into()),
                ApplyFilter(NO_SUCH, Some(2), BY_NAME),
            ]
        };
        Some(match *step {
            Neg => vec![self.filter(NEGATE, Some(1))],
            Slice => vec![self.filter(SLICE, Some(4))],
            GetAttr("index") if matches!(before, Some(Lookup("loop"))) => return None,
            GetAttr(name) if lookup::may_be_attribute(name) => {
                vec![LoadConst(name.into()), self.filter("<dot>", Some(2))]
            }
            CompareAndPreserve(operator) => {
                let name = COMPARISONS[operator as usize].into();
                vec![LoadConst(name), self.filter(LINK, Some(3)), UnpackList(2)]
            }
            PushLoop(_) => vec![self.filter(tree::LOOPED, Some(1)), step.clone()],
            UnpackList(_) => vec![self.filter(UNPACKED, Some(1)), step.clone()],
            CallMethod("changed", count) => {
                let check =
                    [BuildList(count.map(usize::from)), DupTop, self.test(COMPARABLE, Some(1))];
                [&check[..], &[DiscardTop, UnpackLists(1), CallMethod("changed", None)]].concat()
            }
            ApplyFilter(tree::UNFOLDED, ..) => Vec::new(),
            ApplyFilter(name, count, _) => match library::find(FILTERS, name) {
                Some(filter) => vec![self.filter(filter.hidden_name, count)],
                None if name.starts_with('<') => vec![self.filter(name, count)],
                None => no_such(name, false),
            },
            PerformTest(name, count, _) => match library::find(TESTS, name) {
                Some(test) => vec![self.test(test.hidden_name, count)],
                None if name.starts_with('<') => vec![self.test(name, count)],
                None => no_such(name, true),
            },
            _ => return None,
        })
    }

    fn filter(&mut self, name: &'a str, count: Option<u16>) -> Instruction<'a> {
        ApplyFilter(name, count, number_among(&mut self.filters, name))
    }

    fn test(&mut self, name: &'a str, count: Option<u16>) -> Instruction<'a> {
        PerformTest(name, count, number_among(&mut self.tests, name))
    }
}

fn number_among<'a>(known: &mut Vec<&'a str>, name: &'a str) -> u8 {
    if known.len() < REMEMBERED && !known.contains(&name) {
        known.push(name);
    }
    known.iter().position(|one| *one == name).map_or(BY_NAME, |at| at as u8)
}

/// It comes last, and gives promptc's other templates what they do not have by then.
pub fn add_to(environment: &mut Environment<'static>) {
    let called = |name: &'static str, function: Function| {
        move |state: &mut State, arguments: Rest<ValueOrKwargs>| {
            let arguments = arguments.into_values();
            let call = Call::new(name, &arguments);
            call.pay(state, 1).and_then(|()| function(state, call))
        }
    };
    for &Entry { name, hidden_name, function } in FILTERS {
        environment.add_filter(hidden_name, called(name, function));
        if !minijinja::tests::is_filter(&environment.empty_state(), name) {
            environment.add_filter(name, called(name, function));
        }
    }
    for &Entry { name, hidden_name, function } in TESTS {
        let test = move |state: &mut State, arguments| {
            called(name, function)(state, arguments).map(|it| it.is_true())
        };
        environment.add_test(hidden_name, test);
        if !minijinja::tests::is_test(&environment.empty_state(), name) {
            environment.add_test(name, test);
        }
    }
    for (name, function) in globals::FUNCTIONS {
        let own = environment.empty_state().lookup(name);
        environment.add_function(name, move |state: &mut State, arguments: Rest<ValueOrKwargs>| {
            match &own {
                Some(own) if !dialect::is_jinja(state) => own.call(state, &arguments.into_values()),
                _ => called(name, function)(state, arguments),
            }
        });
    }
    environment.set_unknown_method_callback(methods::call);
    add_operators(environment);
}

fn add_operators(environment: &mut Environment<'static>) {
    for (name, operator) in OPERATORS {
        environment.add_filter(name, move |state: &mut State, left: &Value, right: &Value| {
            operator(state, left, right)
        });
    }
    environment.add_filter(NEGATE, operators::negate);
    environment.add_filter(SLICE, lookup::slice);
    environment.add_filter(tree::LOOPED, lookup::looped);
    environment.add_filter(UNPACKED, |state: &mut State, all: &Value| match kind(all) {
        Py::Tuple | Py::List => Ok(all.clone()),
        _ => items(state, all).map(Value::from),
    });
    environment.add_filter(LINK, |state: &mut State, left: &Value, right: &Value, test: &str| {
        library::compares(state, test, left, right).map(|holds| vec![holds.into(), right.clone()])
    });
    environment
        .add_filter(tree::LIST, |state: &mut State, all: &Value| items(state, all).map(list));
    environment.add_filter(tree::DICT, |state: &mut State, in_turns: &Value| {
        let all = items(state, in_turns)?;
        methods::keyed(state, all.as_chunks().0.iter().cloned().map(<(Value, Value)>::from))
            .map(dict)
    });
    environment.add_filter(NO_SUCH, |name: &str, is_test: bool| -> Result {
        Err(library::unknown(
            if is_test { ErrorKind::UnknownTest } else { ErrorKind::UnknownFilter },
            name,
        ))
    });
    // `loop.changed` keeps its arguments, and compares them without fuel.
    environment.add_test(COMPARABLE, |state: &mut State, call: &Value| {
        let mut arguments = call.try_iter()?.skip(1);
        arguments
            .try_for_each(|it| {
                truth(&it).and_then(|_| methods::ensure_storable(state, &Value::UNDEFINED, &it, 0))
            })
            .map(|()| true)
    });
}

/// `{{ value }}`
pub fn print(output: &mut Output, state: &mut State, value: &Value) -> Result<()> {
    let text = match state.auto_escape() {
        AutoEscape::None => {
            let own = Instance::of(value).and_then(|it| it.text.as_ref());
            printing::str(state, own.unwrap_or(value))?
        }
        _ => return Err(unsupported("`autoescape`", "apply `| escape` to each value")),
    };
    allowance::note_written(state, text.len())?;
    Ok(output.write_str(&text)?)
}
