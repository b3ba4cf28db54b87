//! Finds bytes in long texts, where there are too many kinds of them for `memchr`, or they stand
//! too close for it.

use std::ops::Range;

const BLOCK: usize = u64::BITS as usize;

/// The offsets of the bytes that are wanted. Whole blocks are tested at once, in vector
/// instructions, provided that `is_wanted` does not branch: join its comparisons with `|` and `&`.
pub fn find_all(
    bytes: &[u8],
    is_wanted: impl Fn(u8) -> bool + Copy,
) -> impl Iterator<Item = usize> {
    offsets(bytes.chunks(BLOCK).map(move |it| wanted(it, is_wanted)))
}

/// The longest stretches of bytes that are wanted.
pub fn runs(
    bytes: &[u8],
    is_wanted: impl Fn(u8) -> bool + Copy,
) -> impl Iterator<Item = Range<usize>> {
    let mut last = 0;
    let mut edges = offsets(bytes.chunks(BLOCK).map(move |block| {
        let bits = wanted(block, is_wanted);
        bits ^ (bits << 1 | std::mem::replace(&mut last, bits >> (BLOCK - 1)))
    }));
    std::iter::from_fn(move || Some(edges.next()?..edges.next().unwrap_or(bytes.len())))
}

/// The offsets of the bits that are set.
fn offsets(blocks: impl Iterator<Item = u64>) -> impl Iterator<Item = usize> {
    let mut blocks = blocks.enumerate();
    let (mut number, mut bits) = (0, 0);
    std::iter::from_fn(move || {
        while bits == 0 {
            (number, bits) = blocks.next()?;
        }
        let at = number * BLOCK + bits.trailing_zeros() as usize;
        bits &= bits - 1;
        Some(at)
    })
}

/// Gives one bit for each byte of `block`.
#[inline]
fn wanted(block: &[u8], is_wanted: impl Fn(u8) -> bool) -> u64 {
    /// Multiplying by this gathers the lowest bits of eight bytes in the highest byte.
    const GATHER: u64 = 0x0102_0408_1020_4080;
    let mut flags = [0; BLOCK];
    for (flag, &byte) in flags.iter_mut().zip(block) {
        *flag = u8::from(is_wanted(byte));
    }
    let eights = flags.as_chunks().0.iter().map(|it| u64::from_le_bytes(*it));
    // Comparing the whole array would be a call of `memcmp`.
    if eights.clone().fold(0, |any, eight| any | eight) == 0 {
        return 0;
    }
    eights.rfold(0, |bits, eight| {
        bits << 8 | eight.wrapping_mul(GATHER) >> 56
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn it_finds_what_a_plain_loop_does(bytes in prop::collection::vec(any::<u8>(), 0..300), below: u8) {
            let plain: Vec<_> = (0..bytes.len()).filter(|&at| bytes[at] < below).collect();
            prop_assert_eq!(super::find_all(&bytes, |byte| byte < below).collect::<Vec<_>>(), plain);
            let runs = super::runs(&bytes, |byte| byte < below).map(|run| &bytes[run]);
            prop_assert!(runs.eq(bytes.split(|&byte| byte >= below).filter(|run| !run.is_empty())));
        }
    }
}
