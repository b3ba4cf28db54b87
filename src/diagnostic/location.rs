//! Where in the input a diagnostic is.

use std::ops::Range;

use serde::Serialize;

use crate::name::ProjectPath;
use crate::text::credentials;
use crate::text::source::Source;

/// How many bytes of a long line are shown on either side of the marked text.
const MARGIN: usize = 80;
/// How far from the marked text a credential may start and still reach into the shown part.
const MASKED_MARGIN: usize = 8192;

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Location {
    #[serde(rename = "file")]
    pub path: ProjectPath,
    /// Absent where the diagnostic is about a whole file.
    #[serde(flatten)]
    pub position: Option<Position>,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Position {
    /// From 1.
    pub line: usize,
    /// From 1, in characters.
    pub column: usize,
    /// The bytes that it marks, in the file's text without a BOM and with LF for each line end.
    pub range: ByteRange,
    /// The line with credentials masked; of a long line, the part around the marked text.
    pub source_line: String,
    /// The start and end of the marked bytes in `source_line`.
    #[serde(skip)]
    pub(super) marked: (usize, usize),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct ByteRange {
    pub start: usize,
    pub end: usize,
}

impl Location {
    pub fn line_and_column(&self) -> Option<(usize, usize)> {
        self.position.as_ref().map(|it| (it.line, it.column))
    }
    /// The start of a line, counted from 1.
    pub fn line(source: &Source, line: usize) -> Self {
        let above = source
            .text
            .split_inclusive('\n')
            .take(line.saturating_sub(1));
        let at = above.map(str::len).sum();
        Self::span(source, at..at)
    }
    pub fn file(path: impl Into<ProjectPath>) -> Self {
        Self {
            path: path.into(),
            position: None,
        }
    }

    /// Keeps the line's number, and drops its text.
    pub fn withhold_line(&mut self) {
        if let Some(position) = &mut self.position {
            (position.source_line, position.marked) = Default::default();
        }
    }

    /// The bytes `span` of `source`, as far as they are on one line.
    pub fn span(source: &Source, span: Range<usize>) -> Self {
        let text = &*source.text;
        let start = text.floor_char_boundary(span.start);
        let line_start = text[..start].rfind('\n').map_or(0, |newline| newline + 1);
        let line_end = text[start..].find('\n').map_or(text.len(), |n| start + n);
        let end = text.floor_char_boundary(span.end.clamp(start, line_end.min(start + 2 * MARGIN)));
        let around = |margin| {
            text.floor_char_boundary(start.saturating_sub(margin).max(line_start))
                ..text.floor_char_boundary((end + margin).min(line_end))
        };
        let (shown, searched) = (around(MARGIN), around(MASKED_MARGIN));
        let masked = credentials::mask(&text[searched.clone()]);
        Self {
            path: source.path.clone(),
            position: Some(Position {
                line: memchr::memchr_iter(b'\n', &text.as_bytes()[..start]).count() + 1,
                column: text[line_start..start].chars().count() + 1,
                range: ByteRange {
                    start,
                    end: text.floor_char_boundary(span.end.max(start)),
                },
                source_line: masked[shown.start - searched.start..shown.end - searched.start]
                    .to_owned(),
                marked: (start - shown.start, end - shown.start),
            }),
        }
    }
}

impl std::fmt::Display for Location {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match &self.position {
            Some(at) => write!(f, "{}:{}:{}", self.path, at.line, at.column),
            None => f.write_str(&self.path),
        }
    }
}
