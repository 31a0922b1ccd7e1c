//! Slots by the fragments of their names, so that a wildcard need not look at every name.

use foldhash::HashMap;

use super::Slot;

/// The most bytes in a fragment: what fits in its key.
const LONGEST: usize = 16;
/// Stands for the start or the end of a name. UTF-8 never holds it.
const EDGE: u8 = 0xff;

type Table = HashMap<[u8; LONGEST], Vec<usize>>;

#[derive(Clone, Default)]
pub(super) struct Fragments {
    /// By the length of a fragment. A table is made when a pattern first needs it.
    tables: HashMap<usize, Table>,
}

impl Fragments {
    pub fn add(&mut self, name: &str, slot: usize) {
        for (length, table) in &mut self.tables {
            note(table, *length, name, slot);
        }
    }

    /// The live slots that hold the rarest fragment of a pattern. `None` if it is only wildcards.
    pub fn candidates(&mut self, pattern: &str, slots: &[Slot]) -> Option<&[usize]> {
        let pattern = with_edges(pattern);
        let pieces = pattern.split(|byte| *byte == b'*');
        let mut rarest: Option<(usize, &[u8])> = None;
        for piece in pieces.filter(|piece| !matches!(piece, [] | [EDGE])) {
            let length = piece.len().min(LONGEST);
            let table = self.tables.entry(length).or_insert_with(|| table_of(length, slots));
            for fragment in piece.windows(length) {
                let count = table.get(&key(fragment)).map_or(0, Vec::len);
                if rarest.is_none_or(|(least, _)| count < least) {
                    rarest = Some((count, fragment));
                }
            }
        }
        let (_, fragment) = rarest?;
        let holders = self.tables.get_mut(&fragment.len())?.entry(key(fragment)).or_default();
        holders.retain(|&index| slots[index].is_live());
        Some(holders)
    }
}

fn table_of(length: usize, slots: &[Slot]) -> Table {
    let mut table = Table::default();
    for (index, slot) in slots.iter().enumerate().filter(|(_, slot)| slot.is_live()) {
        for name in slot.entry.names() {
            note(&mut table, length, name, index);
        }
    }
    table
}

fn note(table: &mut Table, length: usize, name: &str, slot: usize) {
    for fragment in with_edges(name).windows(length) {
        let holders = table.entry(key(fragment)).or_default();
        if holders.last() != Some(&slot) {
            holders.push(slot);
        }
    }
}

fn with_edges(text: &str) -> Vec<u8> {
    [&[EDGE], text.as_bytes(), &[EDGE]].concat()
}

fn key(fragment: &[u8]) -> [u8; LONGEST] {
    let mut key = [0; LONGEST];
    key[..fragment.len()].copy_from_slice(fragment);
    key
}
