//! The visible items, and the look-ups over them that pages share.
//!
//! Pages render on rayon's threads, so no initialiser here may use rayon: it would deadlock.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::OnceLock;

use foldhash::HashMap;
use xxhash_rust::xxh3::xxh3_64;

use super::folders::Folders;
use super::item::{Item, Section};
use crate::catalog::{Agent, TranslationStatus, View};
use crate::language::Language;
use crate::name::ProjectPath;
use crate::order::{IntoMap, IntoSet, Order};

/// Searching loads every segment of the index, and an edit rewrites one.
const ITEMS_PER_SEGMENT: usize = 512;

const MOST_BINDINGS_LISTED: usize = 50_000;

pub struct Items {
    /// For each section, sorted by name.
    items: [Vec<Item>; 4],

    /// With so many bindings that no page lists all of its own, the matrix alone does.
    pub is_dense: bool,
    /// Where nothing is translated, the site does not dwell on what is missing.
    pub has_translations: bool,

    /// For each section, the values of each control of its filter form.
    pub choices: [OnceLock<BTreeMap<&'static str, BTreeSet<String>>>; 4],
    /// For each model's name in lower case, one of the ways in which manifests spell it.
    models: BTreeMap<String, String>,
    by_need: OnceLock<(Vec<Item>, Vec<Shortfall>)>,
    by_source: OnceLock<HashMap<ProjectPath, Item>>,

    folders: OnceLock<Folders>,
    segments: OnceLock<Vec<Vec<Item>>>,
}

/// How many documents need work in one language.
#[derive(Clone, Default, Hash, serde::Serialize)]
pub struct Shortfall {
    expected: usize,
    stale: usize,
    missing: usize,
}

impl Items {
    pub fn new(view: &View) -> Self {
        let mut documents = view
            .files()
            .map(|(_, file)| &**file)
            .chain(view.docs().map(|it| &**it))
            .chain(view.skills().map(|(_, it)| &it.document));
        Self {
            items: [
                view.files()
                    .map(|(id, file)| Item::File(id, file.clone()))
                    .collect(),
                view.agents().cloned().map(Item::Agent).collect(),
                view.skills()
                    .map(|(id, skill)| Item::Skill(id, skill.clone()))
                    .collect(),
                view.docs().cloned().map(Item::Doc).collect(),
            ],

            is_dense: view
                .agents()
                .map(|agent| view.bound_by(agent).count())
                .sum::<usize>()
                > MOST_BINDINGS_LISTED,
            has_translations: documents.any(|document| !document.translations.is_empty()),

            choices: Default::default(),
            models: view
                .agents()
                .flat_map(Agent::with_overrides)
                .filter_map(|it| it.raw_model())
                .into_set()
                .into_iter()
                .map(|raw| (raw.to_lowercase(), raw.to_owned()))
                .into_map(),
            by_need: OnceLock::new(),
            by_source: OnceLock::new(),

            folders: OnceLock::new(),
            segments: OnceLock::new(),
        }
    }

    pub fn section(&self, section: Section) -> &[Item] {
        &self.items[section as usize]
    }

    /// The sections that have a list. That of the context files is the home page, even if empty.
    pub fn sections(&self) -> impl Iterator<Item = Section> {
        Section::ALL
            .into_iter()
            .filter(|&section| section == Section::Context || !self.section(section).is_empty())
    }

    pub fn folders(&self) -> &Folders {
        self.folders
            .get_or_init(|| Folders::of(self.section(Section::Context)))
    }

    /// The same for `GPT-4.1` and `gpt-4.1`, which are one model.
    pub fn model_spelling<'a>(&'a self, raw: &'a str) -> &'a str {
        self.models.get(&raw.to_lowercase()).map_or(raw, |it| it)
    }

    pub fn all(&self) -> impl Iterator<Item = &Item> {
        self.items.iter().flatten()
    }

    /// The items that are expected in several languages.
    pub fn translated(&self) -> impl Iterator<Item = &Item> {
        self.all().filter(|item| item.is_translated())
    }

    /// The translated documents, starting with those that need work, and what each of `languages`
    /// lacks.
    pub fn by_need(&self, languages: &[Language]) -> &(Vec<Item>, Vec<Shortfall>) {
        self.by_need.get_or_init(|| {
            let mut shortfalls = vec![Shortfall::default(); languages.len()];
            let mut ranked = Vec::new();
            for item in self.translated() {
                let statuses = languages.iter().map(|language| item.status_in(language));
                for (status, shortfall) in statuses.clone().zip(&mut shortfalls) {
                    shortfall.expected += usize::from(status.is_some());
                    shortfall.stale += usize::from(status == Some(TranslationStatus::Stale));
                    shortfall.missing += usize::from(status == Some(TranslationStatus::Missing));
                }
                ranked.push((
                    statuses
                        .flatten()
                        .fold(TranslationStatus::Unpinned, Ord::min),
                    item,
                ));
            }
            ranked.order_by_key(|(worst, _)| *worst);
            (
                ranked.into_iter().map(|(_, item)| item.clone()).collect(),
                shortfalls,
            )
        })
    }

    /// The item that the project's file at `path` is part of.
    pub fn by_source(&self, path: &str) -> Option<&Item> {
        let index = self.by_source.get_or_init(|| {
            let entries = self.all().flat_map(|item| {
                item.source_paths()
                    .into_iter()
                    .map(|path| (path.to_owned(), item.clone()))
            });
            entries.collect()
        });
        index.get(path)
    }

    /// It is a power of two and items are spread by hash, so a new item moves no other.
    pub fn segment_count(&self) -> usize {
        self.len().div_ceil(ITEMS_PER_SEGMENT).next_power_of_two()
    }

    /// The items in one segment of the search index.
    pub fn segment(&self, number: usize) -> impl Iterator<Item = &Item> {
        let segments = self.segments.get_or_init(|| {
            let mut segments = vec![Vec::new(); self.segment_count()];
            for item in self.all() {
                let place = xxh3_64(item.path("").as_bytes()) % segments.len() as u64;
                segments[place as usize].push(item.clone());
            }
            segments
        });
        segments[number].iter()
    }

    fn len(&self) -> usize {
        self.items.iter().map(Vec::len).sum()
    }
}
