//! Counts in OpenAI's encodings. tiktoken takes longer to load one than most commands take in all,
//! so `build.rs` lays its vocabularies out ahead of time, and a property test holds the counts to
//! its own.

use std::cell::RefCell;
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::LazyLock;

use regex::Regex;
use xxhash_rust::xxh3::xxh3_64;

use crate::name::{apply, keywords};

#[apply(keywords)]
#[derive(Default)]
pub enum Encoding {
    #[default]
    #[serde(rename = "o200k_base")]
    #[strum(serialize = "o200k_base")]
    O200kBase,
    #[serde(rename = "cl100k_base")]
    #[strum(serialize = "cl100k_base")]
    Cl100kBase,
}

struct Table {
    slots: &'static [[u8; 4]],
    tokens: &'static [u8],
    /// It matches the first piece of a text. No token crosses from one piece to the next.
    piece: Regex,
}

macro_rules! table {
    ($name:literal, $($pattern:literal),*) => {
        LazyLock::new(|| Table {
            slots: include_bytes!(concat!(env!("OUT_DIR"), "/", $name, ".slots")).as_chunks().0,
            tokens: include_bytes!(concat!(env!("OUT_DIR"), "/", $name, ".tokens")),
            piece: Regex::new(&format!("^(?:{})", [$($pattern),*].join("|"))).expect("the pattern is valid"),
        })
    };
}

static O200K_BASE: LazyLock<Table> = table!(
    "o200k_base",
    r"[^\r\n\p{L}\p{N}]?(?:[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]*[\p{Ll}\p{Lm}\p{Lo}\p{M}]+)(?i:'s|'t|'re|'ve|'m|'ll|'d)?",
    r"[^\r\n\p{L}\p{N}]?[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]+[\p{Ll}\p{Lm}\p{Lo}\p{M}]*(?i:'s|'t|'re|'ve|'m|'ll|'d)?",
    r"\p{N}{1,3}| ?[^\s\p{L}\p{N}]+[\r\n/]*|\s*[\r\n]+|\s+"
);

static CL100K_BASE: LazyLock<Table> = table!(
    "cl100k_base",
    r"'(?i:[sdmt]|ll|ve|re)|[^\r\n\p{L}\p{N}]?\p{L}+",
    r"\p{N}{1,3}| ?[^\s\p{L}\p{N}]+[\r\n]*|\s+$|\s*[\r\n]|\s+"
);

impl Encoding {
    pub(super) fn count(self, mut text: &str) -> usize {
        let table = match self {
            Self::O200kBase => &*O200K_BASE,
            Self::Cl100kBase => &*CL100K_BASE,
        };
        let mut count = 0;
        while let Some(mut piece) =
            plain_word(text).or_else(|| Some(table.piece.find(text)?.as_str()))
        {
            // A run of spaces leaves its last one to what follows.
            if piece.len() < text.len()
                && piece
                    .chars()
                    .all(|it| it.is_whitespace() && it != '\n' && it != '\r')
            {
                piece = &piece[..piece
                    .char_indices()
                    .skip(1)
                    .last()
                    .map_or(piece.len(), |(at, _)| at)];
            }
            count += self.remembered(piece.as_bytes(), || table.count(piece.as_bytes()));
            text = &text[piece.len()..];
        }
        count
    }

    /// Most words of a text are a few thousand common ones. Their counts fit into the processor's
    /// cache, which the vocabulary does not.
    fn remembered(self, piece: &[u8], count: impl FnOnce() -> usize) -> usize {
        const SLOTS: usize = 1 << 15;
        const LONGEST: usize = 14;
        thread_local! {
            /// Each slot has the bytes of a piece, then its length with the encoding, and its count.
            static RECENT: RefCell<Vec<[u8; LONGEST + 2]>> = RefCell::new(vec![[0; _]; SLOTS]);
        }
        if piece.len() > LONGEST {
            return count();
        }
        let mut wanted = [0; LONGEST + 2];
        wanted[..piece.len()].copy_from_slice(piece);
        wanted[LONGEST] = piece.len() as u8 | (self as u8) << 4;
        RECENT.with_borrow_mut(|slots| {
            let slot = &mut slots[xxh3_64(&wanted) as usize % SLOTS];
            if slot[..=LONGEST] != wanted[..=LONGEST] {
                wanted[LONGEST + 1] = count() as u8;
                *slot = wanted;
            }
            slot[LONGEST + 1].into()
        })
    }
}

/// The first piece of `text`, if that is a word that both patterns take whole. Most pieces are, and
/// a search costs several times as much as this.
fn plain_word(text: &str) -> Option<&str> {
    let bytes = text.as_bytes();
    let start = usize::from(bytes.first() == Some(&b' '));
    let small = start + usize::from(bytes.get(start)?.is_ascii_uppercase());
    let end = small
        + bytes[small..]
            .iter()
            .position(|it| !it.is_ascii_lowercase())?;
    (end > small && matches!(bytes[end], b' ' | b'\n' | b',' | b'.')).then(|| &text[..end])
}

impl Table {
    /// A number that orders the tokens as their ranks do.
    fn rank(&self, bytes: &[u8]) -> Option<u32> {
        // The number of slots is a power of two.
        let (first, mask) = (xxh3_64(bytes) as usize, self.slots.len() - 1);
        let slots =
            (0..).map(|step| u32::from_le_bytes(self.slots[first.wrapping_add(step) & mask]));
        let holds = |slot: &u32| {
            (slot & 0xff) as usize == bytes.len()
                // Tokens are too short to be worth a call of `memcmp`.
&& std::iter::zip(&self.tokens[(slot >> 8) as usize..], bytes).all(|(a, b)| a == b)
        };
        slots.take_while(|&slot| slot != 0).find(holds)
    }

    /// Starting from single bytes, it joins the two neighbours that make the earliest token, until
    /// none do.
    fn count(&self, piece: &[u8]) -> usize {
        if self.rank(piece).is_some() {
            return 1;
        }
        let length = piece.len();
        let pair = |start: usize, end: usize| {
            Some(Reverse((self.rank(piece.get(start..end)?)?, start, end)))
        };
        // At the start of each part, this has where the part before it starts, and where it ends
        // itself.
        let mut parts: Vec<_> = (0..length)
            .map(|at| Some((at.checked_sub(1), at + 1)))
            .collect();
        let mut pairs: BinaryHeap<_> = (0..length).filter_map(|at| pair(at, at + 2)).collect();
        let mut count = length;
        while let Some(Reverse((_, start, end))) = pairs.pop() {
            let Some((before, middle)) = parts[start] else {
                continue;
            };
            if parts
                .get(middle)
                .copied()
                .flatten()
                .is_none_or(|(_, own_end)| own_end != end)
            {
                continue;
            }
            (parts[start], parts[middle], count) = (Some((before, end)), None, count - 1);
            pairs.extend(before.and_then(|before| pair(before, end)));
            if let Some(Some((its_before, after))) = parts.get_mut(end) {
                *its_before = Some(start);
                pairs.extend(pair(start, *after));
            }
        }
        count
    }
}
