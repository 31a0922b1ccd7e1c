//! The two open tables, where other tools' keys stand beside ours, and what to say of a key that
//! is not known.

use super::keys::{self, DeclaredKey};
use crate::diagnostic::wording::{listed, quoted};
use crate::diagnostic::{Code, Diagnostic, is_slip};
use crate::source::layout;
use crate::syntax::Member;

pub struct OpenTable {
    /// What stands before the name of a key of this level.
    pub prefix: &'static str,
    pub keys: &'static [DeclaredKey],
    pub foreign: &'static [&'static str],
}

pub struct OpenTables {
    pub top: OpenTable,
    pub assistant: OpenTable,
    /// Tables further in, each with what to call it.
    pub inner: &'static [(&'static str, &'static [DeclaredKey])],
}

impl OpenTables {
    /// For a key of `level` that is neither ours nor another tool's.
    pub fn unknown_in_open_table(
        &self,
        level: &OpenTable,
        member: &Member,
        is_assigned: bool,
    ) -> Diagnostic {
        let finding = self.finding(level, member, is_assigned);
        match is_in_request(level, member) {
            true => finding.with_help(
                "a dict among the overlays holds settings; variables go in `vars`, as in `vars={…}`",
            ),
            false => finding,
        }
    }

    fn finding(&self, level: &OpenTable, member: &Member, is_assigned: bool) -> Diagnostic {
        let other = if level.prefix.is_empty() { &self.assistant } else { &self.top };
        if let Some(error) = level.near_miss(other, member) {
            return error;
        }
        let origin = &member.key.origin;
        if member.name().starts_with("assistant.") {
            return (level.unknown(member).at(origin, "one key with a dot in it"))
                .with_help("nest the keys: `assistant` holds the rest");
        }
        let is_jps = layout::is_jps(&origin.source);
        let mut inner = self.inner.iter().filter(|_| !is_jps);
        if let Some((place, _)) =
            inner.find(|(_, known)| keys::find(known, member.name()).is_some())
        {
            return level
                .misplaced(member)
                .with_help(format!("{} is a key of {place}", member.subject()));
        }
        // JP gains keys of its own, and other tools may share a file's top level.
        let finding = match is_jps || (level.prefix.is_empty() && !is_assigned) {
            true => level.unknown(member).at(origin, "ignored").into_warning(),
            false => level.unknown(member).at(origin, "unknown key"),
        };
        if is_in_request(level, member) {
            return finding;
        }
        finding.with_help(format!("the keys here are {}", listed(keys::names(level.keys))))
    }

    /// For a key of `what`, which takes only the `known` ones.
    pub fn unknown_in_closed_table(
        &self,
        member: &Member,
        what: &str,
        known: &'static [DeclaredKey],
    ) -> Diagnostic {
        let name = member.name();
        let error =
            Diagnostic::error(Code::UnknownKey, format!("unknown key {} in {what}", quoted(name)))
                .at(&member.key.origin, "unknown key");
        let belongs_to = |level: &OpenTable| keys::names(level.keys).any(|key| key == name);
        error.with_help(if let Some(meant) = keys::misspelt(name, keys::names(known)) {
            format!("did you mean `{meant}`?")
        } else if belongs_to(&self.top) {
            move_to_top(name)
        } else if belongs_to(&self.assistant) {
            format!("`{name}` belongs directly under `assistant`")
        } else if name.contains(' ') || name.starts_with(char::is_uppercase) {
            "in YAML, text that holds `: ` must be in quotes".to_owned()
        } else {
            format!("{what} takes {}", listed(keys::names(known)))
        })
    }
}

/// At the top of a request's layer, an unknown key is most likely a variable.
fn is_in_request(level: &OpenTable, member: &Member) -> bool {
    level.prefix.is_empty() && member.key.origin.source.is_untrusted
}

impl OpenTable {
    fn full_name(&self, member: &Member) -> String {
        quoted(&format!("{}{}", self.prefix, member.name()))
    }

    fn unknown(&self, member: &Member) -> Diagnostic {
        Diagnostic::error(Code::UnknownKey, format!("unknown key {}", self.full_name(member)))
    }

    fn misplaced(&self, member: &Member) -> Diagnostic {
        let message = format!("{} is at the wrong level", self.full_name(member));
        Diagnostic::error(Code::MisplacedKey, message).at(&member.key.origin, "not a key here")
    }

    /// The error if `member` is a misspelling of one of its keys, or a key of the `other` level.
    fn near_miss(&self, other: &OpenTable, member: &Member) -> Option<Diagnostic> {
        let (name, origin) = (member.name(), &member.key.origin);
        let names = |level: &OpenTable| level.keys.iter().map(|key| key.name);
        let elsewhere = names(other).find(|known| *known == name);
        let meant = keys::misspelt(name, names(self))
            .or_else(|| names(self).find(|known| is_slip(name, known)));
        if let (None, Some(meant)) = (elsewhere, meant) {
            let meant = if meant == keys::ALIAS { keys::PROMPTS } else { meant };
            let error = self.unknown(member).at(origin, "unknown key");
            return Some(error.with_help(format!("did you mean `{meant}`?")));
        }
        let long_names = names(other).filter(|known| known.len() >= 8);
        let meant = elsewhere.or_else(|| keys::misspelt(name, long_names))?;
        Some(self.misplaced(member).with_help(match other.prefix {
            "" => move_to_top(meant),
            prefix => format!("write `{prefix}{meant}`"),
        }))
    }
}

fn move_to_top(name: &str) -> String {
    format!("`{name}` is a top-level key: in TOML, put it above the first [header]")
}
