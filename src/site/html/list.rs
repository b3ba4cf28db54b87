//! The lists of cards. That of the context files is the home page.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::bindings::MODES;
use super::card::Card;
use super::pager::{self, CARDS, Step};
use super::proposals::{self, ProposalData};
use super::repositories;
use crate::bundle::{Spend, totals};
use crate::catalog::AgentOrigin;
use crate::llm::Tokens;
use crate::site::context::{Choice, Head, PageContext, Reference, Rendered};
use crate::site::data::facets::Facet;
use crate::site::item::{Item, Section};

const DOCS_ON_HOME_PAGE: usize = 4;
/// The controls of the filter form that take one of several values.
const CHOICES: [&str; 6] = ["repository", "mode", "owner", "tag", "format", "model"];

#[derive(Hash, Serialize)]
struct List<'a> {
    total: usize,
    /// The list of agents says what those of each owner cost a month.
    owners: Vec<(Option<&'a str>, Spend)>,
    cards: Vec<Card<'a>>,
    /// Each is the name of a control, with its values and their labels in the language's order.
    choices: Vec<(&'static str, Vec<(&'a str, &'a str)>)>,
    has_translations: bool,
    has_usage: bool,
    modes: Vec<&'static str>,
    pager: Vec<Step>,
    #[serde(flatten)]
    home: Home<'a>,
}

/// What only the home page has.
#[derive(Default, Hash, Serialize)]
struct Home<'a> {
    /// Each is the key of a label, with its number.
    figures: Vec<(&'static str, usize)>,
    tools: Vec<ToolCost<'a>>,
    repositories: Vec<repositories::Row<'a>>,
    docs: Vec<Reference<'a>>,
    has_folders: bool,
    new_file: Option<String>,
    proposals: Vec<ProposalData<'a>>,
    waiting: usize,
}

/// What one coding tool loads.
#[derive(Hash, Serialize)]
struct ToolCost<'a> {
    to: Reference<'a>,
    at_start: Tokens,
    at_worst: Tokens,
}

pub fn page<'a>(page: &PageContext<'a>, section: Section, part: usize) -> Rendered {
    if section == Section::Context
        && page.site.items.section(section).is_empty()
        && let Some(front) = page.nav().page_from(0)
    {
        return super::doc::page(page, &Item::Doc(front.clone()), front);
    }
    let total = page.site.items.section(section).len();
    let values = choice_values(page, section);
    let choice = |name| {
        let options: Vec<_> = values.get(name)?.iter().map(String::as_str).collect();
        let labels = &page.site.view.settings().labels;
        let label = |value: &'a str| match name {
            "mode" => page.locale.text(&format!("mode-{value}")),
            "owner" => page.label(&labels.teams, value),
            "tag" => page.label(&labels.tags, value),
            _ => value,
        };
        let mut options: Vec<_> = options
            .into_iter()
            .map(|value| (value, label(value)))
            .collect();
        page.locale.sort(&mut options, |(_, label)| label);
        Some((name, options))
    };
    let agents = page
        .lens
        .view
        .agents()
        .filter(|it| section == Section::Agents && part == 0 && it.is_published());
    let months = agents
        .filter_map(|it| Some((it.access.owner.as_deref(), page.lens.bundles.per_month(it)?)));
    let list = List {
        owners: totals(months).into_iter().collect(),
        total,
        cards: CARDS
            .part(page.sorted(section), part)
            .map(|item| Card::of(page, item))
            .collect(),
        modes: MODES
            .into_iter()
            .filter(|mode| values.get("mode").is_some_and(|used| used.contains(*mode)))
            .collect(),
        choices: CHOICES.into_iter().filter_map(choice).collect(),
        has_usage: !page.site.view.settings().usage.is_empty(),
        has_translations: page.site.items.has_translations,
        pager: pager::steps(page, section.list(), part, CARDS.parts(total)),
        home: if section == Section::Context && part == 0 {
            home(page)
        } else {
            Home::default()
        },
    };
    let is_named = page.site.lenses.are_named() && section != Section::Docs;
    let environments = Vec::from_iter(is_named.then(|| Choice {
        name: page.name_of(page.lens),
        href: String::new(),
        current: true,
    }));
    page.html(
        "list.html",
        Head {
            environments,
            ..page.own_head(section.into_str())
        },
        list,
    )
}

/// For each control of the filter form, the values that some item of the section has.
fn choice_values<'a>(
    page: &PageContext<'a>,
    section: Section,
) -> &'a BTreeMap<&'static str, BTreeSet<String>> {
    page.site.items.choices[section as usize].get_or_init(|| {
        let mut values: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
        for (name, value) in page
            .site
            .items
            .section(section)
            .iter()
            .flat_map(|item| Facet::of(page, item))
            .map(Facet::pair)
        {
            values.entry(name).or_default().insert(value.to_owned());
        }
        values
    })
}

fn home<'a>(page: &PageContext<'a>) -> Home<'a> {
    let (items, files) = (&page.site.items, page.site.items.section(Section::Context));
    let tools = page
        .site
        .view
        .agents()
        .filter(|agent| matches!(agent.origin, AgentOrigin::Tool(_)));
    let tools = tools.filter_map(|agent| {
        let cost = page.cost(agent)?;
        Some(ToolCost {
            to: page.agent_reference(agent),
            at_start: cost.turn(),
            at_worst: cost.worst(),
        })
    });
    let repositories = repositories::rows(page);
    // The order of the folders says nothing of what to read first, but for the front page.
    let has_front = page
        .nav()
        .page_from(0)
        .is_some_and(|it| ["index", "README"].contains(&&*it.name));
    let suggested = if page.site.view.settings().nav.is_empty() {
        usize::from(has_front)
    } else {
        DOCS_ON_HOME_PAGE
    };
    Home {
        figures: vec![
            ("files", files.len()),
            ("nav_agents", items.section(Section::Agents).len()),
            ("nav_skills", items.section(Section::Skills).len()),
            (
                "tokens",
                files
                    .iter()
                    .filter_map(|file| Some(page.tokens(file)?.high))
                    .sum(),
            ),
        ],
        tools: tools.filter(|_| repositories.is_empty()).collect(),
        repositories,
        docs: page
            .nav()
            .top
            .iter()
            .take(suggested)
            .map(|&at| super::doc::reference(page, page.nav(), at))
            .collect(),
        has_folders: items.folders().are_shown(),
        new_file: super::editing::new_file(page, ""),
        proposals: proposals::part(page, 0),
        waiting: page.site.reviews.len(),
    }
}
