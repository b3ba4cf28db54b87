//! The search index of one language, which `ranking.js` reads.
//!
//! It comes in segments that share nothing, so they are built in parallel and an edit rewrites one.
//! Words are stored as written: the script folds them, with the function that folds the query.

use std::collections::BTreeMap;

use foldhash::HashMap;
use serde::Serialize;

use super::script;
use crate::site::edition::Place;
use crate::site::item::Item;

/// Longer runs are hashes and encoded data, unless their script has no spaces.
const LONGEST_ASCII_WORD: usize = 40;
const OFTEN: u8 = 3;
/// A number is written in base 32, with one set of characters for its last digit and one for the
/// others. Neither set needs escaping in JSON.
const LAST_DIGIT: u8 = b'0';
const MORE_DIGITS: u8 = b']';

/// The best place in which an item has a word.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Standing {
    Text,
    OftenInText,
    Description,
    Title,
}

#[derive(Serialize)]
struct Segment<'a> {
    segments: usize,
    /// Path, title, name, kind, and the number of the file with its text.
    entries: Vec<(String, String, &'a str, &'a str, usize)>,
    /// Each after a space.
    words: String,
    /// For each word, after a space: for each entry that has it, the distance from the entry before,
    /// times four, plus the word's standing.
    postings: String,
}

#[derive(Default)]
struct Index {
    numbers: HashMap<Box<str>, u32>,
    /// In the order of their first use.
    words: String,
    postings: Vec<Postings>,
}

struct Postings {
    written: String,
    last_written: usize,
    /// The entry being read, which is written when the next one has the word.
    entry: usize,
    standing: Standing,
    uses: u8,
}

pub fn segment(place: &Place<'_>, number: usize) -> Vec<u8> {
    let inventory = &place.site.inventory;
    let segments = inventory.segment_count();
    let files = inventory
        .text_files()
        .iter()
        .enumerate()
        .skip(number)
        .step_by(segments);
    let mut index = Index::default();
    let mut entries = Vec::new();
    for (text_file, item) in
        files.flat_map(|(file, items)| items.iter().map(move |item| (file, item)))
    {
        let title = item.title(place.language).text;
        let mut add = |text: &str, standing| index.add(entries.len(), text, standing);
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
    let mut postings = String::new();
    for mut word in index.postings {
        word.write();
        postings.extend([" ", &word.written]);
    }
    script(&Segment {
        segments,
        entries,
        words: index.words,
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

impl Index {
    fn add(&mut self, entry: usize, text: &str, standing: Standing) {
        let text = text.to_ascii_lowercase();
        let words = text.split(|c| !is_word_character(c));
        for word in words.filter(|word| {
            !word.is_empty() && (word.len() <= LONGEST_ASCII_WORD || !word.is_ascii())
        }) {
            match self.numbers.get(word) {
                Some(&number) => self.postings[number as usize].add(entry, standing),
                None => {
                    self.numbers.insert(word.into(), self.postings.len() as u32);
                    self.words.extend([" ", word]);
                    self.postings.push(Postings {
                        written: String::new(),
                        last_written: 0,
                        entry,
                        standing,
                        uses: 1,
                    });
                }
            }
        }
    }
}

/// Letters, digits and accents. The Latin ranges are spelled out to spare a table look-up.
fn is_word_character(character: char) -> bool {
    match character {
        '\0'..='\x7f' => character.is_ascii_alphanumeric(),
        'À'..='Ö' | 'Ø'..='ö' | 'ø'..='ɏ' | '\u{300}'..='\u{36f}' => true,
        _ => character.is_alphanumeric(),
    }
}

impl Postings {
    fn add(&mut self, entry: usize, standing: Standing) {
        if entry != self.entry {
            self.write();
            (self.entry, self.standing, self.uses) = (entry, standing, 0);
        }
        self.uses = self.uses.saturating_add(1);
        let by_use = if self.uses >= OFTEN {
            Standing::OftenInText
        } else {
            Standing::Text
        };
        self.standing = self.standing.max(standing).max(by_use);
    }

    fn write(&mut self) {
        let value = (self.entry - self.last_written) * 4 + self.standing as usize;
        self.last_written = self.entry;
        for place in (0..=value.max(1).ilog(32)).rev() {
            let first = if place == 0 { LAST_DIGIT } else { MORE_DIGITS };
            self.written
                .push(char::from(first + (value >> (5 * place)) as u8 % 32));
        }
    }
}
