//! The error for a template that passes a limit or makes a mistake, in the form that MiniJinja carries.

use std::fmt;
use std::ops::Range;

use minijinja::machinery::Span;
use minijinja::{Error, ErrorKind};

use crate::diagnostic::Code;
use crate::diagnostic::wording::grouped;
use crate::limits;

#[derive(Debug)]
pub struct Refusal {
    pub code: Code,
    pub message: String,
    pub help: &'static str,
    /// Set before a template runs. Once it does, MiniJinja gives the place.
    pub range: Option<Range<usize>>,
}

impl fmt::Display for Refusal {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for Refusal {}

pub fn new(message: impl Into<String>, help: &'static str) -> Error {
    at(None, message, help)
}

pub fn at(span: Option<Span>, message: impl Into<String>, help: &'static str) -> Error {
    let range = span.map(|span| span.start_offset as usize..span.end_offset as usize);
    let refusal = Refusal { code: Code::TemplateLimit, message: message.into(), help, range };
    Error::from(ErrorKind::InvalidOperation).with_source(refusal)
}

/// For what would run, and give the wrong text.
pub fn mistake(message: impl Into<String>, help: &'static str) -> Error {
    mistake_at(None, message, help)
}

pub fn mistake_at(span: Option<Span>, message: impl Into<String>, help: &'static str) -> Error {
    let range = span.map(|span| span.start_offset as usize..span.end_offset as usize);
    let refusal = Refusal { code: Code::InvalidTemplate, message: message.into(), help, range };
    Error::from(ErrorKind::InvalidOperation).with_source(refusal)
}

pub fn unsupported(what: impl std::fmt::Display, help: &'static str) -> Error {
    mistake(format!("{what} is not supported"), help)
}

pub fn too_large(limit: usize) -> Error {
    too_large_at(None, limit)
}

pub fn too_large_at(span: Option<Span>, limit: usize) -> Error {
    let most = limits::in_mib(limit);
    let help = "look for a list that is repeated, or that holds another many times";
    at(span, format!("a value is larger than the limit of {most}"), help)
}

/// `cause` is the error that the template ended with, which knows the place.
pub fn out_of_request_fuel(cause: Option<Error>) -> Error {
    let most = grouped(limits::REQUEST_TEMPLATE_FUEL as usize);
    let refusal = Refusal {
        code: Code::TemplateLimit,
        message: format!("the request's templates did more work than the limit of {most} steps"),
        help: "look for a loop inside a loop, or move the template to a file of the workspace",
        range: cause.and_then(|cause| cause.range()),
    };
    Error::from(ErrorKind::InvalidOperation).with_source(refusal)
}

pub fn too_many_for_map() -> Error {
    let most = limits::TEMPLATE_MAP_ARGUMENTS;
    new(format!("`map` has more arguments than the limit of {most}"), "write a `for` loop")
}

pub fn too_deep(levels: usize) -> Error {
    let help = "to add to a list, write `list + [item]`, not `[list, item]`";
    new(format!("a value is nested past the limit of {levels} levels"), help)
}
