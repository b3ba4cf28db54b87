//! What only a tool that sees all files and agents can find.

mod budgets;
mod copies;
mod damage;
mod descriptions;
mod diagrams;
mod handoffs;
mod heading_ids;
mod links;
mod models;
mod placeholders;
mod requests;
mod rule_sets;
mod text;
mod translations;
mod usage;
mod variables;

use std::collections::HashMap;

pub use copies::pasted_copies;
pub use models::refused_format;
use rayon::prelude::*;
pub use requests::unsupported;

use crate::bundle::Bundle;
use crate::catalog::{Agent, Catalog, Package};
use crate::diagnostic::{Code, Diagnostic, Level};

/// In a package, these are only notes.
const NOT_OURS_TO_MEND: [Code; 6] = [
    Code::BrokenDiagram,
    Code::BrokenLink,
    Code::HeadingIdsDiffer,
    Code::MissingDescription,
    Code::StaleTranslation,
    Code::ThinDescription,
];

/// The diagnostics that need no token count.
pub fn content(catalog: &Catalog) -> Vec<Diagnostic> {
    let checks: [fn(&Catalog) -> Vec<Diagnostic>; _] = [
        text::credentials_and_hidden_characters,
        damage::damaged_texts,
        usage::empty_files,
        translations::stale_and_unpinned,
        links::links,
        diagrams::undrawn,
        heading_ids::differing,
        descriptions::of_linked_files,
        usage::unreachable_files,
        usage::unused_files,
        |catalog| {
            placeholders::unfilled(
                catalog,
                &Vec::from_iter(catalog.agents.iter().map(|it| &**it)),
            )
        },
        |catalog| {
            catalog
                .agents
                .iter()
                .flat_map(|agent| of_agent(catalog, agent))
                .collect()
        },
    ];
    checks
        .par_iter()
        .flat_map_iter(|check| check(catalog))
        .collect()
}

/// The diagnostics that may differ from one of the agent's environments to the next.
pub fn of_agent(catalog: &Catalog, agent: &Agent) -> Vec<Diagnostic> {
    let mut found = Vec::from_iter(models::of_agent(catalog, agent));
    found.extend(variables::of_agent(catalog, agent));
    found.extend(handoffs::of_agent(catalog, agent));
    found.extend(requests::of_agent(catalog, agent));
    found
}

/// The diagnostics about what `bundles`, sorted by agent, cost.
pub fn cost(
    catalog: &Catalog,
    bundles: &[Bundle],
    counter: &crate::llm::Counter,
) -> Vec<Diagnostic> {
    let agents = bundles.chunk_by(|a, b| a.agent.id == b.agent.id);
    let over = agents.flat_map(|own| {
        budgets::check(catalog, own, counter)
            .into_iter()
            .chain(variables::early(catalog, own))
    });
    let rule_sets = bundles.iter().filter_map(rule_sets::too_large_for_any_path);
    let written = |bundle| {
        catalog
            .settings
            .formats
            .iter()
            .filter_map(move |format| refused_format(catalog, bundle, *format))
    };
    over.chain(rule_sets)
        .chain(
            bundles
                .iter()
                .filter(|it| it.agent.is_published())
                .flat_map(written),
        )
        .chain(usage::long_injected_files(bundles))
        .collect()
}

/// Gives each diagnostic the level that its file, or else the project, sets.
pub fn set_levels(catalog: &Catalog, diagnostics: &mut [Diagnostic]) {
    let inputs = catalog.inputs().filter(|input| !input.levels.is_empty());
    let by_path: HashMap<_, _> = inputs
        .map(|input| (&input.source.path, input.levels))
        .collect();
    for diagnostic in diagnostics.iter_mut() {
        let own = diagnostic
            .path()
            .and_then(|path| by_path.get(path).copied());
        let mut levels = own.into_iter().chain([&catalog.settings.levels]);
        if let Some(level) = levels.find_map(|levels| levels.get(&diagnostic.code)) {
            diagnostic.level = *level;
        }
        if NOT_OURS_TO_MEND.contains(&diagnostic.code)
            && diagnostic
                .path()
                .is_some_and(|path| path.top() == Package::FOLDER)
        {
            diagnostic.level = diagnostic.level.min(Level::Note);
            let hint = if diagnostic.code == Code::BrokenLink {
                "its target is not in the package as it was pulled: widen `include`, or tell the package's owners"
            } else {
                "only the package's own project can mend this"
            };
            diagnostic.hint = Some(hint.into());
        }
    }
}
