//! Characters that a model reads and a person does not see.

use crate::text::scan;

/// Whether `character`, between `before` and `after`, shows nothing and shapes nothing.
pub fn is_hidden(character: char, before: &str, after: &str) -> bool {
    let previous = || before.chars().next_back();
    let is_base = |c: char| !c.is_ascii() && !is_invisible(c);
    match character {
        // Joiners and variation selectors shape emoji and many scripts.
        '\u{200C}' | '\u{200D}' => !previous().is_some_and(|c| is_base(c) || c == '\u{FE0F}'),
        '\u{FE00}'..='\u{FE0F}' | '\u{E0100}'..='\u{E01EF}' => {
            !previous().is_some_and(is_base) && !after.starts_with('\u{20E3}')
        }
        '\u{E0020}'..='\u{E007F}' => !is_in_flag(character, before, after),
        _ => is_invisible(character),
    }
}

/// Only England, Scotland and Wales have a flag made of tags. Any other tags show nothing.
fn is_in_flag(character: char, before: &str, after: &str) -> bool {
    const FLAGS: [&str; 3] = [
        "\u{1F3F4}\u{E0067}\u{E0062}\u{E0065}\u{E006E}\u{E0067}\u{E007F}",
        "\u{1F3F4}\u{E0067}\u{E0062}\u{E0073}\u{E0063}\u{E0074}\u{E007F}",
        "\u{1F3F4}\u{E0067}\u{E0062}\u{E0077}\u{E006C}\u{E0073}\u{E007F}",
    ];
    FLAGS.iter().any(|flag| {
        (flag.match_indices(character)).any(|(at, tag)| {
            before.ends_with(&flag[..at]) && after.starts_with(&flag[at + tag.len()..])
        })
    })
}

fn is_invisible(character: char) -> bool {
    character.is_control()
        || matches!(character,
            '\u{AD}' | '\u{34F}' | '\u{61C}' | '\u{115F}' | '\u{1160}' | '\u{180E}'
            | '\u{200B}'..='\u{200F}' | '\u{2028}'..='\u{202E}' | '\u{2060}'..='\u{206F}' | '\u{3164}'
            | '\u{FE00}'..='\u{FE0F}' | '\u{FEFF}' | '\u{FFA0}' | '\u{FFF9}'..='\u{FFFB}'
            | '\u{1BCA0}'..='\u{1BCA3}' | '\u{1D173}'..='\u{1D17A}' | '\u{E0000}'..='\u{E0FFF}')
}

/// The hidden characters of `text` that ordinary writing has no use for, with their offsets.
pub fn suspicious(text: &str) -> impl Iterator<Item = (usize, char)> {
    hidden(text).filter(|&(at, it)| !is_typography(it, &text[..at], &text[at + it.len_utf8()..]))
}

/// All hidden characters of `text`, with their offsets.
pub fn hidden(text: &str) -> impl Iterator<Item = (usize, char)> {
    scan::find_all(text.as_bytes(), may_start_invisible).filter_map(move |at| {
        let character = text[at..].chars().next()?;
        let (before, after) = (&text[..at], &text[at + character.len_utf8()..]);
        is_hidden(character, before, after).then_some((at, character))
    })
}

/// Whether the UTF-8 of an invisible character can start with `byte`.
#[inline]
pub fn may_start_invisible(byte: u8) -> bool {
    let is_control = (byte < 0x20) & (byte != b'\t') & (byte != b'\n') | (byte == 0x7F);
    let starts_two = (byte == 0xC2) | (byte == 0xCD) | (byte == 0xD8);
    let starts_more = (0xE1..=0xE3).contains(&byte) | (0xEF..=0xF3).contains(&byte);
    is_control | starts_two | starts_more
}

fn is_typography(character: char, before: &str, after: &str) -> bool {
    const NEARBY: usize = 80;
    let mut nearby = before
        .chars()
        .rev()
        .take(NEARBY)
        .chain(after.chars().take(NEARBY));
    let is_right_to_left =
        |c: char| c.is_alphabetic() && matches!(c, '\u{590}'..='\u{8FF}' | '\u{FB1D}'..='\u{FEFC}');
    let is_beyond_latin = |c: char| c.is_alphabetic() && c >= '\u{590}';
    match character {
        // A soft hyphen, a page break, and line and paragraph separators.
        '\u{AD}' | '\u{C}' | '\u{2028}' | '\u{2029}' => true,
        // Marks, embeddings and isolates, but not the overrides, which reorder anything.
        '\u{61C}' | '\u{200E}' | '\u{200F}' | '\u{202A}'..='\u{202C}' | '\u{2066}'..='\u{2069}' => {
            nearby.any(is_right_to_left)
        }
        // Thai, Khmer and Mongolian part their words with these.
        '\u{200B}' | '\u{2060}' | '\u{180E}' => {
            before.ends_with(|c: char| c >= '\u{590}' && !is_invisible(c))
                && after.starts_with(is_beyond_latin)
        }
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tags_pass_only_as_a_real_flag() {
        let flag = |code: &str| {
            let tags = code
                .chars()
                .filter_map(|letter| char::from_u32(0xE0000 + letter as u32));
            format!("\u{1F3F4}{}\u{E007F}", tags.collect::<String>())
        };
        assert_eq!(suspicious(&flag("gbsct")).count(), 0);
        assert_eq!(suspicious(&flag("refund")).count(), 7);
    }

    #[test]
    fn the_first_byte_gives_every_invisible_character_away() {
        let invisible = ('\0'..=char::MAX).filter(|&c| is_invisible(c) && c != '\t' && c != '\n');
        for character in invisible {
            let text = format!("{}{character}", "a".repeat(40));
            assert_eq!(
                scan::find_all(text.as_bytes(), may_start_invisible).next(),
                Some(40)
            );
        }
    }
}
