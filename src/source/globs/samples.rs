//! Seeded globs and paths, for the tests that compare promptc's matching with a library's.

use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};

const OF_PATTERNS: &str = "a|a|b|é|.md|.|/|/|*|*|**|**/|/**|?|[a-c]|[!a]|[à-ü]|[/]|[]&~-]|[|\
    {a,b/}|{,*.md}|,|\\|\\*|!|#| |\t|-|+|(|$";
const OF_NAMES: &str = "a|a|a|b|b|é|.md|a.|*|[|,|!|#| |\t|\n|-|+|(|$|&";

pub fn patterns_and_paths() -> impl Iterator<Item = (String, Vec<String>)> {
    let mut chance = TestRng::from_seed(RngAlgorithm::XorShift, &[7; 16]);
    let mut below = move |limit: usize| chance.next_u32() as usize % limit;
    let [of_patterns, of_names] = [OF_PATTERNS, OF_NAMES].map(|it| Vec::from_iter(it.split('|')));
    (0..3000).map(move |_| {
        let mut text = |pieces: &[&str], most: usize| -> String {
            (0..=below(most)).map(|_| pieces[below(pieces.len())]).collect()
        };
        let pattern = text(&of_patterns, 4);
        let path = |index: usize| Vec::from_iter((0..=index % 3).map(|_| text(&of_names, 2)));
        (pattern, (0..40).map(path).map(|names| names.join("/")).collect())
    })
}
