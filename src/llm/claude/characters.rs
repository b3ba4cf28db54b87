//! What Claude makes of single characters. The lists are ctok's measurements: no rule gives them.

use std::borrow::Cow;

use icu_properties::CodePointMapData;
use icu_properties::props::{GeneralCategory as Category, GeneralCategoryGroup as Group};
use unicode_normalization::char::canonical_combining_class;

use super::Generation;

/// Neighbours of one class form a run.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Class {
    Space,
    Letter,
    /// An accent that has no letter before it.
    LooseAccent,
    Digit,
    /// The signs of ASCII, and the few others that join them.
    Punctuation,
    /// Any other sign.
    Sign,
    /// A digit of another script, a fraction or a superscript.
    Numeral,
    /// Ideographs, Hangul, emoji and the rest, around which no word is marked.
    Unmarked,
}

impl Class {
    /// The class of `letter` where it follows a run of the class `before`.
    pub fn after(before: Option<Self>, letter: char) -> Self {
        match letter {
            'a'..='z' | 'A'..='Z' => Self::Letter,
            ' ' | '\n' | '\t' | '\u{3000}' => Self::Space,
            '0'..='9' | '٠'..='٩' | '۰'..='۹' => Self::Digit,
            '!'..='~' => Self::Punctuation,
            _ if is_selector(letter) => before
                .filter(|it| matches!(it, Self::Sign | Self::Numeral))
                .unwrap_or(Self::Unmarked),
            _ => match Self::beyond_ascii(letter) {
                Self::Letter if before != Some(Self::Letter) && is_accent(letter) => {
                    Self::LooseAccent
                }
                class => class,
            },
        }
    }

    fn beyond_ascii(letter: char) -> Self {
        let category = category(letter);
        let is = |group: Group| group.contains(category);
        match letter {
            '\u{10000}'.. => Self::Unmarked,
            '\u{3400}'..='\u{4dbf}'
            | '\u{4e00}'..='\u{9fff}'
            | '\u{f900}'..='\u{faff}'
            | '가'..='힣' => Self::Unmarked,
            '々' | '〆' | '〱'..='〵' | '〻' | '〼' => Self::Unmarked,
            '\u{3001}'..='\u{303f}' if is(Group::Punctuation) || is(Group::Symbol) => {
                Self::Unmarked
            }
            'ᛮ'..='ᛰ' | 'Ⅰ'..='ↈ' | 'Ⓐ'..='ⓩ' | 'ꛦ'..='ꛯ' => Self::Letter,
            _ if is(Group::Letter) || (is(Group::Mark) && letter.is_alphabetic()) => Self::Letter,
            _ if "—»«•°„–−£§€…√→（№†└│།·─═█".contains(letter) => {
                Self::Punctuation
            }
            _ if is(Group::DecimalNumber) || is(Group::OtherNumber) => Self::Numeral,
            _ if is(Group::LetterNumber) => Self::Unmarked,
            _ => Self::Sign,
        }
    }
}

pub(super) fn category(letter: char) -> Category {
    CodePointMapData::<Category>::new().get(letter)
}

/// A variation selector belongs to the sign before it.
pub(super) fn is_selector(letter: char) -> bool {
    matches!(letter, '\u{fe00}'..='\u{fe0f}')
}

/// Syriac vowels start a word as letters do.
fn is_accent(letter: char) -> bool {
    canonical_combining_class(letter) != 0 && !matches!(letter, '\u{711}' | '\u{730}'..='\u{73f}')
}

/// The text in NFC, without what the API drops, and with the characters that it takes for others
/// replaced.
pub(super) fn cleaned(text: &str, generation: Generation) -> Cow<'_, str> {
    let read_as = |letter: char| match letter {
        '\t' | '\n' | ' '..='~' => Some(letter),
        '\0' | '\u{a0}' | '\u{1680}' | '\u{2000}'..='\u{200a}' => Some(' '),
        '\u{2028}' | '\u{2029}' | '\u{202f}' | '\u{205f}' => Some(' '),
        ..='\u{9f}' | '\u{e000}'..='\u{f8ff}' => None,
        '‘' | '’' if generation == Generation::Legacy => Some('\''),
        '“' | '”' if generation == Generation::Legacy => Some('"'),
        _ => Some(letter),
    };
    // Below the combining accents, every text is in NFC.
    if text
        .chars()
        .all(|letter| letter < '\u{300}' && read_as(letter) == Some(letter))
    {
        return text.into();
    }
    let composed = icu_normalizer::ComposingNormalizerBorrowed::new_nfc().normalize(text);
    let cleaned: String = composed.chars().filter_map(read_as).collect();
    // The API also composes the Thai vowel sara am, which NFC leaves in two parts.
    cleaned.replace("\u{e4d}\u{e32}", "\u{e33}").into()
}
