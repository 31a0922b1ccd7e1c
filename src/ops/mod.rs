//! What the commands do: a request goes in, and a report comes out. Nothing here prints.

mod add;
mod build;
mod check;
mod check_report;
mod copy_advice;
mod diff;
mod edits;
mod explain;
mod features;
mod fetch;
mod file_to_edit;
mod heard;
mod history;
mod import;
mod init;
mod list;
mod names;
mod render;
mod serve;
mod unexplained;
mod unread_text;
mod update;
mod update_review;
#[cfg(all(target_family = "wasm", not(feature = "vocabulary")))]
mod vocabulary;

pub use add::{AddRequest, add};
pub use build::{BuildReport, BuildRequest, build};
pub use check::{CheckRequest, check};
pub use check_report::CheckReport;
pub use diff::{DiffReport, DiffRequest, diff, patch};
pub use edits::{EditReport, edits};
pub use explain::{ExplainReport, ExplainRequest, explain};
pub use file_to_edit::{FileToEdit, file_to_edit};
pub use heard::heard;
pub use history::{VersionsReport, VersionsRequest, steps, versions};
pub use import::{ImportReport, ImportRequest, import, import_folder};
pub use init::{InitReport, InitRequest, init, init_folder};
pub use list::{ListReport, ListRequest, ListedOverlay, ListedSource, list};
pub use names::names_starting_with;
pub use render::{RenderReport, RenderRequest, formats, render};
pub use serve::Server;
pub use unread_text::{OwnReading, unread_text};
pub use update::{FetchReport, Fetching, update};
#[cfg(all(target_family = "wasm", not(feature = "vocabulary")))]
pub use vocabulary::{read_vocabulary_with, tokens_of};

pub use crate::agents::{HeardFile, Hearing, StartUp, agent_settings, escaped_for_gemini};
pub use crate::stored::migrate::{Conversion, Migration};
pub use crate::stored::{ApplyReport, ApplyRequest, Generated, Generation, apply};

/// The JSON Schema of a configuration file.
pub fn schema() -> String {
    crate::output::json::document(&crate::config::schema())
}
