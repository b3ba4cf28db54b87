//! How far each document is translated.

use serde::Serialize;

use super::pager::{self, Step, TRANSLATIONS};
use super::{Reference, Rendered};
use crate::catalog::{Document, Freshness};
use crate::language::Language;
use crate::site::edition::Place;
use crate::site::item::Item;

/// From most to least in need of work.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Stale,
    Missing,
    Unpinned,
    Current,
    Original,
}

/// One document in one language.
#[derive(Serialize)]
pub struct State<'a> {
    code: &'a str,
    status: Status,
    label: &'a str,
}

/// The documents, those that need work first, and for each language how many have each status.
pub struct Survey {
    order: Vec<Item>,
    counts: Vec<[usize; 5]>,
}

#[derive(Serialize)]
struct Translations<'a> {
    summaries: Vec<Summary<'a>>,
    rows: Vec<Row<'a>>,
    pager: Vec<Step>,
}

#[derive(Serialize)]
struct Summary<'a> {
    language: &'a str,
    code: &'a str,
    usable: String,
    total: String,
    stale: Option<String>,
    missing: Option<String>,
}

#[derive(Serialize)]
struct Row<'a> {
    document: Reference<'a>,
    languages: Vec<State<'a>>,
}

impl Status {
    fn of(document: &Document, language: &Language) -> Self {
        match document
            .text_in(language)
            .map(|text| document.freshness(text))
        {
            None => Self::Missing,
            Some(Freshness::Stale) => Self::Stale,
            Some(Freshness::Unpinned) => Self::Unpinned,
            Some(Freshness::Current) => Self::Current,
            Some(Freshness::Original) => Self::Original,
        }
    }

    fn in_language<'a>(self, place: &Place<'a>, language: &'a Language) -> State<'a> {
        let key = match self {
            Self::Stale => "status-stale",
            Self::Missing => "status-missing",
            Self::Unpinned => "status-unpinned",
            Self::Current => "status-current",
            Self::Original => "status-original",
        };
        State {
            code: language.as_str(),
            status: self,
            label: place.locale.text(key),
        }
    }
}

impl<'a> State<'a> {
    pub fn of(place: &Place<'a>, document: &Document, language: &'a Language) -> Self {
        Status::of(document, language).in_language(place, language)
    }
}

pub fn original<'a>(place: &Place<'a>, language: &'a Language) -> State<'a> {
    Status::Original.in_language(place, language)
}

/// The badges of a card.
pub fn states<'a>(place: &Place<'a>, document: &Document) -> Vec<State<'a>> {
    let editions = place
        .site
        .editions
        .iter()
        .filter(|_| place.site.inventory.has_translations);
    editions
        .map(|edition| State::of(place, document, &edition.language))
        .collect()
}

pub fn page(place: &Place<'_>, template: &str, part: usize) -> Rendered {
    let (site, locale) = (place.site, place.locale);
    let survey = site.inventory.survey.get_or_init(|| survey(place));
    let total = survey.order.len();
    let summaries = site
        .editions
        .iter()
        .zip(&survey.counts)
        .map(|(edition, counts)| {
            let (stale, missing) = (
                counts[Status::Stale as usize],
                counts[Status::Missing as usize],
            );
            Summary {
                language: edition.locale.text("language-name"),
                code: edition.language.as_str(),
                usable: locale.number(total - stale - missing),
                total: locale.number(total),
                stale: (stale > 0).then(|| locale.number(stale)),
                missing: (missing > 0).then(|| locale.number(missing)),
            }
        });
    let rows = TRANSLATIONS.part(&survey.order, part).filter_map(|item| {
        let document = item.document()?;
        let languages = site
            .editions
            .iter()
            .map(|edition| State::of(place, document, &edition.language));
        Some(Row {
            document: place.reference(item),
            languages: languages.collect(),
        })
    });
    let data = Translations {
        summaries: summaries.collect(),
        rows: rows.collect(),
        pager: pager::steps(place, "translations", part, TRANSLATIONS.parts(total)),
    };
    place.page(template, place.own_head("translations"), &data)
}

fn survey(place: &Place<'_>) -> Survey {
    let editions = &place.site.editions;
    let mut counts = vec![[0; 5]; editions.len()];
    let mut ranked = Vec::new();
    for (item, document) in place
        .site
        .inventory
        .documents()
        .filter_map(|item| Some((item, item.document()?)))
    {
        let mut worst = Status::Unpinned;
        for (edition, counts) in editions.iter().zip(&mut counts) {
            let status = Status::of(document, &edition.language);
            counts[status as usize] += 1;
            worst = worst.min(status);
        }
        ranked.push((worst, item));
    }
    ranked.sort_by_key(|(worst, _)| *worst);
    Survey {
        order: ranked.into_iter().map(|(_, item)| item.clone()).collect(),
        counts,
    }
}
