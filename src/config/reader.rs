//! The state shared by everything that reads keys: how strict to be, and what was found wrong.

use super::keys::{self, Key};
use super::{Member, Node};
use crate::diagnostic::wording::{listed, quoted};
use crate::diagnostic::{Code, Diagnostic, Diagnostics, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Dialect {
    File,
    /// An assignment, where a key that does nothing is surely a mistake.
    CommandLine,
    /// Shared with other tools, so nothing in it is an error.
    FrontMatter,
    /// A conversation's data, which holds keys that are not ours.
    Stored,
}

pub(super) struct Reader<'a> {
    pub dialect: Dialect,
    pub diagnostics: &'a mut Diagnostics,
    /// Faults met so far, so that a reader can tell that a table was not read whole.
    pub faults: usize,
}

impl<'a> Reader<'a> {
    pub fn new(dialect: Dialect, diagnostics: &'a mut Diagnostics) -> Self {
        Reader { dialect, diagnostics, faults: 0 }
    }

    pub fn report(&mut self, fault: Diagnostic) {
        self.faults += 1;
        self.diagnostics.push(match self.dialect {
            Dialect::FrontMatter => {
                fault.into_warning().with_help("this front matter key is ignored")
            }
            _ => fault,
        });
    }

    pub fn ok_or_report<T>(&mut self, result: Result<T>) -> Option<T> {
        result.map_err(|fault| self.report(fault)).ok()
    }

    /// Hands each stated member of a closed table to `read`, and reports the unknown ones.
    /// Returns whether all went well.
    pub fn fields(
        &mut self,
        table: &Node,
        (what, known): (&str, &'static [Key]),
        mut read: impl FnMut(&mut Self, &Member) -> Result<()>,
    ) -> bool {
        let faults_before = self.faults;
        let members = self.ok_or_report(table.table(what)).unwrap_or_default();
        for member in members {
            if !keys::holds(known, member.name()) {
                if self.dialect != Dialect::Stored {
                    self.report(unknown(member, what, known));
                }
            } else if !member.node.is_null() {
                let outcome = read(self, member);
                self.ok_or_report(outcome);
            }
        }
        self.faults == faults_before
    }
}

fn unknown(member: &Member, what: &str, known: &'static [Key]) -> Diagnostic {
    let name = member.name();
    let error =
        Diagnostic::error(Code::UnknownKey, format!("unknown key {} in {what}", quoted(name)))
            .at(&member.key.origin, "unknown key");
    if let Some(meant) = keys::misspelt(name, keys::names(known)) {
        error.with_help(format!("did you mean `{meant}`?"))
    } else if keys::holds(keys::TOP, name) {
        error.with_help(format!(
            "`{name}` is a top-level key: in TOML, put it above the first [header]"
        ))
    } else if keys::holds(keys::ASSISTANT, name) {
        error.with_help(format!("`{name}` belongs directly under `assistant`"))
    } else if name.contains(' ') || name.starts_with(char::is_uppercase) {
        error.with_help("in YAML, text that holds `: ` must be in quotes")
    } else {
        error.with_help(format!("{what} takes {}", listed(keys::names(known))))
    }
}
