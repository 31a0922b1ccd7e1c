//! The methods of Python's `str`.

use minijinja::{ErrorKind, State, Value};

use super::arguments::{Call, Given, UNNAMED};
use super::braces;
use super::kinds::*;
use super::letters::{self, is_letter, is_space, offset};
use super::objects::list;
use super::printing::escaped;
use crate::template::sandbox::size::ITEM_BYTES;
use crate::template::sandbox::{comparing, dialect};

pub fn call(state: &mut State, this: &Value, call: Call) -> Result {
    let text = text_of(this)?;
    let changed = |text: String| call.none().map(|()| like(this, text));
    let answer = |truth: bool| call.none().map(|()| truth.into());
    let all = |test: fn(char) -> bool| answer(!text.is_empty() && text.chars().all(test));
    match call.name {
        "upper" => changed(text.to_uppercase()),
        "lower" => changed(text.to_lowercase()),
        "capitalize" => changed(letters::capitalized(text)?),
        "title" => changed(letters::titled(text)?),
        "swapcase" => changed(letters::swapped(text)),
        "casefold" => changed(letters::folded(text)?),
        "isalpha" => all(is_letter),
        "isalnum" => all(|c| is_letter(c) || c.is_numeric()),
        "isspace" => all(is_space),
        "isascii" => answer(text.is_ascii()),
        "isprintable" => answer(text.chars().all(letters::is_printable)),
        "islower" => answer(letters::is_lower(text)),
        "isupper" => answer(letters::is_upper(text)),
        "istitle" => answer(letters::is_title(text)),
        "isdigit" | "isdecimal" | "isnumeric" => answer(letters::is_digits(text, call.name)?),
        "isidentifier" if text.is_ascii() => answer(
            text.starts_with(|c: char| !c.is_numeric()) && text.chars().all(letters::is_in_word),
        ),
        "strip" | "lstrip" | "rstrip" => {
            let [among] = call.bind([UNNAMED], 0)?;
            Ok(like(this, stripped(state, text, call.name, among.stated())?))
        }
        "removeprefix" => {
            Ok(like(this, text.strip_prefix(text_of(&call.only()?)?).unwrap_or(text)))
        }
        "removesuffix" => {
            Ok(like(this, text.strip_suffix(text_of(&call.only()?)?).unwrap_or(text)))
        }
        "center" | "ljust" | "rjust" => {
            let [width, fill] = call.bind([UNNAMED; 2], 1)?;
            let fill = inserted(state, this, &fill.or(" "))?;
            Ok(like(this, padded(state, text, call.name, int_of(&width)?, &fill)?))
        }
        "zfill" => {
            let (sign, digits) = text.split_at(usize::from(text.starts_with(['+', '-'])));
            let width = int_of(&call.only()?)?.saturating_sub(sign.len() as i128);
            Ok(like(this, sign.to_owned() + &padded(state, digits, "rjust", width, "0")?))
        }
        "expandtabs" => Ok(like(
            this,
            without_tabs(state, text, clamped(call.bind(["tabsize"], 0)?[0].int_or(8)?))?,
        )),
        "replace" => {
            let [old, new, count] = call.bind([UNNAMED; 3], 2)?;
            let new = inserted(state, this, &new)?;
            Ok(like(this, replaced(state, text, text_of(&old)?, &new, count.int_or(-1)?)?))
        }
        "startswith" | "endswith" | "count" | "find" | "rfind" | "index" | "rindex" => {
            search(state, text, call)
        }
        "split" | "rsplit" => split(state, this, call),
        "splitlines" => {
            let keeps_ends = call.bind(["keepends"], 0)?[0].int_or(0)? != 0;
            pieces(state, this, letters::lines(text, keeps_ends)).map(list)
        }
        "partition" | "rpartition" => {
            let (mark, is_first) = (call.only()?, call.name == "partition");
            let mark = separator(&mark)?;
            let parts = match if is_first { text.split_once(mark) } else { text.rsplit_once(mark) }
            {
                Some((before, after)) => [before, mark, after],
                None if is_first => [text, "", ""],
                None => ["", "", text],
            };
            pieces(state, this, parts.into_iter()).map(tuple)
        }
        "join" => {
            let (all, mut out) = (call.only()?, String::new());
            if !dialect::is_jinja(state) && !text.is_empty() {
                comparing::ensure_not_text(&all)?;
            }
            for (at, item) in items(state, &all)?.iter().enumerate() {
                out.extend([if at > 0 { text } else { "" }, &inserted(state, this, item)?]);
                make_room(state, out.len())?;
            }
            Ok(like(this, out))
        }
        "format" => braces::formatted(state, this, call.positional, call.named),
        "format_map" => match call.only()? {
            table if matches!(kind(&table), Py::Dict) => {
                braces::formatted(state, this, &[], Some(&table))
            }
            other => Err(unfit("a dict is needed, not", &other)),
        },
        _ => Err(ErrorKind::UnknownMethod.into()),
    }
}

/// Text that goes into safe HTML is escaped.
fn inserted(state: &mut State, whole: &Value, part: &Value) -> Result<String> {
    if whole.is_safe() { escaped(state, part) } else { text_of(part).map(str::to_owned) }
}

fn separator(value: &Value) -> Result<&str> {
    Some(text_of(value)?).filter(|it| !it.is_empty()).ok_or_else(|| wrong("the separator is empty"))
}

fn pieces<'a>(
    state: &mut State,
    whole: &Value,
    all: impl Iterator<Item = &'a str>,
) -> Result<Vec<Value>> {
    let piece = |(at, piece): (usize, &str)| {
        state.consume_fuel(at as u64 % 2)?;
        make_room(state, at * ITEM_BYTES).map(|()| like(whole, piece))
    };
    all.enumerate().map(piece).collect()
}

pub fn stripped<'a>(
    state: &State,
    text: &'a str,
    method: &str,
    among: Option<&Value>,
) -> Result<&'a str> {
    let among = among.map(text_of).transpose()?;
    pay_for_bytes(state, among.map_or(0, str::len))?;
    let among: Option<foldhash::HashSet<char>> = among.map(|among| among.chars().collect());
    let is_dropped = |c| among.as_ref().map_or_else(|| is_space(c), |among| among.contains(&c));
    let text = if method == "rstrip" { text } else { text.trim_start_matches(is_dropped) };
    Ok(if method == "lstrip" { text } else { text.trim_end_matches(is_dropped) })
}

pub fn padded(
    state: &mut State,
    text: &str,
    method: &str,
    width: i128,
    fill: &str,
) -> Result<String> {
    if fill.chars().count() != 1 {
        return Err(wrong("the fill must be one character"));
    }
    let missing = clamped(width).saturating_sub(text.chars().count());
    make_room(state, missing.saturating_mul(fill.len()))?;
    let before = match method {
        "ljust" => 0,
        "rjust" => missing,
        _ => missing / 2 + (missing & clamped(width) & 1),
    };
    Ok([&fill.repeat(before), text, &fill.repeat(missing - before)].concat())
}

fn without_tabs(state: &mut State, text: &str, width: usize) -> Result<String> {
    make_room(state, text.matches('\t').count().saturating_mul(width))?;
    let (mut out, mut column) = (String::new(), 0);
    for c in text.chars() {
        let spaces = || width - usize::checked_rem(column, width).unwrap_or(0);
        let (c, count) = if c == '\t' { (' ', spaces()) } else { (c, 1) };
        out.extend(std::iter::repeat_n(c, count));
        column = if matches!(c, '\n' | '\r') { 0 } else { column + count };
    }
    Ok(out)
}

pub fn replaced(
    state: &mut State,
    text: &str,
    old: &str,
    new: &str,
    count: i128,
) -> Result<String> {
    let count = text.matches(old).take(usize::try_from(count).unwrap_or(usize::MAX)).count();
    make_room(state, count.saturating_mul(new.len()))?;
    Ok(text.replacen(old, new, count))
}

fn search(state: &mut State, text: &str, call: Call) -> Result {
    let [sought, start, end] = call.bind([UNNAMED; 3], 1)?;
    let (mut skipped, mut part) = (0, Some(text));
    if start.stated().or(end.stated()).is_some() {
        let length = text.chars().count();
        let place = |bound: &Given, usual| {
            let Some(at) = bound.stated().map(int_of).transpose()? else { return Ok(usual) };
            Result::Ok(clamped(if at < 0 { at + length as i128 } else { at }))
        };
        let (start, end) = (place(&start, 0)?, place(&end, length)?.min(length));
        (skipped, part) =
            (start, (start <= end).then(|| &text[offset(text, start)..offset(text, end)]));
    }
    if call.name.ends_with("with") {
        let is_tuple = matches!(kind(&sought), Py::Tuple);
        for one in if is_tuple { items(state, &sought)? } else { vec![sought.clone()] } {
            visit(state, &one, 0)?;
            let (one, is_start) = (text_of(&one)?, call.name == "startswith");
            if part.is_some_and(|it| if is_start { it.starts_with(one) } else { it.ends_with(one) })
            {
                return Ok(true.into());
            }
        }
        return Ok(false.into());
    }
    let sought = text_of(&sought)?;
    let before = match call.name {
        "count" => return Ok(part.map_or(0, |part| part.matches(sought).count()).into()),
        "find" | "index" => part.and_then(|part| part.split_once(sought)),
        _ => part.and_then(|part| part.rsplit_once(sought)),
    };
    match before {
        Some((before, _)) => Ok((skipped + before.chars().count()).into()),
        None if call.name.ends_with("find") => Ok((-1).into()),
        None => Err(wrong(format!("`{}` does not find the text", call.name))),
    }
}

fn split(state: &mut State, this: &Value, call: Call) -> Result {
    let [mark, most] = call.bind(["sep", "maxsplit"], 0)?;
    let most = usize::try_from(most.int_or(-1)?).map_or(usize::MAX, |cuts| cuts.saturating_add(1));
    let (text, is_forward) = (text_of(this)?, call.name == "split");
    let mut all = match mark.stated().map(separator).transpose()? {
        Some(mark) if is_forward => pieces(state, this, text.splitn(most, mark))?,
        Some(mark) => pieces(state, this, text.rsplitn(most, mark))?,
        None => {
            let mut rest = text;
            let words = (1..=most).map_while(|number| {
                let whole = if is_forward {
                    rest.trim_start_matches(is_space)
                } else {
                    rest.trim_end_matches(is_space)
                };
                let cut = match is_forward {
                    true => whole.split_once(is_space),
                    false => whole.rsplit_once(is_space).map(|(rest, word)| (word, rest)),
                };
                let word;
                (word, rest) = cut.filter(|_| number < most).unwrap_or((whole, ""));
                Some(word).filter(|word| !word.is_empty())
            });
            pieces(state, this, words)?
        }
    };
    if !is_forward {
        all.reverse();
    }
    Ok(list(all))
}
