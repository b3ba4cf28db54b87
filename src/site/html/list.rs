//! The lists of cards. That of the context files is the home page.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::bindings::MODES;
use super::card::Card;
use super::pager::{self, CARDS, PROPOSALS, Step};
use super::proposals::{self, ProposalData};
use super::{Reference, Rendered};
use crate::catalog::Origin;
use crate::diagnostic::Diagnostic;
use crate::site::data::facets::Facet;
use crate::site::edition::Place;
use crate::site::item::Section;

const DOCS_ON_HOME_PAGE: usize = 4;
/// The controls of the filter form that take one of several values.
const CHOICES: [&str; 5] = ["mode", "owner", "tag", "format", "model"];

#[derive(Serialize)]
struct List<'a> {
    count: String,
    cards: Vec<String>,
    choices: Vec<Choice<'a>>,
    has_translations: bool,
    modes: Vec<&'static str>,
    pager: Vec<Step>,
    #[serde(flatten)]
    home: Home<'a>,
}

/// What only the home page has.
#[derive(Default, Serialize)]
struct Home<'a> {
    figures: Vec<Figure<'a>>,
    tools: Vec<ToolCost<'a>>,
    docs: Vec<Reference<'a>>,
    proposals: Vec<ProposalData<'a>>,
    waiting: Option<String>,
    has_more_proposals: bool,
}

#[derive(Serialize)]
struct Figure<'a> {
    label: &'a str,
    value: String,
}

/// What one coding tool loads.
#[derive(Serialize)]
struct ToolCost<'a> {
    to: Reference<'a>,
    at_start: String,
    at_worst: String,
}

#[derive(Serialize)]
struct Choice<'a> {
    name: &'static str,
    label: &'a str,
    /// Value and label.
    options: Vec<(&'a str, &'a str)>,
}

pub fn page(place: &Place<'_>, template: &str, section: Section, part: usize) -> Rendered {
    let total = place.site.inventory.section(section).len();
    let choices = choices(place, section);
    let modes = choices
        .iter()
        .filter(|choice| choice.name == "mode")
        .flat_map(|choice| &choice.options);
    let list = List {
        count: place
            .locale
            .count(&format!("count-{}", section.as_str()), total),
        cards: cards(place, section, part)?,
        modes: MODES
            .into_iter()
            .filter(|mode| modes.clone().any(|(value, _)| value == mode))
            .collect(),
        choices,
        has_translations: place.site.inventory.has_translations,
        pager: pager::steps(place, section.list(), part, CARDS.parts(total)),
        home: if section == Section::Context && part == 0 {
            home(place)
        } else {
            Home::default()
        },
    };
    place.page(template, place.own_head(section.as_str()), &list)
}

/// The markup of each card of one part. Filters show the same, on any part's page.
pub fn cards(place: &Place<'_>, section: Section, part: usize) -> Result<Vec<String>, Diagnostic> {
    #[derive(Serialize)]
    struct Data<'a> {
        card: Card<'a>,
    }
    let place = place.edition.at(place.site, String::new());
    let render = |item| {
        place.site.templates.render(
            "card.html",
            &place.context(&Data {
                card: Card::of(&place, item),
            })?,
        )
    };
    CARDS
        .part(place.sorted(section), part)
        .map(render)
        .collect()
}

/// For each control of the filter form, the values that some item of the section has.
pub fn choice_values<'a>(
    place: &Place<'a>,
    section: Section,
) -> &'a BTreeMap<&'static str, BTreeSet<String>> {
    place.site.inventory.choices[section as usize].get_or_init(|| {
        let mut values: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
        for facet in place
            .site
            .inventory
            .section(section)
            .iter()
            .flat_map(|item| Facet::of(place, item))
        {
            let (name, value) = facet.pair();
            values.entry(name).or_default().insert(value.to_owned());
        }
        values
    })
}

fn choices<'a>(place: &Place<'a>, section: Section) -> Vec<Choice<'a>> {
    let values = choice_values(place, section);
    let choice = |name: &'static str| {
        let label = |value: &'a str| {
            if name == "mode" {
                place.locale.text(&format!("mode-{value}"))
            } else {
                value
            }
        };
        let mut options: Vec<_> = values
            .get(name)?
            .iter()
            .map(|value| (&**value, label(value)))
            .collect();
        place.locale.sort(&mut options, |(_, label)| label);
        Some(Choice {
            name,
            label: place.locale.text(name),
            options,
        })
    };
    CHOICES.into_iter().filter_map(choice).collect()
}

fn tools<'a>(place: &Place<'a>) -> Vec<ToolCost<'a>> {
    let agents = place.site.view.agents();
    let tools = agents.filter(|agent| matches!(agent.origin, Origin::Tool(_)));
    let costs = tools.filter_map(|agent| {
        let cost = place.cost(agent)?;
        Some(ToolCost {
            to: place.agent_reference(agent),
            at_start: place.locale.amount(cost.turn()),
            at_worst: place.locale.amount(cost.worst()),
        })
    });
    costs.collect()
}

fn home<'a>(place: &Place<'a>) -> Home<'a> {
    let (inventory, locale) = (&place.site.inventory, place.locale);
    let files = inventory.section(Section::Context);
    let figures = [
        ("files", files.len()),
        ("nav-agents", inventory.section(Section::Agents).len()),
        ("nav-skills", inventory.section(Section::Skills).len()),
        (
            "tokens",
            files.iter().map(|file| place.tokens(file).high).sum(),
        ),
    ];
    let figure = |(key, value)| Figure {
        label: locale.text(key),
        value: locale.number(value),
    };
    let waiting = inventory.impacts.len();
    Home {
        figures: figures
            .into_iter()
            .filter(|(_, value)| *value > 0)
            .map(figure)
            .collect(),
        tools: tools(place),
        docs: place
            .sorted(Section::Docs)
            .iter()
            .take(DOCS_ON_HOME_PAGE)
            .map(|doc| place.reference(doc))
            .collect(),
        proposals: proposals::part(place, 0),
        waiting: (waiting > 0).then(|| locale.count("count-proposals", waiting)),
        has_more_proposals: waiting > PROPOSALS.size,
    }
}
