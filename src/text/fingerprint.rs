//! A fast hash that tells whether something is the same as before. It is never part of the output.

use std::hash::Hash;

use xxhash_rust::xxh3::Xxh3Default;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Fingerprint(pub u128);

impl Fingerprint {
    pub fn of(value: impl Hash) -> Self {
        Self::of_each([value])
    }

    pub fn of_each(values: impl IntoIterator<Item = impl Hash>) -> Self {
        let mut hasher = Xxh3Default::new();
        values.into_iter().for_each(|value| value.hash(&mut hasher));
        Self(hasher.digest128())
    }
}
