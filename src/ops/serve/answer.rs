//! Writing one answer: a line of JSON, within its limit, with no copy on the way.

use std::io::{self, Write};

use serde::Serialize;
use serde_json::json;
use serde_json::ser::{Formatter, Serializer};

use crate::bounded::Bounded;
use crate::compose::Prompt;
use crate::diagnostic::wording::drives_terminal;
use crate::diagnostic::{Code, Diagnostic, Diagnostics, Result};
use crate::limits;
use crate::output::json::record;
use crate::output::provider::{self, Provider};
use crate::syntax::Node;

/// `id` is JSON text, here and below.
pub(super) fn of_prompt(
    id: &str,
    prompt: &Prompt,
    tokens: Option<usize>,
    body: Option<(Provider, Option<&Node>)>,
    mut warnings: Diagnostics,
) -> Result<String> {
    let mut answer = Answer::to(id)?;
    let mut writer = Serializer::with_formatter(&mut answer.0, Members { depth: 0 });
    record(prompt).serialize(&mut writer).map_err(|_| too_large())?;
    if let Some(tokens) = tokens {
        answer.add(&format!(",\"tokens\":{tokens}"))?;
    }
    if let Some((provider, request)) = body {
        // A body is put together from copies, so one that cannot fit is not begun.
        if prompt.texts().map(escaped_size).sum::<usize>() > answer.0.room() {
            return Err(too_large());
        }
        answer.add(",\"body\":")?;
        answer.add(&provider::body(provider, prompt, request, &mut warnings)?)?;
    }
    answer.add(",\"warnings\":[")?;
    for (index, warning) in warnings.iter().enumerate() {
        answer.add(if index == 0 { "" } else { "," })?;
        answer.add(&json!(warning).to_string())?;
    }
    answer.add("]")?;
    answer.end()
}

pub(super) fn of_members(id: &str, members: &str) -> Result<String> {
    let mut answer = Answer::to(id)?;
    answer.add(members)?;
    answer.end()
}

/// `error` is the first of `errors`.
pub(super) fn of_errors(id: &str, found: &Diagnostics) -> String {
    let written = |found: &Diagnostics| {
        let all =
            Vec::from_iter(found.iter().filter(|one| one.is_error()).take(limits::REQUEST_ERRORS));
        of_members(
            id,
            &format!("\"error\":{},\"errors\":{}", json!(found.first_error()), json!(all)),
        )
    };
    written(found).or_else(|_| written(&too_large().into())).unwrap_or_default()
}

struct Answer(Bounded);

impl Answer {
    fn to(id: &str) -> Result<Self> {
        let mut answer = Answer(Bounded::new(limits::ANSWER_BYTES));
        answer.add(&format!("{{\"id\":{id},")).map(|()| answer)
    }

    /// JSON has line breaks only between its tokens, so taking them out changes no value.
    fn add(&mut self, json: &str) -> Result<()> {
        let mut lines = json.split(['\n', '\r']);
        let written = lines.try_for_each(|line| write_escaping(&mut self.0, line, ends_line));
        written.map_err(|_| too_large())
    }

    fn end(mut self) -> Result<String> {
        self.0.write_all(b"}\n").map_err(|_| too_large())?;
        Ok(self.0.into_text())
    }
}

/// Writes the members of an object without its braces, spelt as in `render --format json`.
struct Members {
    depth: usize,
}

impl Formatter for Members {
    fn begin_object<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        self.depth += 1;
        if self.depth > 1 { out.write_all(b"{") } else { Ok(()) }
    }

    fn end_object<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        self.depth -= 1;
        if self.depth > 0 { out.write_all(b"}") } else { Ok(()) }
    }

    fn begin_object_value<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        out.write_all(b": ")
    }

    fn write_string_fragment<W: ?Sized + Write>(
        &mut self,
        out: &mut W,
        text: &str,
    ) -> io::Result<()> {
        write_escaping(out, text, |character| drives_terminal(character) || ends_line(character))
    }
}

/// Some readers of lines, such as Node's, also break at these two.
fn ends_line(character: char) -> bool {
    matches!(character, '\u{2028}' | '\u{2029}')
}

fn write_escaping<W: ?Sized + Write>(
    out: &mut W,
    text: &str,
    is_escaped: impl Fn(char) -> bool,
) -> io::Result<()> {
    let mut written = 0;
    for (at, character) in text.char_indices().filter(|(_, character)| is_escaped(*character)) {
        out.write_all(&text.as_bytes()[written..at])?;
        write!(out, "\\u{:04x}", u32::from(character))?;
        written = at + character.len_utf8();
    }
    out.write_all(&text.as_bytes()[written..])
}

/// The size of a text as a JSON string.
fn escaped_size(text: &str) -> usize {
    let size = |byte| match byte {
        b'"' | b'\\' | b'\n' | b'\r' | b'\t' | 0x08 | 0x0c => 2,
        ..b' ' => 6,
        _ => 1,
    };
    text.bytes().map(size).sum()
}

fn too_large() -> Diagnostic {
    let limit = limits::in_mib(limits::ANSWER_BYTES);
    Diagnostic::error(Code::TooLarge, format!("the answer is over the limit of {limit}"))
        .with_help("send fewer or shorter values, or use `promptc render`")
}
