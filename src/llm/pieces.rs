//! Cuts a text into the pieces that no token of OpenAI's encodings crosses.
//!
//! tiktoken does this with a pattern over Unicode's categories, which takes longer to compile than
//! an edited file takes to count. Each function here is one branch of such a pattern.

use icu_properties::CodePointMapData;
use icu_properties::props::{GeneralCategory as Category, GeneralCategoryGroup as Group};

const LINE_ENDS: [char; 2] = ['\r', '\n'];
const ENDINGS: [&str; 8] = ["s", "ſ", "t", "re", "ve", "m", "ll", "d"];

/// Gives what follows the first piece of a text, or `None` where this branch does not match.
pub(super) type Branch = fn(&str) -> Option<&str>;

pub(super) const O200K_BASE: &[Branch] = &[
    |text| with_lead(text, word_ending_small).map(past_contraction),
    |text| with_lead(text, |it| past_some(it, may_be_capital)).map(past_contraction),
    digits,
    |text| Some(signs(text)?.trim_start_matches(['\r', '\n', '/'])),
    line_ends,
    spaces,
];

pub(super) const CL100K_BASE: &[Branch] = &[
    contraction,
    |text| with_lead(text, |it| past_some(it, is_letter)),
    digits,
    |text| Some(signs(text)?.trim_start_matches(LINE_ENDS)),
    |text| past_some(text, char::is_whitespace).filter(|rest| rest.is_empty()),
    line_ends,
    spaces,
];

pub(super) fn of<'a>(mut text: &'a str, branches: &[Branch]) -> impl Iterator<Item = &'a str> {
    std::iter::from_fn(move || {
        let rest = branches.iter().find_map(|branch| branch(text))?;
        let piece = &text[..text.len() - rest.len()];
        text = rest;
        Some(piece)
    })
}

/// A word takes one space or sign before it along.
fn with_lead(text: &str, word: impl Fn(&str) -> Option<&str>) -> Option<&str> {
    let leads = |it| !is_letter(it) && !is_number(it) && !LINE_ENDS.contains(&it);
    let led = text.strip_prefix(leads).and_then(&word);
    led.or_else(|| word(text))
}

/// Any capitals, and then some small letters. A letter without case may stand for either.
fn word_ending_small(text: &str) -> Option<&str> {
    let rest = text.trim_start_matches(may_be_capital);
    past_some(rest, may_be_small).or_else(|| {
        let word = text[..text.len() - rest.len()].trim_end_matches(|it| !may_be_small(it));
        (!word.is_empty()).then(|| &text[word.len()..])
    })
}

fn contraction(text: &str) -> Option<&str> {
    let text = text.strip_prefix('\'')?;
    ENDINGS.iter().find_map(|ending| {
        let (start, rest) = text.split_at_checked(ending.len())?;
        start.eq_ignore_ascii_case(ending).then_some(rest)
    })
}

fn past_contraction(text: &str) -> &str {
    contraction(text).unwrap_or(text)
}

/// Up to three digits.
fn digits(text: &str) -> Option<&str> {
    let own = text.chars().take(3).take_while(|&it| is_number(it));
    let length: usize = own.map(char::len_utf8).sum();
    (length > 0).then(|| &text[length..])
}

fn signs(text: &str) -> Option<&str> {
    let is_sign = |it: char| !it.is_whitespace() && !is_letter(it) && !is_number(it);
    past_some(text.strip_prefix(' ').unwrap_or(text), is_sign)
}

/// White space, up to its last line end.
fn line_ends(text: &str) -> Option<&str> {
    let blank = &text[..text.len() - text.trim_start().len()];
    Some(&text[blank.rfind(LINE_ENDS)? + 1..])
}

/// A run of white space leaves its last character to what follows.
fn spaces(text: &str) -> Option<&str> {
    let rest = past_some(text, char::is_whitespace)?;
    let (last, _) = text[..text.len() - rest.len()].char_indices().next_back()?;
    let is_whole = last == 0 || rest.is_empty();
    Some(if is_whole { rest } else { &text[last..] })
}

fn past_some(text: &str, is_wanted: impl Fn(char) -> bool) -> Option<&str> {
    Some(text.trim_start_matches(is_wanted)).filter(|rest| rest.len() < text.len())
}

fn may_be_capital(character: char) -> bool {
    let own = category(character);
    Group::Letter.union(Group::Mark).contains(own) && own != Category::LowercaseLetter
}

fn may_be_small(character: char) -> bool {
    let own = category(character);
    Group::Letter.union(Group::Mark).contains(own)
        && !matches!(own, Category::UppercaseLetter | Category::TitlecaseLetter)
}

fn is_letter(character: char) -> bool {
    Group::Letter.contains(category(character))
}

fn is_number(character: char) -> bool {
    Group::Number.contains(category(character))
}

fn category(character: char) -> Category {
    CodePointMapData::<Category>::new().get(character)
}
