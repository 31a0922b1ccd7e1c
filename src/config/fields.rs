//! The keys of an entry. A field left out is `None`, so an entry can be a patch.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::HistoryName;
use super::attributes::{Attributes, TagName};
use super::declare::record;
use super::placeholder::Placeholder;
use super::reader::{KeyReader, WrittenIn};
use super::shape::{Choice, Label, Labels, OneOf};
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::origin::Located;
use crate::syntax::Member;
use crate::text::Text;

record! {
    #[derive(Clone, Debug, Default, PartialEq)]
    pub struct Fields {
        pub body: Option<Body>,
        pub id: Option<Text>,
        /// Those in its `content`, in order, if that was written for another tool.
        pub placeholders: Option<Arc<Vec<Placeholder>>>,
        /// It is only for an output that has no place for turns, or only for one that has.
        pub is_for_text_only: Option<bool>,
    }
    keys of "an entry" {
        /// The text.
        key "content" by(Fields::read_content, Text::schema);
        /// Instead of `content`: a file's text, as written, relative to this file.
        key "file" by(Fields::read_file, Text::schema);
        /// The `file` may be missing.
        key "optional": bool as optional;
        /// Wraps the text in <tag>…</tag>.
        key "tag" [NotCompared]: TagName as tag;
        /// The tag's attributes. Their values are escaped, and in a template they are filled in.
        key "attributes" [NotCompared]: Arc<Attributes> as attributes;
        /// A heading, or the tag's title attribute.
        key "title" [NotCompared]: Label as title;
        /// The tagged text is markup, and is never wrapped in CDATA.
        key "raw": bool as raw;
        /// Makes it a message with this role, ahead of the request's own, and not system text.
        key "turn" [NotStored, CanHide]: OneOf<Turn> as turn;
        /// Lower comes first. The default is 0.
        key "position" [NotCompared]: i64 as position;
        /// A later entry with this id patches this one in place.
        key "id": Label => |fields, id| fields.id = Some(id).filter(|id| !id.is_empty());
        /// A heading in an earlier text. It stays, and all under it becomes this text.
        key "replace_section" [NotStored, CanHide]: Arc<Located<Label>> as replace_section;
        /// A heading in an earlier text. This text goes at the end of its section.
        key "append_to_section" [NotStored, CanHide]: Arc<Located<Label>> as append_to_section;
        /// It can be patched, but not dropped, emptied or made conditional.
        key "required": bool as required;
        /// It can be neither dropped nor patched.
        key "locked": bool as locked;
        /// Ids that it must come before.
        key "assert_before": Arc<Labels> as assert_before;
        /// Ids that it must come after.
        key "assert_after": Arc<Labels> as assert_after;
        /// A MiniJinja expression. The entry is left out when it is false.
        key "when" [NotStored, CanHide]: Arc<Located<Label>> as when;
        /// The text is a MiniJinja template.
        key "template" [NotStored]: bool as template;
        /// A generator's latest version, or NAME@VERSION. The entry's own text is the fallback.
        key "generated" [NotStored]: Arc<Located<HistoryName>> as generated;
        /// Puts a provider cache breakpoint after it.
        key "cache": OneOf<Cache> as cache;
        /// It may be left out to fit the token budget. The lowest goes first.
        key "drop_order" [NotStored]: i64 as drop_order;
        /// A variable that holds a list. Each item gets a block, and the template sees `item` and `loop`.
        key "for_each" [NotStored, CanHide]: Arc<Located<Text>> as for_each;
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Body {
    Content(Located<Text>),
    File(Located<Text>),
}

/// A provider cache breakpoint, by lifetime.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
pub enum Cache {
    Off,
    Short,
    Hour,
}

impl Choice for Cache {
    const WORDS: &[(&str, Self)] = &[("1h", Cache::Hour)];
    const TRUE_AND_FALSE: Option<(Self, Self)> = Some((Cache::Short, Cache::Off));
}

/// Who says an entry that is a message.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize, Serialize)]
pub enum Turn {
    User,
    Assistant,
}

impl Turn {
    pub const fn name(self) -> &'static str {
        match self {
            Turn::User => "user",
            Turn::Assistant => "assistant",
        }
    }
}

impl Choice for Turn {
    const WORDS: &[(&str, Self)] =
        &[(Turn::User.name(), Turn::User), (Turn::Assistant.name(), Turn::Assistant)];
}

impl Fields {
    fn read_content(&mut self, _: &mut KeyReader<'_>, member: &Member) -> Result<()> {
        self.set_body(member, Body::Content)
    }

    fn read_file(&mut self, reader: &mut KeyReader<'_>, member: &Member) -> Result<()> {
        if reader.written_in != WrittenIn::Stored {
            return self.set_body(member, Body::File);
        }
        reader.diagnostics.push(
            Diagnostic::warning(Code::IgnoredKey, "a stored entry names a file, which is not read")
                .at(&member.key.origin, "left out")
                .with_help("store the text itself, as `content`"),
        );
        Ok(())
    }

    fn set_body(&mut self, member: &Member, body: fn(Located<Text>) -> Body) -> Result<()> {
        if self.body.is_some() {
            return Err(Diagnostic::error(
                Code::ConflictingKeys,
                "an entry takes its text from one place, not two",
            )
            .at(&member.key.origin, "a second text")
            .with_help("keep one of `content` and `file`, or make two entries"));
        }
        self.body = Some(body(member.text()?));
        Ok(())
    }
}
