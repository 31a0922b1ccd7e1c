//! Which paired entries moved: the fewest that explain the new order.

use std::collections::BTreeMap;

use super::Side;

/// For each entry on the right, whether it is in the longest run that kept its order. Between
/// runs of one length, the entry whose `position` changed is the one that moved.
pub(super) fn staying(
    left: &[Side<'_>],
    right: &[Side<'_>],
    left_of: &[Option<usize>],
) -> Vec<bool> {
    // By the left index that it ends at: the best run's worth, and its last entry on the right.
    let mut runs: BTreeMap<usize, ((usize, usize), usize)> = BTreeMap::new();
    let mut previous = vec![None; right.len()];
    for (new, old) in right.iter().zip(left_of).filter_map(|(new, old)| Some((new, left[(*old)?])))
    {
        let before = runs.range(..old.index).next_back().map(|(_, run)| *run);
        let (length, unmoved) = before.map_or((0, 0), |(worth, _)| worth);
        let worth = (
            length + 1,
            unmoved + usize::from(old.block.entry.position() == new.block.entry.position()),
        );
        previous[new.index] = before.map(|(_, last)| last);
        while let Some((&end, _)) =
            runs.range(old.index..).next().filter(|(_, (other, _))| *other <= worth)
        {
            runs.remove(&end);
        }
        runs.insert(old.index, (worth, new.index));
    }
    let mut stays = vec![false; right.len()];
    let last = runs.last_key_value().map(|(_, (_, last))| *last);
    for index in std::iter::successors(last, |&index| previous[index]) {
        stays[index] = true;
    }
    stays
}
