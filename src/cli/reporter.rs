//! Drawing a diagnostic, through miette.

use std::fmt;
use std::ops::Range;

use miette::{
    GraphicalReportHandler, GraphicalTheme, LabeledSpan, MietteError, MietteSpanContents,
    SourceCode, SourceSpan, SpanContents,
};

use promptc::wording::{shortened, visible};
use promptc::{Diagnostic, Excerpt};

const MESSAGE_CHARS: usize = 40_000;

pub struct Reporter(GraphicalReportHandler);

impl Reporter {
    /// Lines are wrapped only if there is a `width`, so that logs stay searchable.
    pub fn new(colour: bool, width: Option<usize>) -> Self {
        let theme =
            if colour { GraphicalTheme::unicode() } else { GraphicalTheme::unicode_nocolor() };
        let handler = GraphicalReportHandler::new_themed(theme)
            .with_links(false)
            .with_context_lines(0)
            .with_break_words(false)
            .with_wrap_lines(width.is_some())
            .with_width(width.unwrap_or(80).max(40));
        Reporter(handler)
    }

    pub fn draw(&self, diagnostic: &Diagnostic) -> String {
        let clean = |text: &str| visible(&shortened(text, MESSAGE_CHARS)).into_owned();
        let severity =
            if diagnostic.is_error() { miette::Severity::Error } else { miette::Severity::Warning };
        let report = Report {
            message: format!("{}: {}", diagnostic.severity().name(), clean(diagnostic.message())),
            severity,
            help: diagnostic.help_with_flags().map(clean),
            windows: Windows::onto(diagnostic.excerpts()),
        };
        let mut drawn = String::new();
        match self.0.render_report(&mut drawn, &report) {
            Ok(()) => drawn,
            Err(fmt::Error) => format!("{}\n", report.message),
        }
    }
}

/// miette prints whole lines, and panics on a label far to the right, so it is handed only excerpts.
#[derive(Debug)]
struct Window {
    excerpt: Excerpt,
    /// Where this window and its marked text lie among all the windows.
    extent: Range<usize>,
    marked: Range<usize>,
}

/// One line for each place, end to end: miette wants one source, and places span files.
#[derive(Debug, Default)]
struct Windows {
    text: String,
    all: Vec<Window>,
}

impl Windows {
    fn onto(excerpts: impl Iterator<Item = Excerpt>) -> Self {
        let Windows { mut text, mut all } = Windows::default();
        for excerpt in excerpts {
            let (opening, start) = (text.len(), text.len() + excerpt.before.len());
            // The space gives a fault at the end of a line something to point at.
            let ending = if excerpt.after.ends_with('…') { "\n" } else { " \n" };
            text.extend([&excerpt.before, &excerpt.marked, &excerpt.after, ending]);
            let marked = start..start + excerpt.marked.len();
            all.push(Window { excerpt, extent: opening..text.len(), marked });
        }
        Windows { text, all }
    }
}

impl SourceCode for Windows {
    fn read_span<'a>(
        &'a self,
        span: &SourceSpan,
        _lines_before: usize,
        _lines_after: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        // A span over two windows is miette asking whether to merge them. They never merge.
        let holds = |window: &&Window| {
            window.extent.contains(&span.offset())
                && span.offset() + span.len() <= window.extent.end
        };
        let window = self.all.iter().find(holds).ok_or(MietteError::OutOfBounds)?;
        Ok(Box::new(MietteSpanContents::new_named(
            window.excerpt.name.clone(),
            &self.text.as_bytes()[window.extent.clone()],
            window.extent.clone().into(),
            window.excerpt.line - 1,
            window.excerpt.column - 1,
            1,
        )))
    }
}

#[derive(Debug)]
struct Report {
    message: String,
    severity: miette::Severity,
    help: Option<String>,
    windows: Windows,
}

impl fmt::Display for Report {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for Report {}

impl miette::Diagnostic for Report {
    fn severity(&self) -> Option<miette::Severity> {
        Some(self.severity)
    }

    fn help<'a>(&'a self) -> Option<Box<dyn fmt::Display + 'a>> {
        Some(Box::new(self.help.as_ref()?))
    }

    fn source_code(&self) -> Option<&dyn SourceCode> {
        Some(&self.windows)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        Some(Box::new(self.windows.all.iter().map(|window| {
            let label = Some(window.excerpt.label.clone()).filter(|label| !label.is_empty());
            LabeledSpan::new_with_span(label, window.marked.clone())
        })))
    }
}
