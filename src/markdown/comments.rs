//! The comments of a docs page, which are for its authors alone.

use std::ops::Range;

use super::regions;
use crate::order::Order;
use crate::text::replaced;

/// The marks of HTML, MDX and Obsidian, and the definitions of links that people use as comments.
const MARKS: [(&str, &str); 6] = [
    ("<!--", "-->"),
    ("{/*", "*/}"),
    ("%%", "%%"),
    ("[//]: ", "\n"),
    ("[comment]: <>", "\n"),
    ("[comment]: #", "\n"),
];

pub(super) fn may_have_any(body: &str) -> bool {
    MARKS.iter().any(|(opening, _)| body.contains(opening))
}

/// The bytes of each comment, in order. `code` has the body's code blocks.
pub(super) fn find(body: &str, code: &[Range<usize>]) -> Vec<Range<usize>> {
    let prose = regions::outside_code(body, code);
    let mut openings: Vec<_> = (MARKS.iter())
        .flat_map(|&(opening, closing)| {
            memchr::memmem::find_iter(body.as_bytes(), opening)
                .map(move |at| (at, opening, closing))
        })
        .filter(|&(at, ..)| regions::holds(&prose, at) && !body[..at].ends_with('\\'))
        .collect();
    openings.order();
    let (mut comments, mut unclosed) = (Vec::<Range<usize>>::new(), Vec::new());
    for (at, opening, closing) in openings {
        if comments.last().is_some_and(|last| at < last.end) || unclosed.contains(&opening) {
            continue;
        }
        let rest = &body[at + opening.len()..];
        match rest.find(closing) {
            _ if closing == "\n" => {
                comments.push(at..at + opening.len() + rest.find(closing).unwrap_or(rest.len()))
            }
            Some(length) if is_heading_id(&rest[..length]) => {}
            Some(length) => comments.push(at..at + opening.len() + length + closing.len()),
            // Obsidian hides all that follows a line which opens a comment.
            None if opening == "%%" && (at == 0 || body[..at].ends_with('\n')) => {
                comments.push(at..body.len())
            }
            None => unclosed.push(opening),
        }
    }
    comments
}

/// `body` without `comments`. Their line ends stay, so every other line keeps its number.
pub(super) fn removed(body: &str, comments: &[Range<usize>]) -> String {
    let line_ends = |span: &Range<usize>| {
        (
            span.clone(),
            body[span.clone()].replace(|letter| letter != '\n', ""),
        )
    };
    replaced(body, comments.iter().map(line_ends))
}

/// Docusaurus writes a heading's id as `{/* #id */}`.
fn is_heading_id(inside: &str) -> bool {
    inside.trim().starts_with('#') && !inside.trim().contains(char::is_whitespace)
}
