//! What one layer does to one list: the shapes of `system_prompts`, told apart.

use std::sync::Arc;

use serde::{Deserialize, Deserializer, de};
use serde_untagged::UntaggedEnumVisitor;

use super::reader::Reader;
use super::{Entry, Member, Node, Value, entry, instruction, keys};
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::origin::Located;
use crate::text::Text;

/// In the order that they stand in when positions tie.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum List {
    Prompts,
    Sections,
    Instructions,
}

impl List {
    pub const ALL: [List; 3] = [List::Prompts, List::Sections, List::Instructions];

    pub fn of_key(key: &str) -> Option<List> {
        match key {
            keys::PROMPTS | keys::ALIAS => Some(List::Prompts),
            keys::RETIRED => Some(List::Sections),
            keys::INSTRUCTIONS => Some(List::Instructions),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Strategy {
    Append,
    Prepend,
    Replace,
    /// What a bare string does: it takes the place of the earlier plain text.
    #[serde(skip)]
    Swap,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Separator {
    Paragraph,
    Line,
    Space,
    None,
}

impl Separator {
    pub const ALL: [Separator; 4] =
        [Separator::Paragraph, Separator::Line, Separator::Space, Separator::None];

    pub fn name(self) -> &'static str {
        match self {
            Separator::Paragraph => "paragraph",
            Separator::Line => "line",
            Separator::Space => "space",
            Separator::None => "none",
        }
    }

    pub fn as_str(self) -> &'static str {
        match self {
            Separator::Paragraph => "\n\n",
            Separator::Line => "\n",
            Separator::Space => " ",
            Separator::None => "",
        }
    }
}

/// `true`, `false`, or `"inherit"`, which states nothing.
struct Dedup(Option<bool>);

impl<'de> Deserialize<'de> for Dedup {
    fn deserialize<D: Deserializer<'de>>(value: D) -> Result<Self, D::Error> {
        UntaggedEnumVisitor::new()
            .bool(|on| Ok(Dedup(Some(on))))
            .string(|word| match word {
                "inherit" => Ok(Dedup(None)),
                other => Err(de::Error::unknown_variant(other, &["inherit"])),
            })
            .deserialize(value)
    }
}

#[derive(Debug)]
pub struct Update {
    pub list: List,
    /// The key, as it was spelled.
    pub key: Located<Text>,
    pub strategy: Located<Strategy>,
    pub separator: Separator,
    pub dedup: Option<bool>,
    pub placeholder: bool,
    /// Whether it was written as a merge table.
    pub is_table: bool,
    pub entries: Vec<Arc<Entry>>,
}

impl Update {
    pub(super) fn appending(list: List, key: Located<Text>) -> Self {
        Update {
            list,
            strategy: key.origin.holding(Strategy::Append),
            key,
            separator: Separator::Paragraph,
            dedup: None,
            placeholder: false,
            is_table: false,
            entries: Vec::new(),
        }
    }

    /// Whether `migrate` has to convert its key.
    pub fn has_old_key(&self) -> bool {
        matches!(&**self.key, keys::ALIAS | keys::RETIRED)
    }

    /// Whether it drops the earlier plain text.
    pub fn clears(&self) -> bool {
        matches!(*self.strategy, Strategy::Swap | Strategy::Replace)
    }

    /// Where its entries are written, given the value of its key: one of them, or a list.
    pub fn entries_in<'a>(&self, node: &'a Node) -> Option<&'a Node> {
        if self.is_table { node.get("value") } else { Some(node) }
    }

    pub(super) fn read(reader: &mut Reader<'_>, list: List, member: &Member) -> Update {
        let mut update = Update::appending(list, member.key.clone());
        let node = &member.node;
        match reader.ok_or_report(is_merge_table(list, node)) {
            Some(true) => {
                update.is_table = true;
                reader.fields(node, ("a merge table", keys::MERGE), |reader, field| {
                    update.set(reader, field)
                });
            }
            Some(false) => {
                if node.as_text().is_some() {
                    update.strategy.value = Strategy::Swap;
                }
                update.take_entries(reader, node);
            }
            None => {}
        }
        update
    }

    fn set(&mut self, reader: &mut Reader<'_>, field: &Member) -> Result<()> {
        match field.name() {
            "value" => self.take_entries(reader, &field.node),
            "strategy" => {
                let strategy = field.scalar(r#""append", "prepend" or "replace""#)?;
                self.strategy = field.node.origin.holding(strategy);
            }
            "separator" => {
                self.separator = field.scalar(r#""paragraph", "line", "space" or "none""#)?;
            }
            "dedup" => self.dedup = field.scalar::<Dedup>(r#"true, false or "inherit""#)?.0,
            _ => self.placeholder = field.flag()?,
        }
        Ok(())
    }

    fn take_entries(&mut self, reader: &mut Reader<'_>, node: &Node) {
        let read = if self.list == List::Instructions { instruction::read } else { entry::read };
        let bare = node.as_text().is_some();
        let entries = node.items().iter().filter_map(|item| read(reader, item));
        self.entries = entries.map(|entry| Arc::new(Entry { bare, ..entry })).collect();
    }
}

/// A lone table is a merge table or an entry by its keys, which the two never share.
fn is_merge_table(list: List, node: &Node) -> Result<bool> {
    let Value::Table(members) = &node.value else { return Ok(false) };
    let own = if list == List::Instructions { keys::INSTRUCTION } else { keys::ENTRY };
    let first_of = |known| members.iter().find(|member| keys::holds(known, member.name()));
    match (first_of(keys::MERGE), first_of(own)) {
        (Some(merge), Some(entry)) => Err(mixed(merge, entry)),
        (Some(_), None) => Ok(true),
        (None, Some(_)) => Ok(false),
        // Only unknown keys: the likelier reading gives the better "did you mean".
        (None, None) => {
            let slip = |member: &Member| keys::misspelt(member.name(), keys::names(keys::MERGE));
            Ok(members.is_empty() || members.iter().any(|member| slip(member).is_some()))
        }
    }
}

fn mixed(merge: &Member, entry: &Member) -> Diagnostic {
    let (merge_key, entry_key) = (merge.name(), entry.name());
    Diagnostic::error(
        Code::ConflictingKeys,
        format!(
            "this table mixes the merge field `{merge_key}` with the entry field `{entry_key}`"
        ),
    )
    .at(&entry.key.origin, "an entry field")
    .at(&merge.key.origin, "a merge field")
    .with_help(match merge_key {
        "value" => {
            "an entry's text is its `content`; a merge table's entries go in its `value`".into()
        }
        _ => format!(
            "put the entry under `value`: {{ {merge_key} = …, value = {{ {entry_key} = … }} }}"
        ),
    })
}
