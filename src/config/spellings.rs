//! Other tools' ways to say, in front matter, what promptc has a key for.

use super::metadata::Globs;
use super::reader::KeyReader;
use super::shape::Shape;
use super::{Metadata, keys};
use crate::diagnostic::wording::{listed, quoted};
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::order::Order;
use crate::origin::Located;
use crate::syntax::Member;
use crate::text::Text;

const FOR_PATHS: [&str; 3] = ["globs", "applyTo", "fileMatchPattern"];
const FOR_ALL_FILES: [&str; 2] = ["**", "**/*"];

/// When a rule is loaded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Loading {
    Always,
    ForPaths,
    OnDemand,
    Manual,
}

impl Loading {
    /// The key by which Devin and Antigravity say it, and Kiro's, each with its words in the order above.
    pub const WORDS: [(&str, [&str; 4]); 2] = [
        ("trigger", ["always_on", "glob", "model_decision", "manual"]),
        ("inclusion", ["always", "fileMatch", "auto", "manual"]),
    ];
    pub const ALL: [Loading; 4] =
        [Loading::Always, Loading::ForPaths, Loading::OnDemand, Loading::Manual];

    pub fn word_for(self, key: &str) -> Option<&'static str> {
        Some(Loading::WORDS.iter().find(|(name, _)| *name == key)?.1[self as usize])
    }
}

impl Metadata {
    pub fn loading(&self) -> Loading {
        match (&self.manual, &self.on_demand) {
            (Some(manual), _) if **manual => Loading::Manual,
            (_, Some(on_demand)) if **on_demand => Loading::OnDemand,
            _ if self.paths.is_empty() => Loading::Always,
            _ => Loading::ForPaths,
        }
    }

    pub fn is_read_only(&self) -> bool {
        self.read_only.as_ref().is_some_and(|stated| **stated)
    }

    /// Whether this key of `others` has been taken for one of promptc's.
    pub fn is_spelling(key: &Member) -> bool {
        FOR_PATHS.contains(&key.name())
            || ["alwaysApply", "disable-model-invocation", "readonly"].contains(&key.name())
            || loading_in(key).is_some()
    }

    /// Sets promptc's keys from the other spellings among `others`.
    pub(super) fn read_spellings(&mut self, reader: &mut KeyReader<'_>) {
        let mut others = self.others.clone();
        // What `alwaysApply: false` means depends on the globs.
        others.order_by_key(|key| !FOR_PATHS.contains(&key.name()));
        for key in &others {
            let outcome = self.read_spelling(reader, key);
            reader.ok_or_report(outcome);
        }
    }

    fn read_spelling(&mut self, reader: &mut KeyReader<'_>, key: &Member) -> Result<()> {
        let loading = match key.name() {
            name if FOR_PATHS.contains(&name) => return self.read_globs(reader, key),
            "disable-model-invocation" => {
                return agree(&mut self.manual, bool::read(reader, key)?, key, "manual");
            }
            "readonly" => {
                return agree(&mut self.read_only, bool::read(reader, key)?, key, "read_only");
            }
            "alwaysApply" => match (bool::read(reader, key)?, &self.description) {
                (true, _) => Loading::Always,
                _ if self.loading() != Loading::Always => return Ok(()),
                (_, Some(text)) if !text.is_blank() => Loading::OnDemand,
                _ => Loading::Manual,
            },
            _ => match loading_in(key) {
                Some(loading) => loading,
                None => return Ok(()),
            },
        };
        match loading {
            Loading::ForPaths if self.paths.is_empty() => {
                let message =
                    format!("{} loads this for some files, but none is named", key.subject());
                return Err(Diagnostic::error(Code::MissingKey, message)
                    .at(&key.key.origin, "this needs globs")
                    .with_help("add `paths`"));
            }
            Loading::ForPaths => return Ok(()),
            Loading::Always
                if self.shown.iter().any(|(_, it)| *it.name == *keys::PATHS)
                    && !self.paths.is_empty() =>
            {
                return Err(at_odds(key, keys::PATHS));
            }
            Loading::Always => {}
            Loading::OnDemand => agree(&mut self.on_demand, true, key, "on_demand")?,
            Loading::Manual => agree(&mut self.manual, true, key, "manual")?,
        }
        // In the tool that has this key, the globs then count for nothing.
        self.paths.clear();
        Ok(())
    }

    fn read_globs(&mut self, reader: &mut KeyReader<'_>, key: &Member) -> Result<()> {
        let globs = Globs::read(reader, key)?;
        let texts = |all: &[Located<Text>]| Vec::from_iter(all.iter().map(|one| one.value.clone()));
        if self.paths.is_empty() {
            self.paths = globs;
        } else if !globs.is_empty() && texts(&globs) != texts(&self.paths) {
            return Err(at_odds(key, keys::PATHS));
        }
        Ok(())
    }

    /// Gives each glob the one spelling that all tools read alike, and refuses keys that disagree.
    pub(super) fn settle(&mut self) {
        for glob in &mut self.paths {
            let bare = glob.trim_start_matches("./").trim_start_matches('/');
            let is_rooted = bare.len() < glob.len();
            let folder = if bare.is_empty() || bare.ends_with('/') { "**" } else { "" };
            glob.value = format!("{bare}{folder}").into();
            self.rooted.extend(is_rooted.then(|| glob.value.clone()));
        }
        if self.paths.iter().any(|glob| FOR_ALL_FILES.contains(&glob.as_str()))
            && !self.paths.iter().any(|glob| glob.starts_with('!'))
        {
            self.paths.clear();
        }
        let is_set = |key: &Option<Located<bool>>| key.clone().filter(|stated| **stated);
        let ways = [
            is_set(&self.manual).map(|key| ("manual", key.origin)),
            is_set(&self.on_demand).map(|key| ("on_demand", key.origin)),
            self.paths.first().map(|glob| (keys::PATHS, glob.origin.clone())),
        ];
        if let [(one, first), (other, second), ..] = &Vec::from_iter(ways.into_iter().flatten())[..]
        {
            let message = format!("{} each say when this is loaded", listed([one, other]));
            self.faults.push(
                Diagnostic::error(Code::ConflictingKeys, message)
                    .at(first, "one way")
                    .at(second, "and another")
                    .with_help("keep one of the two, or put the other in a tool's table"),
            );
        }
    }
}

fn loading_in(key: &Member) -> Option<Loading> {
    let (_, words) = Loading::WORDS.iter().find(|(name, _)| *name == key.name())?;
    let word = key.node.as_text()?;
    Some(Loading::ALL[words.iter().position(|known| *known == word.as_str())?])
}

fn agree(ours: &mut Option<Located<bool>>, value: bool, key: &Member, name: &str) -> Result<()> {
    let stated = ours.get_or_insert_with(|| key.key.origin.holding(value));
    if **stated == value { Ok(()) } else { Err(at_odds(key, name)) }
}

fn at_odds(key: &Member, ours: &str) -> Diagnostic {
    let message = format!("{} disagrees with {}", key.subject(), quoted(ours));
    Diagnostic::error(Code::ConflictingKeys, message)
        .at(&key.key.origin, "this says something else")
        .with_help(format!(
            "`{ours}` speaks for every tool: delete this, or put it in one tool's table"
        ))
}
