//! One answer for each request.

use jiff::Timestamp;
use serde_json::{Value as Json, json};

use super::question::Question;
use crate::config::{Node, syntax};
use crate::diagnostic::{Code, Diagnostic, Diagnostics, Result};
use crate::limits;
use crate::origin::Source;
use crate::output::{json as output, provider};
use crate::request::Request;
use crate::workspace::Workspace;

pub struct Server {
    pub workspace: Workspace,
}

impl Server {
    /// One line of JSON, with its line break.
    pub fn answer(&mut self, line: Result<String>, now: Timestamp) -> String {
        let (id, outcome) = match line.and_then(|line| parse(&line)) {
            Ok((id, request)) => (id, self.members_for(&request, now)),
            Err(error) => ("null".to_owned(), Err(error.into())),
        };
        let members = outcome
            .unwrap_or_else(|errors| format!("\"error\":{}", described(&errors.first_error())));
        // JSON has line breaks only between its tokens, so taking them out changes no value.
        let answer = format!("{{\"id\":{id},{members}}}").replace(['\n', '\r'], "");
        // Some readers of lines, such as Node's, also break at these two.
        answer.replace('\u{2028}', "\\u2028").replace('\u{2029}', "\\u2029") + "\n"
    }

    /// The inside of a JSON object. It is joined as text, so that a body's numbers keep their digits.
    fn members_for(&mut self, line: &Node, now: Timestamp) -> Result<String, Diagnostics> {
        let mut base = Request::new();
        base.runtime.clock.instant = Some(now);
        let Question { request, provider, body, reloads } = Question::read(line, base)?;
        if reloads {
            return self.reload(line);
        }
        let mut prompt = self.workspace.compile(&request).into_result()?;
        let mut warnings = std::mem::take(&mut prompt.warnings);
        warnings.extend(prompt.emptiness());
        let document = output::prompt(&prompt);
        let mut members: String =
            document.lines().filter(|line| line.starts_with(' ')).map(str::trim_start).collect();
        if let Some(provider) = provider {
            members += ",\"body\":";
            members += &provider::body(provider, &prompt, body, &mut warnings)?;
        }
        let warnings: Json = warnings.iter().map(described).collect();
        Ok(format!("{members},\"warnings\":{warnings}"))
    }

    fn reload(&mut self, line: &Node) -> Result<String, Diagnostics> {
        if line.members().iter().any(|member| !["id", "reload"].contains(&member.name())) {
            let message = "`reload` takes no other key but `id`";
            return Err(Diagnostic::error(Code::ConflictingKeys, message).into());
        }
        self.workspace = self.workspace.reload_checked()?;
        Ok("\"reloaded\":true".to_owned())
    }
}

/// The `id` as it was written, and the whole request.
fn parse(line: &str) -> Result<(String, Node)> {
    let text = line.trim_start_matches('\u{feff}').to_owned();
    let mut source = Source::new("the request".to_owned(), None, text.into());
    source.is_untrusted = true;
    let request = syntax::json::parse(&std::sync::Arc::new(source).whole())?;
    let id = request.get("id").map_or("null", |id| id.origin.written()).to_owned();
    if id.len() > limits::REQUEST_NAME_BYTES {
        let message = format!("`id` is over the limit of {} bytes", limits::REQUEST_NAME_BYTES);
        return Err(Diagnostic::error(Code::TooLarge, message));
    }
    Ok((id, request))
}

fn described(fault: &Diagnostic) -> Json {
    let source =
        fault.location().map(|at| json!({ "path": at.path, "line": at.line, "column": at.column }));
    json!({ "code": fault.code(), "message": fault.message(), "help": fault.help(), "source": source })
}
