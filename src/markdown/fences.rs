//! Follows fenced code line by line, for the readers that run before the parser or without it.

use super::regions::outside_backticks;
use crate::text::source::lines;

/// Where a line stands.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Place {
    Prose,
    Opening,
    Code,
    Closing,
}

struct Fence {
    letter: char,
    length: usize,
    indent: usize,
}

#[derive(Default)]
pub(super) struct Fences(Option<Fence>);

impl Fences {
    /// Lines must come in order.
    pub fn place_of(&mut self, line: &str) -> Place {
        let content = match self.0 {
            Some(_) => line.trim_start_matches([' ', '\t', '>']),
            None => without_markers(line),
        };
        let letter = content.chars().next().filter(|it| matches!(it, '`' | '~'));
        let info = letter.map_or(content, |letter| content.trim_start_matches(letter));
        let (indent, length) = (line.len() - content.len(), content.len() - info.len());
        match (&self.0, letter) {
            (Some(open), Some(letter))
                if letter == open.letter
                    && length >= open.length
                    && indent < open.indent + 4
                    && info.trim().is_empty() =>
            {
                self.0 = None;
                Place::Closing
            }
            (Some(_), _) => Place::Code,
            (None, Some(letter)) if length >= 3 && !info.contains(letter) => {
                self.0 = Some(Fence {
                    letter,
                    length,
                    indent,
                });
                Place::Opening
            }
            (None, _) => Place::Prose,
        }
    }
}

/// `line` without the indentation and the signs of the quotes and lists that it may stand in.
pub(super) fn without_markers(line: &str) -> &str {
    line.trim_start_matches(|it| {
        matches!(
            it,
            ' ' | '\t' | '>' | '-' | '+' | '*' | '.' | ')' | '0'..='9'
        )
    })
}

/// Whether `has_mark` may hold for a stretch of `body` outside code. It is much cheaper than parsing.
pub(super) fn may_have_in_prose(body: &str, has_mark: impl Fn(&str) -> bool) -> bool {
    let mut fences = Fences::default();
    let lines = lines(body).map(|(_, line)| line);
    let mut prose = lines.filter(|line| fences.place_of(line) == Place::Prose);
    // After a backtick that is escaped or has no partner on its line, only a parser finds the spans.
    let mut is_unclear = false;
    prose.any(|line| {
        let backticks = memchr::memchr_iter(b'`', line.as_bytes()).count();
        is_unclear |= backticks % 2 == 1 || backticks > 0 && line.contains("\\`");
        let stretches = || outside_backticks(line, 0..line.len()).into_iter();
        has_mark(line) && (is_unclear || stretches().any(|span| has_mark(&line[span])))
    })
}
