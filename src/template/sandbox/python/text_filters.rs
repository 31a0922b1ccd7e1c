//! Jinja2's filters of text.

use minijinja::{State, Value};

use super::arguments::Call;
use super::kinds::*;
use super::letters::{self, is_in_word, is_space, lines, offset};
use super::printing::str;
use super::text_methods::{padded, replaced, stripped};
use super::{operators, percent};

/// How far past its `length` a text may go before `truncate` cuts it.
const LEEWAY: i128 = 5;

pub fn recased(state: &mut State, call: Call) -> Result {
    let [value] = call.bind(["s"], 1)?;
    let text = str(state, &value)?;
    Ok(match call.name {
        "upper" => like(&value, text.to_uppercase()),
        "lower" => like(&value, text.to_lowercase()),
        "capitalize" => like(&value, letters::capitalized(&text)?),
        _ => {
            let words = text.split_inclusive(|c| is_space(c) || "-({[<".contains(c));
            let parts = words.map(|word| word.split_at(offset(word, 1)));
            String::from_iter(
                parts.flat_map(|(first, rest)| [first.to_uppercase(), rest.to_lowercase()]),
            )
            .into()
        }
    })
}

pub fn string(state: &mut State, call: Call) -> Result {
    let value = call.only()?;
    Ok(like(&value, str(state, &value)?))
}

pub fn trim(state: &mut State, call: Call) -> Result {
    let [value, among] = call.bind(["value", "chars"], 1)?;
    let text = str(state, &value)?;
    Ok(like(&value, stripped(state, &text, "strip", among.stated())?))
}

pub fn center(state: &mut State, call: Call) -> Result {
    let [value, width] = call.bind(["value", "width"], 1)?;
    let text = str(state, &value)?;
    Ok(like(&value, padded(state, &text, "center", width.int_or(80)?, " ")?))
}

pub fn replace(state: &mut State, call: Call) -> Result {
    let [value, old, new, count] = call.bind(["s", "old", "new", "count"], 3)?;
    let (text, old, new) = (str(state, &value)?, str(state, &old)?, str(state, &new)?);
    replaced(state, &text, &old, &new, count.stated().map_or(Ok(-1), int_of)?).map(Value::from)
}

pub fn format(state: &mut State, call: Call) -> Result {
    let (pattern, values) = match (call.positional, call.named) {
        ([pattern], Some(named)) if named.is_true() => (pattern, named.clone()),
        ([pattern, values @ ..], None) => (pattern, tuple(values.to_vec())),
        _ => return Err(wrong("`format` takes values by position or by name, and not both")),
    };
    let pattern = like(pattern, str(state, pattern)?);
    percent::formatted(state, &pattern, &values)
}

pub fn word_count(state: &mut State, call: Call) -> Result {
    let value = call.only()?;
    Ok(str(state, &value)?.split(|c| !is_in_word(c)).filter(|word| !word.is_empty()).count().into())
}

pub fn indent(state: &mut State, call: Call) -> Result {
    let [value, width, first, blank] = call.bind(["s", "width", "first", "blank"], 1)?;
    let indent = match width.or(4) {
        text if text.is_safe() => {
            return Err(unsupported("an indent that is marked as safe", "give plain text"));
        }
        text if text.as_str().is_some() => text,
        width => operators::multiply(state, &" ".into(), &int(int_of(&width)?))?,
    };
    let (text, indent) = (format!("{}\n", text_of(&value)?), text_of(&indent)?);
    let (first, blank, mut out) = (first.flag_or(false)?, blank.flag_or(false)?, String::new());
    pay_for_bytes(state, indent.len())?;
    for (at, line) in lines(&text, false).enumerate() {
        let is_indented = if at == 0 { first } else { blank || !line.is_empty() };
        out.extend([if at > 0 { "\n" } else { "" }, if is_indented { indent } else { "" }, line]);
        make_room(state, out.len())?;
    }
    Ok(like(&value, out))
}

pub fn truncate(state: &mut State, call: Call) -> Result {
    let [value, most, cuts_words, end, leeway] =
        call.bind(["s", "length", "killwords", "end", "leeway"], 1)?;
    let (most, end, leeway) =
        (most.int_or(255)?, end.or("..."), leeway.stated().map_or(Ok(LEEWAY), int_of)?);
    let kept = most.saturating_sub(length(&end)? as i128);
    if kept < 0 || leeway < 0 {
        return Err(wrong("`truncate` needs room for its `end`, and a `leeway` of 0 or more"));
    } else if length(&value)? as i128 <= most.saturating_add(leeway) {
        return Ok(value.clone());
    }
    let text = text_of(&value)?;
    let text = &text[..offset(text, clamped(kept))];
    let whole_words = text.rsplit_once(' ').map_or(text, |(words, _)| words);
    operators::add(
        state,
        &like(&value, if cuts_words.flag_or(false)? { text } else { whole_words }),
        &end,
    )
}
