//! The search index of one language, which `ranking.js` reads.
//!
//! It knows only pages. `sections.js` ranks the sections of the best ones from the pages themselves.
//!
//! It comes in segments that share nothing, so they are built in parallel and an edit rewrites one.
//! Words are stored as written: the script folds them, with the function that folds the query.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde::Serialize;

use super::script;
use super::word_index::{Standing, WordIndex};
use crate::markdown::{Dialect, PlainText};
use crate::site::context::{Lazy, PageContext, Rendered};
use crate::site::item::{Item, running_text};
use crate::site::locale::Locale;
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
    dialect: Option<Dialect>,
}

/// How the words of a language change, by the keys of its locale. `words.js` says what each means.
#[derive(Hash, Serialize)]
pub(super) struct Grammar<'a>(BTreeMap<&'static str, &'a str>);

impl<'a> Grammar<'a> {
    pub fn of(locale: &'a Locale) -> Self {
        let keys = [
            "alternations",
            "endings",
            "fillers",
            "infixes",
            "joints",
            "particles",
            "verb-endings",
        ];
        Self(
            keys.map(|key| (key, locale.text(&format!("search-{key}"))))
                .into(),
        )
    }
}

#[derive(Serialize)]
struct Segment<'a> {
    segments: usize,
    grammar: &'a Grammar<'a>,
    /// Each has a path, a title, a name, a kind and its source.
    entries: Vec<(&'a str, &'a str, &'a str, &'a str, &'a str)>,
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
        dialect: item.dialect(),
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
        .map(|item| entry(page, item))
        .collect();
    page.file(Lazy(
        (items.segment_count(), Grammar::of(page.locale), entries),
        |(segments, grammar, entries)| {
            let mut index = WordIndex::default();
            for entry in entries {
                index.add(&entry.title, Standing::Title);
                index.add(entry.name, Standing::Title);
                index.add(
                    entry.description.as_deref().unwrap_or_default(),
                    Standing::Description,
                );
                for label in &entry.labels {
                    index.add(label, Standing::Description);
                }
                let PlainText { text, headings } = running_text(&entry.body, entry.dialect);
                index.add(&text, Standing::Text);
                for span in headings {
                    index.add(&text[span], Standing::Description);
                }
                index.close_entry();
            }
            let (words, postings) = index.finish();
            let entries = entries
                .iter()
                .map(|it| (&*it.path, &*it.title, it.name, it.kind, it.source));
            script(&Segment {
                segments: *segments,
                grammar,
                entries: entries.collect(),
                words,
                postings,
            })
        },
    ))
}
