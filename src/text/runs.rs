//! Finds text that runs on for too long for a tokenizer.

use std::ops::Range;

/// The most bytes of only letters, only white space or only punctuation that may follow each
/// other. A tokenizer takes such a run as one piece, and OpenAI's gives up at about a million.
pub const LONGEST_RUN: usize = 200_000;

/// The first stretch of `text` that is past [`LONGEST_RUN`].
pub fn overlong_run(text: &str) -> Option<Range<usize>> {
    #[derive(PartialEq, Clone, Copy)]
    enum Class {
        Letter,
        Digit,
        Space,
        Punctuation,
    }
    if text.len() <= LONGEST_RUN {
        return None;
    }
    let (mut start, mut current) = (0, Class::Digit);
    for (at, byte) in text.bytes().enumerate() {
        let class = match byte {
            b'a'..=b'z' | b'A'..=b'Z' => Some(Class::Letter),
            b'0'..=b'9' => Some(Class::Digit),
            b' ' | b'\t'..=b'\r' => Some(Class::Space),
            // These can continue a run of any class.
            b'/' | 0x80.. => None,
            _ => Some(Class::Punctuation),
        };
        match class {
            // Digits are cut into threes, so they make no run.
            Some(class) if class != current || class == Class::Digit => {
                (start, current) = (at, class);
            }
            _ if at - start >= LONGEST_RUN => return Some(start..at),
            _ => {}
        }
    }
    None
}
