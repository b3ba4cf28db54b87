//! Follows fenced code line by line, for the readers that run before the parser or without it.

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
        let is_marker = |it: char| " \t>-+*.)".contains(it) || it.is_ascii_digit();
        let content = match self.0 {
            Some(_) => line.trim_start_matches([' ', '\t', '>']),
            None => line.trim_start_matches(is_marker),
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

/// What stands outside fences and backticks, piece by piece. It is a quick guess at what needs
/// parsing.
pub(super) fn outside_code(body: &str) -> impl Iterator<Item = &str> {
    let mut fences = Fences::default();
    let prose = body
        .lines()
        .filter(move |line| fences.place_of(line) == Place::Prose);
    prose.flat_map(|line| {
        let are_paired = line.matches('`').count() % 2 == 0;
        line.split('`').step_by(if are_paired { 2 } else { 1 })
    })
}
