//! TOML: from the `toml` crate's table, which keeps every span, to a `Node`.

use std::ops::Range;
use std::sync::Arc;

use serde_json::Number;
use toml::Spanned;
use toml::de::{DeTable, DeValue, Error};
use toml_parser::lexer::TokenKind;

use super::node::{malformed, too_deep};
use super::{Member, Node, Value};
use crate::diagnostic::{Diagnostic, Result};
use crate::limits;
use crate::order::Order;
use crate::origin::Source;

/// The values of top-level keys that are `unused` are checked, but not built. `is_a_guess` says
/// that the file's name gives no format, which is then the likeliest cause of an error.
pub(super) fn parse(
    source: &Arc<Source>,
    unused: fn(&str) -> bool,
    is_a_guess: bool,
) -> Result<Node> {
    if let Some(span) = far_too_deep(&source.text) {
        return Err(too_deep(&source.at(span)));
    }
    let table =
        DeTable::parse(&source.text).map_err(|error| invalid(source, &error, is_a_guess))?;
    let members = members(source, table.into_inner(), 0, unused)?;
    Ok(Node { origin: source.at(0..0), value: Value::Table(members) })
}

/// The crate limits brackets and dotted keys each alone. Together they nest thousands of levels, and
/// merely dropping such a table can overflow the stack. `convert` applies the exact limit.
fn far_too_deep(text: &str) -> Option<Range<usize>> {
    memchr::memchr(b'{', text.as_bytes())?;
    // The dots since the last `=` or the like, those of the keys that lead here, and those that led
    // to each open brace.
    let (mut dots, mut depth, mut at_braces) = (0, 0, Vec::new());
    for token in toml_parser::Source::new(text).lex() {
        match token.kind() {
            TokenKind::Dot => dots += 1,
            TokenKind::Equals => depth = at_braces.last().unwrap_or(&0) + std::mem::take(&mut dots),
            TokenKind::Comma | TokenKind::Newline => dots = 0,
            TokenKind::LeftCurlyBracket if depth > 2 * limits::NESTING => {
                return Some(token.span().start()..token.span().end());
            }
            TokenKind::LeftCurlyBracket => at_braces.push(depth),
            TokenKind::RightCurlyBracket => depth = at_braces.pop().unwrap_or_default(),
            _ => {}
        }
    }
    None
}

fn members(
    source: &Arc<Source>,
    table: DeTable<'_>,
    depth: usize,
    unused: fn(&str) -> bool,
) -> Result<Vec<Member>> {
    let mut members = Vec::with_capacity(table.len());
    for (key, value) in table {
        let key = source.at(key.span()).holding(source.text.adopt(key.into_inner()));
        let node = if unused(&key) {
            Node { origin: key.origin.clone(), value: Value::Null }
        } else {
            convert(source, value, depth + 1)?
        };
        members.push(Member { key, node });
    }
    // The crate sorts keys by name. A table stands where its own header is, even if a header above
    // has implied it.
    members.order_by_key(|member| member.key.origin.span.start);
    Ok(members)
}

fn convert(source: &Arc<Source>, value: Spanned<DeValue<'_>>, depth: usize) -> Result<Node> {
    let origin = source.at(value.span());

    if depth > limits::NESTING {
        return Err(too_deep(&origin));
    }
    // Dates, and numbers that JSON cannot hold, stay as written.
    let number_or_text = |number: Option<Number>| {
        number.map_or_else(|| Value::Text(source.text.share(origin.written())), Value::Number)
    };
    let value = match value.into_inner() {
        DeValue::String(string) => Value::Text(source.text.adopt(string)),
        DeValue::Boolean(truth) => Value::Bool(truth),
        DeValue::Integer(integer) => number_or_text(
            i64::from_str_radix(integer.as_str(), integer.radix()).ok().map(Number::from),
        ),
        DeValue::Float(float) => {
            number_or_text(float.as_str().parse().ok().and_then(Number::from_f64))
        }
        DeValue::Datetime(_) => number_or_text(None),
        DeValue::Array(array) => {
            let mut items = Vec::with_capacity(array.len());
            for item in array {
                items.push(convert(source, item, depth + 1)?);
            }
            Value::List(items)
        }
        DeValue::Table(table) => Value::Table(members(source, table, depth, |_| false)?),
    };
    Ok(Node { origin, value })
}

/// The crate's errors have no kinds, so their words tell them apart. The tests below hold it to them.
fn invalid(source: &Arc<Source>, error: &Error, is_a_guess: bool) -> Diagnostic {
    let (cause, span) = (error.message(), error.span().unwrap_or_default());
    if cause.contains("recursion") {
        return too_deep(&source.at(span));
    }
    let failure = malformed("TOML", cause, &source.at(span.clone()));
    if is_a_guess {
        failure.with_help(
            "with no known extension it is read as TOML; for text, use .md or .txt, or `assistant.system_prompts+=…`",
        )
    } else if cause == "duplicate key" {
        failure.with_help("state each key once; several entries each take a [[double]] header")
    } else if is_bad_escape(cause, &source.text, span) {
        failure.with_help("write a backslash as \\\\, or use a literal string: '…' or '''…'''")
    } else {
        failure
    }
}

/// Whether the parser missed the letter after a backslash, or a digit after such a letter.
fn is_bad_escape(cause: &str, text: &str, span: Range<usize>) -> bool {
    let (before, after) = text.split_at_checked(span.start).unwrap_or_default();
    let is_digit = |character: char| character.is_ascii_hexdigit();
    let before_digits = before.trim_end_matches(is_digit);
    let lacks_digit = cause.contains("hexadecimal")
        && !after.starts_with(is_digit)
        && ["\\x", "\\u", "\\U"].iter().any(|start| before_digits.ends_with(start));
    lacks_digit || cause.contains("`u`")
}

#[cfg(test)]
mod tests {
    use super::{Diagnostic, Source, parse};
    use crate::diagnostic::Code;

    fn fault(text: &str) -> Option<Diagnostic> {
        parse(&Source::argument("a.toml", text), |_| true, false).err()
    }

    #[test]
    fn keys_keep_their_order_and_values_their_spelling() {
        let text = "z = 0x10\nd = 2026-01-31\n[b.c]\nn = nan\n[a]\n[b]\ns = \"x\\ty\"";
        let node = parse(&Source::argument("a.toml", text), |_| false, false).ok();
        assert_eq!(
            node.map(|node| node.to_json().to_string()).as_deref(),
            Some(r#"{"z":16,"d":"2026-01-31","a":{},"b":{"c":{"n":"nan"},"s":"x\ty"}}"#)
        );
    }

    #[test]
    fn dots_side_by_side_are_not_nesting() {
        let text = format!("a = [{}]", "1.5, { b.c = 1.5, d.e = {} },".repeat(500));
        assert!(fault(&text).is_none());
    }

    #[test]
    fn a_repeated_key_is_shown_where_it_is_repeated() {
        let told = fault("a = 1\na = 2")
            .map(|error| (error.places[0].origin.span.clone(), error.help.is_some()));
        assert_eq!(told, Some((6..7, true)));
    }

    #[test]
    fn only_a_bad_escape_gets_the_hint_about_backslashes() {
        let has_hint = |text: &str| {
            let help = fault(text).and_then(|error| error.help);
            help.is_some_and(|help| help.contains("backslash"))
        };
        for text in [r#"a = "C:\data""#, r#"a = "C:\Users""#, r#"a = "\u12""#, r#""\x" = 1"#] {
            assert!(has_hint(text), "{text}");
        }
        for text in [r#"a = "\ud800""#, r#"a = "open"#, "a = \"\\\\\u{1}\"", r"a = C:\u", r"\u"] {
            assert!(!has_hint(text), "{text}");
        }
    }

    #[test]
    fn deep_nesting_is_refused_under_an_unused_key() {
        let brackets = format!("a = {}{}", "[".repeat(81), "]".repeat(81));
        let dotted = [80, 81, 82, 500].map(|dots| format!("{}a = 1", "a.".repeat(dots)));
        let key = "a.".repeat(78);
        let both = format!("a = {}1{}", format!("{{{key}a=").repeat(79), "}".repeat(79));
        for text in dotted.into_iter().chain([brackets, both, format!("a = {}", "{a=".repeat(500))])
        {
            let code = fault(&text).map(|error| error.code);
            assert_eq!(code, Some(Code::TooDeep));
        }
    }
}
