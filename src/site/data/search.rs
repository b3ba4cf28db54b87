//! The search index of one language, which `ranking.js` reads.
//!
//! It comes in segments that share nothing, so they are built in parallel and an edit rewrites one.
//! Words are stored as written: the script folds them, with the function that folds the query.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde::Serialize;

use super::script;
use super::word_index::{Standing, WordIndex};
use crate::catalog::Format;
use crate::site::context::{Lazy, PageContext, Rendered};
use crate::site::item::{Item, running_text};
use crate::text::fingerprint::Fingerprinted;

/// All that search knows of an item.
#[derive(Hash)]
struct Entry<'a> {
    path: String,
    title: Cow<'a, str>,
    name: &'a str,
    source: &'a str,
    kind: &'a str,
    description: Option<Cow<'a, str>>,
    labels: Vec<&'a str>,
    body: Fingerprinted<'a>,
    format: Format,
}

#[derive(Serialize)]
struct Segment<'a> {
    segments: usize,
    /// Each has a path, a title, a name, a kind, the number of the file with its text, and its
    /// source.
    entries: Vec<(&'a str, &'a str, &'a str, &'a str, usize, &'a str)>,
    /// The words and their places, as [`WordIndex::finish`] gives them.
    words: String,
    postings: String,
}

fn entry<'a>(page: &PageContext<'a>, item: &'a Item) -> Entry<'a> {
    Entry {
        path: item.path(".html"),
        title: item.title(page.language).text,
        name: item.name(),
        source: item.home(),
        kind: page.locale.text(&format!("kind-{}", item.section())),
        description: item.description(page.language).map(|it| it.text),
        labels: labels(page, item),
        body: item
            .body(page.language)
            .map_or_else(|| "".into(), |(_, body)| body),
        format: item.format(),
    }
}

/// An item's tags and its owner, as they are typed and as this language calls them.
pub(super) fn labels<'a>(page: &PageContext<'a>, item: &'a Item) -> Vec<&'a str> {
    let labels = &page.site.view.settings().labels;
    let keys = item
        .tags()
        .iter()
        .map(|tag| (&labels.tags, tag))
        .chain(item.access().owner.iter().map(|team| (&labels.teams, team)));
    let mut words: Vec<_> = keys
        .flat_map(|(labels, key)| [key, page.label(labels, key)])
        .collect();
    words.dedup();
    words
}

pub fn segment(page: &PageContext<'_>, number: usize) -> Rendered {
    let items = &page.site.items;
    let entries: Vec<_> = items
        .segment(number)
        .map(|(text_file, item)| (text_file, entry(page, item)))
        .collect();
    page.file(Lazy(
        (items.segment_count(), entries),
        |(segments, entries)| {
            let mut index = WordIndex::default();
            for (at, (_, entry)) in (0..).zip(entries) {
                index.add(at, &entry.title, Standing::Title);
                index.add(at, entry.name, Standing::Title);
                index.add(
                    at,
                    entry.description.as_deref().unwrap_or_default(),
                    Standing::Description,
                );
                for label in &entry.labels {
                    index.add(at, label, Standing::Description);
                }
                index.add(at, &running_text(&entry.body, entry.format), Standing::Text);
            }
            let (words, postings) = index.finish();
            let entries = entries.iter().map(|(text_file, it)| {
                (
                    &*it.path, &*it.title, it.name, it.kind, *text_file, it.source,
                )
            });
            script(&Segment {
                segments: *segments,
                entries: entries.collect(),
                words,
                postings,
            })
        },
    ))
}

/// What snippets are cut from, by page.
pub fn texts(page: &PageContext<'_>, number: usize) -> Rendered {
    let entries: Vec<_> = page.site.items.text_files()[number]
        .iter()
        .map(|item| entry(page, item))
        .collect();
    page.file(Lazy(entries, |entries| {
        let texts = entries.iter().map(|entry| {
            let description = entry.description.as_ref().map(|text| format!("{text}\n"));
            (
                &entry.path,
                description.unwrap_or_default() + &running_text(&entry.body, entry.format),
            )
        });
        script(&texts.collect::<BTreeMap<_, _>>())
    }))
}
