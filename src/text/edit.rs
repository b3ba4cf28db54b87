//! New text for a stretch of a file, which leaves the file's BOM and line ends as they were saved.

use std::ops::Range;

use super::source::Source;
use crate::order::Order;

const BOM: char = '\u{feff}';

/// New text for some bytes of a [`Source`].
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Edit {
    pub span: Range<usize>,
    pub text: String,
}

impl Edit {
    pub fn replace(span: Range<usize>, text: impl Into<String>) -> Self {
        let text = text.into();
        Self { span, text }
    }

    pub fn insert(at: usize, text: impl Into<String>) -> Self {
        Self::replace(at..at, text)
    }

    /// The smallest edit that turns the bytes `span` of `source` into `new`.
    pub fn between(source: &Source, span: Range<usize>, new: &str) -> Self {
        let old = &source.text[span.clone()];
        let shared = |(a, b): (char, char)| (a == b).then(|| a.len_utf8());
        let start: usize = old.chars().zip(new.chars()).map_while(shared).sum();
        let ends = old[start..].chars().rev().zip(new[start..].chars().rev());
        let end: usize = ends.map_while(shared).sum();
        Self::replace(
            span.start + start..span.end - end,
            &new[start..new.len() - end],
        )
    }

    /// The same as one edit for each run of changed lines, so that those between keep their ends.
    pub fn by_line(source: &Source, span: Range<usize>, new: &str) -> Vec<Self> {
        let [old, new] =
            [&source.text[span.clone()], new].map(|it| Vec::from_iter(it.split_inclusive('\n')));
        let length = |lines: &[&str]| lines.iter().map(|line| line.len()).sum::<usize>();
        let (mut start, mut edits) = (span.start, Vec::new());
        for step in super::diff::steps(&old, &new) {
            let end = start + length(&old[step.old_range()]);
            if step.tag() != similar::DiffTag::Equal {
                edits.push(Self::between(
                    source,
                    start..end,
                    &new[step.new_range()].concat(),
                ));
            }
            start = end;
        }
        edits
    }

    pub fn preview(&self, source: &Source) -> Source {
        let mut text = source.text.clone();
        text.replace_range(self.span.clone(), &self.text);
        Source::new(&source.path, text)
    }
}

/// `saved` is the file that the source of `edits` was read from. An edit that overlaps an earlier
/// one is dropped.
pub fn applied(saved: &str, mut edits: Vec<Edit>) -> String {
    let line_end = match saved.find(['\r', '\n']).map(|at| &saved[at..]) {
        Some(rest) if rest.starts_with("\r\n") => "\r\n",
        Some(rest) => &rest[..1],
        None => "\n",
    };
    // The source has no BOM, and one byte for each line end.
    let mut offsets = vec![saved.len() - saved.trim_start_matches(BOM).len()];
    while let Some(&at) = offsets.last().filter(|&&at| at < saved.len()) {
        offsets.push(at + 1 + usize::from(saved.as_bytes()[at..].starts_with(b"\r\n")));
    }
    edits.order_by_key(|edit| (edit.span.start, edit.span.end));
    edits.dedup();
    let in_saved = |edit: Edit| {
        (
            offsets[edit.span.start]..offsets[edit.span.end],
            edit.text.replace('\n', line_end),
        )
    };
    super::replaced(saved, edits.into_iter().map(in_saved))
}
