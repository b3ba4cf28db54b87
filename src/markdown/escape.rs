//! Writes users' text into HTML.

use std::fmt::Write;

/// Appends `text` as the value of a double-quoted attribute.
pub(super) fn push_attribute(html: &mut String, text: &str) {
    // Writing to a `String` cannot fail.
    let _ = comrak::html::escape(html, text);
}

/// Appends `text` as element content, with each invisible character replaced by its code point in
/// `<span class="unseen">`.
pub fn push_text(html: &mut String, text: &str) {
    let mut written = 0;
    for (at, byte) in text.bytes().enumerate() {
        if !NEEDS_A_LOOK[usize::from(byte)] {
            continue;
        }
        let (before, rest) = text.split_at(at);
        let Some(character) = rest.chars().next() else {
            break;
        };
        let end = at + character.len_utf8();
        let entity = match character {
            '&' => Some("&amp;"),
            '<' => Some("&lt;"),
            '>' => Some("&gt;"),
            _ if is_hidden(character, before, &text[end..]) => None,
            _ => continue,
        };
        html.push_str(&text[written..at]);
        written = end;
        match entity {
            Some(entity) => html.push_str(entity),
            None => {
                let _ = write!(
                    html,
                    r#"<span class="unseen">U+{:04X}</span>"#,
                    u32::from(character)
                );
            }
        }
    }
    html.push_str(&text[written..]);
}

/// The first bytes of all characters that are escaped or may be invisible.
static NEEDS_A_LOOK: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0;
    while byte < 256 {
        table[byte] = matches!(
            byte as u8,
            0..=8 | 0x0B..=0x1F | b'&' | b'<' | b'>' | 0x7F | 0xC2 | 0xCD | 0xD8 | 0xE1..=0xE3 | 0xEF | 0xF3
        );
        byte += 1;
    }
    table
};

fn is_hidden(character: char, before: &str, after: &str) -> bool {
    let previous = || before.chars().next_back();
    let is_base = |c: char| !c.is_ascii() && !is_invisible(c);
    match character {
        // Joiners and variation selectors shape emoji and many scripts.
        '\u{200C}' | '\u{200D}' => !previous().is_some_and(|c| is_base(c) || c == '\u{FE0F}'),
        '\u{FE00}'..='\u{FE0F}' | '\u{E0100}'..='\u{E01EF}' => {
            !previous().is_some_and(is_base) && !after.starts_with('\u{20E3}')
        }
        // A regional flag is a black flag and at most seven tag characters.
        '\u{E0020}'..='\u{E007F}' => !before.chars().rev().take(7).any(|c| c == '\u{1F3F4}'),
        _ => is_invisible(character),
    }
}

fn is_invisible(character: char) -> bool {
    character.is_control()
        || matches!(character,
            '\u{AD}' | '\u{34F}' | '\u{61C}' | '\u{115F}' | '\u{1160}' | '\u{180E}'
            | '\u{200B}'..='\u{200F}' | '\u{2028}'..='\u{202E}' | '\u{2060}'..='\u{206F}' | '\u{3164}'
            | '\u{FE00}'..='\u{FE0F}' | '\u{FEFF}' | '\u{FFA0}' | '\u{FFF9}'..='\u{FFFB}'
            | '\u{E0000}'..='\u{E0FFF}')
}
