//! Stable sorting through one copy of the algorithm. Each use of the standard library's sorts adds a
//! copy of its own, which matters to the size of the WebAssembly.

use std::cmp::Ordering;

pub trait Order<T> {
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering);

    fn order_by_key<K: Ord>(&mut self, key: impl Fn(&T) -> K) {
        self.order_by(|one, other| key(one).cmp(&key(other)));
    }

    fn order(&mut self)
    where
        T: Ord,
    {
        self.order_by(T::cmp);
    }
}

impl<T> Order<T> for [T] {
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering) {
        let swaps = swaps(self.len(), &|one, other| compare(&self[one], &self[other]));
        for (one, other) in swaps {
            self.swap(one, other);
        }
    }
}

/// The places to swap, in turn, to put `count` items in order.
fn swaps(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<(usize, usize)> {
    let mut swaps = Vec::new();
    if (1..count).all(|place| compare(place - 1, place).is_le()) {
        return swaps;
    }
    // For each place, where its item is to come from.
    let mut sources = Vec::from_iter(0..count);
    sources.sort_by(|one, other| compare(*one, *other));
    for start in 0..count {
        let mut place = start;
        loop {
            let source = std::mem::replace(&mut sources[place], place);
            if source == start {
                break;
            }
            swaps.push((place, source));
            place = source;
        }
    }
    swaps
}

#[cfg(test)]
mod tests {
    use super::Order;

    #[test]
    fn it_is_a_stable_sort() {
        // Every list of five keys below 5, and each start of one.
        for (number, length) in (0..5_u32.pow(5)).flat_map(|it| (0..=5).map(move |to| (it, to))) {
            let mut ours = Vec::from_iter((0..length).map(|at| (number / 5_u32.pow(at) % 5, at)));
            let mut theirs = ours.clone();
            ours.order_by_key(|(key, _)| *key);
            theirs.sort_by_key(|(key, _)| *key);
            assert_eq!(ours, theirs);
        }
    }
}
