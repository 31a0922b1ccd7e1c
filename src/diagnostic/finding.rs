//! Errors and warnings: what is wrong, where, and how to fix it.

mod collection;
mod report;
pub mod wording;

pub use collection::Diagnostics;
pub use report::Reporter;

use crate::origin::Origin;

pub type Result<T, E = Diagnostic> = std::result::Result<T, E>;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Severity {
    Error,
    Warning,
}

#[derive(Clone)]
pub struct Place {
    pub origin: Origin,
    pub label: String,
}

#[derive(Clone)]
pub struct Diagnostic {
    pub severity: Severity,
    pub message: String,
    /// The first is where the fault is; the others explain it.
    pub places: Vec<Place>,
    pub help: Option<String>,
    /// About a flag that had no effect. A command that composes several prompts reports it only
    /// if it holds for all of them.
    pub idle_flag: bool,
}

/// What makes two diagnostics the same finding.
pub type Identity = (String, Option<(String, usize)>);

impl Diagnostic {
    pub fn error(message: impl Into<String>) -> Self {
        Diagnostic {
            severity: Severity::Error,
            message: message.into(),
            places: Vec::new(),
            help: None,
            idle_flag: false,
        }
    }

    pub fn warning(message: impl Into<String>) -> Self {
        Diagnostic::error(message).into_warning()
    }

    pub fn into_warning(self) -> Self {
        Diagnostic { severity: Severity::Warning, ..self }
    }

    pub fn at(mut self, origin: &Origin, label: impl Into<String>) -> Self {
        self.places.push(Place { origin: origin.clone(), label: label.into() });
        self
    }

    /// Points at `origin` unless a closer place is already known.
    pub fn or_at(self, origin: &Origin, label: &str) -> Self {
        if self.places.is_empty() { self.at(origin, label) } else { self }
    }

    /// Adds a line of help.
    pub fn help(mut self, line: impl Into<String>) -> Self {
        let line = line.into();
        self.help = Some(match self.help {
            Some(earlier) => format!("{earlier}\n{line}"),
            None => line,
        });
        self
    }

    /// Offers the candidate closest to what was typed, if any is close.
    pub fn suggest<'a>(self, typed: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        match wording::closest(typed, known).first() {
            Some(name) => self.help(format!("did you mean {}?", wording::quoted(name))),
            None => self,
        }
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    pub fn identity(&self) -> Identity {
        let place = self.places.first().map(|place| {
            let Origin { source, span } = &place.origin;
            (source.name.clone(), span.start)
        });
        (self.message.clone(), place)
    }
}
