//! Claude's two tokenizers, as Sander Land's ctok reconstructed them from Anthropic's counts.
//!
//! The text is rewritten with markers for the edges and the case of words, and its count is the
//! fewest pieces that cover the result. The pieces are ctok's measurements, under the licence
//! beside them. `scripts/claude_pieces.py` makes the two files again.

mod characters;
mod marks;

use std::sync::LazyLock;

use super::words::{Edges, Known};

/// Each is a list of byte strings in sorted order, with a NUL between them.
const PIECES: [&[u8]; 2] = [
    include_bytes!("legacy.pieces"),
    include_bytes!("current.pieces"),
];

static SORTED: [LazyLock<Vec<&[u8]>>; 2] = [
    LazyLock::new(|| PIECES[0].split(|&byte| byte == 0).collect()),
    LazyLock::new(|| PIECES[1].split(|&byte| byte == 0).collect()),
];

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Generation {
    /// Claude 3 to 4.6.
    Legacy,
    /// Opus 4.7 has the current pieces, in a frame like the older one.
    Opus47,
    /// Opus 4.8, the 5 series and later.
    Current,
}

impl Generation {
    pub(super) fn count(self, text: &str, edges: Edges) -> usize {
        let cleaned = characters::cleaned(text, self);
        let mut body = &*cleaned;
        let mut tail = 0;
        if edges.ends && body.ends_with('\n') {
            body = body.trim_end_matches('\n');
            // A message's frame goes on with two line ends, and pays for one piece of the run.
            tail = self.fewest_pieces(&"\n".repeat(cleaned.len() - body.len() + 2)) - 1;
        }
        // The older frame ends in the mark that opens a word, which also stands for a leading
        // space.
        let follows_mark = edges.starts && self != Self::Current;
        if follows_mark && text.starts_with(' ') && !body.starts_with("  ") {
            body = body.strip_prefix(' ').unwrap_or(body);
        }
        let marked = marks::marked(body, self, follows_mark);
        // No piece goes on past the end of a word.
        let ends = marked.match_indices(marks::WORD_END);
        let ends = ends.map(|(at, mark)| at + mark.len());
        tail + Known::of(self.seed(), &marked).sum(&marked, ends, |word| self.fewest_pieces(word))
    }

    /// Changes with the pieces, so that no cache outlives them.
    pub(super) fn seed(self) -> u64 {
        (PIECES[self.pieces()].len() << 2 | self as usize) as u64
    }

    fn pieces(self) -> usize {
        usize::from(self != Self::Legacy)
    }

    /// A byte that no piece covers is a token of its own.
    fn fewest_pieces(self, text: &str) -> usize {
        let bytes = text.as_bytes();
        let mut fewest: Vec<_> = (0..=bytes.len()).collect();
        for start in 0..bytes.len() {
            let so_far = fewest[start] + 1;
            fewest[start + 1] = fewest[start + 1].min(so_far);
            // The pieces that start with the same bytes stand together, the shortest first.
            let mut alike = &SORTED[self.pieces()][..];
            for (at, byte) in bytes[start..].iter().enumerate() {
                alike = &alike[alike.partition_point(|piece| piece.get(at) < Some(byte))..];
                alike = &alike[..alike.partition_point(|piece| piece.get(at) == Some(byte))];
                let Some(shortest) = alike.first() else { break };
                if shortest.len() == at + 1 {
                    fewest[start + at + 1] = fewest[start + at + 1].min(so_far);
                }
            }
        }
        fewest[bytes.len()]
    }
}
