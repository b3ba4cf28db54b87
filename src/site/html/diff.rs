//! A text's diff as a page shows it, with the changed words marked.

use serde::Serialize;

use crate::language::Language;
use crate::review::FileChange;
use crate::text::diff::{LineKind, TextDiff, Words};

/// All the diffs of one report share this much of a page.
const MOST_BYTES: usize = 20_000;
/// Each line takes about this many bytes of markup.
const LINE_MARKUP: usize = 16;

#[derive(Default, Hash, Serialize)]
pub struct Diff<'a> {
    lang: Option<Language>,
    lines: Vec<(LineKind, Vec<Words<'a>>)>,
    is_cut: bool,
}

impl<'a> Diff<'a> {
    pub fn of(text: &'a TextDiff, language: &Language) -> Self {
        Self::within(text, Some(language), &mut 0)
    }

    /// `bytes` says how much of the page is taken already.
    fn within(text: &'a TextDiff, language: Option<&Language>, bytes: &mut usize) -> Self {
        let lines = text.by_word().take_while(|(_, words)| {
            *bytes += LINE_MARKUP + words.iter().map(|(text, _)| text.len()).sum::<usize>();
            *bytes <= MOST_BYTES
        });
        Self {
            lines: lines.skip(1).collect(),
            lang: language.cloned(),
            is_cut: *bytes > MOST_BYTES,
        }
    }

    /// Each text that has a diff, with its path.
    pub fn of_each(files: impl Iterator<Item = &'a FileChange>) -> Vec<(&'a str, Self)> {
        let mut bytes = 0;
        let diff = |file: &'a FileChange| {
            (
                &*file.path,
                Self::within(&file.text, file.language.as_ref(), &mut bytes),
            )
        };
        files
            .filter(|file| !file.text.lines.is_empty())
            .map(diff)
            .collect()
    }
}
