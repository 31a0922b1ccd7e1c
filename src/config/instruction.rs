//! An item of `assistant.instructions`, turned into the entry that it stands for.

use std::sync::Arc;

use super::entry::{Entry, condition};
use super::reader::{Dialect, Reader};
use super::{Node, keys};
use crate::diagnostic::{Code, Diagnostic};

const TAG: &str = "instruction";

pub(super) fn read(reader: &mut Reader<'_>, node: &Node) -> Option<Entry> {
    let (mut description, mut items, mut examples) = (String::new(), String::new(), String::new());
    let (mut title, mut position, mut when) = (None, None, None);
    let whole = reader.fields(node, ("an instruction", keys::INSTRUCTION), |reader, member| {
        match member.name() {
            "title" => title = Some(member.label()?),
            "position" => position = Some(member.scalar("an integer")?),
            "when" if reader.dialect == Dialect::Stored => {}
            "when" => when = Some(Arc::new(condition(member)?)),
            "description" => description.extend([&member.text()?, "\n\n"]),
            "items" => member.labels()?.iter().for_each(|item| items.extend(["- ", item, "\n"])),
            _ => member.node.items().iter().for_each(|item| example(reader, item, &mut examples)),
        }
        Ok(())
    });
    let heading = if examples.is_empty() { "" } else { "\n**Examples**\n" };
    let mut content = [&description, &items, heading, &examples].concat();
    content.truncate(content.trim_end().len());

    let mut entry = Entry::of_text(node.origin.holding(content.into()), false);
    let fields = &mut entry.fields;
    (fields.tag, fields.title, fields.position, fields.when) =
        (Some(TAG.into()), title, position, when);
    whole.then_some(entry)
}

fn example(reader: &mut Reader<'_>, node: &Node, into: &mut String) {
    if let Some(text) = node.as_text() {
        return into.extend(["\n", text, "\n"]);
    }
    if !reader.fields(node, ("an example", keys::EXAMPLE), |_, member| member.text().map(drop)) {
        return;
    }
    let [good, bad, reason] = ["good", "bad", "reason"].map(|key| node.get(key)?.as_text());
    let (Some(good), Some(bad)) = (good, bad) else {
        return reader.report(
            Diagnostic::error(Code::MissingKey, "an example needs both `good` and `bad`")
                .at(&node.origin, "one is missing")
                .with_help("add it, or write the example as a string"),
        );
    };
    into.extend(["\nGood: ", good, "\nBad: ", bad, "\n"]);
    if let Some(reason) = reason {
        into.extend(["Reason: ", reason, "\n"]);
    }
}
