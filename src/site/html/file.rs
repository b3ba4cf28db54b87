//! The page of a context file.

use serde::Serialize;

use super::Rendered;
use super::bindings::{self, Carried, Table};
use super::text::Reading;
use crate::bundle::TurnPrice;
use crate::catalog::{Delivery, Document, FileId, Mode};
use crate::model::Tokens;
use crate::site::edition::Place;
use crate::site::item::Item;

const AGENTS_IN_DIAGRAM: usize = 8;

#[derive(Serialize)]
struct FilePage<'a> {
    text: Reading<'a>,
    bindings: Table<'a>,
    diagram: Vec<Carried<'a>>,
    more_agents: Option<String>,
    carriers: String,
    cost: Option<FileCost>,
    /// Absent where agents are only read from coding tools' files.
    manifest_line: Option<String>,
    /// Those of a path-scoped rule.
    globs: &'a [String],
}

/// What the published agents that inject a file pay for it, if each takes one turn.
#[derive(Serialize)]
struct FileCost {
    agents: String,
    tokens: String,
    /// For 1,000 such turns without caching. Absent unless every agent's model has a price.
    price: Option<String>,
}

pub fn page(
    place: &Place<'_>,
    template: &str,
    item: &Item,
    id: FileId,
    file: &Document,
) -> Rendered {
    let diagram = bindings::first_agents(place, item, AGENTS_IN_DIAGRAM);
    let more_agents = bindings::count(place.site, item) - diagram.len();
    let page = FilePage {
        text: Reading::of(place, item),
        bindings: bindings::table(place, item, 0),
        diagram,
        more_agents: (more_agents > 0).then(|| place.locale.count("count-more", more_agents)),
        carriers: place.locale.number(place.site.view.carriers(id).count()),
        cost: cost(place, id),
        globs: bindings::globs(place, id),
        manifest_line: (!file.foreign || !place.site.view.settings().sources.is_empty())
            .then(|| manifest_line(file)),
    };
    place.page(template, place.item_head(item), &page)
}

fn cost(place: &Place<'_>, file: FileId) -> Option<FileCost> {
    let injecting = (place.site.view.carriers(file)).filter(|carrier| {
        carrier.binding.delivery == Delivery::Injected && carrier.agent.is_published()
    });
    let shares: Vec<_> = injecting
        .filter_map(|it| Some((place.cost(it.agent)?.of_file(file)?, &it.agent.model)))
        .collect();
    let tokens: Tokens = shares.iter().map(|(tokens, _)| *tokens).sum();
    let dollars: Option<f64> = shares
        .iter()
        .map(|(tokens, model)| Some(TurnPrice::of(*tokens, model.as_ref()?)?.uncached))
        .sum();
    (!shares.is_empty()).then(|| FileCost {
        agents: place.locale.number(shares.len()),
        tokens: place.locale.amount(tokens),
        price: dollars.map(|dollars| place.locale.price(dollars, tokens.basis)),
    })
}

fn manifest_line(file: &Document) -> String {
    let mode = if file.mode == Mode::Off {
        Mode::Link
    } else {
        file.mode
    }
    .as_str();
    let is_plain = file
        .name
        .chars()
        .all(|c| c.is_alphanumeric() || "-_./".contains(c));
    match is_plain {
        true => format!("  {}: {mode}", file.name),
        // A JSON string is a YAML string too.
        false => format!("  {}: {mode}", serde_json::Value::from(&*file.name)),
    }
}
