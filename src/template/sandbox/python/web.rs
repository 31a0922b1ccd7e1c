//! Jinja2's filters for HTML and addresses.

use minijinja::{State, Value};
use pulldown_cmark::{Event, Parser};

use super::arguments::Call;
use super::kinds::*;
use super::letters::is_space;
use super::printing::{escaped, str};
use crate::diagnostic::wording::quoted;

/// No entity that may lack its semicolon has a longer name.
const LONGEST_BARE_ENTITY: usize = 6;

pub fn escape(state: &mut State, call: Call) -> Result {
    let value = call.only()?;
    let value = if call.name == "forceescape" { str(state, &value)?.into() } else { value };
    escaped(state, &value).map(Value::from_safe_string)
}

pub fn safe(state: &mut State, call: Call) -> Result {
    Ok(Value::from_safe_string(str(state, &call.only()?)?.into_owned()))
}

pub fn xml_attributes(state: &mut State, call: Call) -> Result {
    let [table, leads_with_space] = call.bind(["d", "autospace"], 1)?;
    let mut out = String::new();
    for (key, item) in pairs(state, &table)? {
        if item.is_none() || is_missing(&item) {
            continue;
        } else if text_of(&key)?.contains(|c| matches!(c, ' ' | '\t'..='\r' | '/' | '>' | '=')) {
            return Err(wrong(format!("{} is no name for an attribute", quoted(text_of(&key)?))));
        }
        out += &format!(" {}=\"{}\"", escaped(state, &key)?, escaped(state, &item)?);
        make_room(state, out.len())?;
    }
    Ok(if leads_with_space.flag_or(true)? { &out } else { out.trim_start_matches(' ') }.into())
}

pub fn url_encode(state: &mut State, call: Call) -> Result {
    let value = call.only()?;
    if value.as_str().is_some() || !is_iterable(&value) {
        return percent_encoded(state, &value, false).map(Value::from);
    }
    let mut out = String::new();
    for (key, item) in if is_missing(&value) { Vec::new() } else { pairs_in(state, &value)? } {
        out += if out.is_empty() { "" } else { "&" };
        out += &format!(
            "{}={}",
            percent_encoded(state, &key, true)?,
            percent_encoded(state, &item, true)?
        );
        make_room(state, out.len())?;
    }
    Ok(out.into())
}

fn percent_encoded(state: &mut State, value: &Value, is_in_query: bool) -> Result<String> {
    let (text, mut out) = (str(state, value)?, String::new());
    pay_for_bytes(state, 8 * text.len())?;
    for byte in text.bytes() {
        match byte {
            b' ' if is_in_query => out.push('+'),
            b'/' if !is_in_query => out.push('/'),
            _ if byte.is_ascii_alphanumeric() || b"_.-~".contains(&byte) => out.push(byte.into()),
            _ => out += &format!("%{byte:02X}"),
        }
    }
    Ok(out)
}

pub fn strip_tags(state: &mut State, call: Call) -> Result {
    let value = call.only()?;
    let text = str(state, &value)?;
    let (mut plain, mut rest) = (String::new(), &*text);
    while let Some(start) = rest.find('<') {
        let (opening, closing) =
            if rest[start..].starts_with("<!--") { ("<!--", "-->") } else { ("<", ">") };
        let Some((_, after)) = rest[start + opening.len()..].split_once(closing) else { break };
        (plain, rest) = (plain + &rest[..start], after);
    }
    plain += rest;
    let words = String::from_iter(
        plain.split(is_space).filter(|word| !word.is_empty()).flat_map(|word| [" ", word]),
    );
    let mut parts = words.trim_start_matches(' ').split('&');
    let mut out = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        state.consume_fuel(32)?;
        let (text, used) = entity(part)?.unwrap_or(("&".to_owned(), 0));
        out.extend([&text, &part[used..]]);
    }
    Ok(out.into())
}

/// What the entity at the start of `after`, which follows a `&`, stands for, and its length.
fn entity(after: &str) -> Result<Option<(String, usize)>> {
    let (skipped, base) = match after.as_bytes() {
        [b'#', b'x' | b'X', ..] => (2, 16),
        [b'#', ..] => (1, 10),
        _ => (0, 36),
    };
    let end = skipped + after[skipped..].chars().take_while(|c| c.is_digit(base)).count();
    let (name, is_closed) = (&after[skipped..end], after[end..].starts_with(';'));
    let odd = || {
        unsupported(
            format!("the entity {}", quoted(&format!("&{}", &after[..end]))),
            "write the character itself",
        )
    };
    if name.is_empty() {
        return Ok(None);
    } else if skipped > 0 {
        let is_usual =
            |c: &char| (!c.is_control() || "\t\n\r".contains(*c)) && *c as u32 & 0xffff < 0xfdd0;
        let character =
            u32::from_str_radix(name, base).ok().and_then(char::from_u32).filter(is_usual);
        return Ok(Some((character.ok_or_else(odd)?.into(), end + usize::from(is_closed))));
    } else if is_closed && let Some(text) = named(name) {
        return Ok(Some((text, end + 1)));
    }
    // Some of those for Latin-1 need no semicolon, even ahead of more letters.
    for name in (2..=end.min(LONGEST_BARE_ENTITY)).rev().map(|end| &name[..end]) {
        match named(name).filter(|text| text.chars().all(|c| c <= 'ÿ')) {
            Some(text) if ["amp", "lt", "gt", "quot", "nbsp", "copy"].contains(&name) => {
                return Ok(Some((text, name.len())));
            }
            Some(text) if !text.is_ascii() || "&<>\"".contains(&text) => return Err(odd()),
            _ => {}
        }
    }
    Ok(None)
}

/// Markdown has the same entities.
fn named(name: &str) -> Option<String> {
    let written = format!("&{name};");
    let texts = Parser::new(&written).filter_map(|event| {
        if let Event::Text(text) = event { Some(text.into_string()) } else { None }
    });
    Some(String::from_iter(texts)).filter(|text| *text != written)
}
