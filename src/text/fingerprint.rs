//! A fast hash that tells whether something is the same as before. It is never part of the output.

use std::hash::{Hash, Hasher};
use std::ops::Deref;

use serde::{Serialize, Serializer};
use xxhash_rust::xxh3::xxh3_128;

/// A write that is longer than this is not worth copying.
const LONGEST_COPIED: usize = 256;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Fingerprint(pub u128);

/// A text that hashes as its fingerprint, so that it is read once for all the pages that hold it.
#[derive(Debug, Clone, Copy)]
pub struct Fingerprinted<'a> {
    pub text: &'a str,
    pub fingerprint: Fingerprint,
}

/// Most writes are a few bytes long, and XXH3 is much quicker over all of them at once.
struct Gathered(Vec<u8>);

impl Fingerprint {
    pub fn of(value: impl Hash) -> Self {
        Self::of_each([value])
    }

    pub fn of_each(values: impl IntoIterator<Item = impl Hash>) -> Self {
        let mut gathered = Gathered(Vec::with_capacity(1024));
        for value in values {
            value.hash(&mut gathered);
        }
        Self(xxh3_128(&gathered.0))
    }
}

impl Hasher for Gathered {
    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        if bytes.len() > LONGEST_COPIED {
            self.0.extend(xxh3_128(bytes).to_le_bytes());
        } else {
            self.0.extend_from_slice(bytes);
        }
    }

    fn finish(&self) -> u64 {
        xxh3_128(&self.0) as u64
    }
}

impl<'a> From<&'a str> for Fingerprinted<'a> {
    fn from(text: &'a str) -> Self {
        let fingerprint = Fingerprint::of(text);
        Self { text, fingerprint }
    }
}

impl Deref for Fingerprinted<'_> {
    type Target = str;

    fn deref(&self) -> &str {
        self.text
    }
}

impl Hash for Fingerprinted<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.fingerprint.hash(state);
    }
}

impl Serialize for Fingerprinted<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.text)
    }
}
