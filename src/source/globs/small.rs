//! What promptc uses of `globset::GlobSet`, on regex-lite.

use std::path::Path;

use globset::Glob;
use regex_lite::{Error, Regex, RegexBuilder};

/// That of globset's engine.
const DEEPEST: u32 = 250;

pub struct GlobSet(Vec<Matcher>);

struct Matcher {
    /// Text that every match holds. Looking for it rules out most paths quickly.
    literal: String,
    regex: Regex,
}

impl GlobSet {
    pub fn new(globs: impl IntoIterator<Item = Glob>) -> Result<GlobSet, Error> {
        let matchers = globs.into_iter().map(|glob| Matcher::new(&glob));
        matchers.collect::<Result<_, _>>().map(GlobSet)
    }

    pub fn is_match(&self, path: impl AsRef<Path>) -> bool {
        !self.matches(path).is_empty()
    }

    /// The indexes of the globs that match, in order.
    pub fn matches(&self, path: impl AsRef<Path>) -> Vec<usize> {
        let path = by_byte(path.as_ref().as_os_str().as_encoded_bytes());
        let is_match = |one: &Matcher| path.contains(&one.literal) && one.regex.is_match(&path);
        (0..self.0.len()).filter(|index| is_match(&self.0[*index])).collect()
    }
}

impl Matcher {
    fn new(glob: &Glob) -> Result<Matcher, Error> {
        let plain = glob.glob().split(['[', '{', '\\']).next().unwrap_or_default();
        let literal = plain.split(['*', '?', '/']).max_by_key(|it| it.len()).unwrap_or_default();
        let regex = RegexBuilder::new(glob.regex())
            .dot_matches_new_line(true)
            .nest_limit(DEEPEST)
            .build()?;
        Ok(Matcher { literal: by_byte(literal.as_bytes()), regex })
    }
}

/// A character for each byte, as globset's expressions are of bytes and regex-lite's of characters.
fn by_byte(bytes: &[u8]) -> String {
    bytes.iter().copied().map(char::from).collect()
}

#[cfg(test)]
mod tests {
    use globset::GlobBuilder;

    use super::GlobSet;
    use crate::source::globs::samples;

    #[test]
    fn it_matches_what_globset_matches() {
        let mut matches = 0;
        for (index, (pattern, paths)) in samples::patterns_and_paths().enumerate() {
            let glob = GlobBuilder::new(&pattern).literal_separator(index % 3 > 0).build();
            let Ok(glob) = glob else { continue };
            let theirs = globset::GlobSet::new([&glob]).unwrap();
            let ours = GlobSet::new([glob]).unwrap();
            for path in paths {
                assert_eq!(ours.is_match(&path), theirs.is_match(&path), "{pattern:?} {path:?}");
                matches += usize::from(ours.is_match(&path));
            }
        }
        assert!(matches > 1000, "{matches}");
    }
}
