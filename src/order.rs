//! Sorting, with one copy of the algorithm.
//!
//! The standard library compiles its sort anew for each closure, and for each iterator that is
//! collected into a `BTreeMap`. Those copies would be a tenth of the program's own code.

use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet};

/// Equal items keep their order.
pub trait Order<T> {
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering);

    fn order_by_key<K: Ord>(&mut self, key: impl Fn(&T) -> K) {
        self.order_by(|a, b| key(a).cmp(&key(b)));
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
        for (a, b) in swaps(self.len(), &|a, b| compare(&self[a], &self[b])) {
            self.swap(a, b);
        }
    }
}

pub trait IntoMap<K: Ord, V>: IntoIterator<Item = (K, V)> + Sized {
    /// Of two entries with one key, the later one counts.
    fn into_map(self) -> BTreeMap<K, V> {
        let mut map = BTreeMap::new();
        for (key, value) in self {
            map.insert(key, value);
        }
        map
    }
}

impl<K: Ord, V, I: IntoIterator<Item = (K, V)>> IntoMap<K, V> for I {}

pub trait IntoSet<T: Ord>: IntoIterator<Item = T> + Sized {
    fn into_set(self) -> BTreeSet<T> {
        let mut set = BTreeSet::new();
        for item in self {
            set.insert(item);
        }
        set
    }
}

impl<T: Ord, I: IntoIterator<Item = T>> IntoSet<T> for I {}

/// The exchanges that sort `count` items, which `compare` knows by their places.
#[expect(clippy::disallowed_methods, reason = "this is the one copy")]
fn swaps(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<(usize, usize)> {
    let mut due = Vec::from_iter(0..count);
    due.sort_by(|&a, &b| compare(a, b));
    let mut swaps = Vec::new();
    for start in 0..count {
        // Each cycle of the permutation is walked once, and its places are marked as done.
        let mut place = start;
        loop {
            let from = std::mem::replace(&mut due[place], place);
            if from == start {
                break;
            }
            swaps.push((place, from));
            place = from;
        }
    }
    swaps
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::Order;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn equal_keys_keep_their_order(keys in prop::collection::vec(0..20_u8, 0..200)) {
            let mut items = Vec::from_iter(keys.into_iter().zip(0..));
            let due = Vec::from_iter(std::collections::BTreeSet::from_iter(items.clone()));
            items.order_by_key(|(key, _)| *key);
            prop_assert_eq!(items, due);
        }
    }
}
