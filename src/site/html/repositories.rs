//! The table of repositories, with a row for each one and each of its coding tools.

use foldhash::{HashMap, HashSet};
use serde::Serialize;

use crate::catalog::{Agent, Package};
use crate::diagnostic::{Diagnostic, Level};
use crate::llm::Tokens;
use crate::order::Order;
use crate::site::context::PageContext;

#[derive(Hash, Serialize)]
pub struct Row<'a> {
    /// It is empty for the folder itself.
    repository: &'a str,
    tool: &'static str,
    href: String,
    at_start: Tokens,
    at_worst: Tokens,
    warnings: usize,
    packages: &'a [Package],
}

/// There are none for a folder that holds no repository.
pub fn rows<'a>(page: &PageContext<'a>) -> Vec<Row<'a>> {
    let view = &page.site.view;
    let mut warnings = HashMap::<_, Vec<_>>::default();
    for found in page
        .site
        .diagnostics
        .iter()
        .filter(|it| it.level >= Level::Warning)
    {
        let repository = found.path().and_then(|path| view.repository_of(path));
        warnings
            .entry(repository.map(|it| it.name()))
            .or_default()
            .push(found);
    }
    let rows = view
        .agents()
        .filter(|agent| agent.origin.is_tool())
        .filter_map(|agent| {
            let (repository, cost) = (view.repository_of(&agent.path)?, page.cost(agent)?);
            Some(Row {
                repository: repository.name(),
                tool: agent.origin.tool()?.name(),
                href: page.agent_reference(agent).href,
                at_start: cost.turn(),
                at_worst: cost.worst(),
                warnings: warnings
                    .get(&Some(repository.name()))
                    .map_or(0, |all| concerning(page, agent, all)),
                packages: &repository.packages,
            })
        });
    let mut rows: Vec<_> = rows.collect();
    rows.order_by_key(|row| (row.repository, row.tool));
    if rows.iter().all(|row| row.repository.is_empty()) {
        Vec::new()
    } else {
        rows
    }
}

/// How many of `all` hold for this tool alone, or for any tool that has their file.
fn concerning(page: &PageContext<'_>, agent: &Agent, all: &[&Diagnostic]) -> usize {
    let view = &page.site.view;
    let skills = agent
        .all_skills()
        .filter_map(|id| Some(view.skill(id)?.original.path()));
    let own: HashSet<_> = view
        .bound_by(agent)
        .map(|(_, file)| file.original.path())
        .chain(skills)
        .collect();
    let concerns = |found: &&&Diagnostic| match found.details.tool {
        Some(id) => agent
            .origin
            .tool()
            .is_some_and(|tool| tool.into_str() == id),
        None => found.path().is_some_and(|path| {
            own.contains(path) || path.file_name() == crate::catalog::Settings::FILE
        }),
    };
    all.iter().filter(concerns).count()
}
