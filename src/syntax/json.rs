//! JSON. serde_json parses, but gives no spans; a cursor that follows it supplies them.

use std::cell::Cell;
use std::fmt;

use foldhash::HashSet;
use serde::Deserialize;
use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

use super::node::{malformed, too_deep};
use super::{Member, Node, Value};
use crate::diagnostic::wording::quoted;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::limits;
use crate::origin::Origin;

/// Parses the text under `region`.
pub fn parse(region: &Origin) -> Result<Node> {
    let cursor = JsonCursor {
        region,
        at: Cell::new(region.span.start),
        fault: Cell::new(None),
        bad_string: Cell::new(None),
    };
    let mut parser = serde_json::Deserializer::from_str(region.written());
    let parsed = NextValue { cursor: &cursor, depth: 0 }.deserialize(&mut parser);
    parsed.and_then(|node| parser.end().map(|()| node)).map_err(|error| {
        let fault = cursor.fault.take().unwrap_or_else(|| invalid(region, &error));
        match cursor.bad_string.take().as_deref().map(|path| path.trim_start_matches('.')) {
            None | Some("") => fault,
            Some(path) => fault.with_help(format!(
                "{} holds half of a character, as when text is cut inside an emoji",
                quoted(path)
            )),
        }
    })
}

/// Parses into a type of serde's, for where no origins are needed.
pub fn parse_as<'a, T: Deserialize<'a>>(region: &'a Origin) -> Result<T> {
    serde_json::from_str(region.written()).map_err(|error| invalid(region, &error))
}

/// How many values and keys the text holds, found without building any.
pub fn count_values(json: &str) -> usize {
    let (mut count, mut previous, mut rest) = (1, b' ', json.as_bytes());
    while let [byte, after @ ..] = rest {
        rest = after;
        match (previous, *byte) {
            (_, b' ' | b'\t' | b'\r' | b'\n') => continue,
            (_, b'"') => rest = after_string(rest),
            (b'[', b']') | (b'{', b'}') => count -= 1,
            (_, b'[' | b'{' | b',' | b':') => count += 1,
            _ => {}
        }
        previous = *byte;
    }
    count
}

/// `rest` starts inside a string.
fn after_string(mut rest: &[u8]) -> &[u8] {
    while let Some(at) = memchr::memchr2(b'"', b'\\', rest) {
        if rest[at] == b'"' {
            return &rest[at + 1..];
        }
        rest = rest.get(at + 2..).unwrap_or_default();
    }
    &[]
}

fn invalid(region: &Origin, error: &serde_json::Error) -> Diagnostic {
    let lines_before = region.written().split_inclusive('\n').take(error.line().saturating_sub(1));
    let line_start = region.span.start + lines_before.map(str::len).sum::<usize>();
    let at = line_start + error.column().saturating_sub(1);
    let said = error.to_string();
    let place = format!(" at line {} column {}", error.line(), error.column());
    let origin = region.source.at(at..at + 1);
    let failure = malformed("JSON", said.strip_suffix(&place).unwrap_or(&said), &origin);
    let bytes = region.source.text.as_bytes();
    let up_to = |end: usize| bytes.get(region.span.start..end.min(region.span.end)).unwrap_or(&[]);
    match origin.written() {
        "/" | "#" => failure.with_help("JSON has no comments; TOML and YAML do"),
        _ if !error.is_syntax() => failure,
        // The parser stops on a control character, or just before it.
        _ if ends_at_control_character(up_to(line_start + error.column() + 1)) => {
            failure.with_help("write a line break as \\n")
        }
        bracket @ ("]" | "}") if has_trailing_comma(up_to(at), bracket) => {
            failure.with_help("remove the last comma")
        }
        _ => failure,
    }
}

/// Whether it is JSON, or the start of some.
fn is_sound_so_far(json: &[u8]) -> bool {
    serde_json::from_slice::<de::IgnoredAny>(json).err().is_none_or(|error| error.is_eof())
}

fn has_trailing_comma(before: &[u8], bracket: &str) -> bool {
    let without_comma = before.trim_ascii_end().strip_suffix(b",");
    without_comma.is_some_and(|json| is_sound_so_far(&[json, bracket.as_bytes()].concat()))
}

/// Whether the first fault is a control character inside a string.
fn ends_at_control_character(json: &[u8]) -> bool {
    let (mut in_string, mut escaped) = (false, false);
    for (at, &byte) in json.iter().enumerate() {
        match byte {
            _ if escaped => escaped = false,
            b'\\' => escaped = in_string,
            b'"' => in_string = !in_string,
            ..b' ' if in_string => return is_sound_so_far(&json[..at]),
            _ => {}
        }
    }
    false
}

struct JsonCursor<'a> {
    region: &'a Origin,
    /// The end of the last token that the parser took.
    at: Cell<usize>,
    fault: Cell<Option<Diagnostic>>,
    /// The path to a string that cannot be decoded. It grows as the parser gives up.
    bad_string: Cell<Option<String>>,
}

impl JsonCursor<'_> {
    /// The start and first byte of the next value or bracket.
    fn peek(&self) -> (usize, Option<u8>) {
        let rest = self.region.source.text.as_bytes().get(self.at.get()..).unwrap_or_default();
        let gap = rest.iter().take_while(|byte| b" \t\r\n,:".contains(byte)).count();
        (self.at.get() + gap, rest.get(gap).copied())
    }

    fn fail<E: de::Error>(&self, fault: Diagnostic) -> E {
        self.fault.set(Some(fault));
        E::custom("see the cursor's fault")
    }

    fn note_step(&self, step: fmt::Arguments<'_>) {
        self.bad_string.set(self.bad_string.take().map(|path| format!("{step}{path}")));
    }

    fn scalar<E: de::Error>(&self, raw: &RawValue) -> Result<Node, E> {
        let (source, written) = (&self.region.source, raw.get());
        let origin = source.at_part(written);
        self.at.set(origin.span.end);
        let value = match written.as_bytes().first() {
            Some(b'n') => Value::Null,
            Some(b't' | b'f') => Value::Bool(written == "true"),
            Some(b'"') if !written.contains('\\') => {
                Value::Text(source.text.share(&written[1..written.len() - 1]))
            }
            Some(b'"') => {
                let text = parse_as::<String>(&origin).map_err(|fault| {
                    self.bad_string.set(Some(String::new()));
                    self.fail(fault)
                });
                Value::Text(text?.into())
            }
            _ if written == "-0" => Value::Number(0.into()),
            // An integer too long for 64 bits keeps its digits, as text.
            _ => match written.parse::<serde_json::Number>() {
                Ok(number) if !number.is_f64() || written.contains(['.', 'e', 'E']) => {
                    Value::Number(number)
                }
                _ => Value::Text(source.text.share(written)),
            },
        };
        Ok(Node { origin, value })
    }
}

/// The next value in the text.
#[derive(Clone, Copy)]
struct NextValue<'a> {
    cursor: &'a JsonCursor<'a>,
    depth: usize,
}

impl<'de> DeserializeSeed<'de> for NextValue<'_> {
    type Value = Node;

    fn deserialize<D: Deserializer<'de>>(self, parser: D) -> Result<Node, D::Error> {
        let NextValue { cursor, depth } = self;
        let source = &cursor.region.source;
        let (start, Some(b'{' | b'[')) = cursor.peek() else {
            return cursor.scalar(<&RawValue>::deserialize(parser)?);
        };
        if depth >= limits::NESTING {
            return Err(cursor.fail(too_deep(&source.at(start..start + 1))));
        }
        cursor.at.set(start + 1);
        let value = parser.deserialize_any(NextValue { cursor, depth: depth + 1 })?;
        cursor.at.set(cursor.peek().0 + 1);
        Ok(Node { origin: source.at(start..cursor.at.get()), value })
    }
}

impl<'de> Visitor<'de> for NextValue<'_> {
    type Value = Value;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("an object or an array")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut array: A) -> Result<Value, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = array
            .next_element_seed(self)
            .inspect_err(|_| self.cursor.note_step(format_args!("[{}]", items.len())))?
        {
            items.push(item);
        }
        items.shrink_to_fit();
        Ok(Value::List(items))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut object: A) -> Result<Value, A::Error> {
        let mut members = Vec::new();
        let mut seen = HashSet::default();
        while let Some(raw) = object.next_key::<&RawValue>()? {
            let key = self.cursor.scalar(raw)?.text("a key").map_err(|e| self.cursor.fail(e))?;
            if !seen.insert(key.value.clone()) {
                let twice = Diagnostic::error(
                    Code::InvalidSyntax,
                    format!("the key {} is stated twice", quoted(&key)),
                )
                .at(&key.origin, "this would hide the first")
                .with_help("keep one, or merge the two");
                return Err(self.cursor.fail(twice));
            }
            let node = object.next_value_seed(self);
            let node =
                node.inspect_err(|_| self.cursor.note_step(format_args!(".{}", key.value)))?;
            members.push(Member { key, node });
        }
        members.shrink_to_fit();
        Ok(Value::Table(members))
    }
}

#[cfg(test)]
mod tests {
    use crate::origin::Source;

    #[test]
    fn values_and_keys_are_counted_and_text_is_not() {
        for (json, count) in
            [("1", 1), ("[ ]", 1), ("[1, [2], {}]", 5), (r#"{"a,\":[": "\\", "b": [""]}"#, 6)]
        {
            assert_eq!(super::count_values(json), count, "{json}");
        }
    }

    #[test]
    fn the_help_fits_the_fault() {
        let (comma, line_break) =
            (Some("remove the last comma"), Some("write a line break as \\n"));
        for (json, help) in [
            ("[1,\n]", comma),
            ("{\"a\": 1, }", comma),
            ("[1,}", None),
            ("[\"a,]", None),
            ("[\"a\\\"\nb\"]", line_break),
            ("{\"a\tb\": 1}", line_break),
            ("[1 \"\n]", None),
        ] {
            let error = super::parse(&Source::argument("test", json).whole()).err();
            assert_eq!(error.as_ref().map(|error| error.help()), Some(help), "{json}");
        }
    }
}
