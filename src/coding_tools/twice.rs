//! Finds text that one tool loads from two files.

use std::cell::OnceCell;
use std::collections::BTreeSet;

use foldhash::{HashMap, HashSet};

use super::exported;
use super::loader::{Load, Loader, When};
use crate::diagnostic::{Code, Diagnostic, Location};
use crate::markdown::regions::without_block_comments;
use crate::name::ProjectPath;

/// A text is compared with so many of those before it that look alike, so that time stays linear.
const NEIGHBOURS: usize = 8;

impl Loader<'_> {
    pub fn check_twins(&mut self) {
        let mut found = Vec::new();
        let (mut by_text, mut distinct) = (HashMap::<_, Vec<&Load>>::default(), Vec::new());
        for load in self
            .loads
            .iter()
            .filter(|it| matches!(it.when, When::Always | When::Paths { .. }))
        {
            let own = load.file.handwritten.as_ref().unwrap_or(&load.file.text);
            let text = without_block_comments(exported::without_notice(own.body()))
                .trim()
                .to_owned();
            // A lone import is reported where it brings something in twice.
            if text.is_empty() || (text.starts_with('@') && !text.contains(char::is_whitespace)) {
                continue;
            }
            let twins = by_text.entry(text).or_default();
            match twins.iter().find(|it| it.when.meets(&load.when)) {
                Some(first) => found.push(self.twice("this text", first, load)),
                None => {
                    twins.push(load);
                    distinct.extend(load.file.handwritten.as_ref().map(|text| (load, text)));
                }
            }
        }
        let texts = Vec::from_iter(distinct.iter().map(|(_, text)| (text.path(), text.body())));
        let pairs = near_copies(&texts)
            .into_iter()
            .map(|(first, second)| (distinct[first].0, distinct[second].0));
        let pairs = pairs.filter(|(first, second)| first.when.meets(&second.when));
        found.extend(
            pairs.map(|(first, second)| self.twice("nearly all of this text", first, second)),
        );
        found.into_iter().for_each(|twice| self.report(twice));
    }

    fn twice(&self, what: &str, first: &Load, second: &Load) -> Diagnostic {
        let message = format!(
            "{} sends {what} twice: it also loads `{}`",
            self.tool.name(),
            first.file.path()
        );
        Diagnostic::new(Code::LoadedTwice, message)
            .about(first.file.path())
            .at(Location::file(second.file.path()))
            .hint("keep one, and make the other a symbolic link to it; or have `katalog import tools` make one source of them")
    }
}

/// The places of the texts that differ, but that seem to have been copies once. Such texts have
/// their first line, their last line or their file's name in common, and most of their lines.
pub fn near_copies(texts: &[(&ProjectPath, &str)]) -> BTreeSet<(usize, usize)> {
    let lines = |text| {
        str::lines(text)
            .map(str::trim)
            .filter(|line| !line.is_empty())
    };
    let sets = vec![OnceCell::new(); texts.len()];
    let set = |at: usize| sets[at].get_or_init(|| HashSet::from_iter(lines(texts[at].1)));
    let name = |at: usize| texts[at].0.file_name().split('.').next();
    let (mut alike, mut pairs) = (HashMap::<_, Vec<usize>>::default(), BTreeSet::new());
    for (second, (_, text)) in texts.iter().enumerate() {
        for key in [lines(text).next(), lines(text).next_back(), name(second)]
            .into_iter()
            .flatten()
        {
            let earlier = alike.entry(key).or_default();
            for &first in earlier
                .iter()
                .rev()
                .take(NEIGHBOURS)
                .filter(|&&first| texts[first].1 != *text)
            {
                let shared = set(first).intersection(set(second)).count();
                let all = set(first).len().max(set(second).len());
                let is_near = shared * 5 >= all * 4
                    || (shared + 1 == all
                        && (shared > 1 || shared == 1 && name(first) == name(second)));
                pairs.extend(is_near.then_some((first, second)));
            }
            earlier.push(second);
        }
    }
    pairs
}
