//! What a change does, and to whom: pure functions of the project before and after it.

mod agents;
mod breaks;
mod budgets;
mod build;
mod causes;
mod comparison;
mod edits;
mod files;
mod guards;
mod inline;
mod items;
mod moves;
mod project;
mod renames;
pub mod render;
mod report;
mod reviewer;
mod rollout;
mod settings;
mod shipped;
mod side;
mod texts;

pub use build::Build;
use comparison::Comparison;
pub use renames::renames;
pub use report::*;
pub use reviewer::Reviewer;
use shipped::Shipped;
pub use side::{Side, Snapshot};

use crate::bundle::Bundle;
use crate::catalog::{Audience, Catalog};
use crate::diagnostic::Diagnostic;
use crate::llm::Counter;
use crate::order::IntoSet;

/// The errors that keep a project from building, as one audience is told of them.
#[derive(Debug, Default)]
pub struct VisibleErrors {
    pub shown: Vec<Diagnostic>,
    pub withheld: usize,
}

/// Who reads the report, and which bundles it is about.
#[derive(Debug, Clone, Copy)]
pub struct Scope<'a> {
    /// `None` withholds nothing.
    pub audience: Option<&'a Audience>,
    /// `None` for the bundles of all environments.
    pub environment: Option<&'a str>,
    /// The environment of the second side, where that may be another one.
    pub other_environment: Option<&'a str>,
    /// The project as it is today. What it restricts is withheld, whichever two sides are
    /// compared.
    pub current: &'a Catalog,
    pub counter: &'a Counter,
}

impl<'a> Scope<'a> {
    /// All environments of `current`, with nothing withheld.
    pub fn of(current: Snapshot<'a>) -> Self {
        Self {
            audience: None,
            environment: None,
            other_environment: None,
            current: current.catalog,
            counter: current.counter,
        }
    }
}

/// What the audience may not see on one side is withheld on both.
pub fn compare<'a>(before: Side<'a>, after: Side<'a>, scope: Scope<'a>) -> Report {
    let mut comparison = Comparison::new(before, after, scope);
    // This comes first, since it finds the files that are withheld under another name.
    let (files, restricted_files) = files::changed(&mut comparison);
    let catalogs = [before, after].into_iter().filter_map(Side::catalog);
    let named = Vec::from_iter(
        catalogs
            .flat_map(|it| comparison.environments(it))
            .map(String::as_str)
            .into_set(),
    );
    let (rollout, overridden) = (
        rollout::of(&comparison, &named),
        agents::overridden(&comparison, &named),
    );
    let agents = agents::changed_bundles(&comparison, &rollout);
    let settings = agents::changed_settings(&comparison, &named).into_iter();
    let (settings, withheld): (Vec<_>, Vec<_>) =
        settings.partition(|changed| comparison.shows(Kind::Instructions, &changed.agent));
    let restricted = agents
        .iter()
        .filter(|bundle| bundle.restricted)
        .map(|bundle| &bundle.agent);
    let restricted = restricted.chain(withheld.iter().map(|changed| &changed.agent));

    let visible = agents
        .iter()
        .chain(&overridden)
        .filter(|agent| !agent.restricted);
    let promoted = rollout.iter().flat_map(|it| &it.promotions);
    let promoted =
        Vec::from_iter(promoted.flat_map(|it| comparison.owners(Kind::Instructions, &it.agent)));
    let owners = (visible.clone().flat_map(|agent| &agent.owners))
        .chain(
            files
                .iter()
                .chain(rollout.iter().flat_map(|it| &it.files))
                .flat_map(|file| &file.owners),
        )
        .chain(settings.iter().flat_map(|agent| &agent.owners))
        .chain(&promoted);
    let environments = (agents.iter().flat_map(|agent| &agent.environments))
        .chain(settings.iter().flat_map(|agent| &agent.environments))
        .filter(|_| rollout.is_empty())
        .chain(
            rollout
                .iter()
                .filter(|it| it.on_merge.len() + it.restricted_agents > 0)
                .map(|it| &it.environment),
        );

    Report {
        usd_per_month: agents::monthly_total(visible),
        schema: Report::SCHEMA,
        environment: scope.environment.map(str::to_owned),
        base_errors: before
            .errors()
            .filter(|_| matches!(before, Side::Sources(_)))
            .count(),
        owners: sorted(owners),
        environments: sorted(environments),
        budgets: budgets::crossed(&comparison, &named),
        stale_translations: files::made_stale(&comparison)
            .into_iter()
            .chain(inline::made_stale(&comparison))
            .collect(),
        uneven: inline::uneven(&comparison),
        restricted_agents: sorted(restricted).len(),
        disclosed: comparison.disclosed(),
        breaks: breaks::all(&comparison, rollout::shipped(&comparison, &rollout, &named)),
        guards: guards::lowered(&comparison, &rollout),
        project_settings: project::changed_settings(&comparison),
        rollout,
        agents,
        overridden,
        files,
        restricted_files,
        settings,
    }
}

/// For two projects, a function that tells why a bundle of the first differs from one of the
/// second. It withholds nothing.
pub fn reasons<'a>(
    before: Snapshot<'a>,
    after: Snapshot<'a>,
) -> impl Fn(&'a Bundle, &'a Bundle) -> Vec<Reason> {
    let comparison = Comparison::new(
        Side::Shipped(before),
        Side::Shipped(after),
        Scope::of(after),
    );
    move |old, new| {
        causes::between(
            &comparison,
            Shipped::Made(old, before.catalog),
            Shipped::Made(new, after.catalog),
        )
    }
}

/// Each once.
fn sorted<'a>(names: impl IntoIterator<Item = &'a String>) -> Vec<String> {
    let names = names.into_set();
    names.into_iter().cloned().collect()
}
