//! The errors that every format shares.

use crate::diagnostic::{Code, Diagnostic};
use crate::limits;
use crate::origin::Origin;

/// A syntax error, with the fix for what copying from a chat or a web page leaves behind.
pub(super) fn malformed(format: &str, cause: &str, origin: &Origin) -> Diagnostic {
    let error = Diagnostic::error(Code::InvalidSyntax, format!("invalid {format}: {cause}"))
        .at(origin, "here");
    let source = &origin.source;
    let line =
        source.line_span(origin.line()).and_then(|span| source.text.get(span)).unwrap_or_default();
    if source.text.is_blank() {
        error.with_help("there is nothing in it")
    } else if source.text.trim_start().starts_with("```") {
        error.with_help("remove the ``` lines around it")
    } else if line.contains('\u{a0}') {
        error.with_help("this line holds a no-break space, which only looks like a space")
    } else {
        error
    }
}

pub(super) fn too_deep(origin: &Origin) -> Diagnostic {
    Diagnostic::error(
        Code::TooDeep,
        format!("values are nested past the limit of {} levels", limits::NESTING),
    )
    .at(origin, "too deep")
}
