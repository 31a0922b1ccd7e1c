//! `promptc.lock`: each file that a build wrote, with its fingerprint. `docs/build.md` gives the format.

use std::fmt::Write;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use indexmap::IndexMap;

use super::fingerprint::Fingerprint;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::limits;
use crate::origin::Source;
use crate::source::Files;
use crate::syntax::damage::sides_of;
use crate::syntax::decode;
use crate::system::Kind;

pub const LOCK_FILE: &str = "promptc.lock";
pub const PRIVATE_LOCK_FILE: &str = "promptc.local.lock";
pub const USER_LOCK_FILE: &str = "promptc.user.lock";
const VERSION: u64 = 2;
const HEADING: &str =
    "# The files that `promptc build` wrote. If git cannot merge this, build again.";

/// Paths are from the workspace, and are not to be trusted. A path has several fingerprints only
/// after a merge, or while a build is under way.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Lockfile {
    /// By each path as it is [`spelled`].
    files: IndexMap<String, Vec<Fingerprint>, foldhash::fast::RandomState>,
    /// It was read from an earlier format.
    pub is_old: bool,
}

impl Lockfile {
    /// `None` if there is no lock.
    pub fn bytes_at(files: &Files, path: &Path) -> Result<Option<Vec<u8>>> {
        if files.kind_now(path)?.is_some_and(|kind| kind != Kind::File) {
            let message = format!("{} is not a plain file", files.show(path));
            return Err(Diagnostic::error(Code::DamagedLock, message)
                .with_help("remove it: promptc does not follow a link there"));
        }
        files.read_now(path, limits::LOCK_BYTES)
    }

    /// A lock with conflict markers holds both sides.
    pub fn parse(name: &str, bytes: Vec<u8>) -> Result<Self> {
        let (text, mut lock) = (decode(name, bytes)?, Lockfile::default());
        if memchr::memmem::find(text.as_bytes(), b"<<<<<<<").is_none() {
            return lock.read(name, &text).map(|()| lock);
        }
        for side in sides_of(text.as_bytes()) {
            lock.read(name, &String::from_utf8_lossy(&side))?;
        }
        Ok(lock)
    }

    fn read(&mut self, name: &str, text: &str) -> Result<()> {
        let (mut has_version, mut end) = (false, 0);
        while let Some(whole) = text[end..].split_inclusive('\n').next() {
            let (line, start) = (whole.trim(), end);
            end += whole.len();
            // A merge can leave the end of an entry that the other side deleted.
            if line.is_empty() || line.starts_with('#') || (has_version && is_part_of_entry(line)) {
                continue;
            }
            let refusal = |code, message: String| {
                let source = Source::new(name.to_owned(), None, text.into());
                let origin = std::sync::Arc::new(source).at(start..start + whole.trim_end().len());
                Diagnostic::error(code, message).at(&origin, "here")
            };
            match (version_in(line), file_in(line, &text[end..])) {
                (Some(version @ 1..=VERSION), _) => {
                    has_version = true;
                    self.is_old |= version < VERSION;
                }
                (Some(later), _) if later > VERSION => {
                    let message = format!(
                        "{name} has format version {later}, and this promptc reads up to {VERSION}"
                    );
                    return Err(refusal(Code::NewerLock, message).with_help("upgrade promptc"));
                }
                (_, Some((path, print, length))) if has_version => {
                    self.record(&path, print);
                    end += length;
                }
                _ => {
                    let expected = if has_version { "a path and its hash" } else { "the version" };
                    let message = format!("this line of {name} is not {expected}");
                    return Err(refusal(Code::DamagedLock, message)
                        .with_help("restore the file from git, or delete it and build again"));
                }
            }
        }
        Ok(())
    }

    /// Records that `bytes` at `path` are promptc's to replace, besides what it has recorded there.
    pub fn add(&mut self, path: &Path, bytes: &[u8]) {
        self.record(path, Fingerprint::of(&spelled(path), bytes));
    }

    pub(super) fn record(&mut self, path: &Path, print: Fingerprint) {
        let prints = self.files.entry(spelled(path).into_owned()).or_default();
        if !prints.contains(&print) {
            prints.push(print);
        }
    }

    /// Records what `other` has at `path` too.
    pub(super) fn take_over(&mut self, other: &Lockfile, path: &Path) {
        other.fingerprints(path).iter().for_each(|print| self.record(path, print.clone()));
    }

    pub fn lists(&self, path: &Path) -> bool {
        self.files.contains_key(&*spelled(path))
    }

    /// Whether `bytes` are what was built at `path`, or what a formatter made of that.
    pub fn holds(&self, path: &Path, bytes: &[u8]) -> bool {
        let is_formatted = |print: &Fingerprint| print.is_of_unformatted(&spelled(path), bytes);
        self.exactly(path, bytes).is_some() || self.fingerprints(path).iter().any(is_formatted)
    }

    /// The fingerprint that was taken of these very bytes.
    pub(super) fn exactly(&self, path: &Path, bytes: &[u8]) -> Option<&Fingerprint> {
        self.fingerprints(path).iter().find(|print| print.is_of(&spelled(path), bytes))
    }

    pub(super) fn fingerprints(&self, path: &Path) -> &[Fingerprint] {
        self.files.get(&*spelled(path)).map_or(&[], Vec::as_slice)
    }

    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.files.keys().map(Path::new)
    }

    /// What to write. The first and last line of an entry keep git from joining two files' changes.
    pub fn text(&self) -> String {
        let mut text = format!("{HEADING}\nversion = {VERSION}\n");
        let mut files = Vec::from_iter(&self.files);
        files.sort_unstable_by(|one, other| one.0.cmp(other.0));
        for (path, prints) in files {
            let path = serde_json::Value::from(&**path).to_string();
            for print in prints {
                let _ = match print {
                    Fingerprint::Whole(hash) => write!(text, "\n{path} = \"{hash}\"\n"),
                    Fingerprint::Lines(lines) => write!(text, "\nfile {path}\n{lines}end {path}\n"),
                };
            }
        }
        text
    }
}

/// With `/` between its names.
pub(super) fn spelled(path: &Path) -> std::borrow::Cow<'_, str> {
    let text = path.to_string_lossy();
    if !cfg!(windows) && text.split('/').all(|name| !matches!(name, "" | ".")) {
        return text;
    }
    PathBuf::from_iter(path.components()).to_string_lossy().replace(MAIN_SEPARATOR, "/").into()
}

fn version_in(line: &str) -> Option<u64> {
    line.strip_prefix("version")?.trim_start().strip_prefix('=')?.trim().parse().ok()
}

fn is_part_of_entry(line: &str) -> bool {
    let first = line.split(' ').next().unwrap_or_default();
    first == "end" || (first.len() == 8 && first.bytes().all(|byte| byte.is_ascii_hexdigit()))
}

/// The entry that starts with `line`, and how much of `rest` belongs to it.
fn file_in(line: &str, rest: &str) -> Option<(PathBuf, Fingerprint, usize)> {
    let Some(path) = line.strip_prefix("file ") else {
        let (path, hash) = line.rsplit_once('=')?;
        let print = Fingerprint::Whole(serde_json::from_str(hash).ok()?);
        return Some((serde_json::from_str(path).ok()?, print, 0));
    };
    // The next line with a path in it is the one that ends the entry.
    let next_path = rest.find('"').unwrap_or(rest.len());
    let length = rest[..next_path].rfind('\n').map_or(0, |at| at + 1);
    Some((serde_json::from_str(path).ok()?, Fingerprint::Lines(rest[..length].into()), length))
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::{Lockfile, Result};

    #[test]
    fn both_sides_of_a_conflict_are_read_whatever_the_path() -> Result<()> {
        let path = Path::new("a b/\"é\" = \n#.md");
        let (mut ours, mut theirs) = (Lockfile::default(), Lockfile::default());
        ours.add(path, b"ours");
        theirs.add(path, b"theirs\0");
        let text = format!("<<<<<<< HEAD\n{}=======\n{}>>>>>>> x\n", ours.text(), theirs.text());
        ours.add(path, b"theirs\0");
        assert_eq!(Lockfile::parse("lock", text.replace('\n', "\r\n").into())?, ours);
        Ok(())
    }

    #[test]
    fn a_later_version_is_told_from_damage() {
        let code = |text: &str| Lockfile::parse("lock", text.into()).err().map(|one| one.code());
        assert_eq!(code("version = 3\n[[anything]]\n"), Some("newer-lock"));
        assert_eq!(code("version = 1\n[[anything]]\n"), Some("damaged-lock"));
        assert_eq!(code("\"a\" = \"b\"\n"), Some("damaged-lock"));
    }
}
