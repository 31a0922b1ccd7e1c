//! One error or warning: what is wrong, where, and how to fix it.

use std::fmt;

use serde::ser::{Serialize, SerializeStruct, Serializer};

use super::{Code, Excerpt, wording};
use crate::origin::{Location, Origin};

/// Fails with a [`Diagnostic`], unless it names another error.
pub type Result<T, E = Diagnostic> = std::result::Result<T, E>;

/// Whether a [`Diagnostic`] stops the work.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Severity {
    /// There is no prompt.
    Error,
    /// There is a prompt, but it may not be the one that was meant.
    Warning,
}

impl Severity {
    /// `error` or `warning`.
    pub fn name(self) -> &'static str {
        if self == Severity::Error { "error" } else { "warning" }
    }
}

#[derive(Clone, Debug)]
pub struct LabelledOrigin {
    pub origin: Origin,
    pub label: String,
}

/// An error or a warning.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub(crate) severity: Severity,
    pub(crate) code: Code,
    pub(crate) message: String,
    /// The first is where the fault is; the others explain it.
    pub(crate) places: Vec<LabelledOrigin>,
    pub(crate) help: Option<String>,
    /// In place of a `help` that names flags, which an application does not have.
    pub(crate) help_without_flags: Option<Box<str>>,
    /// A command that composes several prompts reports an unused flag only if none of them uses it.
    pub(crate) is_about_unused_flag: bool,
}

/// What makes two diagnostics the same finding.
pub type Identity = (String, Option<(String, usize)>);

impl Diagnostic {
    /// The kind of fault, such as `unknown-key`. Unlike the message, it never changes.
    pub fn code(&self) -> &'static str {
        self.code.name()
    }

    /// The same, to match on.
    pub fn kind(&self) -> Code {
        self.code
    }

    /// Whether it is an error or a warning.
    pub fn severity(&self) -> Severity {
        self.severity
    }

    /// What is wrong, for people to read.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// How to fix it, in one line or several.
    pub fn help(&self) -> Option<&str> {
        self.help_without_flags.as_deref().or(self.help.as_deref())
    }

    /// The same for a person at a terminal. It may name the program's flags.
    pub fn help_with_flags(&self) -> Option<&str> {
        self.help.as_deref()
    }

    /// Where the fault is, if it lies in a file or in a value of the request.
    pub fn location(&self) -> Option<Location> {
        Some(self.places.first()?.origin.location())
    }

    /// The text at the fault, and then at each place that explains it.
    pub fn excerpts(&self) -> impl Iterator<Item = Excerpt> {
        self.places.iter().map(|place| Excerpt::at(&place.origin, &place.label))
    }
}

/// One line: the place, if there is one, and the message. `{:#}` adds the severity, code and help.
impl fmt::Display for Diagnostic {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if formatter.alternate() {
            write!(formatter, "{}[{}]: ", self.severity.name(), self.code())?;
        }
        if let Some(location) = self.location() {
            write!(formatter, "{}: ", wording::visible(&location.to_string()))?;
        }
        formatter.write_str(&wording::visible(&self.message))?;
        let help = self.help().filter(|_| formatter.alternate());
        for line in help.unwrap_or_default().lines() {
            write!(formatter, "\n  {}", wording::visible(line))?;
        }
        Ok(())
    }
}

impl std::error::Error for Diagnostic {}

/// The one form in which `check`, `serve` and the bindings give a diagnostic.
impl Serialize for Diagnostic {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut places = self.places.iter().map(|place| place.origin.location());
        let mut fields = serializer.serialize_struct("Diagnostic", 6)?;
        fields.serialize_field("severity", self.severity.name())?;
        fields.serialize_field("code", self.code())?;
        fields.serialize_field("message", &self.message)?;
        fields.serialize_field("help", &self.help())?;
        fields.serialize_field("source", &places.next())?;
        fields.serialize_field("related", &Vec::from_iter(places))?;
        fields.end()
    }
}

impl Diagnostic {
    /// An error of your own, to report beside those of promptc.
    pub fn error(code: Code, message: impl Into<String>) -> Self {
        Diagnostic {
            severity: Severity::Error,
            code,
            message: message.into(),
            places: Vec::new(),
            help: None,
            help_without_flags: None,
            is_about_unused_flag: false,
        }
    }

    /// A warning of your own.
    pub fn warning(code: Code, message: impl Into<String>) -> Self {
        Diagnostic::error(code, message).into_warning()
    }

    pub(crate) fn into_warning(self) -> Self {
        Diagnostic { severity: Severity::Warning, ..self }
    }

    pub(crate) fn at(mut self, origin: &Origin, label: impl Into<String>) -> Self {
        self.places.push(LabelledOrigin { origin: origin.clone(), label: label.into() });
        self
    }

    /// Points at `origin` unless a closer place is already known.
    pub(crate) fn or_at(self, origin: &Origin, label: &str) -> Self {
        if self.places.is_empty() { self.at(origin, label) } else { self }
    }

    /// Adds a line of help.
    pub fn with_help(mut self, line: impl Into<String>) -> Self {
        let line = line.into();
        self.help_without_flags =
            self.help_without_flags.map(|earlier| format!("{earlier}\n{line}").into());
        self.help = Some(match self.help {
            Some(earlier) => format!("{earlier}\n{line}"),
            None => line,
        });
        self
    }

    /// Adds a line of help that names flags, and what an application is told in its place.
    pub(crate) fn with_flag_help(self, typed: impl Into<String>, otherwise: &str) -> Self {
        let lines = Vec::from_iter(self.help().into_iter().chain([otherwise])).join("\n");
        Diagnostic { help_without_flags: Some(lines.into()), ..self.with_help(typed) }
    }

    /// Offers the candidate closest to what was typed, if any is close.
    pub fn suggest<'a>(self, typed: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        match wording::closest(typed, known).first() {
            Some(name) => self.with_help(format!("did you mean {}?", wording::quoted(name))),
            None => self,
        }
    }

    /// Names a no-break space on the line of a syntax error, as the reader cannot see it.
    pub(crate) fn with_no_break_space_in(self, origin: &Origin) -> Self {
        let source = &origin.source;
        let line = source.line_span(origin.line()).and_then(|span| source.text.get(span));
        match line.is_some_and(|line| line.contains('\u{a0}')) {
            true => {
                self.with_help("this line holds a no-break space, which only looks like a space")
            }
            false => self,
        }
    }

    /// Whether it stops the work.
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    pub(crate) fn identity(&self) -> Identity {
        let place = self.places.first().map(|place| {
            let Origin { source, span } = &place.origin;
            (source.name.clone(), span.start)
        });
        (self.message.clone(), place)
    }
}
