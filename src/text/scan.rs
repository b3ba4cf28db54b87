//! Finds rare bytes in long texts, where there are too many kinds of them for `memchr`.

const BLOCK: usize = 16;

/// The offset of the first byte that `is_wanted`. Whole blocks are tested at once, in vector
/// instructions, provided that `is_wanted` does not branch: join its comparisons with `|` and `&`.
pub fn find(bytes: &[u8], is_wanted: impl Fn(u8) -> bool) -> Option<usize> {
    let (blocks, _) = bytes.as_chunks::<BLOCK>();
    let holds_none =
        |block: &&[u8; BLOCK]| !block.iter().fold(false, |any, &byte| any | is_wanted(byte));
    let start = blocks.iter().take_while(holds_none).count() * BLOCK;
    Some(start + bytes[start..].iter().position(|&byte| is_wanted(byte))?)
}

/// The offsets of all such bytes.
pub fn find_all(bytes: &[u8], is_wanted: impl Fn(u8) -> bool) -> impl Iterator<Item = usize> {
    let mut start = 0;
    std::iter::from_fn(move || {
        start += find(&bytes[start..], &is_wanted)? + 1;
        Some(start - 1)
    })
}
