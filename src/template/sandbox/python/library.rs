//! Jinja2's filters and tests by their names.

use std::cmp::Ordering::{self, Equal, Greater, Less};

use minijinja::{Error, ErrorKind, State, Value};

use super::arguments::{Function, UNNAMED};
use super::globals::Cycler;
use super::kinds::*;
use super::objects::list;
use super::operators::remainder;
use super::order::{contains, equal, key, order};
use super::{
    dumping, each_item, letters, links, list_filters, numerals, printing, text_filters, web,
    wrapping,
};
use crate::template::sandbox::instance::{Instance, extended};
use crate::template::sandbox::{size, spelling};

pub struct Entry {
    pub name: &'static str,
    /// What the environment knows it as, beside promptc's own of that name.
    pub hidden_name: &'static str,
    pub function: Function,
}

macro_rules! entries {
    ($($($name:literal)|+ => $function:expr,)*) => {
        &[$($(Entry { name: $name, hidden_name: concat!("<", $name, "/jinja>"), function: $function },)+)*]
    };
}

pub const FILTERS: &[Entry] = entries! {
    "abs" => numerals::abs,
    "attr" => list_filters::attribute,
    "batch" => list_filters::batch,
    "capitalize" | "lower" | "title" | "upper" => text_filters::recased,
    "center" => text_filters::center,
    "count" | "length" => |_, call| length(&call.only()?).map(Value::from),
    "d" | "default" => list_filters::default,
    "dictsort" => list_filters::dict_sort,
    "e" | "escape" | "forceescape" => web::escape,
    "filesizeformat" => numerals::file_size,
    "first" => list_filters::first,
    "float" => numerals::to_float,
    "format" => text_filters::format,
    "groupby" => list_filters::group_by,
    "indent" => text_filters::indent,
    "int" => numerals::to_int,
    "items" => list_filters::dict_items,
    "join" => list_filters::join,
    "last" => list_filters::last,
    "list" => |state, call| items(state, &call.only()?).map(list),
    "map" => |state, call| each_item::map(state, call, filter_named),
    "max" | "min" => list_filters::extreme,
    "pprint" => dumping::pretty,
    "random" => list_filters::random,
    "reject" | "rejectattr" | "select" | "selectattr" => |state, call| {
        each_item::select(state, call, test_named)
    },
    "replace" => text_filters::replace,
    "reverse" => list_filters::reverse,
    "round" => numerals::round,
    "safe" => web::safe,
    "slice" => list_filters::slices,
    "sort" => list_filters::sort,
    "string" => text_filters::string,
    "striptags" => web::strip_tags,
    "sum" => list_filters::sum,
    "tojson" => dumping::to_json,
    "trim" => text_filters::trim,
    "truncate" => text_filters::truncate,
    "unique" => list_filters::unique,
    "urlencode" => web::url_encode,
    "urlize" => links::urlize,
    "wordcount" => text_filters::word_count,
    "wordwrap" => wrapping::word_wrap,
    "xmlattr" => web::xml_attributes,
};

pub const TESTS: &[Entry] = entries! {
    "defined" | "undefined" | "none" | "boolean" | "true" | "false" | "integer" | "float" | "number"
        | "string" | "mapping" | "sequence" | "iterable" | "callable" | "escaped" | "lower" | "upper"
        | "filter" | "test" | "odd" | "even" => |state, call| is(state, call.name, &call.only()?).map(Value::from),
    "==" | "eq" | "equalto" | "!=" | "ne" | "<" | "lt" | "lessthan" | "<=" | "le" | ">" | "gt" | "greaterthan"
        | ">=" | "ge" | "in" | "divisibleby" | "sameas" => |state, call| {
        let second = match call.name {
            "in" => "seq",
            "divisibleby" => "num",
            "sameas" => "other",
            _ => UNNAMED,
        };
        let [left, right] = call.bind([UNNAMED, second], 2)?;
        compares(state, call.name, &left, &right).map(Value::from)
    },
};

pub fn find(among: &'static [Entry], name: &str) -> Option<&'static Entry> {
    among.iter().find(|entry| entry.name == name)
}

fn filter_named(name: &str) -> Result<Function> {
    find(FILTERS, name).map(|it| it.function).ok_or_else(|| unknown(ErrorKind::UnknownFilter, name))
}

fn test_named(name: &str) -> Result<Function> {
    find(TESTS, name).map(|it| it.function).ok_or_else(|| unknown(ErrorKind::UnknownTest, name))
}

pub fn unknown(kind: ErrorKind, name: &str) -> Error {
    let what = if kind == ErrorKind::UnknownTest { "test" } else { "filter" };
    Error::new(kind, format!("Jinja2 has no {what} {name} of its own"))
}

fn is(state: &mut State, test: &str, value: &Value) -> Result<bool> {
    let this = kind(extended(value));
    Ok(match test {
        "iterable" | "sequence" | "callable"
            if Instance::of(value).is_some() && !matches!(this, Py::Tuple) =>
        {
            return Err(unfit(&format!("`{test}` cannot test"), value));
        }
        "defined" => !is_missing(value),
        "undefined" => is_missing(value),
        "none" => value.is_none(),
        "boolean" => matches!(this, Py::Bool(_)),
        "true" => matches!(this, Py::Bool(true)),
        "false" => matches!(this, Py::Bool(false)),
        "string" => matches!(this, Py::Text(_)),
        "mapping" => matches!(this, Py::Dict),
        "escaped" => value.is_safe(),
        "number" | "callable" if spelling::decimal(value).is_some() => test == "number",
        "integer" | "float" | "number" if is_huge(value) => test != "float",
        "integer" => matches!(this, Py::Int(_)),
        "float" => matches!(this, Py::Float(_)),
        "number" => this.float().is_some(),
        "sequence" => matches!(
            this,
            Py::Omitted | Py::Text(_) | Py::List | Py::Tuple | Py::Dict | Py::Range(_)
        ),
        "iterable" if value.is_undefined() => return Err(ErrorKind::UndefinedError.into()),
        "iterable" => is_iterable(value) || size::is_loop(value),
        "callable" => {
            let is_data = |name: &str| name.ends_with("::Namespace") || name.ends_with("::Module");
            let object =
                value.as_object().filter(|it| !is_data(it.type_name()) && !it.is::<Cycler>());
            is_missing(value) || matches!(this, Py::Other) && object.is_some() && !is_huge(value)
        }
        "lower" | "upper" => {
            let text = printing::converted(state, value, 's')?;
            if test == "lower" { letters::is_lower(&text) } else { letters::is_upper(&text) }
        }
        "filter" | "test" => {
            let among = if test == "test" { TESTS } else { FILTERS };
            key(state, value)?.as_str().is_some_and(|name| find(among, name).is_some())
        }
        _ => {
            let rest = remainder(state, value, &2.into())?;
            equal(state, &rest, &i64::from(test == "odd").into())?
        }
    })
}

/// Also for the operators, which have the names of tests.
pub fn compares(state: &mut State, test: &str, left: &Value, right: &Value) -> Result<bool> {
    let accepted: &[Ordering] = match test {
        "==" | "eq" | "equalto" => return equal(state, left, right),
        "!=" | "ne" => return equal(state, left, right).map(|is| !is),
        "in" => return contains(state, right, left),
        "not in" => return contains(state, right, left).map(|is| !is),
        "sameas" => return is_same(left, right),
        "divisibleby" => {
            return remainder(state, left, right).and_then(|rest| equal(state, &rest, &0.into()));
        }
        "<" | "lt" | "lessthan" => &[Less],
        "<=" | "le" => &[Less, Equal],
        ">" | "gt" | "greaterthan" => &[Greater],
        _ => &[Greater, Equal],
    };
    Ok(order(state, left, right)?.is_some_and(|order| accepted.contains(&order)))
}

/// Python keeps one copy of each small integer. Of other equal values, it may keep one or two.
fn is_same(left: &Value, right: &Value) -> Result<bool> {
    match (kind(left), kind(right)) {
        _ if described(left) != described(right) => Ok(false),
        (Py::None | Py::Bool(_), _) => Ok(left == right),
        (Py::Int(one), Py::Int(other)) if one != other || (-5..=256).contains(&one) => {
            Ok(one == other)
        }
        (Py::Text(one), Py::Text(other)) if one != other => Ok(false),
        (Py::List | Py::Dict, _) => Ok(minijinja::tests::is_sameas(left, right)),
        _ => Err(unsupported(format!("`sameas` for {}", described(left)), "use `==`")),
    }
}
