//! The flags that every composing command shares, resolved once into a request and a loader.

use std::env;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::{Args, ValueHint};

use super::variables::Variables;
use crate::compile::Request;
use crate::compose::Runtime;
use crate::compose::runtime::{Clock, read_tool_list};
use crate::config::{HistoryName, syntax};
use crate::diagnostic::wording::cause;
use crate::diagnostic::{Code, Diagnostic, Diagnostics, Result};
use crate::load::{Conversation, Loader, Overlay, Selection, Setup, user_root};
use crate::origin::Source;
use crate::source::{Files, Format};

const LAYERS: &str = "Layers";
pub(super) const CONTEXT: &str = "Runtime context";
const STORES: &str = "Stored state";

#[derive(Args)]
pub(super) struct Compose {
    /// An overlay: a name, a file, a JSON object or KEY=TEXT. They apply in order
    #[arg(short, long, value_name = "ARG", value_hint = ValueHint::FilePath, help_heading = LAYERS)]
    cfg: Vec<String>,

    /// Drop the entries whose id, tag or title matches; `*` is the wildcard
    #[arg(long, value_name = "PATTERN", help_heading = LAYERS)]
    without: Vec<String>,

    /// Leave out the base's entries, and keep its other settings
    #[arg(long, help_heading = LAYERS)]
    no_base: bool,

    #[command(flatten)]
    roots: Roots,

    /// Refuse a prompt of more o200k_base tokens than this
    #[arg(long, value_name = "N", help_heading = LAYERS)]
    max_tokens: Option<usize>,

    #[command(flatten)]
    variables: Variables,

    /// Bind the tools of an MCP tools/list result, or an OpenAI or Anthropic array
    #[arg(long, value_name = "FILE", help_heading = CONTEXT)]
    tools: Vec<PathBuf>,

    /// The time that templates see [default: $SOURCE_DATE_EPOCH, else the present]
    #[arg(long, value_name = "RFC3339", help_heading = CONTEXT)]
    now: Option<String>,

    /// The time zone that templates see, such as Europe/Lisbon
    #[arg(long, value_name = "ZONE", allow_hyphen_values = true, help_heading = CONTEXT)]
    tz: Option<String>,

    /// A stored conversation, which takes the place of the base's entries
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath, help_heading = STORES)]
    pub conversation: Option<PathBuf>,

    /// Stop the conversation's replay after N deltas; 0 is its base
    #[arg(long, value_name = "N", requires = "conversation", help_heading = STORES)]
    pub at: Option<usize>,

    /// The subject whose generated history is meant
    #[arg(long, value_name = "K", help_heading = STORES)]
    pub key: Option<String>,
}

#[derive(Args)]
pub(super) struct Roots {
    /// Leave out the user and private roots
    #[arg(long, help_heading = LAYERS)]
    no_user: bool,

    /// Let configuration read this folder, outside its project
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath, help_heading = LAYERS)]
    allow_read: Vec<PathBuf>,
}

impl Roots {
    pub fn setup(&self) -> Setup {
        let folder = |name| env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
        let user = user_root(folder("PROMPTC_CONFIG_DIR"), folder("XDG_CONFIG_HOME"));
        Setup {
            user_root: user.and_then(|user| std::path::absolute(user).ok()),
            no_user: self.no_user,
            allow_read: self.allow_read.clone(),
            is_migrating: false,
        }
    }

    pub fn loader(&self) -> Result<Loader> {
        Loader::new(files()?, self.setup())
    }
}

impl Compose {
    /// `other_inputs` are the command's own arguments that name something to read.
    pub fn open(&self, other_inputs: &[&Path]) -> Result<(Request, Loader), Diagnostics> {
        let (mut request, loader) = self.open_without_conversation(other_inputs)?;
        if let Some(folder) = &self.conversation {
            let whole = Conversation::open(&loader.files, &loader.files.cwd.join(folder))?;
            request.selection.conversation =
                Some(self.at.map_or(Ok(whole.clone()), |at| whole.until(at))?);
        }
        Ok((request, loader))
    }

    pub fn open_without_conversation(&self, other_inputs: &[&Path]) -> Result<(Request, Loader)> {
        let overlays = self.cfg.iter().map(Path::new).filter(|path| path.has_root());
        let inputs =
            self.variables.paths().chain(self.tools.iter().map(PathBuf::as_path)).chain(overlays);
        if inputs
            .chain(other_inputs.iter().copied())
            .filter(|path| Files::is_standard_input(path))
            .count()
            > 1
        {
            return Err(Diagnostic::error(Code::Usage, "two flags both read standard input")
                .with_help("give one of them a file"));
        }
        self.key.as_deref().map(|key| HistoryName::validate("a key", key)).transpose()?;

        let loader = self.roots.loader()?;
        let epoch = env::var("SOURCE_DATE_EPOCH").ok().filter(|epoch| !epoch.is_empty());
        let mut runtime = Runtime {
            vars: self.variables.read(&loader.files)?,
            clock: Clock::new(
                self.now.as_deref(),
                self.tz.as_deref(),
                epoch.as_deref(),
                env::var_os("TZ").is_some(),
            )?,
            key: self.key.clone(),
            max_tokens: self.max_tokens,
            ..Runtime::default()
        };
        for path in &self.tools {
            let format = Format::of(path).filter(|format| format.is_data()).unwrap_or(Format::Json);
            runtime.tools.extend(read_tool_list(&syntax::parse(
                &read_input(&loader.files, "--tools", path)?,
                format,
            )?)?);
        }
        let overlays = self.cfg.iter().cloned().map(Overlay::Typed).collect();
        let pattern = |typed: &String| {
            Source::argument("--without", typed).whole().holding(typed.as_str().into())
        };
        let selection = Selection { overlays, no_base: self.no_base, ..Selection::default() };
        Ok((
            Request { selection, without: self.without.iter().map(pattern).collect(), runtime },
            loader,
        ))
    }
}

/// The disk, as seen from the current folder.
pub(super) fn files() -> Result<Files> {
    let cwd = env::current_dir();
    cwd.map(Files::on_disk).map_err(|error| {
        Diagnostic::error(
            Code::ReadFailed,
            format!("cannot find the current folder: {}", cause(&error)),
        )
    })
}

/// A file or pipe that a flag names.
pub(super) fn read_input(files: &Files, flag: &str, path: &Path) -> Result<Arc<Source>> {
    files.read_typed(path)?.ok_or_else(|| {
        Diagnostic::error(
            Code::MissingFile,
            format!("{flag} names {}, which does not exist", path.display()),
        )
        .with_help("the path is relative to the current folder; `-` is standard input")
    })
}
