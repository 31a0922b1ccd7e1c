//! The `extends` key, as written. `load` finds the files.

use serde::Deserialize;

use super::reader::Reader;
use super::{Node, Value, keys};
use crate::diagnostic::{Code, Diagnostic};
use crate::origin::Located;
use crate::text::Text;

#[derive(Debug)]
pub struct Extend {
    pub path: Located<Text>,
    /// Whether it applies after the file that names it.
    pub after: bool,
    pub optional: bool,
}

#[derive(Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
enum Order {
    Before,
    After,
}

pub(super) fn read(reader: &mut Reader<'_>, node: &Node) -> Vec<Extend> {
    node.items().iter().filter_map(|item| read_one(reader, item)).collect()
}

fn read_one(reader: &mut Reader<'_>, node: &Node) -> Option<Extend> {
    const WHAT: &str = "an item of `extends`";
    let (mut path, mut after, mut optional) = (None, false, false);
    if !matches!(node.value, Value::Table(_)) {
        return Some(Extend { path: reader.ok_or_report(node.label(WHAT))?, after, optional });
    }
    let whole = reader.fields(node, (WHAT, keys::EXTEND), |_, member| {
        match member.name() {
            "path" => path = Some(member.text()?),
            "strategy" => after = member.scalar::<Order>(r#""before" or "after""#)? == Order::After,
            _ => optional = member.flag()?,
        }
        Ok(())
    });
    if whole && path.is_none() {
        reader.report(
            Diagnostic::error(Code::MissingKey, format!("{WHAT} needs a `path`"))
                .at(&node.origin, "here"),
        );
    }
    Some(Extend { path: path.filter(|_| whole)?, after, optional })
}
