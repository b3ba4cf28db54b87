//! What the filters know of every card of a list, which `filters.js` reads.

use std::collections::BTreeSet;

use serde::Serialize;

use crate::catalog::Freshness;
use crate::site::edition::Place;
use crate::site::html::bindings::{self, Reach};
use crate::site::html::pager::CARDS;
use crate::site::item::{Item, Section};

/// One control of the filter form at one value.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Facet<'a> {
    Mode(&'static str),
    Owner(&'a str),
    Tag(&'a str),
    Format(&'static str),
    Model(&'a str),
    Unused,
    Stale,
}

impl<'a> Facet<'a> {
    /// Those that select `item`.
    pub fn of(place: &Place<'_>, item: &'a Item) -> BTreeSet<Self> {
        let mut facets: BTreeSet<_> = item.tags().iter().map(|tag| Self::Tag(tag)).collect();
        facets.extend(item.access().owner.as_deref().map(Self::Owner));
        match item {
            Item::File(id, file) => {
                facets.insert(Self::Format(file.format.as_str()));
                facets.extend(
                    place
                        .site
                        .view
                        .bindings_of(*id)
                        .map(|carrier| Self::Mode(Reach::class(carrier.binding))),
                );
            }
            Item::Agent(agent) => facets.extend(
                agent
                    .model_name
                    .as_ref()
                    .map(|name| Self::Model(&name.value)),
            ),
            Item::Skill(..) | Item::Doc(_) => {}
        }
        if bindings::carrier_count(place.site, item) == Some(0) {
            facets.insert(Self::Unused);
        }
        if item.document().is_some_and(|it| {
            it.translations
                .iter()
                .any(|text| it.freshness(text) == Freshness::Stale)
        }) {
            facets.insert(Self::Stale);
        }
        facets
    }

    /// Its name and value in the form, and so in the URL.
    pub fn pair(self) -> (&'static str, &'a str) {
        match self {
            Self::Mode(mode) => ("mode", mode),
            Self::Owner(owner) => ("owner", owner),
            Self::Tag(tag) => ("tag", tag),
            Self::Format(format) => ("format", format),
            Self::Model(model) => ("model", model),
            Self::Unused => ("unused", "1"),
            Self::Stale => ("stale", "1"),
        }
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Facts {
    per_page: usize,
    /// Text, facets, tokens and carriers.
    cards: Vec<(String, Vec<String>, usize, usize)>,
}

pub fn script(place: &Place<'_>, section: Section) -> Vec<u8> {
    let cards = place.sorted(section).iter().map(|item| {
        let description = item
            .description(place.language)
            .map(|it| it.text)
            .unwrap_or_default();
        let text = [
            item.name(),
            &item.title(place.language).text,
            &description,
            &item.tags().join(" "),
        ]
        .join(" ");
        let facets = Facet::of(place, item)
            .into_iter()
            .map(Facet::pair)
            .map(|(name, value)| format!("{name}={value}"));
        let carriers = bindings::carrier_count(place.site, item).unwrap_or_default();
        (text, facets.collect(), place.tokens(item).high, carriers)
    });
    super::script(&Facts {
        per_page: CARDS.size,
        cards: cards.collect(),
    })
}
