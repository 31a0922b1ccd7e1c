//! The turns of a prompt, as messages.

use serde::ser::{Serialize, SerializeStruct, Serializer};

use super::Block;
use crate::config::Turn;

/// One message of a [`Prompt`](crate::Prompt): an entry with a `turn`, joined with its neighbours
/// of the same role. It serializes as `{ "role": …, "content": … }`.
#[derive(Clone, Copy, Debug)]
pub struct Message<'a> {
    pub(crate) turn: Turn,
    pub(crate) blocks: &'a [Block],
    /// What the blocks' ranges point into.
    pub(super) whole: &'a str,
}

impl<'a> Message<'a> {
    /// `user` or `assistant`.
    pub fn role(&self) -> &'static str {
        self.turn.name()
    }

    /// Its text.
    pub fn content(&self) -> &'a str {
        self.text_of(self.blocks)
    }

    /// The text of some of its blocks that stand together.
    pub(crate) fn text_of(&self, blocks: &[Block]) -> &'a str {
        text_across(self.whole, blocks)
    }
}

impl Serialize for Message<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_struct("Message", 2)?;
        fields.serialize_field("role", self.role())?;
        fields.serialize_field("content", self.content())?;
        fields.end()
    }
}

/// The blocks of system text, and the turns, which follow them.
pub(super) fn split_at_turns(blocks: &[Block]) -> (&[Block], &[Block]) {
    blocks.split_at(blocks.partition_point(|block| block.entry.turn().is_none()))
}

pub(super) fn messages_in<'a>(
    whole: &'a str,
    blocks: &'a [Block],
) -> impl Iterator<Item = Message<'a>> {
    let groups =
        split_at_turns(blocks).1.chunk_by(|one, next| one.entry.turn() == next.entry.turn());
    groups.filter_map(move |blocks| {
        Some(Message { turn: blocks.first()?.entry.turn()?, blocks, whole })
    })
}

pub(super) fn text_across<'a>(whole: &'a str, blocks: &[Block]) -> &'a str {
    let ends = blocks.first().zip(blocks.last());
    ends.map_or("", |(first, last)| &whole[first.range.start..last.range.end])
}
