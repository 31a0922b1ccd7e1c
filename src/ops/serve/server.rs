//! One answer for each request.

use std::io::{self, BufRead, Read};
use std::time::SystemTime;

use serde::Deserialize;
use serde_json::value::RawValue;

use super::answer;
use crate::compose::Tokenizer;
use crate::diagnostic::wording::grouped;
use crate::diagnostic::{Code, Diagnostic, Diagnostics, Result};
use crate::limits;
use crate::origin::Source;
use crate::output::provider::Provider;
use crate::request::{REQUEST_FIELDS, Request, unknown_field};
use crate::syntax::{self, Member, Node, Value};
use crate::template::Destination;
use crate::workspace::Workspace;

/// The keys of a line, besides the fields of its request.
const OWN_KEYS: [&str; 4] = ["id", "format", "request", "reload"];

/// Answers requests that come as lines of JSON, as `promptc serve` does.
#[derive(Debug)]
pub struct Server {
    workspace: Workspace,
}

impl Server {
    /// A request to reload replaces the workspace.
    pub fn new(workspace: Workspace) -> Self {
        Server { workspace }
    }

    /// Reads one line, and gives its answer: one line of JSON, with its line break. `None` at the
    /// end of the input. `now` is asked once the line has come.
    pub fn answer_next(
        &mut self,
        input: &mut impl BufRead,
        now: impl FnOnce() -> SystemTime,
    ) -> io::Result<Option<String>> {
        Ok(next_line(input)?.map(|line| self.answer(line, now())))
    }

    fn answer(&mut self, line: Result<Vec<u8>>, now: SystemTime) -> String {
        let (id, request) = match line.and_then(parse) {
            Ok(parsed) => parsed,
            Err(error) => return answer::of_errors("null", &error.into()),
        };
        let outcome =
            request.map_err(Diagnostics::from).and_then(|line| self.answer_to(&id, line, now));
        outcome.unwrap_or_else(|errors| answer::of_errors(&id, &errors))
    }

    fn answer_to(&mut self, id: &str, line: Node, now: SystemTime) -> Result<String, Diagnostics> {
        let (mut request, mut provider, mut body, mut reloads) =
            (Request::new().now(now), None, None, false);
        request.runtime.destination = Destination::Answer;
        let is_reload_alone =
            line.table("a request")?.iter().all(|member| ["id", "reload"].contains(&member.name()));
        let Value::Table(members) = line.value else { return Ok(String::new()) };
        for Member { key, node } in members {
            match key.as_str() {
                name if REQUEST_FIELDS.contains(&name) => request = request.with_field(name, node),
                name if !OWN_KEYS.contains(&name) => {
                    return Err(
                        unknown_field(name, &[&OWN_KEYS[..], &REQUEST_FIELDS].concat()).into()
                    );
                }
                _ if node.is_null() => {}
                "format" => provider = Provider::of_format(&node.text("`format`")?)?,
                "request" => body = Some(node),
                "reload" => match node.value {
                    Value::Bool(truth) => reloads = truth,
                    _ => return Err(node.mismatch("`reload`", "true or false").into()),
                },
                _ => {}
            }
        }
        if reloads && !is_reload_alone {
            return Err(Diagnostic::error(
                Code::ConflictingKeys,
                "`reload` takes no other key but `id`",
            )
            .into());
        } else if reloads {
            self.workspace = self.workspace.reload()?;
            return Ok(answer::of_members(id, "\"reloaded\":true")?);
        } else if body.is_some() && provider.is_none() {
            return Err(
                Diagnostic::error(Code::Usage, "`request` needs a provider's `format`").into()
            );
        }
        request.faults.stop_on_error()?;
        let mut prompt = self.workspace.compile(&request).into_result()?;
        let has_budget =
            request.runtime.max_tokens.is_some() || prompt.settings.token_budget.is_some();
        drop(request);
        let tokens = has_budget.then(|| prompt.texts().map(|text| Tokenizer.count(text)).sum());
        let mut warnings = std::mem::take(&mut prompt.warnings);
        warnings.extend(prompt.emptiness());
        Ok(answer::of_prompt(
            id,
            &prompt,
            tokens,
            provider.map(|provider| (provider, body.as_ref())),
            warnings,
        )?)
    }
}

/// The `id` as it was written, and the whole request. One with a bad value still has its `id`.
fn parse(mut line: Vec<u8>) -> Result<(String, Result<Node>)> {
    while line.starts_with("\u{feff}".as_bytes()) {
        line.drain(..'\u{feff}'.len_utf8());
    }
    let (id, request) = match String::from_utf8(line) {
        Ok(line) => parse_text(line),
        Err(error) => {
            let fault = Diagnostic::error(Code::InvalidEncoding, "the request is not UTF-8");
            (id_alone(error.as_bytes()), Err(fault))
        }
    };
    let id = id.unwrap_or_else(|| "null".to_owned());
    if id.len() > limits::REQUEST_NAME_BYTES {
        let message = format!("`id` is over the limit of {} bytes", limits::REQUEST_NAME_BYTES);
        return Err(Diagnostic::error(Code::TooLarge, message));
    }
    Ok((id, request))
}

fn parse_text(line: String) -> (Option<String>, Result<Node>) {
    let mut source = Source::new("the request".to_owned(), None, line.into());
    source.is_untrusted = true;
    let whole = std::sync::Arc::new(source).whole();
    let (text, most) = (whole.written(), limits::REQUEST_VALUES);
    let request = match text.len() > most && syntax::json::count_values(text) > most {
        true => Err(too_many_values()),
        false => syntax::json::parse(&whole),
    };
    match &request {
        Ok(node) => (node.get("id").map(|id| id.origin.written().to_owned()), request),
        Err(_) => (id_alone(text.as_bytes()), request),
    }
}

/// Passes over the other values without building them, whatever their strings hold.
fn id_alone(line: &[u8]) -> Option<String> {
    #[derive(Deserialize)]
    struct Line<'a> {
        #[serde(borrow)]
        id: &'a RawValue,
    }
    // Each byte keeps its place, so that the `id` can be taken from the line itself.
    let mut is_escaped = false;
    let harmless = |&byte: &u8| {
        let was_escaped = is_escaped;
        is_escaped = byte == b'\\' && !was_escaped;
        let is_plain = byte.is_ascii_graphic() && !was_escaped && !is_escaped;
        if is_plain { char::from(byte) } else { ' ' }
    };
    let plain: String = line.iter().map(harmless).collect();
    let id = serde_json::from_str::<Line<'_>>(&plain).ok()?.id.get();
    let start = id.as_ptr().addr() - plain.as_ptr().addr();
    let id = serde_json::from_slice::<&RawValue>(line.get(start..start + id.len())?).ok()?;
    plain.trim_start().starts_with('{').then(|| id.get().to_owned())
}

fn too_many_values() -> Diagnostic {
    let limit = grouped(limits::REQUEST_VALUES);
    let message = format!("the request holds more values and keys than the limit of {limit}");
    Diagnostic::error(Code::TooLarge, message)
        .with_help("send only the fields that templates use, or send data as one string")
}

/// `None` at the end of the input. A line over the limit is passed over, and never held whole.
fn next_line(input: &mut impl BufRead) -> io::Result<Option<Result<Vec<u8>>>> {
    let mut bytes = Vec::new();
    if input.by_ref().take(limits::REQUEST_BYTES as u64 + 1).read_until(b'\n', &mut bytes)? == 0 {
        return Ok(None);
    }
    bytes.pop_if(|last| *last == b'\n');
    if bytes.len() > limits::REQUEST_BYTES {
        input.skip_until(b'\n')?;
        let limit = limits::in_mib(limits::REQUEST_BYTES);
        let message = format!("the request is over the limit of {limit}");
        let help = "send less, or keep large texts in files of the workspace";
        return Ok(Some(Err(Diagnostic::error(Code::TooLarge, message).with_help(help))));
    }
    Ok(Some(Ok(bytes)))
}
