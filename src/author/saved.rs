//! A file as it was saved, with its BOM and its line ends.

use std::ops::Range;

use super::Error;
use super::writer::{Writer, changed_meanwhile};
use crate::name::ProjectPath;
use crate::text::source::Source;

const BOM: char = '\u{feff}';

/// New text for some bytes of a [`Source`].
#[derive(Debug, Clone)]
pub(super) struct Edit {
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

    pub fn preview(&self, source: &Source) -> Source {
        let mut text = source.text.clone();
        text.replace_range(self.span.clone(), &self.text);
        Source::new(&source.path, text)
    }

    /// The edited text, to be laid over the project before anything is written.
    pub fn overlay(&self, source: &Source) -> (ProjectPath, Option<String>) {
        (source.path.clone(), Some(self.preview(source).text))
    }

    /// Fails if the file is no longer what `source` was read from.
    pub fn save(&self, source: &Source, writer: &Writer) -> Result<(), Error> {
        let saved = writer.read(&source.path)?;
        if Source::new(&source.path, saved.clone()) != *source {
            return Err(changed_meanwhile(&source.path));
        }
        writer.replace(&source.path, &saved, &self.applied_to(&saved))
    }

    fn applied_to(&self, saved: &str) -> String {
        let line_end = match saved.find(['\r', '\n']).map(|at| &saved[at..]) {
            Some(rest) if rest.starts_with("\r\n") => "\r\n",
            Some(rest) => &rest[..1],
            None => "\n",
        };
        let (start, end) = (offset(saved, self.span.start), offset(saved, self.span.end));
        let text = self.text.replace('\n', line_end);
        [&saved[..start], &text, &saved[end..]].concat()
    }
}

/// Where the byte `at` of a source stands in the file that it was read from.
fn offset(saved: &str, at: usize) -> usize {
    let start = saved.len() - saved.trim_start_matches(BOM).len();
    (0..at).fold(start, |offset, _| {
        offset + 1 + usize::from(saved.as_bytes()[offset..].starts_with(b"\r\n"))
    })
}
