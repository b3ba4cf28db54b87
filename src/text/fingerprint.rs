//! A fast hash that tells whether something is the same as before. It is never part of the output.

use std::hash::{BuildHasher, Hash, Hasher};
use std::ops::{Deref, Range};

use serde::{Serialize, Serializer};
use xxhash_rust::xxh3::{xxh3_64, xxh3_128};

/// A write that is longer than this is not worth copying.
const LONGEST_COPIED: usize = 256;
/// What is gathered beyond this is hashed on the way, which keeps it in the processor's cache.
const MOST_GATHERED: usize = 16 << 10;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Fingerprint(pub u128);

/// A text that hashes as its fingerprint, so that it is read once for all the pages that hold it.
#[derive(Debug, Clone, Copy)]
pub struct Fingerprinted<'a> {
    /// The text is cut out only for a reader, as even that fetches both its ends from memory.
    whole: &'a str,
    start: usize,
    end: usize,
    pub fingerprint: Fingerprint,
}

/// Most writes are a few bytes long, and XXH3 is much quicker over all of them at once.
struct Gathered(Vec<u8>);

impl Fingerprint {
    pub fn of(value: impl Hash) -> Self {
        Self::of_each([value])
    }

    pub fn of_each(values: impl IntoIterator<Item = impl Hash>) -> Self {
        let mut gathered = Gathered(Vec::with_capacity(4096));
        for value in values {
            value.hash(&mut gathered);
        }
        Self(xxh3_128(&gathered.0))
    }
}

/// The hash of the bytes `span` of `text`, wherever they stand. A short word is read along with what
/// follows it, since its length is nothing that the processor could guess.
#[inline]
pub fn word_hash(text: &str, span: Range<usize>) -> u64 {
    const WIDTH: usize = size_of::<u128>();
    let (rest, length) = (&text.as_bytes()[span.start..], span.len());
    if length >= WIDTH {
        return xxh3_64(&rest[..length]);
    }
    let bytes = rest.first_chunk().copied().unwrap_or_else(|| {
        let mut padded = [0; WIDTH];
        padded[..rest.len()].copy_from_slice(rest);
        padded
    });
    let end_mark = 1 << (8 * length);
    let word = u128::from_le_bytes(bytes) & (end_mark - 1) | end_mark;
    foldhash::quality::FixedState::default().hash_one(word)
}

/// The content of a cache's file, which [`verified`] reads.
pub fn with_checksum(mut bytes: Vec<u8>) -> Vec<u8> {
    bytes.extend(xxh3_128(&bytes).to_le_bytes());
    bytes
}

/// A file that is damaged holds nothing.
pub fn verified(file: &[u8]) -> &[u8] {
    file.split_last_chunk()
        .filter(|(bytes, checksum)| xxh3_128(bytes) == u128::from_le_bytes(**checksum))
        .map_or(&[], |(bytes, _)| bytes)
}

impl Gathered {
    #[inline(never)]
    fn write_slowly(&mut self, bytes: &[u8]) {
        if self.0.len() > MOST_GATHERED {
            let hash = xxh3_128(&self.0);
            self.0.clear();
            self.0.extend(hash.to_le_bytes());
        }
        if bytes.len() > LONGEST_COPIED {
            self.0.extend(xxh3_128(bytes).to_le_bytes());
        } else {
            self.0.extend_from_slice(bytes);
        }
    }
}

impl Hasher for Gathered {
    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        if bytes.len() <= LONGEST_COPIED.min(self.0.capacity() - self.0.len()) {
            self.0.extend_from_slice(bytes);
        } else {
            self.write_slowly(bytes);
        }
    }

    fn finish(&self) -> u64 {
        xxh3_128(&self.0) as u64
    }
}

impl<'a> Fingerprinted<'a> {
    /// `fingerprint` stands for the bytes `span` of `whole`.
    pub fn new(whole: &'a str, span: Range<usize>, fingerprint: Fingerprint) -> Self {
        Self {
            whole,
            start: span.start,
            end: span.end,
            fingerprint,
        }
    }

    pub fn text(self) -> &'a str {
        &self.whole[self.start..self.end]
    }

    pub fn len(self) -> usize {
        self.end - self.start
    }
}

impl<'a> From<&'a str> for Fingerprinted<'a> {
    fn from(text: &'a str) -> Self {
        Self::new(text, 0..text.len(), Fingerprint::of(text))
    }
}

impl Deref for Fingerprinted<'_> {
    type Target = str;

    fn deref(&self) -> &str {
        self.text()
    }
}

impl Hash for Fingerprinted<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.fingerprint.hash(state);
    }
}

impl Serialize for Fingerprinted<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.text())
    }
}
