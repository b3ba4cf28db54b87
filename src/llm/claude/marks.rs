//! Writes the markers for the edges and the case of words into a text.
//!
//! They are control characters, which a cleaned text cannot hold.

use std::iter;

use super::Generation;
use super::characters::{Class, category, is_selector};

const WORD_START: char = '\u{1}';
pub(super) const WORD_END: char = '\u{2}';
const CAPITALISED: char = '\u{3}';
const ALL_CAPITALS: char = '\u{4}';

/// After an apostrophe, these are not words of their own.
const CONTRACTIONS: [&str; 7] = ["s", "t", "d", "m", "ll", "re", "ve"];

#[derive(Clone, Copy)]
struct Run<'a> {
    class: Class,
    text: &'a str,
    /// All that follows it.
    rest: &'a str,
}

/// With `follows_mark`, the text is written as if a space stood before it.
pub(super) fn marked(text: &str, generation: Generation, follows_mark: bool) -> String {
    let mut out = String::with_capacity(text.len() * 3 / 2);
    let mut runs = runs(text).peekable();
    let (mut last, mut second_last) = (None::<Run>, None::<Run>);
    while let Some(run) = runs.next() {
        let next = runs.peek().map(|next| next.class);
        let after_space = last.map_or(follows_mark, |last| last.text.ends_with(' '));
        let is_first = last.is_none() && follows_mark;
        match run.class {
            Class::Letter if last.is_some_and(|last| last.class == Class::LooseAccent) => {
                out.push_str(run.text);
                out.push(WORD_END);
            }
            Class::Letter => {
                let is_contraction = last.is_some_and(|last| last.text == "'")
                    && CONTRACTIONS.contains(&run.text)
                    && !second_last.is_some_and(|run| run.marked_edges().1);
                let case = case_of(run.text, generation);
                if !is_contraction {
                    start_word(&mut out, case);
                }
                match case {
                    Some(_) => run
                        .text
                        .chars()
                        .for_each(|letter| push_lowered(&mut out, letter)),
                    None => out.push_str(run.text),
                }
                out.push(WORD_END);
            }
            Class::LooseAccent => {
                start_word(&mut out, None);
                out.push_str(run.text);
                out.extend((next != Some(Class::Letter)).then_some(WORD_END));
            }
            _ => {
                let (left, right) = run.marked_edges();
                let opens_quote =
                    run.text == "'" && matches!(next, Some(Class::Letter | Class::LooseAccent));
                if opens_quote {
                    out.extend(is_first.then_some(' '));
                } else if (left && after_space) || (is_first && !run.text.starts_with(' ')) {
                    start_word(&mut out, None);
                }
                out.push_str(run.text);
                if right && run.rest.starts_with(' ') && !run.rest.starts_with("  ") {
                    out.push(WORD_END);
                }
            }
        }
        (second_last, last) = (last, Some(run));
    }
    out
}

fn runs(mut rest: &str) -> impl Iterator<Item = Run<'_>> {
    let mut before = None;
    iter::from_fn(move || {
        let class = Class::after(before, rest.chars().next()?);
        before = Some(class);
        let end = rest.find(|letter| Class::after(before, letter) != class);
        let text;
        (text, rest) = rest.split_at(end.unwrap_or(rest.len()));
        Some(Run { class, text, rest })
    })
}

impl Run<'_> {
    /// Whether its left and its right edge are marked like a word's where they touch a space.
    fn marked_edges(self) -> (bool, bool) {
        let text = self.text;
        let selectors = || (text.starts_with(is_selector), text.ends_with(is_selector));
        match self.class {
            Class::Space | Class::Letter | Class::LooseAccent => (false, false),
            Class::Punctuation | Class::Sign => (true, true),
            Class::Digit => {
                let is_arabic = |digit: char| !digit.is_ascii();
                (text.starts_with(is_arabic), text.ends_with(is_arabic))
            }
            Class::Numeral if text.chars().map(category).is_sorted_by(PartialEq::eq) => {
                (true, true)
            }
            Class::Numeral | Class::Unmarked => selectors(),
        }
    }
}

/// The one space between two words is told by their markers, and is not written.
fn start_word(out: &mut String, case: Option<char>) {
    if out.as_bytes().ends_with(&[WORD_END as u8, b' ']) {
        out.pop();
    }
    out.extend(case);
    out.push(WORD_START);
}

/// The marker that stands for the word's capitals. A word such as `WiFi` has none, and keeps them.
fn case_of(word: &str, generation: Generation) -> Option<char> {
    let mut rest = word.chars();
    if !rest.next().is_some_and(is_capital) || word.contains('ẞ') {
        None
    } else if !rest.clone().any(is_capital) {
        Some(CAPITALISED)
    } else {
        let is_marked = generation == Generation::Legacy && rest.clone().count() >= 3;
        (is_marked && rest.all(is_capital)).then_some(ALL_CAPITALS)
    }
}

fn is_capital(letter: char) -> bool {
    letter.is_uppercase() && !keeps_its_case(letter) && !letter.to_lowercase().eq([letter])
}

fn keeps_its_case(letter: char) -> bool {
    matches!(letter, 'İ' | 'ϴ')
}

fn push_lowered(out: &mut String, letter: char) {
    if letter.is_ascii() || keeps_its_case(letter) {
        out.push(letter.to_ascii_lowercase());
    } else {
        out.extend(letter.to_lowercase());
    }
}
