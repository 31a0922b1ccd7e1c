//! The findings, for people and for tools.

use serde_json::{Value as Json, json};

use super::{Finding, Report};
use crate::diagnostic::Diagnostic;
use crate::diagnostic::wording::{counted, grouped};
use crate::output::json::{VERSION, document};

const BASE: &str = "the base";
const PERSONAS_NAMED: usize = 4;

impl Finding {
    /// The diagnostic, with how to see it again.
    pub fn explained(&self) -> Diagnostic {
        let mut diagnostic = self.diagnostic.clone();
        if self.is_personal {
            diagnostic = diagnostic.with_help(
                "this comes from your own files, in the user or private root; --no-user leaves them out",
            );
        }
        if self.personas.is_empty() && self.flags.is_empty() {
            return diagnostic;
        }
        let mut names =
            self.personas.iter().take(PERSONAS_NAMED).cloned().collect::<Vec<_>>().join(", ");
        match self.personas.len() {
            0 => names += BASE,
            count if count > PERSONAS_NAMED => {
                names += &format!(" and {} more", count - PERSONAS_NAMED)
            }
            _ => {}
        }
        let flags =
            if self.flags.is_empty() { String::new() } else { format!(", with {}", self.flags) };
        diagnostic.with_help(format!("found in {names}{flags}"))
    }

    fn json(&self) -> Json {
        let diagnostic = &self.diagnostic;
        let mut places = diagnostic.places.iter().map(|place| place.origin.location());
        json!({
            "severity": if diagnostic.is_error() { "error" } else { "warning" },
            "code": diagnostic.code(),
            "message": diagnostic.message,
            "help": diagnostic.help,
            "source": places.next(),
            "related": places.collect::<Vec<_>>(),
            "personas": self.personas,
            "flags": self.flags,
            "personal": self.is_personal,
        })
    }
}

impl Report {
    pub fn summary(&self) -> String {
        let caveat = match self.has_workspace {
            true => "",
            false => {
                "There is no workspace here (no promptc.toml or personas/), so the built-in library stands in.\n"
            }
        };
        let allowed = match self.allowed {
            0 => String::new(),
            count => format!(", {} allowed", grouped(count)),
        };
        let mut checked = vec![BASE.to_owned()];
        if self.personas > 0 || self.overlays() == 0 {
            checked.push(counted(self.personas, "persona"));
        }
        checked.extend((self.sources > 0).then(|| counted(self.sources, "source")));
        checked.extend((self.files > 0).then(|| counted(self.files, "built file")));
        let last = checked.pop().unwrap_or_default();
        format!(
            "{caveat}Checked {} and {last} ({}): {}, {}{allowed}\n",
            checked.join(", "),
            counted(self.prompts, "prompt"),
            counted(self.errors(), "error"),
            counted(self.warnings(), "warning"),
        )
    }

    pub fn json(&self) -> String {
        document(&json!({
            "version": VERSION,
            "personas": self.personas,
            "sources": self.sources,
            "files": self.files,
            "prompts": self.prompts,
            "errors": self.errors(),
            "warnings": self.warnings(),
            "allowed": self.allowed,
            "findings": self.findings().map(Finding::json).collect::<Json>(),
        }))
    }
}
