//! Finds a part of a bundle by its key. Each file's page asks each of its bundles, and an agent may
//! link every file.

use std::sync::OnceLock;

use crate::order::Order;

/// A shorter list is searched sooner than it is sorted.
const LONGEST_SEARCHED: usize = 64;

/// The places of one list in the order of their keys, which are sorted on first use.
#[derive(Debug, Default)]
pub struct Lookup(OnceLock<Vec<usize>>);

impl Lookup {
    /// The first of `items` whose `key` is `wanted`. Each call has to pass the same list.
    pub fn find<'a, T, K: Ord>(
        &self,
        items: &'a [T],
        key: impl Fn(&T) -> K,
        wanted: K,
    ) -> Option<&'a T> {
        if items.len() <= LONGEST_SEARCHED {
            return items.iter().find(|it| key(it) == wanted);
        }
        let places = self.0.get_or_init(|| {
            let mut places = Vec::from_iter(0..items.len());
            places.order_by_key(|&at| key(&items[at]));
            places
        });
        let first = places.partition_point(|&at| key(&items[at]) < wanted);
        Some(&items[*places.get(first)?]).filter(|it| key(it) == wanted)
    }
}

/// A copy may be given another list.
impl Clone for Lookup {
    fn clone(&self) -> Self {
        Self::default()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn it_finds_what_a_search_does(items in prop::collection::vec(any::<(u8, u8)>(), 0..200)) {
            let lookup = super::Lookup::default();
            for wanted in 0..=u8::MAX {
                let first = items.iter().find(|it| it.0 == wanted);
                prop_assert_eq!(lookup.find(&items, |it| it.0, wanted), first);
            }
        }
    }
}
