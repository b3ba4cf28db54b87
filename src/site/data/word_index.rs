//! Which entries of one search segment have which word. Every word of a build passes through here.

use std::ops::Range;

use foldhash::HashMap;

use crate::text::fingerprint::word_hash;
use crate::text::{replaced, scan};

/// Longer runs are hashes and encoded data, unless their script has no spaces.
const LONGEST_ASCII_WORD: usize = 40;
const OFTEN: u8 = 3;
/// A number is written in base 32, with one set of characters for its last digit and one for the
/// others. Neither set needs escaping in JSON.
const LAST_DIGIT: u8 = b'0';
const MORE_DIGITS: u8 = b']';

/// The best place in which an entry has a word.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    #[default]
    Text,
    OftenInText,
    /// Or in a heading.
    Description,
    Title,
}

#[derive(Default)]
pub struct WordIndex {
    /// Each word's number, by its hash: comparing the word itself would cost a second cache miss.
    numbers: HashMap<u64, u32>,
    /// In the order of their first use, which is that of their numbers.
    words: String,
    uses: Vec<Use>,
    /// The numbers of the words that the open entry has.
    own: Vec<u32>,
    /// For each closed entry, each of its words' number times four, plus the word's standing.
    closed: Vec<Box<[u32]>>,
}

/// What the open entry has of a word.
#[derive(Clone, Copy, Default)]
struct Use {
    count: u8,
    standing: Standing,
}

/// Where a word's postings have got to.
#[derive(Clone, Copy, Default)]
struct Cursor {
    place: u32,
    /// The last entry that had the word.
    entry: u32,
}

impl WordIndex {
    /// Adds `text` to the open entry.
    pub fn add(&mut self, text: &str, standing: Standing) {
        let text = cleared(text);
        let is_in_word =
            |byte: u8| byte.is_ascii_lowercase() | byte.is_ascii_digit() | (byte > 0x7F);
        let mut length = self.own.len();
        self.own.resize(length + text.len() / 2 + 1, 0);
        for mut word in scan::runs(text.as_bytes(), is_in_word) {
            word.end += sign_length(&text[word.end..]);
            if word.len() > LONGEST_ASCII_WORD && text[word.clone()].is_ascii() {
                continue;
            }
            let number = self.number_of(&text, word);
            let used = &mut self.uses[number as usize];
            // Whether a word is new to its entry is nothing that the processor could guess.
            self.own[length] = number;
            length += usize::from(used.count == 0);
            used.count = used.count.saturating_add(1);
            used.standing = used.standing.max(standing);
        }
        self.own.truncate(length);
    }

    /// Closes the open entry, and opens the next.
    pub fn close_entry(&mut self) {
        let words = self.own.drain(..).map(|word| {
            let used = std::mem::take(&mut self.uses[word as usize]);
            let by_use = if used.count >= OFTEN {
                Standing::OftenInText
            } else {
                Standing::Text
            };
            word * 4 + used.standing.max(by_use) as u32
        });
        self.closed.push(words.collect());
    }

    #[inline]
    fn number_of(&mut self, text: &str, word: Range<usize>) -> u32 {
        *self
            .numbers
            .entry(word_hash(text, word.clone()))
            .or_insert_with(|| {
                self.words.extend([" ", &text[word]]);
                self.uses.push(Use::default());
                self.uses.len() as u32 - 1
            })
    }

    /// The words and their postings, each after a space. A word's postings are a number for each
    /// closed entry that has it.
    pub fn finish(self) -> (String, String) {
        // A counting sort: measure each word's postings, then write each into its place.
        let mut cursors = vec![Cursor::default(); self.uses.len()];
        self.for_each_digit(&mut cursors, |_, _| {});
        let mut length = 0;
        for cursor in &mut cursors {
            let place = length + 1;
            length = place + std::mem::replace(cursor, Cursor { place, entry: 0 }).place;
        }
        let mut written = vec![b' '; length as usize];
        self.for_each_digit(&mut cursors, |place, digit| written[place] = digit);
        (self.words, String::from_utf8_lossy(&written).into_owned())
    }

    /// A posting is the distance from the entry before that has the word, times four, plus the
    /// standing.
    fn for_each_digit(&self, cursors: &mut [Cursor], mut put: impl FnMut(usize, u8)) {
        for (entry, words) in (0..).zip(&self.closed) {
            for word in words {
                let cursor = &mut cursors[*word as usize / 4];
                let posting = (entry - std::mem::replace(&mut cursor.entry, entry)) * 4 + word % 4;
                for digit in digits(posting) {
                    put(cursor.place as usize, digit);
                    cursor.place += 1;
                }
            }
        }
    }
}

fn digits(number: u32) -> impl Iterator<Item = u8> {
    (0..number.max(1).ilog2() / 5 + 1).rev().map(move |place| {
        let first = if place == 0 { LAST_DIGIT } else { MORE_DIGITS };
        first + (number >> (5 * place)) as u8 % 32
    })
}

/// `text` in ASCII lower case, with a space for each other character that is no part of a word.
fn cleared(text: &str) -> String {
    let others = scan::find_all(text.as_bytes(), |byte| byte >= 0xC0).filter_map(|at| {
        let character = text[at..].chars().next()?;
        (!is_word_character(character)).then(|| (at..at + character.len_utf8(), " "))
    });
    let mut cleared = replaced(text, others);
    cleared.make_ascii_lowercase();
    cleared
}

/// The signs at the end of `C++` and `C#` are part of the word. `WORD` in `words.js` says the same.
fn sign_length(after_word: &str) -> usize {
    let length = match after_word.as_bytes() {
        [b'+', b'+', ..] => 2,
        [b'#', ..] => 1,
        _ => return 0,
    };
    if after_word[length..].starts_with(char::is_alphabetic) {
        0
    } else {
        length
    }
}

/// Letters, digits and accents. The Latin ranges are spelled out to spare a table look-up.
fn is_word_character(character: char) -> bool {
    match character {
        'À'..='Ö' | 'Ø'..='ö' | 'ø'..='ɏ' | '\u{300}'..='\u{36f}' => true,
        _ => character.is_alphanumeric(),
    }
}
