//! Finds paragraphs that were pasted into several files or agents, in near-linear time.
//!
//! Each paragraph gets a MinHash signature of its word pairs. Paragraphs that share a band of the
//! signature are candidates, and only candidates are compared.

mod paragraph;

use std::collections::BTreeMap;
use std::ops::Range;

use foldhash::HashMap;
use paragraph::{BANDS, Paragraph, paragraphs};
use similar::DiffTag;

use crate::catalog::Catalog;
use crate::diagnostic::{Code, Diagnostic};
use crate::text::numbers::counted;

const MOST_COPIES_SHOWN: usize = 4;
const MOST_WORDS_QUOTED: usize = 8;

/// One diagnostic for each set of files and agents that share paragraphs.
pub fn pasted_copies(catalog: &Catalog) -> Vec<Diagnostic> {
    let paragraphs = paragraphs(catalog);
    let mut by_owners = BTreeMap::<Vec<usize>, Vec<_>>::new();
    for mut copies in clusters(&paragraphs) {
        copies.dedup_by_key(|copy| copy.owner);
        if copies.len() > 1 {
            let owners = copies.iter().map(|copy| copy.owner).collect();
            by_owners.entry(owners).or_default().push(copies);
        }
    }
    by_owners
        .values()
        .filter_map(|shared| report(catalog, shared))
        .collect()
}

/// Groups of two or more paragraphs that resemble the first of their group.
fn clusters<'p, 'a>(
    paragraphs: &'p [Paragraph<'a>],
) -> impl Iterator<Item = Vec<&'p Paragraph<'a>>> {
    let mut first_in_band: [HashMap<u64, u32>; BANDS] = Default::default();
    let mut clusters = BTreeMap::new();
    for (at, paragraph) in (0..).zip(paragraphs) {
        let candidates = first_in_band
            .iter()
            .zip(&paragraph.bands)
            .filter_map(|(firsts, band)| firsts.get(band));
        match candidates
            .copied()
            .find(|&first| paragraphs[first as usize].resembles(paragraph))
        {
            Some(first) => clusters
                .entry(first)
                .or_insert_with(|| vec![&paragraphs[first as usize]])
                .push(paragraph),
            None => {
                for (firsts, band) in first_in_band.iter_mut().zip(paragraph.bands) {
                    firsts.entry(band).or_insert(at);
                }
            }
        }
    }
    clusters.into_values()
}

/// Of the paragraphs that the same places share, one that has drifted is shown.
fn report(catalog: &Catalog, shared: &[Vec<&Paragraph<'_>>]) -> Option<Diagnostic> {
    let has_drifted = |copies: &&Vec<&Paragraph>| {
        copies
            .windows(2)
            .any(|pair| pair[0].wording() != pair[1].wording())
    };
    let drifted = shared.iter().find(has_drifted);
    let (original, copies) = drifted.or(shared.first())?.split_first()?;
    let mut message = format!(
        "this paragraph also stands in {}",
        counted(copies.len(), "other place")
    );
    if drifted.is_some() {
        message.push_str(", and the copies have drifted apart");
    }
    if shared.len() > 1 {
        message = format!("{message} (they share {} paragraphs)", shared.len());
    }
    let mut copies: Vec<_> = copies
        .iter()
        .map(|copy| (copy, copy.drift_from(original)))
        .collect();
    copies.sort_by_key(|(_, drift)| drift.is_none());
    let first_drift = copies.first().and_then(|(_, drift)| *drift);
    let mut diagnostic = Diagnostic::new(Code::PastedCopy, message)
        .at(original.place(
            catalog,
            first_drift.map_or(0, |drift| drift.old_range().start),
        ))
        .hint("keep it in one file that all of them load, so that an edit reaches them all");
    for (copy, drift) in copies.into_iter().take(MOST_COPIES_SHOWN) {
        let (word, label) = match drift {
            None => (0, "the same".to_owned()),
            Some(drift) => {
                let (old, new) = (
                    quote(original, drift.old_range()),
                    quote(copy, drift.new_range()),
                );
                let label = match drift.tag() {
                    DiffTag::Insert => format!("adds `{new}`"),
                    DiffTag::Delete => format!("lacks `{old}`"),
                    _ => format!("says `{new}` in place of `{old}`"),
                };
                (drift.new_range().start, label)
            }
        };
        diagnostic = diagnostic.also(copy.place(catalog, word), label);
    }
    Some(diagnostic)
}

fn quote(paragraph: &Paragraph<'_>, words: Range<usize>) -> String {
    let more = if words.len() > MOST_WORDS_QUOTED {
        " …"
    } else {
        ""
    };
    let shown = words.start..words.end.min(words.start + MOST_WORDS_QUOTED);
    paragraph.words()[shown].join(" ") + more
}
