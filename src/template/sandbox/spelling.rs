//! A number prints as it was written, such as `1.10`, and counts as a number all the same.
//!
//! MiniJinja's numbers have no room for a spelling, so such a number is an object. In a prompt that
//! has one, each instruction that needs numbers first has its operands converted.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;

use minijinja::machinery::Instruction::{self, *};
use minijinja::value::{DynObject, Object, ObjectRepr, Tuple, Value, ValueKind};
use minijinja::{Environment, Error, State, tests};

use super::instance::Instance;
use super::size::{is_container, is_loop};
use crate::limits;

const OPERANDS: &str = "<operands>";

/// Only the operands themselves become numbers.
const OUTER: &str = "outer";
/// So does all that they hold.
const INNER: &str = "inner";
/// All numbers become objects, which compare with each other. What is picked keeps its spelling.
const ALIKE: &str = "alike";

#[derive(Debug)]
struct Spelled {
    number: Value,
    written: String,
    /// It came as Python's `Decimal`, whose digits a Jinja file keeps too.
    is_decimal: bool,
}

impl Object for Spelled {
    fn repr(self: &Arc<Self>) -> ObjectRepr {
        ObjectRepr::Plain
    }

    fn is_true(self: &Arc<Self>) -> bool {
        self.number.is_true()
    }

    fn custom_cmp(self: &Arc<Self>, other: &DynObject) -> Option<Ordering> {
        Some(self.number.cmp(&other.downcast_ref::<Self>()?.number))
    }

    fn render(self: &Arc<Self>, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.written)
    }
}

/// The same value. If it is a number, it prints as `written`.
pub fn as_written(value: Value, written: &str) -> Value {
    let is_usual = || {
        written.starts_with(['1', '2', '3', '4', '5', '6', '7', '8', '9'])
            && value.is_integer()
            && written.bytes().all(|byte| byte.is_ascii_digit())
    };
    let is_numeral = written.starts_with(|c: char| c.is_ascii_digit() || "+-.".contains(c));
    if !value.is_number() || !is_numeral || is_usual() || value.to_string() == written {
        return value;
    }
    Value::from_object(Spelled { number: value, written: written.to_owned(), is_decimal: false })
}

pub fn as_decimal(number: Value, written: &str) -> Value {
    if number.is_integer() {
        return as_written(number, written);
    }
    Value::from_object(Spelled { number, written: written.to_owned(), is_decimal: true })
}

/// The nearest float and the digits, if it is a `Decimal`.
pub fn decimal(value: &Value) -> Option<(f64, &str)> {
    let it = value.downcast_object_ref::<Spelled>().filter(|it| it.is_decimal)?;
    Some((f64::try_from(it.number.clone()).ok()?, &it.written))
}

/// The same value, as a plain number if it is one.
pub fn unspelled(value: &Value) -> Value {
    value.downcast_object_ref::<Spelled>().map_or(value, |spelled| &spelled.number).clone()
}

/// The number and its spelling, if it has one of its own.
pub fn spelled(value: &Value) -> Option<(&Value, &str)> {
    value.downcast_object_ref().map(|Spelled { number, written, .. }| (number, written.as_str()))
}

pub fn holds_spelling(value: &Value) -> bool {
    let Some(object) = value.as_object() else { return false };
    match object.repr() {
        ObjectRepr::Plain => object.is::<Spelled>(),
        ObjectRepr::Map => {
            object.try_iter_pairs().into_iter().flatten().any(|(_, item)| holds_spelling(&item))
        }
        _ => object.try_iter().into_iter().flatten().any(|item| holds_spelling(&item)),
    }
}

/// What must run ahead of an instruction for its operands to count as numbers.
pub fn conversion_for(instruction: &Instruction<'_>) -> Vec<Instruction<'static>> {
    let (count, how) = match *instruction {
        Neg | GetItem => (Some(1), OUTER),
        Add | Sub | Mul | Div | IntDiv | Rem | Pow => (Some(2), OUTER),
        Slice => (Some(3), OUTER),
        Eq | Ne | Gt | Gte | Lt | Lte | In | CompareAndPreserve(_) => (Some(2), INNER),
        PerformTest("defined" | "undefined", ..) => return Vec::new(),
        PerformTest(_, count, _) => (count, INNER),
        CallFunction("range", count) => (count, OUTER),
        ApplyFilter("sum", count, _) => (count, INNER),
        ApplyFilter(
            name @ ("abs" | "round" | "int" | "float" | "batch" | "slice" | "format" | "map"),
            count,
            _,
        ) => (count, ["format", "map"].into_iter().find(|it| *it == name).unwrap_or(OUTER)),
        ApplyFilter(
            "sort" | "dictsort" | "groupby" | "unique" | "min" | "max" | "select" | "reject"
            | "selectattr" | "rejectattr",
            count,
            _,
        ) => (count, ALIKE),
        _ => return Vec::new(),
    };
    let filter = ApplyFilter(OPERANDS, Some(2), !0);
    let mut all = vec![BuildList(count.map(usize::from)), LoadConst(how.into()), filter];
    // This leaves their count on the stack, which only a call with `*arguments` takes.
    all.push(UnpackLists(1));
    all.extend(count.map(|_| DiscardTop));
    all
}

pub fn add_to(environment: &mut Environment<'static>) {
    environment.add_filter(OPERANDS, operands);
    // `select` and its kin call these by name.
    type Test = fn(Value) -> bool;
    let of_one: [(&str, Test); 6] = [
        ("odd", tests::is_odd),
        ("even", tests::is_even),
        ("number", |value| value.is_number()),
        ("integer", |value| value.is_integer()),
        ("int", |value| value.is_integer()),
        ("float", |value| value.is_number() && !value.is_integer()),
    ];
    for (name, test) in of_one {
        environment.add_test(name, move |value: &Value| test(unspelled(value)));
    }
    environment.add_test("divisibleby", |value: &Value, by: &Value| {
        tests::is_divisibleby(&unspelled(value), &unspelled(by))
    });
}

fn operands(state: &mut State<'_, '_>, operands: &Value, how: &str) -> Result<Value, Error> {
    let text = |index| operands.get_item_by_index(index).ok();
    let levels = match how {
        OUTER => 1,
        "format" if text(0).as_ref().and_then(Value::as_str).is_some_and(only_pastes) => 0,
        "map" => match text(1).as_ref().and_then(Value::as_str) {
            Some("abs" | "round" | "int" | "float" | "sum") => limits::NESTING,
            _ => 0,
        },
        // Looking for a key in a table must not cost a walk through all of it.
        INNER
            if text(0).is_some_and(|first| !is_container(&first))
                && text(1).is_some_and(|second| second.kind() == ValueKind::Map) =>
        {
            1
        }
        _ => limits::NESTING,
    };
    let mut fuel = 0;
    let mut converted = replaced(operands, levels, &mut fuel, &|value| {
        value.downcast_object_ref::<Spelled>().map(|spelled| spelled.number.clone())
    });
    if how == ALIKE && converted.is_some() {
        converted = replaced(operands, levels, &mut fuel, &|value| {
            let spelled =
                || Spelled { number: value.clone(), written: value.to_string(), is_decimal: false };
            value.is_number().then(|| Value::from_object(spelled()))
        });
    }
    state.consume_fuel(fuel)?;
    Ok(converted.unwrap_or_else(|| operands.clone()))
}

/// Whether a pattern of `format` asks for no spelling of its own, as `%.2f` does.
fn only_pastes(pattern: &str) -> bool {
    let after_name = |field: &str| field.split_once(')').is_some_and(|(_, it)| it.starts_with('s'));
    let is_text =
        |field: &str| field.starts_with('s') || (field.starts_with('(') && after_name(field));
    !pattern.contains("{:") && pattern.replace("%%", "").split('%').skip(1).all(is_text)
}

/// `value` with `change` made to it and to what it holds, `levels` down. `None` if nothing changes.
pub fn replaced(
    value: &Value,
    levels: usize,
    visited: &mut u64,
    change: &dyn Fn(&Value) -> Option<Value>,
) -> Option<Value> {
    *visited += 1;
    if !is_container(value) || value.is_kwargs() || is_loop(value) || Instance::of(value).is_some()
    {
        return change(value);
    }
    let (levels, mut is_changed) = (levels.checked_sub(1)?, false);
    let mut visit = |item: Value| {
        let new = replaced(&item, levels, visited, change);
        is_changed |= new.is_some();
        new.unwrap_or(item)
    };
    if value.kind() == ValueKind::Map {
        let pairs = value.as_object()?.try_iter_pairs()?.map(|(key, item)| (key, visit(item)));
        let pairs = Vec::from_iter(pairs);
        return is_changed.then(|| Value::from_pairs(pairs));
    }
    let items = Vec::from_iter(value.try_iter().ok()?.map(visit));
    is_changed.then(|| if value.is_tuple() { Tuple::from(items).into() } else { items.into() })
}

/// The JSON that `write` makes of `value`, with each number as it was written if JSON allows that.
/// If not, a plus sign or a leading zero makes it a string, as of a telephone number.
pub fn in_json(
    value: &Value,
    write: impl FnOnce(&Value) -> Result<Value, Error>,
) -> Result<String, Error> {
    // A number goes through as a string, between marks that no text can foresee.
    let mark = format!("~{:x}~", RandomState::new().hash_one(0));
    let marked = replaced(value, limits::NESTING, &mut 0, &|value| {
        let Spelled { number, written, .. } = value.downcast_object_ref()?;
        Some(if written.parse::<serde_json::Number>().is_ok() {
            format!("{mark}{written}{mark}").into()
        } else if written.bytes().all(|byte| byte == b'+' || byte.is_ascii_digit()) {
            written.as_str().into()
        } else {
            number.clone()
        })
    });
    let json = write(marked.as_ref().unwrap_or(value))?.to_string();
    Ok(json.replace(&format!("\"{mark}"), "").replace(&format!("{mark}\""), ""))
}
