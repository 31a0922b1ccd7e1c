//! Text that may stand for a number, a truth value or a list. MiniJinja takes all text for true,
//! for greater than any number, for equal to none, and for a list of letters.

use minijinja::value::{Value, ValueKind};
use minijinja::{Environment, Error, ErrorKind, State, tests};

use super::scope::Scope;
use super::spelling::unspelled;
use super::{refusal, size};

pub const MEANS_FALSE: &str = "<means-false>";
pub const HOLDS: &str = "<holds>";
pub const NOT_TEXT: &str = "<not-text>";
/// These take a list of two operands, and give the two that are used in their place.
pub const FOR_ORDER: &str = "<for-order>";
pub const FOR_EQUALITY: &str = "<for-equality>";
pub const FOR_SEARCH: &str = "<for-search>";
pub const FOR_LOOKUP: &str = "<for-lookup>";
pub const FOR_SUM: &str = "<for-sum>";
pub const FOR_PRODUCT: &str = "<for-product>";

/// Longer text is no word or number, so it need not be read.
const LONGEST_WORD: usize = 64;
const DECLARE_NUMBER: &str =
    "declare the input with a number as its `example`, pass `NAME:=9`, or write `NAME | int`";

type Pair = (Value, Value);
type Prepare = fn(&State<'_, '_>, Pair) -> Result<Pair, Error>;
type Comparison = fn(&Value, &Value) -> bool;

pub fn add_to(environment: &mut Environment<'static>) {
    environment.add_test(MEANS_FALSE, |state: &State<'_, '_>, value: &Value, name: &str| {
        let may_be = word_of(value).is_some_and(|word| !word.truth);
        Ok::<_, Error>(may_be && !Scope::of(state)?.around.texts.contains(name) && !holds(value)?)
    });
    environment.add_test(HOLDS, holds);
    environment.add_test(NOT_TEXT, |value: &Value| ensure_not_text(value).map(|()| true));
    environment.add_filter("bool", |value: &Value| match value.is_undefined() {
        true => Err(ErrorKind::UndefinedError.into()),
        false => holds(value),
    });
    let operators: [(&str, Prepare); 6] = [
        (FOR_ORDER, for_order),
        (FOR_EQUALITY, for_equality),
        (FOR_SEARCH, for_search),
        (FOR_LOOKUP, |_, (table, key)| Ok((table.clone(), key_in(&table, key)))),
        (FOR_SUM, for_sum),
        (FOR_PRODUCT, for_product),
    ];
    for (name, prepare) in operators {
        environment.add_filter(name, move |state: &State<'_, '_>, both: &Value| {
            let both = (both.get_item_by_index(0)?, both.get_item_by_index(1)?);
            prepare(state, both).map(|(left, right)| Value::from(vec![left, right]))
        });
    }
    let named: [(&[&str], Prepare, Comparison); 6] = [
        (&["eq", "equalto", "=="], for_equality, tests::is_eq),
        (&["ne", "!="], for_equality, tests::is_ne),
        (&["lt", "lessthan", "<"], for_named_order, tests::is_lt),
        (&["le", "<="], for_named_order, tests::is_le),
        (&["gt", "greaterthan", ">"], for_named_order, tests::is_gt),
        (&["ge", ">="], for_named_order, tests::is_ge),
    ];
    for (names, prepare, compare) in named {
        for name in names {
            environment.add_test(*name, move |state: &State<'_, '_>, left: Value, right: Value| {
                let both = (unspelled(&left), unspelled(&right));
                prepare(state, both).map(|(left, right)| compare(&left, &right))
            });
        }
    }
    for (name, truth) in [("true", true), ("false", false)] {
        environment.add_test(name, move |value: &Value| {
            let value = as_kind_of(value, &truth.into())?;
            Ok::<_, Error>(value.kind() == ValueKind::Bool && value.is_true() == truth)
        });
    }
}

struct Word {
    truth: bool,
    /// It can mean nothing else, as `no` can: an answer, or Norway.
    is_plain: bool,
}

fn word_of(value: &Value) -> Option<Word> {
    word_in(value.as_str()?)
}

fn word_in(text: &str) -> Option<Word> {
    let text = (text.len() <= LONGEST_WORD).then(|| text.trim())?;
    let words = ["false", "true", "no", "yes", "off", "on", "0", "1"];
    let index = words.iter().position(|word| word.eq_ignore_ascii_case(text))?;
    Some(Word { truth: index % 2 == 1, is_plain: index < 2 })
}

/// Whether it is one of the words for yes and no.
pub fn is_truth_word(text: &str) -> bool {
    word_in(text).is_some()
}

fn short_text(value: &Value) -> Option<&str> {
    value.as_str().filter(|text| text.len() <= LONGEST_WORD).map(str::trim)
}

pub fn number_in(value: &Value) -> Option<f64> {
    short_text(value)?.parse().ok().filter(|number: &f64| number.is_finite())
}

fn holds(value: &Value) -> Result<bool, Error> {
    match word_of(value) {
        Some(Word { truth, is_plain }) if truth || is_plain => Ok(truth),
        Some(_) => Err(doubtful_word()),
        None => Ok(value.is_true()),
    }
}

fn doubtful_word() -> Error {
    refusal::mistake(
        "text such as `no`, `off` or `0` is neither true nor false",
        "give `true` or `false`; if it is meant as text, compare it with text, as in `NAME != ''`, \
        or declare the input with `type = \"string\"`",
    )
}

/// `value` as it is compared with `other`. It is refused only where the outcome is in doubt.
fn as_kind_of(value: &Value, other: &Value) -> Result<Value, Error> {
    match other.kind() {
        ValueKind::Bool if let Some(word) = word_of(value) => match word.is_plain {
            false if word.truth == other.is_true() => Err(doubtful_word()),
            _ => Ok(word.truth.into()),
        },
        ValueKind::Number if number_in(value).is_some_and(|it| Value::from(it) == *other) => {
            let message = "a numeral that is text is compared with a number";
            Err(refusal::mistake(message, DECLARE_NUMBER))
        }
        _ => Ok(value.clone()),
    }
}

fn for_equality(_: &State<'_, '_>, (left, right): Pair) -> Result<Pair, Error> {
    Ok((as_kind_of(&left, &right)?, as_kind_of(&right, &left)?))
}

fn for_search(state: &State<'_, '_>, (sought, list): Pair) -> Result<Pair, Error> {
    let is_list = matches!(list.kind(), ValueKind::Seq | ValueKind::Iterable);
    if is_list && (word_of(&sought).is_some() || number_in(&sought).is_some()) {
        size::charge_items(state, list.len().unwrap_or(0))?;
        for item in list.try_iter()? {
            if as_kind_of(&sought, &item)? == item {
                return Ok((item, list));
            }
        }
    }
    Ok((key_in(&list, sought), list))
}

/// The keys of a file's table are text, even one that is written as a number.
fn key_in(table: &Value, key: Value) -> Value {
    let has = |key: &Value| table.get_item(key).is_ok_and(|item| !item.is_undefined());
    let as_text = (table.kind() == ValueKind::Map && key.is_number() && !has(&key))
        .then(|| Value::from(key.to_string()));
    as_text.filter(has).unwrap_or(key)
}

fn for_sum(_: &State<'_, '_>, (left, right): Pair) -> Result<Pair, Error> {
    if number_in(&left).and(number_in(&right)).is_none() {
        return Ok((left, right));
    }
    let message = "both numerals are text, which `+` would join";
    Err(refusal::mistake(message, "to add them, write `NAME | int`; to join them, write `~`"))
}

/// Zeros are repeated to pad a number.
fn for_product(_: &State<'_, '_>, (left, right): Pair) -> Result<Pair, Error> {
    let is_numeral = |one: &Value| number_in(one).is_some_and(|number| number != 0.0);
    if !is_numeral(&left) && !is_numeral(&right) {
        return Ok((left, right));
    }
    Err(refusal::mistake("a numeral is text, which `*` would repeat", DECLARE_NUMBER))
}

fn for_order(_: &State<'_, '_>, (left, right): Pair) -> Result<Pair, Error> {
    ensure_ordered(&left, &right).map(|()| (left, right))
}

/// Unlike the operators, MiniJinja's tests put an undefined value before all others.
fn for_named_order(state: &State<'_, '_>, both: Pair) -> Result<Pair, Error> {
    if both.0.is_undefined() || both.1.is_undefined() {
        return Err(ErrorKind::UndefinedError.into());
    }
    for_order(state, both)
}

pub fn ensure_ordered(left: &Value, right: &Value) -> Result<(), Error> {
    if left.is_none() || right.is_none() {
        let help = "test it with `is none` first, or give it a value with `| default(…)`";
        return Err(refusal::mistake("null is neither less nor greater than a value", help));
    }
    ensure_same_sort(left, right)?;
    let by_value = number_in(left).zip(number_in(right)).and_then(|(a, b)| a.partial_cmp(&b));
    if by_value.is_some_and(|order| order != left.cmp(right)) {
        let message = "these numerals have one order as text, and another as numbers";
        return Err(refusal::mistake(message, DECLARE_NUMBER));
    }
    Ok(())
}

/// For what is about to be walked as a list. One letter is the same either way.
pub fn ensure_not_text(items: &Value) -> Result<(), Error> {
    if items.as_str().is_none_or(|text| text.chars().nth(1).is_none()) {
        return Ok(());
    }
    let help = "pass a list, as in `NAME:=[\"a\", \"b\"]`, or write `NAME.split(',')`; \
        for the letters, write `NAME | list`";
    Err(refusal::mistake("this is text and no list, so it would be taken letter by letter", help))
}

pub fn ensure_same_sort(one: &Value, other: &Value) -> Result<(), Error> {
    for (text, number) in [(one, other), (other, one)] {
        if text.kind() == ValueKind::String && number.is_number() {
            return Err(refusal::mistake(
                "text cannot be ordered against a number",
                DECLARE_NUMBER,
            ));
        }
    }
    Ok(())
}
