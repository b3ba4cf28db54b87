//! Remembers counts by content, within a build and from one build to the next.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{PoisonError, RwLock};

use foldhash::HashMap;
use xxhash_rust::xxh3::xxh3_128;

use super::encoding::Encoding;
use super::vocabulary::Vocabulary;
use super::words::{self, Edges};
use crate::text::fingerprint::{verified, with_checksum};

/// A `u128` would pad each entry of a map to half again its size.
type Key = [u8; KEY_BYTES];

const KEY_BYTES: usize = size_of::<u128>();
const ENTRY_BYTES: usize = KEY_BYTES + size_of::<u32>();

#[derive(Debug, Default)]
pub struct Counter {
    /// Each count has whether it was asked for again. Threads share these without a lock.
    earlier: HashMap<Key, (u32, AtomicBool)>,
    fresh: RwLock<HashMap<Key, u32>>,
    pub depth: Depth,
}

/// How much of a bundle its caller has a use for. Counting is the slowest step.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Depth {
    /// What the first turn starts with.
    Start,
    /// Also the rules that a tool loads unasked for a path, which a turn's limit has to allow for.
    Turns,
    /// Also what a model has to ask for.
    #[default]
    All,
}

impl Counter {
    pub fn of(depth: Depth) -> Self {
        Self {
            depth,
            ..Self::default()
        }
    }

    pub fn count(&self, encoding: Encoding, text: &str) -> usize {
        self.count_joined(&Vocabulary::Openai(encoding), &[text])
    }

    /// Counts `texts` as one text. It is cut near the edges of each, where no token can cross, so
    /// that the bulk of a file is counted once for all the prompts that hold it.
    pub fn count_joined(&self, vocabulary: &Vocabulary, texts: &[&str]) -> usize {
        let mut edges = Edges {
            starts: true,
            ends: false,
        };
        let mut total = 0;
        let mut add = |stretch: &str, ends| {
            if !stretch.is_empty() {
                total += self.count_stretch(vocabulary, stretch, Edges { ends, ..edges });
                edges.starts = false;
            }
        };
        let mut seam = String::new();
        for text in texts {
            // Nothing is known of where the tokens of a tokenizer from a file can cross.
            if let Vocabulary::File(_) = vocabulary {
                seam += text;
                continue;
            }
            if seam.ends_with('\n') && words::starts_afresh(text) {
                add(&seam, false);
                seam.clear();
            }
            let mut cuts = words::line_cuts(text);
            let Some(first) = cuts.next() else {
                seam += text;
                continue;
            };
            let last = cuts.next_back().unwrap_or(first);
            seam += &text[..first];
            add(&seam, false);
            add(&text[first..last], false);
            seam.replace_range(.., &text[last..]);
        }
        add(&seam, true);
        total
    }

    fn count_stretch(&self, vocabulary: &Vocabulary, text: &str, edges: Edges) -> usize {
        let key = xxh3_128(text.as_bytes()) ^ xxh3_128(&vocabulary.seed(edges).to_le_bytes());
        let key = key.to_le_bytes();
        if let Some((count, is_used)) = self.earlier.get(&key) {
            // A write would take the entry out of the other processors' caches.
            if !is_used.load(Ordering::Relaxed) {
                is_used.store(true, Ordering::Relaxed);
            }
            return *count as usize;
        }
        if let Some(&count) = self.fresh().get(&key) {
            return count as usize;
        }
        let count = vocabulary.count(text, edges);
        let mut fresh = self.fresh.write().unwrap_or_else(PoisonError::into_inner);
        // Files are limited in size, so a count fits.
        fresh.insert(key, count as u32);
        count
    }

    /// A counter for the next build. It knows what this one was asked, and forgets the rest.
    pub fn successor(&self) -> Self {
        let mut used = Vec::new();
        self.for_each_used(|key, count| used.push((key, count)));
        Self {
            depth: self.depth,
            ..Self::with_earlier(used)
        }
    }

    /// What this counter was asked, sorted and under a checksum.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut entries = Vec::with_capacity(self.earlier.len() + self.fresh().len() + 1);
        self.for_each_used(|key, count| {
            let mut entry = [0; ENTRY_BYTES];
            entry[..KEY_BYTES].copy_from_slice(&key);
            entry[KEY_BYTES..].copy_from_slice(&count.to_le_bytes());
            entries.push(entry);
        });
        entries.sort_unstable_by_key(|&[key @ .., _, _, _, _]| u128::from_le_bytes(key));
        with_checksum(entries.into_flattened())
    }

    /// Damaged bytes give a counter that knows nothing.
    pub fn from_bytes(bytes: &[u8]) -> Self {
        let (entries, _) = verified(bytes).as_chunks::<ENTRY_BYTES>();
        Self::with_earlier(
            entries
                .iter()
                .map(|&[key @ .., a, b, c, d]| (key, u32::from_le_bytes([a, b, c, d]))),
        )
    }

    fn with_earlier(counts: impl IntoIterator<Item = (Key, u32)>) -> Self {
        let earlier = counts
            .into_iter()
            .map(|(key, count)| (key, (count, AtomicBool::new(false))));
        Self {
            earlier: earlier.collect(),
            ..Self::default()
        }
    }

    fn for_each_used(&self, mut take: impl FnMut(Key, u32)) {
        for (&key, (count, is_used)) in &self.earlier {
            if is_used.load(Ordering::Relaxed) {
                take(key, *count);
            }
        }
        for (&key, &count) in self.fresh().iter() {
            take(key, count);
        }
    }

    fn fresh(&self) -> std::sync::RwLockReadGuard<'_, HashMap<Key, u32>> {
        self.fresh.read().unwrap_or_else(PoisonError::into_inner)
    }
}
