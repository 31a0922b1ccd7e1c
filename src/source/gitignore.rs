//! One `.gitignore` file. The `ignore` crate reads it alike, but would bring globset's engine into the
//! WebAssembly.

use std::path::{Path, PathBuf};

use globset::{Glob, GlobBuilder};

use super::GlobSet;

pub struct Gitignore {
    folder: PathBuf,
    globs: GlobSet,
    /// One for each glob.
    rules: Vec<Rule>,
}

struct Rule {
    is_exception: bool,
    is_for_folders: bool,
}

impl Gitignore {
    /// git passes over a malformed pattern too.
    pub fn new(folder: &Path, text: &str) -> Option<Gitignore> {
        let (globs, rules): (Vec<_>, _) = text.lines().filter_map(rule).unzip();
        Some(Gitignore { folder: folder.to_owned(), globs: GlobSet::new(globs).ok()?, rules })
    }

    /// What the last line that names a path under the file's folder says of it.
    pub fn ignores(&self, path: &Path, is_folder: bool) -> Option<bool> {
        let matches = self.globs.matches(path.strip_prefix(&self.folder).ok()?);
        let mut rules = matches.into_iter().map(|index| &self.rules[index]);
        rules.rfind(|rule| is_folder || !rule.is_for_folders).map(|rule| !rule.is_exception)
    }
}

fn rule(line: &str) -> Option<(Glob, Rule)> {
    if line.starts_with('#') {
        return None;
    }
    // A backslash keeps the space that follows it.
    let trimmed = line.trim_end_matches(' ');
    let backslashes = trimmed.len() - trimmed.trim_end_matches('\\').len();
    let line = line.get(..trimmed.len() + backslashes % 2)?;

    let pattern = line.strip_prefix('!').unwrap_or(line);
    let relative =
        Some(pattern.strip_prefix('/').unwrap_or(pattern)).filter(|it| !it.is_empty())?;
    let folder = relative.strip_suffix('/').map(|it| it.strip_suffix('\\').unwrap_or(it));
    let name = folder.unwrap_or(relative);
    let is_anchored = pattern.starts_with('/') || name.contains('/') || name == "**";
    let mut glob = if is_anchored { name.to_owned() } else { format!("**/{name}") };
    // It names what is inside a folder, and not the folder.
    if glob.ends_with("/**") {
        glob.push_str("/*");
    }
    let glob = GlobBuilder::new(&glob)
        .literal_separator(true)
        .backslash_escape(true)
        .allow_unclosed_class(true)
        .build();
    Some((
        glob.ok()?,
        Rule { is_exception: line.starts_with('!'), is_for_folders: folder.is_some() },
    ))
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use ignore::gitignore::GitignoreBuilder;

    use super::Gitignore;
    use crate::source::globs::samples;

    #[test]
    fn it_ignores_what_the_ignore_crate_does() {
        let (top, mut before, mut verdicts) = (Path::new("/top"), String::new(), [0, 0]);
        for (index, (pattern, paths)) in samples::patterns_and_paths().enumerate() {
            let text = format!("{before}\n{}{pattern}", ["", "!"][index % 2]);
            before = pattern;
            let mut builder = GitignoreBuilder::new(top);
            text.lines().for_each(|line| _ = builder.add_line(None, line));
            let (ours, theirs) = (Gitignore::new(top, &text).unwrap(), builder.build().unwrap());
            for (index, path) in paths.iter().map(|path| top.join(path)).enumerate() {
                let verdict = theirs.matched(&path, index % 2 == 0);
                let verdict = (!verdict.is_none()).then(|| verdict.is_ignore());
                assert_eq!(ours.ignores(&path, index % 2 == 0), verdict, "{text:?} {path:?}");
                verdict.inspect(|it| verdicts[usize::from(*it)] += 1);
            }
        }
        assert!(verdicts.iter().all(|count| *count > 500), "{verdicts:?}");
    }
}
