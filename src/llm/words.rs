//! Where a text can be cut without changing its count, and a memory of the words between the cuts.

use std::sync::LazyLock;
use std::sync::atomic::{AtomicU64, Ordering};

use xxhash_rust::xxh3::xxh3_64;

use crate::text::scan;

/// Longer words seldom come twice.
const LONGEST_REMEMBERED: usize = 48;
const SETS: usize = 1 << 17;
const WAYS: usize = 4;

/// All threads share this cache without a lock, as each entry is one number: a word's hash, with
/// its count in the lowest byte. An empty entry is 0.
static KNOWN: LazyLock<Vec<[AtomicU64; WAYS]>> =
    LazyLock::new(|| (0..SETS).map(|_| Default::default()).collect());

/// Whether a stretch of text is at the start or the end of the whole.
#[derive(Debug, Clone, Copy, Default, Hash)]
pub(super) struct Edges {
    pub starts: bool,
    pub ends: bool,
}

/// Adds up `words`, so that each distinct one is counted once for the vocabulary with this `seed`.
pub(super) fn sum<'a>(
    seed: u64,
    words: impl Iterator<Item = &'a str>,
    count: impl Fn(&str) -> usize,
) -> usize {
    // XXH3's own seed will not do: under two seeds that are close, two short words can have one
    // hash.
    let salt = xxh3_64(&seed.to_le_bytes());
    let known = &*KNOWN;
    let counts = words.map(|word| {
        let hash = xxh3_64(word.as_bytes()) ^ salt;
        let (set, tag) = (&known[hash as usize % SETS], hash & !0xff);
        let entries = set.iter().map(|entry| entry.load(Ordering::Relaxed));
        if let Some(entry) = entries.clone().find(|entry| entry & !0xff == tag) {
            return usize::from(entry as u8);
        }
        let count = count(word);
        if word.len() <= LONGEST_REMEMBERED {
            // The commonest words come first, so a full set gives up its last entry.
            let way = entries
                .take_while(|&entry| entry != 0)
                .count()
                .min(WAYS - 1);
            // A word has no more tokens than bytes, so its count fits.
            set[way].store(tag | count as u64, Ordering::Relaxed);
        }
        count
    });
    counts.sum()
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

/// Cuts `text` where neither of OpenAI's encodings lets a token cross: before a space that follows
/// anything but white space, and before a line that starts afresh.
pub(super) fn of_openai(text: &str) -> impl Iterator<Item = &str> {
    let cuts = scan::find_all(text.as_bytes(), |byte| (byte == b' ') | (byte == b'\n')).filter_map(
        move |at| {
            if text.as_bytes()[at] == b' ' {
                return text[..at]
                    .ends_with(|last: char| !last.is_whitespace())
                    .then_some(at);
            }
            starts_afresh(&text[at + 1..]).then_some(at + 1)
        },
    );
    let mut start = 0;
    cuts.chain([text.len()])
        .map(move |end| &text[std::mem::replace(&mut start, end)..end])
}
