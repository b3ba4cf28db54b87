//! Finds text that one tool loads from two files.

use std::collections::HashMap;

use super::loader::{Load, Loader, When};
use crate::diagnostic::{Code, Diagnostic, Location};
use crate::markdown::regions::without_block_comments;

impl Loader<'_> {
    pub fn check_twins(&mut self) {
        let mut found = Vec::new();
        let mut by_text = HashMap::<_, Vec<&Load>>::new();
        for load in self
            .loads
            .iter()
            .filter(|it| matches!(it.when, When::Always | When::Paths { .. }))
        {
            let own = load.file.handwritten.as_ref().unwrap_or(&load.file.text);
            let text = without_block_comments(own.body()).trim().to_owned();
            // A lone import is reported where it brings something in twice.
            if text.is_empty() || (text.starts_with('@') && !text.contains(char::is_whitespace)) {
                continue;
            }
            let twins = by_text.entry(text).or_default();
            match twins.iter().find(|it| it.when.meets(&load.when)) {
                None => twins.push(load),
                Some(first) => {
                    let message = format!(
                        "{} sends this text twice: it also loads `{}`",
                        self.tool.name(),
                        first.file.path()
                    );
                    let twice =
                        Diagnostic::new(Code::LoadedTwice, message).about(first.file.path());
                    let hint = "keep one, and make the other a symbolic link to it; or have `katalog export` write the files for all tools";
                    found.push(twice.at(Location::file(load.file.path())).hint(hint));
                }
            }
        }
        found.into_iter().for_each(|twice| self.report(twice));
    }
}
