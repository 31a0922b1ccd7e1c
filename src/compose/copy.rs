//! As much of a prompt as a request body needs, in a form that can go to another process.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Block, Prompt};
use crate::config::{Cache, Entry, Fields, Separator, Turn};
use crate::origin::Source;

/// Makes the same request bodies as the [`Prompt`] that it was made from, and needs no workspace.
///
/// ```
/// let compiled = promptc::Workspace::open(".")?.compile(&promptc::Request::new());
/// let prompt = compiled.prompt()?;
/// let saved = serde_json::to_string(&prompt.copy()).unwrap();
/// let copy: promptc::PromptCopy = serde_json::from_str(&saved).unwrap();
/// assert_eq!(copy.patch("openai", ())?.edits[0].value, prompt.patch("openai", ())?.edits[0].value);
/// # Ok::<(), promptc::Diagnostic>(())
/// ```
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct PromptCopy {
    blocks: Vec<CopiedBlock>,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
struct CopiedBlock {
    /// What stands between it and the block before.
    gap: String,
    text: String,
    starts_paragraph: bool,
    takes_values: bool,
    cache: Cache,
    turn: Option<Turn>,
}

impl Prompt {
    /// For a binding whose prompts can be saved.
    pub fn copy(&self) -> PromptCopy {
        let mut end = 0;
        let blocks = self.blocks.iter().map(|block| {
            let gap = std::mem::replace(&mut end, block.range.end)..block.range.start;
            CopiedBlock {
                gap: self.text[gap].to_owned(),
                text: self.text_of(block).to_owned(),
                starts_paragraph: block.separator == Separator::Paragraph,
                takes_values: block.entry.takes_values(),
                cache: block.entry.cache(),
                turn: block.entry.turn(),
            }
        });
        PromptCopy { blocks: blocks.collect() }
    }
}

impl PromptCopy {
    pub(crate) fn prompt(&self) -> Prompt {
        let text: String = self.blocks.iter().flat_map(|it| [&*it.gap, &*it.text]).collect();
        let (source, mut end) = (Source::argument("the copied prompt", &text), 0);
        let blocks = self.blocks.iter().enumerate().map(|(slot, copied)| {
            let start = end + copied.gap.len();
            end = start + copied.text.len();
            let fields = Fields {
                template: Some(copied.takes_values),
                cache: Some(copied.cache),
                turn: copied.turn,
                ..Fields::default()
            };
            Block {
                entry: Arc::new(Entry { origin: source.at(start..end), bare: false, fields }),
                slot,
                item: None,
                content: "".into(),
                range: start..end,
                separator: match copied.starts_paragraph {
                    true => Separator::Paragraph,
                    false => Separator::Line,
                },
                leads: false,
                uses_clock: false,
                sections: None,
                headings: None,
            }
        });
        Prompt { blocks: blocks.collect(), text, ..Prompt::default() }
    }
}
