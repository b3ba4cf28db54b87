//! Finds paragraphs that were pasted into several files or agents, in near-linear time.
//!
//! Each paragraph gets a MinHash signature of its word pairs. Paragraphs that share a band of the
//! signature are candidates, and only candidates are compared.

mod paragraph;
mod signature;

use std::collections::BTreeMap;
use std::ops::Range;

use foldhash::HashMap;
use paragraph::{Paragraph, paragraphs};
use signature::BANDS;
use similar::DiffTag;

use crate::catalog::Catalog;
use crate::diagnostic::{Code, Diagnostic};
use crate::markdown::regions;
use crate::order::Order;
use crate::parallel;
use crate::text::numbers::counted;

const MOST_COPIES_SHOWN: usize = 4;
const MOST_WORDS_QUOTED: usize = 8;

/// One diagnostic for each set of files and agents that share paragraphs.
pub fn pasted_copies(catalog: &Catalog) -> Vec<Diagnostic> {
    let paragraphs = paragraphs(catalog);
    let paragraphs = Vec::from_iter(paragraphs.iter().flatten());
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

/// Groups of two or more paragraphs of prose, each of which resembles an earlier one of its group.
fn clusters<'p, 'a>(paragraphs: &[&'p Paragraph<'a>]) -> Vec<Vec<&'p Paragraph<'a>>> {
    let signature = |at: u32| &paragraphs[at as usize].signature;
    let in_band = |band| {
        let mut firsts = HashMap::with_capacity_and_hasher(paragraphs.len(), Default::default());
        let all = (0_u32..).zip(paragraphs);
        let pairs = all.map(|(at, it)| (at, *firsts.entry(it.signature.band(band)).or_insert(at)));
        Vec::from_iter(
            pairs.filter(|&(at, first)| at != first && signature(at).is_near(signature(first))),
        )
    };
    let mut candidates = parallel::flat_map(0..BANDS, in_band);
    candidates.sort_unstable();
    candidates.dedup();
    let paragraph = |at: u32| paragraphs[at as usize];
    let resembles = |(at, first): &&(u32, u32)| paragraph(*at).resembles(paragraph(*first));
    let copies = parallel::map(candidates.chunk_by(|a, b| a.0 == b.0), |own| {
        own.iter().find(resembles)
    });
    let (mut heads, mut clusters) = (HashMap::default(), BTreeMap::new());
    for &(at, first) in copies.into_iter().flatten() {
        let head = heads.get(&first).copied().unwrap_or(first);
        heads.insert(at, head);
        clusters
            .entry(head)
            .or_insert_with(|| vec![paragraph(head)])
            .push(paragraph(at));
    }
    // Finding code takes a parse, which most texts are spared in this way.
    let texts = HashMap::from_iter(
        clusters
            .values()
            .flatten()
            .map(|it| (it.whole.as_ptr().addr(), *it)),
    );
    let code = HashMap::from_iter(parallel::map(texts, |(text, it)| (text, it.code_around())));
    let is_prose =
        |it: &&Paragraph<'_>| !regions::holds(&code[&it.whole.as_ptr().addr()], it.start);
    clusters
        .into_values()
        .map(|all| all.into_iter().filter(is_prose).collect())
        .collect()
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
    copies.order_by_key(|(_, drift)| drift.is_none());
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
