//! Where a text can be cut without changing its count, and a memory of the words between the cuts.

use std::hint::select_unpredictable;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};

use xxhash_rust::xxh3::xxh3_64;

use crate::text::fingerprint::word_hash;
use crate::text::scan;

/// Longer words seldom come twice.
const LONGEST_REMEMBERED: usize = 48;
/// A command that counts less than this is not worth the megabytes of the larger cache.
const FEW_BYTES: usize = 64 << 10;
const WAYS: usize = 4;
const COUNT: u64 = 0xff;
const BATCH: usize = 64;

type Set = [AtomicU64; WAYS];

/// All threads share these caches without a lock, as each entry is one number: a word's hash, with
/// its count in the lowest byte. An empty entry is 0. The number of sets is a power of two.
static SMALL: LazyLock<Vec<Set>> = LazyLock::new(|| empty(1 << 11));
static LARGE: LazyLock<Vec<Set>> = LazyLock::new(|| empty(1 << 16));
static COUNTED_BYTES: AtomicUsize = AtomicUsize::new(0);

/// Whether a stretch of text is at the start or the end of the whole.
#[derive(Debug, Clone, Copy, Default, Hash)]
pub(super) struct Edges {
    pub starts: bool,
    pub ends: bool,
}

/// The counts of the words that one vocabulary has met.
#[derive(Clone, Copy)]
pub(super) struct Known {
    salt: u64,
    sets: &'static [Set],
}

impl Known {
    /// For counting `text`.
    pub fn of(seed: u64, text: &str) -> Self {
        let is_little = COUNTED_BYTES.load(Ordering::Relaxed) < FEW_BYTES
            && COUNTED_BYTES.fetch_add(text.len(), Ordering::Relaxed) + text.len() < FEW_BYTES;
        Self {
            salt: xxh3_64(&seed.to_le_bytes()),
            sets: if is_little { &SMALL } else { &LARGE },
        }
    }

    /// Adds up the words into which `ends` cut `text`. Only those that are new go to `count`.
    pub fn sum(
        self,
        text: &str,
        mut ends: impl Iterator<Item = usize>,
        count: impl Fn(&str) -> usize,
    ) -> usize {
        let (mut total, mut start) = (0, 0);
        let mut batch = Vec::with_capacity(BATCH);
        while start < text.len() {
            while start < text.len() && batch.len() < BATCH {
                let end = ends.next().unwrap_or(text.len());
                batch.push((start..end, word_hash(text, start..end) ^ self.salt, 0));
                start = end;
            }
            // With nothing between the look-ups, the processor waits for all of them at once.
            for (_, hash, known) in &mut batch {
                *known = self.find(*hash);
            }
            for (span, hash, known) in batch.drain(..) {
                total += match known {
                    0 => self.keep(hash, span.len(), count(&text[span])),
                    known => known,
                };
            }
        }
        total
    }

    pub fn one(self, word: &str, count: impl Fn(&str) -> usize) -> usize {
        let hash = word_hash(word, 0..word.len()) ^ self.salt;
        match self.find(hash) {
            0 => self.keep(hash, word.len(), count(word)),
            known => known,
        }
    }

    fn set(self, hash: u64) -> &'static Set {
        &self.sets[hash as usize & (self.sets.len() - 1)]
    }

    /// Gives 0 for a word that is not known.
    fn find(self, hash: u64) -> usize {
        let entries = self.set(hash).iter();
        let counts = entries.map(|entry| entry.load(Ordering::Relaxed) ^ (hash & !COUNT));
        counts.fold(0, |found, it| select_unpredictable(it <= COUNT, it, found)) as usize
    }

    fn keep(self, hash: u64, bytes: usize, count: usize) -> usize {
        // A word has no more tokens than bytes, so its count fits.
        let (set, entry) = (self.set(hash), hash & !COUNT | count as u64);
        if bytes <= LONGEST_REMEMBERED {
            // The commonest words come first, so a full set gives up its last entry.
            let is_free = |it: &&AtomicU64| [0, entry].contains(&it.load(Ordering::Relaxed));
            let way = set.iter().find(is_free).unwrap_or(&set[WAYS - 1]);
            way.store(entry, Ordering::Relaxed);
        }
        count
    }
}

fn empty(sets: usize) -> Vec<Set> {
    (0..sets).map(|_| Set::default()).collect()
}

/// Whether no built-in vocabulary has a token that joins a line end to the start of `line`.
pub(super) fn starts_afresh(line: &str) -> bool {
    line.starts_with(|first: char| {
        first.is_alphanumeric() || (first.is_ascii_graphic() && first != '/')
    })
}

/// The starts of the lines of `text` that start afresh, without the first.
pub(super) fn line_cuts(text: &str) -> impl DoubleEndedIterator<Item = usize> {
    let starts = memchr::memchr_iter(b'\n', text.as_bytes()).map(|at| at + 1);
    starts.filter(|&at| starts_afresh(&text[at..]))
}

/// Where neither of OpenAI's encodings lets a token cross: before a space that follows anything but
/// white space, and before a line that starts afresh.
pub(super) fn ends_for_openai(text: &str) -> impl Iterator<Item = usize> {
    let bytes = text.as_bytes();
    scan::find_all(bytes, |byte| (byte == b' ') | (byte == b'\n')).filter_map(move |at| {
        if bytes[at] == b'\n' {
            return starts_afresh(&text[at + 1..]).then_some(at + 1);
        }
        let follows_word = bytes[..at].last()?.is_ascii_graphic()
            || text[..at].ends_with(|last: char| !last.is_whitespace());
        follows_word.then_some(at)
    })
}
