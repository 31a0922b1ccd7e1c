//! From merged entries to the `Prompt`: inputs, conditions, templates, order, assertions, tokens.

mod assertions;
mod block;
mod budget;
mod contradictions;
mod copy;
mod draft;
mod dropped;
mod fill;
mod filled;
mod fingerprint;
mod fit;
mod headings;
mod labels;
mod message;
mod only_new;
mod order;
mod prompt;
mod recipe;
mod section_change;
mod sections;
mod tokens;
mod uses;

pub use block::Block;
pub use copy::PromptCopy;
pub use draft::Draft;
pub use dropped::Dropped;
pub use fingerprint::NamedFiles;
pub use message::Message;
pub use order::{LEADING_POSITION, arrange};
pub use prompt::{Absence, Prompt, PromptEntry, Reason, example_note};
pub use recipe::Recipe;
pub use section_change::{SectionChange, Sections, TextPart};
pub use sections::Written;
pub use tokens::{TOKENIZER, Tokenizer};
