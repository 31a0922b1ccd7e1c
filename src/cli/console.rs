//! Standard output carries the result, and standard error everything else.

use std::cell::RefCell;
use std::io::{self, IsTerminal, Write};

use anstream::AutoStream;
use anstream::stream::RawStream;
use clap::ColorChoice;
use terminal_size::{Width, terminal_size_of};

use super::reporter::Reporter;
use super::{Failure, Outcome, pager};
use promptc::Look;
use promptc::wording::{cause, counted, visible};
use promptc::{Code, Diagnostic, Diagnostics};

/// One broken file can hold thousands of faults, and the first few tell the story.
const DIAGNOSTICS_SHOWN: usize = 20;

pub struct Console {
    colour: ColorChoice,
    may_page: bool,
    /// All that was said since `page_if`, as only the whole tells whether it needs a pager.
    held: RefCell<Option<Vec<(Stream, String)>>>,
}

#[derive(PartialEq)]
enum Stream {
    Output,
    Error,
}

impl Console {
    pub(super) fn new(colour: ColorChoice, may_page: bool) -> Self {
        Console { colour, may_page, held: RefCell::default() }
    }

    /// On a terminal, holds back what follows until `show_held`.
    pub(super) fn page_if(&self, is_for_reading: bool) {
        if is_for_reading && self.may_page && io::stdout().is_terminal() {
            self.held.replace(Some(Vec::new()));
        }
    }

    /// Warnings follow a result that was paged, as it would push them off the screen.
    pub(super) fn show_held(&self) -> Outcome<()> {
        let Some(held) = self.held.take() else { return Ok(()) };
        let output = held.iter().filter(|(stream, _)| *stream == Stream::Output);
        let is_paged = pager::show(&output.map(|(_, text)| text.as_str()).collect::<String>());
        for (stream, text) in held {
            match stream {
                Stream::Error => self.write_error(&text),
                Stream::Output if is_paged => {}
                Stream::Output => self.print(&text)?,
            }
        }
        Ok(())
    }

    fn holds_back(&self, stream: Stream, text: &str) -> bool {
        self.held.borrow_mut().as_mut().map(|held| held.push((stream, text.to_owned()))).is_some()
    }

    fn write_error(&self, text: &str) {
        if !self.holds_back(Stream::Error, text) {
            let _ = io::stderr().write_all(text.as_bytes());
        }
    }

    pub(super) fn print(&self, result: &str) -> Outcome<()> {
        if self.holds_back(Stream::Output, result) {
            return Ok(());
        }
        let mut output = io::stdout().lock();
        output.write_all(result.as_bytes()).and_then(|()| output.flush()).map_err(|error| {
            match error.kind() {
                io::ErrorKind::BrokenPipe => Failure::ClosedPipe,
                _ => Diagnostic::error(
                    Code::WriteFailed,
                    format!("cannot write the output: {}", cause(&error)),
                )
                .into(),
            }
        })
    }

    /// A patch must keep its bytes to apply, but must not drive a terminal.
    pub(super) fn print_patch(&self, patch: &str) -> Outcome<()> {
        if io::stdout().is_terminal() { self.print(&visible(patch)) } else { self.print(patch) }
    }

    pub(super) fn look(&self) -> Look {
        let width = terminal_size_of(io::stdout())
            .map_or(Look::default().width, |(Width(columns), _)| columns.into());
        Look { colour: self.has_colour(&io::stdout()), width }
    }

    pub(super) fn note(&self, line: &str) {
        self.write_error(&format!("{}\n", visible(line)));
    }

    /// Errors first, so that the cap on their number never hides one behind warnings.
    pub fn report(&self, diagnostics: &Diagnostics) {
        let (mut ordered, warnings): (Vec<_>, Vec<_>) =
            diagnostics.iter().partition(|one| one.is_error());
        ordered.extend(warnings);
        self.report_each(ordered.iter().copied().take(DIAGNOSTICS_SHOWN).cloned());
        if let Some(more) = ordered.len().checked_sub(DIAGNOSTICS_SHOWN).filter(|more| *more > 0) {
            self.note(&format!(
                "  … and {}; `promptc check` shows them all",
                counted(more, "more finding")
            ));
        }
    }

    pub(super) fn report_each(&self, diagnostics: impl IntoIterator<Item = Diagnostic>) {
        let mut reporter = None;
        for diagnostic in diagnostics {
            let reporter = reporter.get_or_insert_with(|| {
                let width =
                    terminal_size_of(io::stderr()).map(|(Width(columns), _)| columns.into());
                Reporter::new(self.has_colour(&io::stderr()), width)
            });
            self.write_error(&reporter.draw(&diagnostic));
        }
    }

    fn has_colour(&self, stream: &impl RawStream) -> bool {
        match self.colour {
            ColorChoice::Auto => AutoStream::choice(stream) != anstream::ColorChoice::Never,
            choice => choice == ColorChoice::Always,
        }
    }
}
