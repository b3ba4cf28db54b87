//! Counts a text word by word, so that the tokenizer sees each distinct word once.

use std::cell::RefCell;
use std::collections::HashSet;

use compact_str::CompactString;
use foldhash::HashMap;
use strum::VariantArray;

use super::Encoding;

/// Longer words seldom come twice.
const LONGEST_REMEMBERED: usize = 48;
const MOST_REMEMBERED: usize = 400_000;

thread_local! {
    static KNOWN: RefCell<[HashMap<CompactString, u8>; Encoding::VARIANTS.len()]> = RefCell::default();
}

pub(super) fn count(encoding: Encoding, text: &str) -> usize {
    KNOWN.with_borrow_mut(|known| {
        let known = &mut known[encoding as usize];
        words(text)
            .map(|word| {
                if let Some(&count) = known.get(word) {
                    return usize::from(count);
                }
                let count = count_whole(encoding, word);
                if word.len() <= LONGEST_REMEMBERED && known.len() < MOST_REMEMBERED {
                    // A word has no more tokens than bytes, so its count fits.
                    known.insert(word.into(), count as u8);
                }
                count
            })
            .sum()
    })
}

fn count_whole(encoding: Encoding, text: &str) -> usize {
    // Only a run past `LONGEST_RUN` fails, and loading refuses those. Bytes are an upper bound.
    let counted = encoding.tokenizer().count(text, &HashSet::new());
    counted.unwrap_or(text.len())
}

/// Cuts `text` where neither encoding lets a token cross: before a space that follows anything but
/// white space, and after a line end that neither white space nor `/` follows.
fn words(text: &str) -> impl Iterator<Item = &str> {
    let solid = |letter: Option<char>| letter.is_some_and(|letter| !letter.is_whitespace());
    let cuts = memchr::memchr2_iter(b' ', b'\n', text.as_bytes()).filter_map(move |at| {
        if text.as_bytes()[at] == b' ' {
            return solid(text[..at].chars().next_back()).then_some(at);
        }
        let next = text[at + 1..].chars().next();
        (solid(next) && next != Some('/')).then_some(at + 1)
    });
    let mut start = 0;
    cuts.chain([text.len()])
        .map(move |end| &text[std::mem::replace(&mut start, end)..end])
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::text::runs::{LONGEST_RUN, overlong_run};

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 3000,
            rng_seed: RngSeed::Fixed(1),
            ..ProptestConfig::default()
        })]

        #[test]
        fn words_add_up_to_the_whole(
            text in "( |  |\n|\r|\t|\u{a0}|\u{85}|\u{301}|/|'s|'|[a-c]|[A-C]|ß|語|[0-9]|[.<>#-]|the|😀){0,40}"
        ) {
            for &encoding in Encoding::VARIANTS {
                prop_assert_eq!(count(encoding, &text), encoding.tokenizer().count_ordinary(&text));
            }
        }
    }

    #[test]
    fn the_longest_allowed_runs_are_counted_exactly() {
        for filler in ["a", " ", "=", "/\n"] {
            let text = filler.repeat(LONGEST_RUN / filler.len() - 1) + "x";
            assert_eq!(overlong_run(&text), None);
            assert!(count(Encoding::O200kBase, &text) < text.len() * 3 / 4);
            assert!(overlong_run(&filler.repeat(LONGEST_RUN + 2)).is_some());
        }
    }
}
