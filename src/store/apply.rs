//! Recording a persona switch in a conversation, as only what changed.

use std::path::Path;

use foldhash::HashSet;
use jiff::Timestamp;
use serde_json::{Map, Value as Json, json};

use super::Lock;
use super::record::{PlainIds, Record, records, replacing};
use crate::compile::replay;
use crate::compose::{Block, Prompt};
use crate::config::{Separator, keys};
use crate::conversation::{
    BASE_FILE, Conversation, EVENTS_FILE, StoredFile, StoredStep, refuse_retired_key,
};
use crate::diagnostic::wording::shell_word;
use crate::diagnostic::{Code, Diagnostic, Diagnostics, Result};
use crate::limits;
use crate::origin::Source;
use crate::request::Request;
use crate::source::{Encoding, Files};
use crate::workspace::Workspace;

/// As JP writes it, in UTC.
const TIMESTAMP: &str = "%Y-%m-%d %H:%M:%S.%9f";

/// The blocks that are new to the conversation, and the warnings.
pub fn apply(
    folder: &Path,
    request: &Request,
    workspace: &Workspace,
    timestamp: impl Fn() -> Timestamp,
) -> Result<(String, Diagnostics), Diagnostics> {
    let lock = Lock::on_folder(folder)?;
    Conversation::ensure_no_migration(folder)?;
    let base = StoredFile::read(workspace.files(), &folder.join(BASE_FILE))?;
    let events = StoredFile::read(workspace.files(), &folder.join(EVENTS_FILE))?;
    let stored = Conversation::parse(base.as_ref(), events.as_ref())?;
    refuse_unfit(folder, &stored, workspace.files())?;
    let is_new = stored.steps.is_empty();
    let mut request = request.clone();
    request.conversation = (!is_new).then(|| stored.clone());
    let mut wanted = workspace.compile(&request).into_result()?;
    refuse_retired_key(&wanted.steps, workspace.snapshot.home())?;
    let before = replay(stored.clone())?;

    if is_new || wanted.text() != before.text() {
        let change = json!({ "assistant": delta(&stored, &before, &wanted)? });
        let blank = |name: &str, text| {
            StoredFile::new(name.into(), folder.join(name), text, Encoding::default())
        };
        let events = events.unwrap_or_else(|| blank(EVENTS_FILE, "[]\n".into()));
        if is_new {
            // The base goes last: until it is there, the folder holds no conversation.
            write(&lock, &events, limits::EVENTS_BYTES)?;
            write(&lock, &blank(BASE_FILE, format!("{change:#}\n")), limits::FILE_BYTES)?;
        } else {
            let timestamp = timestamp().strftime(TIMESTAMP).to_string();
            let event = json!({ "type": "config_delta", "timestamp": timestamp, "delta": change });
            let longer = events.rewritten(appended(&events.source.text, &event));
            write(&lock, &longer, limits::EVENTS_BYTES)?;
        }
    }
    let emptiness = wanted.emptiness().filter(|_| is_new);
    wanted.warnings.extend(emptiness);
    Ok((news(&before, &wanted), wanted.warnings))
}

fn refuse_unfit(folder: &Path, stored: &Conversation, files: &Files) -> Result<()> {
    let (shown, argument) = (files.show(folder), shell_word(&folder.to_string_lossy()));
    if stored.has_old_keys() {
        let error =
            Diagnostic::error(Code::NeedsMigration, format!("{shown} still uses the old keys"));
        Err(error.with_help(format!("convert it first: `promptc migrate --write {argument}`")))
    } else if stored.steps.is_empty() && Conversation::within(files, folder)?.next().is_some() {
        let error = Diagnostic::error(Code::Usage, format!("{shown} is a folder of conversations"));
        Err(error.with_help("name one in it, or a new one"))
    } else {
        Ok(())
    }
}

/// Refuses to write what could not be read again.
fn write(lock: &Lock, file: &StoredFile, limit: usize) -> Result<()> {
    let bytes = file.bytes();
    if bytes.len() > limit {
        let (name, limit) = (&file.source.name, limits::in_mib(limit));
        return Err(Diagnostic::error(
            Code::TooLarge,
            format!("{name} would be over the limit of {limit}"),
        )
        .with_help("nothing was stored"));
    }
    lock.write(file.path(), &bytes)
}

/// The least change that replays to the wanted text: appending if that does, else replacing.
fn delta(stored: &Conversation, before: &Prompt, wanted: &Prompt) -> Result<Json> {
    let used = stored
        .steps
        .iter()
        .flat_map(|step| step.layer.entries())
        .chain(wanted.slots.iter().map(|slot| &slot.entry));
    let records = records(wanted, &mut PlainIds::besides(used.filter_map(|entry| entry.id())));
    let held: HashSet<_> = before
        .blocks
        .iter()
        .map(|block| (block.slot, before.text_of(block), block.entry.position()))
        .collect();
    let shift = wanted.slots.iter().position(|slot| wanted.is_stored(slot)).unwrap_or(0);
    let is_held = |block: &Block| {
        wanted.is_stored(&wanted.slots[block.slot])
            && held.contains(&(block.slot - shift, wanted.text_of(block), block.entry.position()))
    };
    let dedups = stored
        .steps
        .iter()
        .flat_map(|step| &step.layer.updates)
        .any(|update| update.dedup == Some(true));
    let list = |replaces: bool, item: &dyn Fn(&Record<'_>) -> Option<Json>| {
        let chosen = records.iter().filter(|record| replaces || !record.blocks.iter().all(is_held));
        let items: Vec<Json> = chosen.filter_map(item).collect();
        if replaces {
            Some(replacing(items.into(), dedups))
        } else {
            (!items.is_empty()).then(|| items.into())
        }
    };

    // Last, everything as `system_prompts`: that can say any order.
    let attempts = [
        (false, false, true),
        (true, false, true),
        (false, true, true),
        (true, true, true),
        (true, true, false),
    ];
    for (replaces_prompts, replaces_instructions, keeps_lists) in attempts {
        let instruction = |record: &Record<'_>| record.instruction.clone().filter(|_| keeps_lists);
        let prompts = list(replaces_prompts, &|record| {
            instruction(record).is_none().then(|| record.entry.clone())
        });
        let prompts = prompts.or_else(|| stored.steps.is_empty().then(|| json!([])));
        let lists = [
            (keys::PROMPTS, prompts),
            (keys::INSTRUCTIONS, list(replaces_instructions, &instruction)),
        ];
        let assistant: Map<String, Json> =
            lists.into_iter().filter_map(|(key, list)| Some((key.to_owned(), list?))).collect();
        let assistant = Json::Object(assistant);

        let (mut trial, mut faults) = (stored.clone(), Diagnostics::default());
        trial.steps.push(StoredStep::parse(
            &Source::argument("the new step", &assistant.to_string()).whole(),
            &mut faults,
        )?);
        if faults.errors() == 0
            && replay(trial).is_ok_and(|replayed| replayed.text() == wanted.text())
        {
            return Ok(assistant);
        }
    }
    Err(Diagnostic::error(
        Code::WriteFailed,
        "this prompt cannot be stored so that it replays the same",
    )
    .with_help("nothing was stored"))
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
