//! A value that a command line or a request gives to a variable.

use std::sync::Arc;

use super::host_data::Data;
use crate::diagnostic::wording::{grouped, quoted};
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::limits;
use crate::origin::{Origin, Source};
use crate::syntax::{Format, Member, Node, Value};

/// One `--var` or `--var-file`.
#[derive(Clone, Debug)]
pub struct VarFlag {
    /// The dotted name.
    pub name: Origin,
    pub given: Given,
}

#[derive(Clone, Debug)]
pub enum Given {
    /// Shared, as a request is copied for each variant and target.
    Value(Arc<Node>),
    /// A binding's value, which is ready as it is.
    Host(Data),
    /// Read once the input's type is known.
    File(Arc<Source>, Option<Format>),
}

impl VarFlag {
    /// `name` holds `NAME`, or `NAME.FIELD` for a part of a variable.
    pub fn new(name: Origin, value: Node) -> Result<Self> {
        VarFlag::giving(name, Given::Value(Arc::new(value)))
    }

    pub fn giving(name: Origin, given: Given) -> Result<Self> {
        let mut parts = name.written().as_bytes().split(|byte| *byte == b'.').enumerate();
        if parts.any(|(index, part)| index >= limits::NESTING || part.is_empty()) {
            let message = format!("{} cannot be a variable's name", quoted(name.written()));
            return Err(Diagnostic::error(Code::InvalidValue, message)
                .at(&name, "here")
                .with_help("write NAME, or NAME.FIELD for a part of one"));
        }
        Ok(VarFlag { name, given })
    }

    /// One for each key of an object of variables. `subject` is what an error calls the object.
    pub fn all_in(object: Node, subject: &str) -> Result<Vec<Self>> {
        if object.as_text().is_some() {
            return Err(mismatch(&object, subject, "a table"));
        }
        let names = object.table(subject)?.iter().map(|member| member.name().split('.').count());
        VarFlag::ensure_few_names(names.sum())?;
        let Value::Table(members) = object.value else { return Ok(Vec::new()) };
        members.into_iter().map(VarFlag::of_member).collect()
    }

    pub fn of_member(Member { key, node }: Member) -> Result<Self> {
        // The key's own place would show its quotes and escapes.
        let mut name = Source::new(key.origin.source.name.clone(), None, key.value);
        name.is_untrusted = key.origin.source.is_untrusted;
        VarFlag::new(Arc::new(name).whole(), node)
    }

    pub fn ensure_few_names(count: usize) -> Result<()> {
        if count <= limits::VARIABLE_NAMES {
            return Ok(());
        }
        let limit = grouped(limits::VARIABLE_NAMES);
        let message = format!("there are more variables than the limit of {limit}");
        Err(Diagnostic::error(Code::TooLarge, message).with_help(
            "each part of a dotted name counts: put them in one object, as one variable",
        ))
    }

    /// The variable that it sets, or sets a part of.
    pub fn variable(&self) -> &str {
        let name = self.name.written();
        &name[..name.bytes().position(|byte| byte == b'.').unwrap_or(name.len())]
    }
}

/// As [`Node::mismatch`], but it quotes only what was typed.
pub(super) fn mismatch(node: &Node, subject: &str, wanted: &str) -> Diagnostic {
    if node.origin.source.is_flag() {
        return node.mismatch(subject, wanted);
    }
    Diagnostic::error(Code::InvalidValue, format!("{subject} must be {wanted}"))
        .at(&node.origin.without_text(), "given here")
}
