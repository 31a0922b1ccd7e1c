//! How alike two entries or two files are, by the words that they share.

use std::cell::OnceCell;
use std::cmp::Ordering;
use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use foldhash::{HashMap, HashSet};

use super::SideEntry;
use crate::order::Order;
use crate::text::Text;

/// Each entry is compared with this many on either side of its own place, which keeps it linear.
const NEIGHBOURS: usize = 24;
/// The share of words that a new file must have in common with one that is gone, to be that one.
const RENAMED: f32 = 0.5;

pub(super) struct WordOverlap<'s, 'a> {
    left: EntryWords<'s, 'a>,
    right: EntryWords<'s, 'a>,
}

/// Each entry's words, hashed and sorted when first asked for.
struct EntryWords<'s, 'a> {
    sides: &'s [SideEntry<'a>],
    sorted: Vec<OnceCell<Vec<u32>>>,
}

impl<'s, 'a> EntryWords<'s, 'a> {
    fn new(sides: &'s [SideEntry<'a>]) -> Self {
        EntryWords { sides, sorted: vec![OnceCell::new(); sides.len()] }
    }

    fn of(&self, index: usize) -> &[u32] {
        self.sorted[index]
            .get_or_init(|| hashed(self.sides[index].block.content.split_ascii_whitespace()))
    }
}

impl<'s, 'a> WordOverlap<'s, 'a> {
    pub fn new(left: &'s [SideEntry<'a>], right: &'s [SideEntry<'a>]) -> Self {
        WordOverlap { left: EntryWords::new(left), right: EntryWords::new(right) }
    }

    /// The pairs of indices that are more alike than `least`.
    pub fn best_first(&self, left: &[usize], right: &[usize], least: f32) -> Vec<(usize, usize)> {
        let mut scored = Vec::new();
        for (place, &old) in left.iter().enumerate() {
            let centre = place * right.len() / left.len();
            let near =
                &right[centre.saturating_sub(NEIGHBOURS)..right.len().min(centre + NEIGHBOURS)];
            for &new in near {
                let score = share(self.left.of(old), self.right.of(new), least);
                scored.extend((score > least).then_some((score, old, new)));
            }
        }
        scored.order_by(|a, b| b.0.total_cmp(&a.0).then(a.1.abs_diff(a.2).cmp(&b.1.abs_diff(b.2))));
        scored.into_iter().map(|(_, old, new)| (old, new)).collect()
    }
}

/// By its new name, the old name of each file that is one of those `gone`. Both come with their text.
pub(super) fn renames(
    gone: &[(String, Text)],
    new: impl Iterator<Item = (String, Text)>,
) -> HashMap<String, String> {
    if gone.is_empty() {
        return HashMap::default();
    }
    let words = |text: &str| {
        hashed(text.split(|next: char| !next.is_alphanumeric()).filter(|word| !word.is_empty()))
    };
    let gone = Vec::from_iter(gone.iter().map(|(name, text)| (name, words(text))));
    let mut scored = Vec::new();
    for (name, words) in new.map(|(name, text)| (name, words(&text))) {
        for (old_name, old_words) in &gone {
            let score = share(old_words, &words, RENAMED);
            scored.extend((score > RENAMED).then(|| (score, name.clone(), *old_name)));
        }
    }
    scored.order_by(|one, other| other.0.total_cmp(&one.0));
    let (mut renames, mut taken) = (HashMap::default(), HashSet::default());
    for (_, name, old_name) in scored {
        if !renames.contains_key(&name) && taken.insert(old_name) {
            renames.insert(name, old_name.clone());
        }
    }
    renames
}

fn hashed<'a>(words: impl Iterator<Item = &'a str>) -> Vec<u32> {
    let mut hashes: Vec<u32> =
        words.map(|word| FixedState::default().hash_one(word) as u32).collect();
    // A long text has millions of words, and `order` takes many times as long over those.
    hashes.sort_unstable();
    hashes
}

/// Dice's coefficient of two sorted lists. It stops early once it cannot pass `least`.
fn share(left: &[u32], right: &[u32], least: f32) -> f32 {
    let half = (left.len() + right.len()).max(1) as f32 / 2.0;
    let needed = (least * half) as usize;
    let (mut old, mut new, mut shared) = (0, 0, 0);
    while let (Some(a), Some(b)) = (left.get(old), right.get(new))
        && shared + (left.len() - old).min(right.len() - new) >= needed
    {
        let order = a.cmp(b);
        old += usize::from(order != Ordering::Greater);
        new += usize::from(order != Ordering::Less);
        shared += usize::from(order == Ordering::Equal);
    }
    shared as f32 / half
}
