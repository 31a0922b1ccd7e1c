//! The compiled prompt, with everything that went into it.

use std::sync::Arc;

use foldhash::HashMap;
use indexmap::IndexSet;

use super::message::{messages_in, split_at_turns, text_across};
use super::{Block, Dropped, Message, NamedFiles};
use crate::config::{Separator, Settings, Turn};
use crate::diagnostic::wording::listed;
use crate::diagnostic::{Code, Diagnostic, Diagnostics, Severity};
use crate::load::{Root, Stage, Step};
use crate::merge::{DropReason, Slot};
use crate::origin::{Location, Origin};
use crate::text::Text;

/// A compiled system prompt.
///
/// ```
/// use promptc::{Request, Workspace};
///
/// let compiled = Workspace::open(".")?.compile(&Request::new().cfg("personas/reviewer"));
/// let prompt = compiled.prompt()?;
/// let tone = prompt.entries().find(|entry| entry.id() == Some("tone")).unwrap();
/// assert!(prompt.text().contains(tone.text()));
/// assert_eq!(tone.location().path, "personas/reviewer.toml");
/// # Ok::<(), promptc::Diagnostic>(())
/// ```
#[derive(Debug, Default)]
pub struct Prompt {
    /// The system text and then the turns, with a final newline unless it is empty.
    pub(super) text: String,
    pub(crate) blocks: Vec<Block>,
    /// Every entry that any layer gave, as the merge left it.
    pub(crate) slots: Arc<[Slot]>,
    /// By slot: the entries that no layer dropped, and that are left out all the same.
    pub(super) left_out: HashMap<usize, Absence>,
    pub(super) dropped: Vec<Dropped>,
    pub(crate) steps: Arc<[Step]>,
    pub(super) named_files: Arc<NamedFiles>,
    pub(crate) settings: Arc<Settings>,
    /// The inputs that took their `example`, in the order declared.
    pub(crate) examples: Vec<Text>,
    pub(crate) warnings: Diagnostics,
}

impl Prompt {
    /// The system text as `render` prints it: with a line break, unless it is empty.
    pub fn printed(&self) -> &str {
        let end = self.text().len();
        &self.text[..end + usize::from(end > 0)]
    }

    /// The system text that a model receives. It does not hold the [`messages`](Self::messages).
    pub fn text(&self) -> &str {
        text_across(&self.text, split_at_turns(&self.blocks).0)
    }

    /// The entries that have a `turn`, in order, with neighbours of one role joined.
    pub fn messages(&self) -> impl Iterator<Item = Message<'_>> {
        messages_in(&self.text, &self.blocks)
    }

    /// For a person to compare: the system text, and then each message under its role.
    pub(crate) fn transcript(&self) -> &str {
        &self.text
    }

    /// Of the system text and the messages.
    pub(crate) fn bytes(&self) -> usize {
        self.texts().map(str::len).sum()
    }

    pub(crate) fn has_same_turns_as(&self, other: &Prompt) -> bool {
        let [ours, theirs] =
            [self, other].map(|it| it.messages().map(|it| (it.turn, it.content())));
        ours.eq(theirs)
    }

    /// Whether a model would receive the same from both.
    pub(crate) fn says_same_as(&self, other: &Prompt) -> bool {
        self.text() == other.text() && self.has_same_turns_as(other)
    }

    /// All that a model receives: the system text, and that of each message.
    pub(crate) fn texts(&self) -> impl Iterator<Item = &str> {
        std::iter::once(self.text()).chain(self.messages().map(|message| message.content()))
    }

    /// For an output that holds system text alone. `place` names it.
    pub(crate) fn ensure_no_turns(&self, place: &str, help: &str) -> Result<(), Diagnostic> {
        let Some(first) = split_at_turns(&self.blocks).1.first() else { return Ok(()) };
        let message = format!("the prompt has turns, and {place} has no place for them");
        Err(Diagnostic::error(Code::PromptNotDelivered, message)
            .at(&first.entry.origin, "this is a turn")
            .with_help(help))
    }

    /// What was found beside it.
    pub fn warnings(&self) -> &Diagnostics {
        &self.warnings
    }

    /// How many tokens the text and the messages have, in OpenAI's `o200k_base`. Each call counts them anew.
    #[cfg(any(feature = "vocabulary", not(target_family = "wasm")))]
    pub fn tokens(&self) -> usize {
        self.texts().map(|text| super::Tokenizer.count(text)).sum()
    }

    /// The entries that make up the text and then the messages, in order.
    pub fn entries(&self) -> impl ExactSizeIterator<Item = PromptEntry<'_>> {
        self.blocks.iter().map(|block| PromptEntry { block, text: self.text_of(block) })
    }

    /// A SHA-256, in hex, of the overlays and source files that it was made from. Variables, the
    /// clock and the place of the checkout do not change it, so it names the version that was sent.
    pub fn fingerprint(&self) -> String {
        self.named_files.fingerprint(&self.steps)
    }

    /// What was left out to fit the token budget, in the order that it went.
    pub fn dropped(&self) -> &[Dropped] {
        &self.dropped
    }

    pub(crate) fn text_of(&self, block: &Block) -> &str {
        &self.text[block.range.clone()]
    }

    /// Runs of system blocks that a separator other than a paragraph joins, each with its text.
    pub(crate) fn runs(&self) -> impl Iterator<Item = (&[Block], &str)> {
        let system = split_at_turns(&self.blocks).0;
        let runs = system.chunk_by(|_, next| next.separator != Separator::Paragraph);
        runs.map(|run| (run, text_across(&self.text, run)))
    }

    /// The warning for a command that is about to hand over nothing.
    pub fn emptiness(&self) -> Option<Diagnostic> {
        self.text.is_empty().then(|| {
            let empty = Diagnostic::warning(Code::EmptyPrompt, "the prompt is empty");
            match self.slots.is_empty() {
                true => empty.with_flag_help(
                    "name a persona with --cfg, or write a base prompt in personas/default.md",
                    "name a persona in `cfg`, or write a base prompt in personas/default.md",
                ),
                false => empty.with_help("`promptc explain` says why each entry is left out"),
            }
        })
    }

    /// For a body or a program, which would run as if it had been given a prompt.
    pub(crate) fn ensure_not_empty(&self) -> Result<(), Diagnostic> {
        self.emptiness()
            .map_or(Ok(()), |empty| Err(Diagnostic { severity: Severity::Error, ..empty }))
    }

    /// Why a slot is not in the prompt, if it is not.
    pub(crate) fn absence_of(&self, slot: usize) -> Option<Absence> {
        match &self.slots[slot].dropped {
            Some(dropped) => {
                Some(Absence { reason: Reason::Dropped(dropped.reason), by: dropped.by.clone() })
            }
            None => self.left_out.get(&slot).cloned(),
        }
    }

    /// The names of the files that a slot's template includes, in any branch, once each.
    pub(crate) fn included_by(&self, slot: usize) -> Vec<&str> {
        let files = self.named_files.included.get(&slot).into_iter().flatten().flatten();
        files.map(|file| file.name.as_str()).collect::<IndexSet<_>>().into_iter().collect()
    }

    /// The same for a block, with the patches of its sections.
    pub(crate) fn included_in(&self, block: &Block) -> Vec<&str> {
        block.slots().flat_map(|slot| self.included_by(slot)).collect()
    }

    /// Whether a slot comes from a conversation.
    pub(crate) fn is_stored(&self, slot: &Slot) -> bool {
        self.steps[slot.step].stage == Stage::Stored
    }

    /// The layer that gave a block its text.
    pub(crate) fn step_of(&self, block: &Block) -> &Step {
        &self.steps[self.slots[block.slot].text_step]
    }

    /// The root that gave a slot its text.
    pub(crate) fn root_of(&self, slot: &Slot) -> Root {
        self.steps[slot.text_step].root
    }
}

/// One entry of a [`Prompt`](crate::Prompt).
#[derive(Clone, Copy, Debug)]
pub struct PromptEntry<'a> {
    pub(super) block: &'a Block,
    pub(super) text: &'a str,
}

impl<'a> PromptEntry<'a> {
    /// Its part of the prompt's text, with its tag or title.
    pub fn text(&self) -> &'a str {
        self.text
    }

    /// Its `id`, if it has one.
    pub fn id(&self) -> Option<&'a str> {
        self.block.entry.id()
    }

    /// Its `tag`, if it has one.
    pub fn tag(&self) -> Option<&'a str> {
        self.block.entry.tag()
    }

    /// Its `title`, if it has one.
    pub fn title(&self) -> Option<&'a str> {
        self.block.entry.title()
    }

    /// Its `turn`, if it is a message: `user` or `assistant`.
    pub fn turn(&self) -> Option<&'static str> {
        self.block.entry.turn().map(Turn::name)
    }

    /// Where its text was written.
    pub fn location(&self) -> Location {
        self.block.entry.origin.location()
    }
}

/// One sentence about these inputs, as `Prompt::examples` names them. `None` if there are none.
pub fn example_note(inputs: &[Text]) -> Option<String> {
    let names = listed(inputs.iter().map(Text::as_str));
    match inputs.len() {
        0 => None,
        1 => Some(format!("The input {names} has no value, so its example is used.")),
        _ => Some(format!("The inputs {names} have no value, so their examples are used.")),
    }
}

#[derive(Clone, Debug)]
pub struct Absence {
    pub reason: Reason,
    /// The place that left it out.
    pub by: Origin,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    /// By a later layer.
    Dropped(DropReason),
    Condition,
    Duplicate,
    Empty,
    /// To fit the token budget.
    Budget,
    /// It patches a section that is not in this prompt.
    NoSection,
}

impl Reason {
    /// Whether the entry left itself out, and nothing else dropped it.
    pub fn is_own(self) -> bool {
        matches!(self, Reason::Condition | Reason::Empty | Reason::Budget)
    }

    pub fn status(self) -> &'static str {
        use DropReason::{Discarded, Removed, RemovedAsText, Replaced, SetAside, Swapped};
        match self {
            Reason::Dropped(Replaced | Swapped | SetAside) => "replaced",
            Reason::Dropped(Removed | RemovedAsText) => "removed",
            Reason::Dropped(Discarded) => "discarded",
            Reason::Condition => "condition",
            Reason::Duplicate => "duplicate",
            Reason::Empty => "empty",
            Reason::Budget => "budget",
            Reason::NoSection => "no-section",
        }
    }
}
