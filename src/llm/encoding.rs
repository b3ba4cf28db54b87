//! Counts in OpenAI's encodings. tiktoken takes longer to load one than most commands take in all,
//! so `build.rs` lays its vocabularies out ahead of time, and a property test holds the counts to
//! its own.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use xxhash_rust::xxh3::xxh3_64;

use super::{pieces, words};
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
    branches: &'static [pieces::Branch],
}

macro_rules! table {
    ($name:literal, $branches:expr) => {
        Table {
            slots: include_bytes!(concat!(env!("OUT_DIR"), "/", $name, ".slots"))
                .as_chunks()
                .0,
            tokens: include_bytes!(concat!(env!("OUT_DIR"), "/", $name, ".tokens")),
            branches: $branches,
        }
    };
}

static O200K_BASE: Table = table!("o200k_base", pieces::O200K_BASE);
static CL100K_BASE: Table = table!("cl100k_base", pieces::CL100K_BASE);

impl Encoding {
    pub(super) fn count(self, text: &str) -> usize {
        let table = match self {
            Self::O200kBase => &O200K_BASE,
            Self::Cl100kBase => &CL100K_BASE,
        };
        // A piece by itself is a word of one piece, so one memory serves both.
        let known = words::Known::of(self as u64, text);
        known.sum(text, words::ends_for_openai(text), |word| {
            let count = |piece| known.one(piece, |piece| table.count(piece.as_bytes()));
            pieces::of(word, table.branches).map(count).sum()
        })
    }
}

impl Table {
    /// A number that orders the tokens as their ranks do.
    fn rank(&self, bytes: &[u8]) -> Option<u32> {
        // The number of slots is a power of two.
        let (first, mask) = (xxh3_64(bytes) as usize, self.slots.len() - 1);
        let slots =
            (0..).map(|step| u32::from_le_bytes(self.slots[first.wrapping_add(step) & mask]));
        let holds = |slot: &u32| {
            // Tokens are too short to be worth a call of `memcmp`.
            let mut pairs = std::iter::zip(&self.tokens[(slot >> 8) as usize..], bytes);
            (slot & 0xff) as usize == bytes.len() && pairs.all(|(a, b)| a == b)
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
