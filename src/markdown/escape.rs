//! Writes users' text into HTML.

use std::fmt::Write;

use crate::text::invisible::{is_hidden, may_start_invisible};
use crate::text::scan;

/// Appends `text` as the value of a double-quoted attribute.
pub(super) fn push_attribute(html: &mut String, text: &str) {
    // Writing to a `String` cannot fail.
    let _ = comrak::html::escape(html, text);
}

/// Appends `text` as element content, with each invisible character replaced by its code point in
/// `<span class="unseen">`.
pub fn push_text(html: &mut String, text: &str) {
    let mut written = 0;
    for at in scan::find_all(text.as_bytes(), needs_a_look) {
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
#[inline]
fn needs_a_look(byte: u8) -> bool {
    may_start_invisible(byte) | (byte == b'&') | (byte == b'<') | (byte == b'>')
}
