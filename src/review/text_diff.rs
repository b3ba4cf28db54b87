//! The difference between two texts, in a form that is safe to show.

use std::fmt::Write;

use serde::Serialize;
use similar::ChangeTag;

use crate::{credentials, invisible};

const CONTEXT_LINES: usize = 2;

#[derive(Debug, Default, Serialize)]
pub struct TextDiff {
    /// The hunks of a unified diff.
    pub diff: String,
    pub lines_added: usize,
    pub lines_removed: usize,
}

impl TextDiff {
    /// The whole texts are masked, as a hunk may hold only part of a private key.
    pub fn new(before: &str, after: &str) -> Self {
        let [before, after] = [before, after].map(|body| match body {
            "" => String::new(),
            body => readable(body) + "\n",
        });
        let lines = similar::TextDiff::from_lines(&before, &after);
        let count = |tag| {
            lines
                .iter_all_changes()
                .filter(|line| line.tag() == tag)
                .count()
        };
        Self {
            diff: lines
                .unified_diff()
                .context_radius(CONTEXT_LINES)
                .to_string(),
            lines_added: count(ChangeTag::Insert),
            lines_removed: count(ChangeTag::Delete),
        }
    }
}

/// `text` with credentials starred out, and with what would hide from a reviewer or steer a terminal
/// spelled out, as in `<U+200B>`.
pub fn readable(text: &str) -> String {
    let text = credentials::mask(text);
    let mut shown = String::with_capacity(text.len());
    for (at, character) in text.char_indices() {
        let (before, after) = (&text[..at], &text[at + character.len_utf8()..]);
        if !matches!(character, '\n' | '\t') && invisible::is_hidden(character, before, after) {
            let _ = write!(shown, "<U+{:04X}>", u32::from(character));
        } else {
            shown.push(character);
        }
    }
    shown
}
