//! A request, and the methods that build one.

use std::sync::Arc;
use std::time::SystemTime;

use jiff::Timestamp;
use jiff::tz::TimeZoneDatabase;
use serde::Serialize;

use crate::bounded::Bounded;
use crate::config::HistoryName;
use crate::conversation::Conversation;
use crate::diagnostic::wording::{grouped, quoted};
use crate::diagnostic::{Code, Diagnostic, Diagnostics, Result};
use crate::limits;
use crate::load::{Overlay, Selection};
use crate::origin::{Located, Origin, Source};
use crate::syntax::{self, Node};
use crate::template::{Clock, Data, Given, Runtime, VarFlag, Zone, read_tool_list};
use crate::text::Text;

/// What to compile: the overlays to lay over the base, and the values that templates see.
///
/// No method fails. A value that cannot be used becomes an error of the compile.
///
/// ```
/// use promptc::{Request, Workspace};
///
/// let workspace = Workspace::open("examples/ide-assistant")?;
/// let request = Request::new().cfg("personas/nobody").max_tokens(8000);
/// assert_eq!(workspace.compile(&request).prompt().unwrap_err().code(), "unknown-name");
/// # Ok::<(), promptc::Diagnostic>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Request {
    pub(crate) selection: Selection,
    pub(crate) conversation: Option<Conversation>,
    pub(crate) without: Vec<Located<Text>>,
    pub(crate) runtime: Runtime,
    /// Leave out the blocks that the base has too.
    pub(crate) only_new: bool,
    /// A zone that was named wins over the offset of a time, whichever came first.
    pub(crate) has_named_zone: bool,
    /// The values and keys in its layers, and the parts of its variables' names, for their limits.
    pub(crate) layer_values: usize,
    pub(crate) variable_names: usize,
    /// Whoever types at a terminal may name any file. An application may be passing on a stranger's words.
    pub(crate) is_from_command_line: bool,
    /// What was wrong with the values that it was given.
    pub(crate) faults: Diagnostics,
}

impl Request {
    /// The base alone.
    pub fn new() -> Self {
        Request::default()
    }

    /// Adds an overlay, such as `personas/reviewer`, after those added before.
    ///
    /// Unlike `--cfg`, this only looks up a name in `personas/`, `knowledge/` and the
    /// `config_load_paths`. It is never another path, JSON or an assignment.
    pub fn cfg(mut self, name: &str) -> Self {
        if !self.admits("cfg", self.selection.overlays.len(), name) {
            return self;
        }
        self.selection.overlays.push(Overlay::Requested(name.to_owned()));
        self
    }

    /// What a further name means beside this request, as in a diff.
    pub(crate) fn overlay(&self, name: &str) -> Overlay {
        match self.is_from_command_line {
            true => Overlay::Typed(name.to_owned()),
            false => Overlay::Requested(name.to_owned()),
        }
    }

    /// Adds an overlay that is given in place, as what a JSON file would hold. It may read no file.
    ///
    /// ```
    /// let layer = serde_json::json!({ "assistant": { "system_prompts": ["Answer in French."] } });
    /// let compiled = promptc::Workspace::open(".")?.compile(&promptc::Request::new().layer(layer));
    /// assert!(compiled.prompt()?.text().ends_with("Answer in French."));
    /// # Ok::<(), promptc::Diagnostic>(())
    /// ```
    pub fn layer(mut self, layer: impl Serialize) -> Self {
        if !self.admits("cfg", self.selection.overlays.len(), "") {
            return self;
        }
        let source = json_source("an inline layer", layer).and_then(|source| {
            self.layer_values += syntax::json::count_values(&source.text);
            ensure_few_values("the layers in `cfg`", self.layer_values).map(|()| source)
        });
        let source = self.faults.ok_or_report(source);
        self.selection.overlays.extend(source.map(Overlay::Inline));
        self
    }

    /// Sets a variable to anything that JSON can hold. `user.name` sets one field of `user`.
    ///
    /// The value is data: `{{ … }}` inside it is never expanded.
    pub fn var(mut self, name: &str, value: impl Serialize) -> Self {
        self.variable_names += parts_in(name);
        let flag = VarFlag::ensure_few_names(self.variable_names)
            .and_then(|()| data(&format!("the variable {}", quoted(name)), value))
            .and_then(|value| VarFlag::new(Source::argument("the request", name).whole(), value));
        self.runtime.vars.extend(self.faults.ok_or_report(flag));
        self
    }

    /// The same for a binding to another language, with no JSON in between.
    pub fn data(mut self, name: &str, value: Data) -> Self {
        self.variable_names += parts_in(name);
        let mut source = Source::new("the request".to_owned(), None, name.into());
        source.is_untrusted = true;
        let flag = VarFlag::ensure_few_names(self.variable_names)
            .and_then(|()| VarFlag::giving(Arc::new(source).whole(), Given::Host(value)));
        self.runtime.vars.extend(self.faults.ok_or_report(flag));
        self
    }

    /// Drops the entries whose id, tag or title matches. `*` is the one wildcard.
    pub fn without(mut self, pattern: &str) -> Self {
        match self.admits("without", self.without.len(), pattern) {
            true => self.without_unlimited("`without`", pattern),
            false => self,
        }
    }

    /// For the command line, whose user is trusted.
    pub(super) fn without_unlimited(mut self, flag: &str, pattern: &str) -> Self {
        self.without.push(Source::argument(flag, pattern).whole().holding(pattern.into()));
        self
    }

    /// Holds the prompt to this many `o200k_base` tokens, in place of any `token_budget`.
    pub fn max_tokens(mut self, tokens: usize) -> Self {
        self.runtime.max_tokens = Some(tokens);
        self
    }

    /// Binds the tools of an MCP `tools/list` result, or of a provider's tool array.
    pub fn tools(mut self, list: impl Serialize) -> Self {
        let source = json_source("the tool list", list);
        let added = source.and_then(|source| self.add_tools(&source.whole()));
        self.faults.ok_or_report(added);
        self
    }

    /// `list` is JSON text.
    pub(super) fn add_tools(&mut self, list: &Origin) -> Result<()> {
        ensure_few_values("the tools", syntax::json::count_values(list.written()))?;
        self.runtime.tools.extend(read_tool_list(&syntax::json::parse(list)?, &mut self.faults)?);
        Ok(())
    }

    /// Sets the time that templates see. The library never reads the clock, so without this `now`
    /// is undefined.
    pub fn now(mut self, time: SystemTime) -> Self {
        let instant = Timestamp::try_from(time).map_err(|_| {
            Diagnostic::error(Code::InvalidTime, "the time lies outside the years -9999 to 9999")
        });
        self.runtime.clock.instant = self.faults.ok_or_report(instant);
        self
    }

    /// Sets the time that templates see from RFC 3339 text, as `--now` does. Its offset is the
    /// zone, unless [`time_zone`](Self::time_zone) names one.
    ///
    /// ```
    /// let entry = serde_json::json!({ "template": true, "content": "{{ now.iso }}" });
    /// let request = promptc::Request::new()
    ///     .layer(serde_json::json!({ "assistant": { "system_prompts": [entry] } }))
    ///     .time("2026-03-01T09:30:00+01:00");
    /// let compiled = promptc::Workspace::open(".")?.compile(&request);
    /// assert!(compiled.prompt()?.text().ends_with("2026-03-01T09:30:00+01:00"));
    /// # Ok::<(), promptc::Diagnostic>(())
    /// ```
    pub fn time(mut self, time: &str) -> Self {
        let clock = self.faults.ok_or_report(Clock::at("`now`", time)).unwrap_or_default();
        self.runtime.clock.instant = clock.instant;
        if !self.has_named_zone {
            self.runtime.clock.zone = clock.zone;
        }
        self
    }

    /// Sets the zone of `now`: a name such as `Europe/Lisbon`, or an offset such as `+05:30`.
    /// The default is UTC.
    pub fn time_zone(mut self, name: &str) -> Self {
        let zone = Zone::named(name, &TimeZoneDatabase::bundled());
        self.runtime.clock.zone = self.faults.ok_or_report(zone).unwrap_or_default();
        self.has_named_zone = true;
        self
    }

    /// Names the subject whose generated layers are used.
    pub fn key(mut self, key: &str) -> Self {
        let valid = self.faults.ok_or_report(HistoryName::validate("a key", key));
        self.runtime.key = valid.map(|()| key.to_owned());
        self
    }

    /// The time that templates see, if it has one.
    pub fn instant(&self) -> Option<SystemTime> {
        self.runtime.clock.instant?.try_into().ok()
    }

    /// Leaves out the blocks that the base has too, for a program that has read it.
    pub fn only_new(mut self) -> Self {
        self.only_new = true;
        self
    }

    /// For an output that has no place for turns: the examples of an aichat role stay in its text.
    pub fn text_only(mut self) -> Self {
        self.runtime.is_text_only = true;
        self
    }

    /// Whether a list that has `count` items may take this one too. If not, that is a fault.
    fn admits(&mut self, list: &str, count: usize, item: &str) -> bool {
        let (items, bytes) = (limits::REQUEST_ITEMS, limits::REQUEST_NAME_BYTES);
        let fits = count < items && item.len() <= bytes;
        if !fits {
            let message =
                format!("`{list}` is over the limit of {items} items, of {bytes} bytes each");
            self.faults.push(Diagnostic::error(Code::TooLarge, message));
        }
        fits
    }

    pub(crate) fn with(&self, overlays: impl IntoIterator<Item = Overlay>) -> Self {
        let mut request = self.clone();
        let place = self.selection.overlays.len().saturating_sub(self.selection.on_top);
        request.selection.overlays.splice(place..place, overlays);
        request
    }
}

fn parts_in(name: &str) -> usize {
    1 + name.bytes().filter(|byte| *byte == b'.').count()
}

fn ensure_few_values(what: &str, count: usize) -> Result<()> {
    if count <= limits::REQUEST_SETTING_VALUES {
        return Ok(());
    }
    let limit = grouped(limits::REQUEST_SETTING_VALUES);
    let message = format!("{what} hold more values and keys than the limit of {limit}");
    Err(Diagnostic::error(Code::TooLarge, message)
        .with_help("pass data in `vars`, and keep the rest in files of the workspace"))
}

/// By way of JSON text, so that an error can show the part of the value that it is about.
pub fn data(what: &str, value: impl Serialize) -> Result<Node> {
    syntax::json::parse(&json_source(what, value)?.whole())
}

fn json_source(what: &str, value: impl Serialize) -> Result<Arc<Source>> {
    let mut written = Bounded::new(limits::FILE_BYTES);
    serde_json::to_writer(&mut written, &value).map_err(|error| {
        if error.is_io() {
            let limit = limits::in_mib(limits::FILE_BYTES);
            return Diagnostic::error(
                Code::TooLarge,
                format!("{what} is over the limit of {limit}"),
            );
        }
        Diagnostic::error(Code::InvalidValue, format!("{what} cannot be written as JSON: {error}"))
    })?;
    let json = written.into_text();
    let mut source = Source::new(what.to_owned(), None, json.into());
    source.is_untrusted = true;
    Ok(Arc::new(source))
}
