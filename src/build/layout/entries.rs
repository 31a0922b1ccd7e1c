//! Each passage once, with the targets that it is meant for.

use foldhash::HashMap;

use crate::build::{Content, Passage};
use crate::config::Target;

pub(super) struct Entry<'a> {
    /// The index of its item. The base has none.
    pub item: Option<usize>,
    pub passage: &'a Passage,
    pub targets: Vec<Target>,
}

pub(super) struct Entries<'a> {
    pub all: Vec<Entry<'a>>,
    lists: HashMap<(Option<usize>, Target), Vec<usize>>,
}

impl<'a> Entries<'a> {
    pub fn new(content: &'a Content) -> Self {
        let mut entries = Entries { all: Vec::new(), lists: HashMap::default() };
        entries.add(None, content.targets.iter().zip(&content.base));
        for (index, item) in content.items.iter().enumerate() {
            entries.add(Some(index), item.texts.iter().map(|(target, text)| (target, text)));
        }
        entries
    }

    /// What a target is to get of an item or the base, as indexes into `all`.
    pub fn of(&self, item: Option<usize>, target: Target) -> &[usize] {
        self.lists.get(&(item, target)).map_or(&[], Vec::as_slice)
    }

    fn add(
        &mut self,
        item: Option<usize>,
        texts: impl Iterator<Item = (&'a Target, &'a Vec<Passage>)>,
    ) {
        // A text that a source holds twice is two entries, told apart by their count.
        let mut known: HashMap<(&str, usize), usize> = HashMap::default();
        for (&target, passages) in texts {
            let mut counts: HashMap<&str, usize> = HashMap::default();
            let mut list = Vec::new();
            for passage in passages {
                let count = counts.entry(&passage.text).or_default();
                *count += 1;
                let index = *known.entry((&passage.text, *count)).or_insert(self.all.len());
                if index == self.all.len() {
                    self.all.push(Entry { item, passage, targets: Vec::new() });
                }
                self.all[index].targets.push(target);
                list.push(index);
            }
            self.lists.insert((item, target), list);
        }
    }
}
