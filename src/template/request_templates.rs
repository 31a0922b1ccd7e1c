//! The limit on the templates and conditions that a request brings, before any is compiled.

use super::sandbox::outline;
use super::sandbox::program::as_template;
use crate::config::{Body, Entry, Settings};
use crate::diagnostic::wording::grouped;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::limits;
use crate::origin::Located;
use crate::text::Text;

/// No byte of a template counts as more tokens, so short ones need not be read.
const MOST_TOKENS_PER_BYTE: usize = 16;

pub fn ensure_few_words<'a>(
    entries: impl Iterator<Item = &'a Entry> + Clone,
    labels: &'a [Located<Text>],
    settings: &'a Settings,
) -> Result<()> {
    let of_entries = entries.flat_map(|entry| {
        let template = match &entry.fields.body {
            Some(Body::Content(content)) if entry.is_template() => Some(content),
            _ => None,
        };
        [(template, false), (entry.when(), true), (entry.for_each(), true)]
    });
    let texts = of_entries
        .chain(labels.iter().map(|label| (Some(label), false)))
        .chain(settings.tools.values().map(|tool| (tool.when.as_ref(), true)))
        .filter_map(|(text, is_expression)| Some((text?, is_expression)))
        .filter(|(text, _)| text.origin.source.is_untrusted);
    let bytes: usize = texts.clone().map(|(text, _)| text.len()).sum();
    if bytes <= limits::REQUEST_TEMPLATE_TOKENS / MOST_TOKENS_PER_BYTE {
        return Ok(());
    }
    let mut tokens = 0;
    for (text, is_expression) in texts {
        // A condition is compiled inside a tag, which its own text can close.
        let template = if is_expression { as_template(text) } else { text.value.clone() };
        tokens += outline::count_tokens(&template, limits::REQUEST_TEMPLATE_TOKENS + 1);
        if tokens > limits::REQUEST_TEMPLATE_TOKENS {
            let limit = grouped(limits::REQUEST_TEMPLATE_TOKENS);
            let message = format!(
                "the request's templates have more words and marks than the limit of {limit}"
            );
            return Err(Diagnostic::error(Code::TooLarge, message)
                .at(&text.origin, "this passes it")
                .with_help("move data to a variable, or the template to a file of the workspace"));
        }
    }
    Ok(())
}
