//! Recording a persona switch in a conversation, as only what changed.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use foldhash::HashSet;
use jiff::Timestamp;
use serde_json::{Value as Json, json};

use super::delta::{are_alike, delta};
use crate::compile::replay;
use crate::compose::{Prompt, Reason};
use crate::config::Separator;
use crate::conversation::{BASE_FILE, Conversation, EVENTS_FILE, StoredFile, refuse_retired_key};
use crate::diagnostic::wording::shell_word;
use crate::diagnostic::{Code, Diagnostic, Diagnostics, Result};
use crate::limits;
use crate::request::Request;
use crate::source::Files;
use crate::syntax::Encoding;
use crate::system::Lock;
use crate::workspace::Workspace;

/// As JP writes it, in UTC.
const TIMESTAMP: &str = "%Y-%m-%d %H:%M:%S.%9f";

/// What [`apply`] is asked for.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ApplyRequest {
    /// The conversation's folder. A new one starts a conversation.
    pub conversation: PathBuf,
    /// The overlays to switch to.
    pub prompt: Request,
    /// Adds to a conversation of JP's too.
    pub force: bool,
}

/// A switch that has been stored.
#[derive(Debug)]
#[non_exhaustive]
pub struct ApplyReport {
    /// The blocks that are new to the conversation.
    pub news: String,
    /// What was found beside them.
    pub warnings: Diagnostics,
    /// The switch has no news as the conversation holds its text, and it is not the last one again.
    pub is_switch_back: bool,
}

/// Records a persona switch in a conversation on the disk, as `promptc apply` does.
pub fn apply(
    workspace: &Workspace,
    asked: &ApplyRequest,
    now: impl Fn() -> SystemTime,
) -> Result<ApplyReport, Diagnostics> {
    let (workspace, request) = (&workspace.thawed(), &asked.prompt);
    let folder = &workspace.files().cwd.join(&asked.conversation);
    workspace.files().ensure_on_disk()?;
    if !asked.force {
        Conversation::ensure_not_jps(workspace.files(), folder)?;
    }
    Conversation::ensure_inside(workspace.files(), &workspace.snapshot.boundary, folder)?;
    let lock = Lock::on_folder(folder)?;
    Conversation::ensure_no_migration(workspace.files(), folder)?;
    let base = StoredFile::read(workspace.files(), &folder.join(BASE_FILE))?;
    let events = StoredFile::read(workspace.files(), &folder.join(EVENTS_FILE))?;
    let stored = Conversation::parse(base.as_ref(), events.as_ref())?;
    refuse_unfit(folder, &stored, workspace.files())?;
    let is_new = stored.steps.is_empty();
    let mut request = request.clone().text_only();
    request.runtime.notes_headings = true;
    request.conversation = (!is_new).then(|| stored.clone());
    let mut wanted = workspace.compile(&request).into_result()?;
    refuse_retired_key(&wanted.steps, workspace.snapshot.home())?;
    wanted.ensure_no_turns("a conversation's configuration", "leave them out with --without")?;
    // A stored entry is one block, so later switches could not treat the items as one entry.
    let mut live = wanted.slots.iter().filter(|slot| slot.is_live());
    if let Some(slot) = live.find(|slot| slot.entry.for_each().is_some()) {
        let error =
            Diagnostic::error(Code::Usage, "a conversation cannot store a `for_each` entry")
                .at(&slot.entry.origin, "this makes a block for each item")
                .with_help("leave it out with --without, or write the loop inside one template");
        return Err(error.into());
    }
    let before = replay(stored.clone())?;

    let is_changed = is_new || !are_alike(&before, &wanted);
    if is_changed {
        let change = json!({ "assistant": delta(&stored, &before, &wanted)? });
        let blank = |name: &str, text| {
            StoredFile::new(name.into(), folder.join(name), text, Encoding::default())
        };
        let old = events.as_ref().map(StoredFile::bytes);
        let write =
            |old, file: &StoredFile, limit| write(workspace.files(), &lock, old, file, limit);
        let events = events.unwrap_or_else(|| blank(EVENTS_FILE, "[]\n".into()));
        if is_new {
            // The base goes last: until it is there, the folder holds no conversation.
            write(old, &events, limits::EVENTS_BYTES)?;
            write(None, &blank(BASE_FILE, format!("{change:#}\n")), limits::FILE_BYTES)?;
        } else {
            let timestamp =
                Timestamp::try_from(now()).unwrap_or_default().strftime(TIMESTAMP).to_string();
            let event = json!({ "type": "config_delta", "timestamp": timestamp, "delta": change });
            let longer = events.rewritten(appended(&events.source.text, &event));
            write(old, &longer, limits::EVENTS_BYTES)?;
        }
    }
    let emptiness = wanted.emptiness().filter(|_| is_new);
    wanted.warnings.extend(emptiness);
    let news = news(&before, &wanted);
    let is_repeat =
        |slot| wanted.absence_of(slot).is_some_and(|why| why.reason == Reason::Duplicate);
    let mut is_switch_back = news.is_empty()
        && !is_new
        && !request.selection.overlays.is_empty()
        && (!is_changed || (0..wanted.slots.len()).any(is_repeat));
    if is_switch_back
        && !is_changed
        && let Some(warnings) = as_last_switch(request, workspace, &before)
    {
        (is_switch_back, wanted.warnings) = (false, warnings);
    }

    Ok(ApplyReport { news, warnings: wanted.warnings, is_switch_back })
}

fn refuse_unfit(folder: &Path, stored: &Conversation, files: &Files) -> Result<()> {
    let (shown, argument) = (files.show(folder), shell_word(&folder.to_string_lossy()));
    if stored.has_old_keys() {
        let error =
            Diagnostic::error(Code::NeedsMigration, format!("{shown} still uses the old keys"));
        let force =
            if Conversation::ensure_not_jps(files, folder).is_ok() { "" } else { " --force" };
        Err(error
            .with_help(format!("convert it first: `promptc migrate --write{force} {argument}`")))
    } else if stored.steps.is_empty() && !Conversation::within(files, folder)?.is_empty() {
        let error = Diagnostic::error(Code::Usage, format!("{shown} is a folder of conversations"));
        Err(error.with_help("name one in it, or a new one"))
    } else {
        Ok(())
    }
}

/// Refuses to write what could not be read again.
fn write(
    files: &Files,
    lock: &Lock,
    old: Option<Vec<u8>>,
    file: &StoredFile,
    limit: usize,
) -> Result<()> {
    let bytes = file.bytes();
    if bytes.len() > limit {
        let (name, limit) = (&file.source.name, limits::in_mib(limit));
        return Err(Diagnostic::error(
            Code::TooLarge,
            format!("{name} would be over the limit of {limit}"),
        )
        .with_help("nothing was stored"));
    }
    lock.write(&files.change(file.path(), old, Some(bytes))?)
}

/// The switch's warnings as they were, if it is the one that the conversation stored last.
fn as_last_switch(
    mut request: Request,
    workspace: &Workspace,
    now: &Prompt,
) -> Option<Diagnostics> {
    let steps = &mut request.conversation.as_mut()?.steps;
    steps.truncate(steps.iter().rposition(|step| step.layer.affects_entries())?);
    request.conversation.take_if(|earlier| earlier.steps.is_empty());
    let again = workspace.compile(&request).into_result().ok()?;
    (again.text() == now.text()).then_some(again.warnings)
}

/// The array with one more event. Every byte that it had stays as it was.
fn appended(events: &str, event: &Json) -> String {
    let (items, closing) = events.split_at(events.rfind(']').unwrap_or(events.len()));
    let items = items.trim_end();
    let comma = if items.ends_with('[') { "" } else { "," };
    let mut addition = format!("{comma}\n{event:#}").replace('\n', "\n  ") + "\n";
    if items.contains("\r\n") {
        addition = addition.replace('\n', "\r\n");
    }
    [items, &addition, closing].concat()
}

/// The blocks that the conversation did not hold, ready to be sent.
fn news(before: &Prompt, wanted: &Prompt) -> String {
    let held: HashSet<&str> = before.blocks.iter().map(|block| before.text_of(block)).collect();
    let mut text = String::new();
    for (run, whole) in wanted.runs().filter(|(_, whole)| !held.contains(whole)) {
        let mut follows_news = false;
        for block in run {
            let own = if run.len() == 1 { whole } else { wanted.text_of(block) };
            let is_news = !held.contains(own);
            if is_news {
                let separator = if follows_news { block.separator } else { Separator::Paragraph };
                text.extend([if text.is_empty() { "" } else { separator.as_str() }, own]);
            }
            follows_news = is_news;
        }
    }
    if text.is_empty() { text } else { text + "\n" }
}
