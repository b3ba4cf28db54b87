//! The text of one input file.

use std::ops::Range;
use std::sync::Arc;

use memchr::memchr;

use crate::name::ProjectPath;

/// A file's text has no BOM and only LF line ends here, however it was saved.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Source {
    pub path: ProjectPath,
    pub text: String,
}

impl Source {
    pub fn new(path: impl Into<ProjectPath>, mut text: String) -> Self {
        if text.starts_with('\u{feff}') {
            text = text.trim_start_matches('\u{feff}').to_owned();
        }
        if memchr(b'\r', text.as_bytes()).is_some() {
            text = text.replace("\r\n", "\n").replace('\r', "\n");
        }
        Self {
            path: path.into(),
            text,
        }
    }

    /// The same file as seen from outside `folder`.
    pub fn within(self: &Arc<Self>, folder: &str) -> Arc<Self> {
        if folder.is_empty() {
            return self.clone();
        }
        Arc::new(Self {
            path: self.path.within(folder),
            text: self.text.clone(),
        })
    }

    /// The text from `start` on, without leading blank lines and trailing white space.
    pub fn body_from(&self, start: usize) -> Range<usize> {
        let rest = self.text[start..].trim_end();
        let blank = &rest[..rest.len() - rest.trim_start().len()];
        let skipped = blank.rfind('\n').map_or(0, |newline| newline + 1);
        start + skipped..start + rest.len()
    }
}

/// Each line with its line end, and the bytes that it takes up.
pub fn lines(text: &str) -> impl Iterator<Item = (Range<usize>, &str)> {
    let ends = memchr::memchr_iter(b'\n', text.as_bytes()).map(|at| at + 1);
    let last = (!text.is_empty() && !text.ends_with('\n')).then_some(text.len());
    ends.chain(last).scan(0, |start, end| {
        let span = std::mem::replace(start, end)..end;
        Some((span.clone(), &text[span]))
    })
}
