//! The search index of one language, which `ranking.js` reads.
//!
//! It comes in segments that share nothing, so they are built in parallel and an edit rewrites one.
//! Words are stored as written: the script folds them, with the function that folds the query.

use std::collections::BTreeMap;

use serde::Serialize;

use super::script;
use super::word_index::{Standing, WordIndex};
use crate::site::edition::Place;
use crate::site::item::Item;

#[derive(Serialize)]
struct Segment<'a> {
    segments: usize,
    /// Path, title, name, kind, and the number of the file with its text.
    entries: Vec<(String, String, &'a str, &'a str, usize)>,
    /// As [`WordIndex::finish`] gives them.
    words: String,
    postings: String,
}

pub fn segment(place: &Place<'_>, number: usize) -> Vec<u8> {
    let inventory = &place.site.inventory;
    let segments = inventory.segment_count();
    let mut index = WordIndex::default();
    let mut entries = Vec::new();
    for (text_file, item) in inventory.segment(number) {
        let title = item.title(place.language).text;
        let mut add = |text: &str, standing| index.add(entries.len() as u32, text, standing);
        add(&title, Standing::Title);
        add(item.name(), Standing::Title);
        if let Some(description) = item.description(place.language) {
            add(&description.text, Standing::Description);
        }
        for label in item.tags().iter().chain(&item.access().owner) {
            add(label, Standing::Description);
        }
        if let Some(body) = item.body(place.language) {
            add(&item.words(&body.text), Standing::Text);
        }
        let kind = place
            .locale
            .text(&format!("kind-{}", item.section().as_str()));
        entries.push((
            item.path(".html"),
            title.into_owned(),
            item.name(),
            kind,
            text_file,
        ));
    }
    let (words, postings) = index.finish();
    script(&Segment {
        segments,
        entries,
        words,
        postings,
    })
}

/// What snippets are cut from, by page.
pub fn texts(place: &Place<'_>, number: usize) -> Vec<u8> {
    let text = |item: &Item| {
        let mut text = item
            .description(place.language)
            .map(|it| format!("{}\n", it.text))
            .unwrap_or_default();
        if let Some(body) = item.body(place.language) {
            text.push_str(&item.words(&body.text));
        }
        text
    };
    let items = &place.site.inventory.text_files()[number];
    script(
        &items
            .iter()
            .map(|item| (item.path(".html"), text(item)))
            .collect::<BTreeMap<_, _>>(),
    )
}
