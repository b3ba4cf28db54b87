//! A text's diff as a page shows it, with the changed words marked.

use serde::Serialize;

use crate::language::Language;
use crate::review::{FileChange, Report};
use crate::text::diff::{LineKind, Words};

/// All the diffs of one report share this much of a page.
const MOST_BYTES: usize = 20_000;
/// Each line takes about this many bytes of markup.
const LINE_MARKUP: usize = 16;

#[derive(Default, Hash, Serialize)]
pub struct Diff<'a> {
    lang: Option<&'a Language>,
    lines: Vec<(LineKind, Vec<Words<'a>>)>,
    is_cut: bool,
}

impl<'a> Diff<'a> {
    /// Each text that has a diff, with its path.
    pub fn of_each(report: &'a Report) -> Vec<(&'a str, Self)> {
        let mut bytes = 0;
        let diff = |file: &'a FileChange| {
            let lines = file.text.by_word().take_while(|(_, words)| {
                bytes += LINE_MARKUP + words.iter().map(|(text, _)| text.len()).sum::<usize>();
                bytes <= MOST_BYTES
            });
            let lines = lines.skip(1).collect();
            (
                &*file.path,
                Self {
                    lang: file.language.as_ref(),
                    lines,
                    is_cut: bytes > MOST_BYTES,
                },
            )
        };
        report
            .files
            .iter()
            .filter(|file| !file.text.lines.is_empty())
            .map(diff)
            .collect()
    }
}
