//! Where a text can be cut without changing its count, and a memory of the words between the cuts.

use std::cell::RefCell;

use foldhash::HashMap;
use xxhash_rust::xxh3::xxh3_64;

/// Longer words seldom come twice.
const LONGEST_REMEMBERED: usize = 48;
const MOST_REMEMBERED: usize = 400_000;

thread_local! {
    /// A word is known by its hash, as small entries stay in the processor's cache.
    static KNOWN: RefCell<HashMap<u64, HashMap<[u8; 8], u8>>> = RefCell::default();
}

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
    KNOWN.with_borrow_mut(|known| {
        let known = known.entry(seed).or_default();
        let counts = words.map(|word| {
            let key = xxh3_64(word.as_bytes()).to_ne_bytes();
            if let Some(&count) = known.get(&key) {
                return usize::from(count);
            }
            let count = count(word);
            if word.len() <= LONGEST_REMEMBERED && known.len() < MOST_REMEMBERED {
                // A word has no more tokens than bytes, so its count fits.
                known.insert(key, count as u8);
            }
            count
        });
        counts.sum()
    })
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
    let cuts = memchr::memchr2_iter(b' ', b'\n', text.as_bytes()).filter_map(move |at| {
        if text.as_bytes()[at] == b' ' {
            return text[..at]
                .ends_with(|last: char| !last.is_whitespace())
                .then_some(at);
        }
        starts_afresh(&text[at + 1..]).then_some(at + 1)
    });
    let mut start = 0;
    cuts.chain([text.len()])
        .map(move |end| &text[std::mem::replace(&mut start, end)..end])
}
