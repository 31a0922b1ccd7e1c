//! A request as a person types it. They are trusted, so it may name any file.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use jiff::tz::{TimeZone, TimeZoneDatabase};

use super::Request;
use crate::config::{Assignment, HistoryName, Operator, yaml_slips_in_data};
use crate::conversation::Conversation;
use crate::diagnostic::{Code, Diagnostic, Diagnostics, Result};
use crate::load::{Overlay, Snapshot, ensure_links_stay_inside};
use crate::origin::Source;
use crate::source::Files;
use crate::syntax::{self, Format, Node};
use crate::template::{Clock, Given, VarFlag, Zone, read_tool_list};

/// The flags of `promptc render` that decide the prompt. Unlike a [`Request`], they can name any
/// file, so never fill them from a visitor. [`Workspace::request`](crate::Workspace::request) reads them.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct CommandLine {
    /// `--cfg`: each a name, a path, a JSON object or an assignment.
    pub cfg: Vec<String>,
    /// `--text`: each text in order, after the number of `cfg` that come before it.
    pub texts: Vec<(usize, String)>,
    /// How many of `cfg` and `texts`, from the last, apply after what the command adds, such as a
    /// side of a diff.
    pub on_top: usize,
    /// `--without`.
    pub without: Vec<String>,
    /// `--no-base`.
    pub no_base: bool,
    /// `--max-tokens`.
    pub max_tokens: Option<usize>,
    /// In the order typed, as the latest wins.
    pub variables: Vec<Variable>,
    /// `--tools`.
    pub tools: Vec<PathBuf>,
    /// `--now`.
    pub now: Option<String>,
    /// The time that holds without `--now`.
    pub clock: Option<SystemTime>,
    /// `--tz`.
    pub tz: Option<String>,
    /// Gives the zone that holds without `--tz` or an offset in `--now`. The default is UTC.
    pub local_zone: Option<fn() -> TimeZone>,
    /// `--conversation`.
    pub conversation: Option<PathBuf>,
    /// `--at`.
    pub at: Option<usize>,
    /// `--key`.
    pub key: Option<String>,
    /// What the command's other flags read, as only one may be standard input.
    pub other_inputs: Vec<PathBuf>,
}

/// A flag that sets variables, with its argument.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Variable {
    /// `--var NAME=TEXT` or `NAME:=JSON`.
    Value(String),
    /// `--var-file NAME=PATH`.
    File(String),
    /// `--vars PATH`.
    All(String),
}

impl CommandLine {
    pub(crate) fn read(&self, snapshot: &Snapshot) -> Result<Request, Diagnostics> {
        self.ensure_one_reads_standard_input()?;
        self.key.as_deref().map(|key| HistoryName::validate("a key", key)).transpose()?;
        let mut request = self
            .without
            .iter()
            .fold(Request::new(), |it, one| it.without_unlimited("--without", one));
        request.is_from_command_line = true;
        let Request { selection, runtime, faults, .. } = &mut request;
        selection.overlays.extend(self.cfg.iter().cloned().map(Overlay::Typed));
        for (before, text) in self.texts.iter().rev() {
            selection.overlays.insert(self.cfg.len().min(*before), Overlay::Literal(text.clone()));
        }
        (selection.no_base, selection.on_top) = (self.no_base, self.on_top);
        runtime.is_typed = true;
        (runtime.key, runtime.max_tokens) = (self.key.clone(), self.max_tokens);
        for variable in &self.variables {
            runtime.vars.extend(variable.read(snapshot, faults)?);
        }
        runtime.clock = self.read_clock()?;
        for path in &self.tools {
            runtime.tools.extend(read_tool_list(&read_data(snapshot, "--tools", path)?, faults)?);
        }
        if let Some(folder) = &self.conversation {
            let files = &snapshot.files;
            let whole = Conversation::open(files, &snapshot.boundary, &files.cwd.join(folder))?;
            request.conversation = Some(self.at.map_or(Ok(whole.clone()), |at| whole.until(at))?);
        }
        Ok(request)
    }

    fn read_clock(&self) -> Result<Clock> {
        let mut clock = match &self.now {
            Some(now) => Clock::at("--now", now)?,
            None => Clock {
                instant: self.clock.and_then(|time| time.try_into().ok()),
                ..Clock::default()
            },
        };
        match (&self.tz, &clock.zone, self.local_zone) {
            (Some(name), ..) => clock.zone = Zone::named(name, &TimeZoneDatabase::bundled())?,
            (None, Zone::Utc, Some(local)) => clock.zone = Zone::Lazy(local),
            _ => {}
        }
        Ok(clock)
    }

    fn ensure_one_reads_standard_input(&self) -> Result<()> {
        let overlays = self.cfg.iter().map(Path::new).filter(|path| path.has_root());
        let files = self.tools.iter().chain(&self.other_inputs).map(PathBuf::as_path);
        let all = self.variables.iter().filter_map(Variable::path).chain(files).chain(overlays);
        if all.filter(|path| Files::is_standard_input(path)).count() > 1 {
            return Err(Diagnostic::error(Code::Usage, "two flags both read standard input")
                .with_help("give one of them a file"));
        }
        Ok(())
    }
}

impl Variable {
    fn path(&self) -> Option<&Path> {
        match self {
            Variable::Value(_) => None,
            Variable::File(typed) => Some(Path::new(typed.split_once('=')?.1)),
            Variable::All(path) => Some(Path::new(path)),
        }
    }

    fn read(&self, snapshot: &Snapshot, warnings: &mut Diagnostics) -> Result<Vec<VarFlag>> {
        let split = |flag: &str, typed: &str, forms: &str, fits: fn(&Assignment) -> bool| {
            let source = Source::argument(flag, typed);
            Assignment::split(&source).filter(fits).ok_or_else(|| {
                Diagnostic::error(Code::Usage, format!("{flag} takes {forms}"))
                    .at(&source.whole(), "not in that form")
            })
        };
        match self {
            Variable::Value(typed) => {
                let set = split("--var", typed, "NAME=TEXT or NAME:=JSON", |it| !it.adds())?;
                Ok(vec![VarFlag { given: Given::Value(set.node()?.into()), name: set.key }])
            }
            Variable::File(typed) => {
                let set =
                    split("--var-file", typed, "NAME=PATH", |it| it.operator == Operator::Text)?;
                let path = Path::new(set.value.written());
                let given =
                    Given::File(read_input(snapshot, "--var-file", path)?, Format::of(path));
                Ok(vec![VarFlag { given, name: set.key }])
            }
            Variable::All(path) => {
                let document = read_data(snapshot, "--vars", Path::new(path))?;
                if Format::of(Path::new(path)) == Some(Format::Yaml) {
                    warnings.extend(yaml_slips_in_data(&document));
                }
                VarFlag::all_in(document, "the file of --vars")
            }
        }
    }
}

/// JSON, unless its name says TOML or YAML.
fn read_data(snapshot: &Snapshot, flag: &str, path: &Path) -> Result<Node> {
    let format = Format::of(path).filter(|format| format.is_data()).unwrap_or(Format::Json);
    syntax::parse(&read_input(snapshot, flag, path)?, format)
}

/// A file or pipe that a flag names.
pub fn read_input(snapshot: &Snapshot, flag: &str, path: &Path) -> Result<Arc<Source>> {
    ensure_links_stay_inside(snapshot, path)?;
    snapshot.files.read_typed(path)?.ok_or_else(|| {
        let message = format!("{flag} names {}, which does not exist", path.display());
        Diagnostic::error(Code::MissingFile, message).with_help(
            "the path starts from the current folder, or from the folder of -C; `-` is standard input",
        )
    })
}
