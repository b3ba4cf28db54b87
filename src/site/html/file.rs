//! The page of a context file.

use serde::Serialize;

use super::bindings::{self, Carried, Table};
use super::text::Reading;
use super::usage::{self, ReadRow};
use crate::bundle::Spend;
use crate::catalog::{Delivery, Document, FileId};
use crate::llm::Tokens;
use crate::name;
use crate::order::IntoMap;
use crate::site::context::{PageContext, Reference, Rendered};
use crate::site::item::Item;

const AGENTS_IN_DIAGRAM: usize = 8;

#[derive(Hash, Serialize)]
struct FilePage<'a> {
    text: Option<Reading<'a>>,
    crumbs: Vec<Reference<'a>>,
    bindings: Table<'a>,
    reads: Vec<ReadRow<'a>>,
    diagram: Vec<Carried<'a>>,
    more_agents: usize,
    carriers: usize,
    /// No agent gets it in this environment, but one does in another.
    is_used_elsewhere: bool,
    cost: Option<FileCost>,
    /// The file's count for each model that gets it.
    models: Vec<(&'a str, Tokens)>,
    /// The file's name as one word of a command, absent where no manifest could bind it.
    command_name: Option<String>,
    globs: &'a [String],
}

/// What the published agents that inject a file pay for it, if each takes one turn.
#[derive(Hash, Serialize)]
struct FileCost {
    agents: usize,
    tokens: Tokens,
    /// It is absent unless every agent's model has a price.
    price: Option<Spend>,
    /// What the agents pay for the file a month, in all their languages.
    month: Option<Spend>,
}

pub fn page(page: &PageContext<'_>, item: &Item, id: FileId, file: &Document) -> Rendered {
    let (diagram, more_agents) = bindings::first_agents(page, item, AGENTS_IN_DIAGRAM);
    let can_be_bound =
        !file.origin.is_named_by_path() || !page.site.view.settings().sources.is_empty();
    let models = page.lens.view.carriers(id).filter_map(|it| {
        Some((
            &*it.agent.model.as_ref()?.id,
            page.cost(it.agent)?.of_file(id)?,
        ))
    });
    let data = FilePage {
        text: Reading::of(page, item),
        crumbs: super::folder::crumbs(page, item),
        bindings: bindings::table(page, item, 0),
        reads: usage::reads(page, item),
        diagram,
        more_agents,
        carriers: page.lens.view.carriers(id).count(),
        is_used_elsewhere: !bindings::is_unused(page.site, item),
        cost: cost(page, id),
        models: models.into_map().into_iter().collect(),
        globs: bindings::globs(page.lens, id),
        command_name: can_be_bound.then(|| name::shell_word(&file.name)),
    };
    page.html("file.html", page.item_head(item), data)
}

fn cost(page: &PageContext<'_>, file: FileId) -> Option<FileCost> {
    let injecting = page
        .lens
        .view
        .carriers(file)
        .filter(|it| it.binding.delivery == Delivery::Injected && it.agent.is_published());
    let agents: Vec<_> = injecting.map(|it| it.agent).collect();
    let costs = agents.iter().filter_map(|agent| page.cost(agent));
    let prices = costs.clone().map(|cost| cost.share(file, cost.price()?));
    let all_languages = agents
        .iter()
        .flat_map(|agent| page.lens.bundles.costs(agent));
    (!agents.is_empty()).then(|| FileCost {
        agents: agents.len(),
        tokens: costs.filter_map(|cost| cost.of_file(file)).sum(),
        price: prices.sum(),
        month: Spend::total(
            all_languages.filter_map(|(_, cost)| cost.share(file, cost.per_month()?)),
        ),
    })
}
