//! Comparing what each target hears from the files as they are, and as a build would leave them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::parsed::ParsedFile;
use super::role::FileRole;
use crate::agents::{HeardFile, StartUp, hearing};
use crate::build::NOTICE;
use crate::config::Target;
use crate::source::{Files, with_slashes};
use crate::syntax::front_matter;

/// A line that a target would lose, gain, or hear more often.
pub struct Difference {
    pub target: Target,
    pub line: String,
    pub is_lost: bool,
    /// From the workspace: the files that hold it now if it is lost, or else after the build.
    pub holders: Vec<String>,
}

/// For each line, with whether it is loaded unasked, the files that hold it, once for each time.
type Heard = BTreeMap<(String, bool), Vec<String>>;

/// For each target in each of `folders`, the longest line that differs in either direction. Short
/// ones, such as a fence, are in too many files to tell whose they are.
pub fn differences(
    [before, after]: [&Files; 2],
    home: &Path,
    targets: &[Target],
    folders: &BTreeSet<&str>,
    is_wanted: impl Fn(&Difference) -> bool,
) -> Vec<Difference> {
    let mut all = Vec::new();
    for (&target, folder) in targets.iter().flat_map(|one| folders.iter().map(move |f| (one, f))) {
        let [old, new] = [before, after].map(|files| heard(files, home, target, folder));
        let lost = old.iter().filter(|(key, _)| !new.contains_key(key));
        // A bridge was not followed from every folder, so the top's lines may be new further down.
        let top = if folder.is_empty() { Heard::new() } else { heard(before, home, target, "") };
        let count = |heard: &Heard, key| heard.get(key).map_or(0, Vec::len);
        let gained = new.iter().filter(|(key, holders)| {
            let from_top = top.get(key).into_iter().flatten();
            let missed = from_top.filter(|file| old.get(key).is_none_or(|it| !it.contains(file)));
            holders.len() > count(&old, key) + missed.count()
        });
        let changed = lost.map(|one| (one, true)).chain(gained.map(|one| (one, false)));
        let changed = changed.map(|(((line, _), holders), is_lost)| Difference {
            target,
            line: line.clone(),
            is_lost,
            holders: holders.clone(),
        });
        all.extend(changed.filter(&is_wanted).max_by_key(|one| one.line.len()));
    }
    all
}

fn heard(files: &Files, home: &Path, target: Target, folder: &str) -> Heard {
    let start = StartUp::plain(files, target, &home.join(folder));
    // Codex's limit is left aside, as `build` itself refuses what would be cut.
    let start = StartUp { skips_local: true, most_bytes: Some(usize::MAX), ..start };
    let all = hearing(files, target, &start);
    let covers_folder = |rule: &HeardFile| {
        let globs = globs_of(rule, home);
        let mut whole = globs.iter().filter_map(|it| it.trim_start_matches('/').strip_suffix("**"));
        whole.any(|above| globset::escape(folder).starts_with(above))
    };
    let loaded = all.instructions.iter().map(|file| (file, true));
    let mut heard = Heard::new();
    for (file, is_loaded) in loaded.chain(all.rules.iter().map(|rule| (rule, covers_folder(rule))))
    {
        let Ok(path) = file.path.strip_prefix(home) else { continue };
        // A folder's instruction file may become a rule for that folder, which others do not load.
        if !is_loaded && globs_of(file, home).iter().any(|glob| glob.ends_with("/**")) {
            continue;
        }
        let header = front_matter::split(&file.text).filter(|_| !file.stem.is_empty());
        for line in header.map_or(file.text.as_str(), |(_, body)| body).lines().filter_map(words) {
            heard.entry((line, is_loaded)).or_default().push(with_slashes(path));
        }
    }
    heard
}

/// One by one, whether the header has a list, brackets or commas.
fn globs_of(rule: &HeardFile, home: &Path) -> Vec<String> {
    let read = || {
        let path = with_slashes(rule.path.strip_prefix(home).ok()?);
        let role = FileRole::of(&path)?;
        Some(ParsedFile::of(&path, rule.text.as_bytes(), role.dialect).ok()?.globs(&role))
    };
    read().unwrap_or_default()
}

/// What a line says, without what a build spells otherwise: escapes, and the way to a linked file.
pub fn words(line: &str) -> Option<String> {
    let line = line.trim();
    let is_import = line.starts_with('@') && !line.contains(' ');
    if line.is_empty() || is_import || line.contains(NOTICE) {
        return None;
    }
    Some(line.replace(['`', '\\'], "").replace("../", ""))
}
