//! What tells whether two paragraphs are alike. Every byte of a project passes through here.

/// With two hashes a band, a pair at the least similarity is missed once in a thousand times.
pub const BANDS: usize = 16;
const HASHES: usize = 2 * BANDS;
/// Shorter paragraphs coincide by chance.
const FEWEST_WORDS: usize = 15;
/// The share of word pairs that two copies have in common.
const LEAST_SIMILARITY: f64 = 0.6;
/// Two such copies agree in fewer hashes than this twice in 100,000 times.
const LEAST_AGREEING: usize = 8;

/// A MinHash of a paragraph's word pairs. Its hashes are this short so that eight are made at once.
pub struct Signature([i16; HASHES]);

/// The hashes of a text's words. It is used again for each text, which saves making room.
#[derive(Default)]
pub struct Words(Vec<u64>);

impl Signature {
    /// Gives `None` for a paragraph that is too short.
    pub fn of(text: &str, words: &mut Words) -> Option<Self> {
        const FACTORS: [[i16; HASHES]; 2] = [factors(1), factors(2)];
        let words = Some(words.of(text)).filter(|it| it.len() >= FEWEST_WORDS)?;
        let mut least = [i16::MAX; HASHES];
        for pair in pairs(words) {
            let (low, high) = (pair as i16, (pair >> 16) as i16);
            for at in 0..HASHES {
                let hash = low
                    .wrapping_mul(FACTORS[0][at])
                    .wrapping_add(high.wrapping_mul(FACTORS[1][at]));
                least[at] = least[at].min(hash);
            }
        }
        Some(Self(least))
    }

    pub fn band(&self, number: usize) -> u32 {
        u32::from(self.0[2 * number] as u16) << 16 | u32::from(self.0[2 * number + 1] as u16)
    }

    /// Whether the two paragraphs are worth comparing.
    pub fn is_near(&self, other: &Self) -> bool {
        self.0
            .iter()
            .zip(other.0)
            .filter(|(own, other)| *own == other)
            .count()
            >= LEAST_AGREEING
    }
}

pub fn are_alike(one: &str, other: &str) -> bool {
    let [one, other] =
        [one, other].map(|text| foldhash::HashSet::from_iter(pairs(Words::default().of(text))));
    let shared = one.intersection(&other).count();
    shared as f64 >= LEAST_SIMILARITY * (one.len() + other.len() - shared) as f64
}

impl Words {
    /// A word's hash is the sum of its bytes' values. So punctuation and the case of ASCII letters
    /// make no difference, and neither does the order of the letters. A tag or an address is no
    /// word, since markup would make unlike paragraphs look alike.
    fn of(&mut self, text: &str) -> &[u64] {
        const SPACE: u64 = 1;
        const MARKUP: u64 = 2;
        /// The values of letters leave these bits to the other two.
        const SIGNS: u64 = 0xffff;
        const VALUES: [u64; 256] = {
            let (mut values, mut byte) = ([0; 256], 0);
            while byte < 256 {
                values[byte] = match byte as u8 {
                    b' ' | b'\t'..=b'\r' => SPACE,
                    b'=' | b'<' | b'>' | b'/' => MARKUP,
                    // Typographic quotes and dashes are made of these.
                    0xE2 | 0x80 | 0x93 | 0x94 | 0x98..=0x9E => 0,
                    letter @ (b'0'..=b'9' | b'a'..=b'z' | b'A'..=b'Z' | 0x80..) => {
                        mixed(mixed(letter.to_ascii_lowercase() as u64)) & !SIGNS
                    }
                    _ => 0,
                };
                byte += 1;
            }
            values
        };
        self.0.resize(self.0.len().max(text.len() + 1), 0);
        // Words end at random, so neither loop has a branch that the processor would have to guess.
        // The first notes the running sum at each space, and the second takes the differences.
        let (sums, mut spaces, mut sum) = (&mut self.0[..], 0, 0_u64);
        for value in text.bytes().map(|byte| VALUES[usize::from(byte)]) {
            sum = sum.wrapping_add(value);
            sums[spaces] = sum;
            spaces += (value & SPACE) as usize;
        }
        sums[spaces] = sum.wrapping_add(SPACE);
        let (mut count, mut before) = (0, 0);
        for at in 0..=spaces {
            let word = sums[at].wrapping_sub(before);
            (before, sums[count]) = (sums[at], word);
            count += usize::from((word & SIGNS == SPACE) & (word != SPACE));
        }
        &self.0[..count]
    }
}

fn pairs(words: &[u64]) -> impl Iterator<Item = u32> {
    words
        .windows(2)
        .map(|it| (mixed(mixed(it[0]) ^ it[1]) >> 32) as u32)
}

const fn mixed(number: u64) -> u64 {
    let product = number.wrapping_mul(0x9E37_79B9_7F4A_7C15);
    product ^ product >> 29
}

/// Odd numbers that look random.
const fn factors(seed: u64) -> [i16; HASHES] {
    let (mut factors, mut at) = ([0; HASHES], 0);
    while at < HASHES {
        factors[at] = (mixed(mixed(seed << 8 | at as u64)) >> 32) as i16 | 1;
        at += 1;
    }
    factors
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::Words;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn only_the_letters_of_words_without_markup_count(text in "([a-cA-C1ß ]|[*,’„\n<=/]){0,60}") {
            let words = text.split_whitespace().filter(|it| !it.contains(['<', '=', '/']));
            let bare = words.map(|it| it.replace(['*', ',', '’', '„'], "").to_ascii_lowercase());
            let bare = Vec::from_iter(bare.filter(|it| !it.is_empty()));
            let hashes = Words::default().of(&text).to_vec();
            prop_assert_eq!(hashes.len(), bare.len());
            for (hash, word) in hashes.into_iter().zip(bare) {
                prop_assert_eq!(Words::default().of(&word).to_vec(), [hash]);
            }
        }
    }
}
