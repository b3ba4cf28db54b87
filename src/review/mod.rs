//! What a change does, and to whom: pure functions of the project before and after it.

mod agents;
mod budgets;
mod build;
mod causes;
mod files;
mod guards;
mod items;
mod moves;
mod project;
pub mod render;
mod report;
mod settings;
mod side;
mod texts;

use std::collections::BTreeSet;
use std::sync::Arc;

pub use build::Build;
pub use report::*;
use side::Comparison;
pub use side::{Side, Snapshot};

use crate::bundle::{Bundle, Spend};
use crate::catalog::{Audience, Catalog, Proposal};
use crate::diagnostic::Diagnostic;
use crate::llm::Counter;

/// The errors that keep a project from building, as one audience is told of them.
#[derive(Debug, Default)]
pub struct VisibleErrors {
    pub shown: Vec<Diagnostic>,
    pub withheld: usize,
}

/// Works out what proposals would change. It holds the whole catalogue, but its reports hold only
/// what its audience may see.
pub struct ProposalReviewer {
    catalog: Arc<Catalog>,
    counter: Arc<Counter>,
    audience: Option<Audience>,
}

impl ProposalReviewer {
    /// Without an `audience`, nothing is withheld.
    pub fn new(project: Snapshot<'_>, audience: Option<&Audience>) -> Self {
        Self {
            catalog: project.catalog.clone(),
            counter: project.counter.clone(),
            audience: audience.cloned(),
        }
    }

    pub fn review(&self, proposal: &Proposal) -> Report {
        let mut carriers = self.catalog.agents.clone();
        carriers.retain(|agent| {
            agent
                .delivered()
                .any(|binding| Ok(binding.file) == proposal.file)
        });
        let catalogs = [
            self.catalog.clone(),
            Arc::new(self.catalog.with_proposal(proposal)),
        ];
        let bundles = catalogs
            .each_ref()
            .map(|catalog| Bundle::assemble_all(catalog, &carriers, &self.counter).into());
        let [before, after] = [0, 1].map(|side| Snapshot {
            catalog: &catalogs[side],
            bundles: &bundles[side],
            counter: &self.counter,
            diagnostics: &[],
        });
        compare(
            Side::Project(before),
            after,
            Scope {
                audience: self.audience.as_ref(),
                environment: None,
            },
        )
    }
}

/// Who reads the report, and which bundles it is about.
#[derive(Debug, Clone, Copy)]
pub struct Scope<'a> {
    /// `None` withholds nothing.
    pub audience: Option<&'a Audience>,
    /// `None` for the bundles of all environments.
    pub environment: Option<&'a str>,
}

/// What the audience may not see on one side is withheld on both.
pub fn compare(before: Side<'_>, after: Snapshot<'_>, scope: Scope<'_>) -> Report {
    let mut comparison = Comparison::new(before, after, scope);
    // This comes first, since it finds the files that are withheld under another name.
    let (files, restricted_files) = files::changed(&mut comparison);
    let agents = agents::changed_bundles(&comparison);
    let (settings, withheld): (Vec<_>, Vec<_>) = (agents::changed_settings(&comparison)
        .into_iter())
    .partition(|changed| comparison.shows(Kind::Instructions, &changed.agent));
    let restricted = agents.iter().filter(|bundle| bundle.restricted);
    let restricted = (restricted.map(|bundle| &bundle.agent))
        .chain(withheld.iter().map(|changed| &changed.agent));

    let visible = agents.iter().filter(|agent| !agent.restricted);
    let owners = (visible.flat_map(|agent| &agent.owners))
        .chain(files.iter().flat_map(|file| &file.owners))
        .chain(settings.iter().flat_map(|agent| &agent.owners));
    let environments = (agents.iter().flat_map(|agent| &agent.environments))
        .chain(settings.iter().flat_map(|agent| &agent.environments));
    let months = agents
        .iter()
        .filter(|it| !it.restricted)
        .flat_map(BundleChange::monthly_change);
    Report {
        usd_per_month: Spend::total(months),
        schema: Report::SCHEMA,
        environment: scope.environment.map(str::to_owned),
        base_errors: before.errors().count(),
        owners: sorted(owners),
        environments: sorted(environments),
        budgets: budgets::crossed(&comparison),
        stale_translations: files::made_stale(&comparison),
        restricted_agents: sorted(restricted).len(),
        disclosed: comparison.disclosed(),
        guards: guards::lowered(&comparison),
        project_settings: project::changed_settings(&comparison),
        agents,
        files,
        restricted_files,
        settings,
    }
}

/// Each once.
fn sorted<'a>(names: impl IntoIterator<Item = &'a String>) -> Vec<String> {
    let names: BTreeSet<_> = names.into_iter().collect();
    names.into_iter().cloned().collect()
}
