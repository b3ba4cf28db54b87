//! What the filters know of every card of a list, which `filters.js` reads.

use serde::Serialize;

use super::search::Grammar;
use crate::order::Order;
use crate::site::context::{Lazy, PageContext, Rendered};
use crate::site::html::bindings::{self, Reach};
use crate::site::html::pager::{CARDS, Paging};
use crate::site::html::usage;
use crate::site::item::{Item, Section};

/// One control of the filter form at one value.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Facet<'a> {
    Mode(&'static str),
    Owner(&'a str),
    Tag(&'a str),
    Format(&'static str),
    Model(&'a str),
    Repository(&'a str),
    Unused,
    NeverRead,
    Stale,
}

impl<'a> Facet<'a> {
    /// Those that select `item`, in order.
    pub fn of(page: &PageContext<'a>, item: &'a Item) -> Vec<Self> {
        let mut facets = Vec::from_iter(item.tags().iter().map(|tag| Self::Tag(tag)));
        facets.extend(item.access().owner.as_deref().map(Self::Owner));
        let repository = page
            .site
            .view
            .repository_of(item.home())
            .filter(|it| !it.folder.is_empty());
        facets.extend(repository.map(|it| Self::Repository(it.name())));
        match item {
            Item::File(id, file) => {
                facets.push(Self::Format(file.format.into_str()));
                facets.extend(
                    page.lens
                        .view
                        .bindings_of(*id)
                        .map(|carrier| Self::Mode(Reach::of(carrier.binding).mode)),
                );
            }
            Item::Agent(agent) => facets.extend(
                page.site
                    .lenses
                    .showing(agent, page.lens_at)
                    .and_then(|(_, it)| it.raw_model())
                    .map(|raw| Self::Model(page.site.items.model_spelling(raw))),
            ),
            Item::Skill(..) | Item::Doc(_) => {}
        }
        if usage::is_never_read(&page.site.view, item) {
            facets.push(Self::NeverRead);
        }
        if bindings::is_unused(page.site, item) {
            facets.push(Self::Unused);
        }
        if item
            .document()
            .is_some_and(|it| it.translations.iter().any(|text| it.is_stale(text)))
        {
            facets.push(Self::Stale);
        }
        facets.order();
        facets.dedup();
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
            Self::Repository(name) => ("repository", name),
            Self::Unused => ("unused", "1"),
            Self::NeverRead => ("unread", "1"),
            Self::Stale => ("stale", "1"),
        }
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Facts<'a> {
    per_page: usize,
    /// The pages of the list, on which the cards stand.
    pages: Vec<String>,
    grammar: &'a Grammar<'a>,
    /// Text, facets, tokens and carriers.
    cards: Vec<(String, Vec<String>, usize, usize)>,
}

pub fn script(page: &PageContext<'_>, section: Section) -> Rendered {
    let cards = page.sorted(section).iter().map(|item| {
        let description = item.description(page.language).map(|it| it.text);
        let words = (
            item.name(),
            item.title(page.language).text,
            description,
            super::search::labels(page, item),
        );
        let carriers = bindings::carrier_count(page.lens, item).unwrap_or_default();
        (
            words,
            Facet::of(page, item),
            page.tokens(item).map_or(0, |it| it.high),
            carriers,
        )
    });
    page.file(Lazy(
        (section, Grammar::of(page.locale), cards.collect::<Vec<_>>()),
        |(section, grammar, cards)| {
            let cards = cards.iter().map(
                |((name, title, description, labels), facets, tokens, carriers)| {
                    let text = [
                        name,
                        &**title,
                        description.as_deref().unwrap_or_default(),
                        &labels.join(" "),
                    ]
                    .join(" ");
                    let facets = facets
                        .iter()
                        .map(|facet| facet.pair())
                        .map(|(name, value)| [name, "=", value].concat());
                    (text, facets.collect(), *tokens, *carriers)
                },
            );
            super::script(&Facts {
                per_page: CARDS.size,
                pages: CARDS
                    .parts(cards.len())
                    .map(|part| Paging::path(section.list(), part))
                    .collect(),
                grammar,
                cards: cards.collect(),
            })
        },
    ))
}
