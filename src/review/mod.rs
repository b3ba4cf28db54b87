//! What a change does, and to whom: pure functions of the project before and after it.

mod agents;
mod budgets;
mod build;
mod causes;
mod files;
mod guards;
mod inline;
mod items;
mod moves;
mod project;
pub mod render;
mod report;
mod reviewer;
mod rollout;
mod settings;
mod side;
mod texts;

use std::collections::BTreeSet;

pub use build::Build;
pub use report::*;
pub use reviewer::{Reviewer, Standing};
use side::Comparison;
pub use side::{Side, Snapshot};

use crate::catalog::{Audience, Catalog};
use crate::diagnostic::{Code, Diagnostic};
use crate::release::Shipped;

/// The errors that keep a project from building, as one audience is told of them.
#[derive(Debug, Default)]
pub struct VisibleErrors {
    pub shown: Vec<Diagnostic>,
    pub withheld: usize,
}

/// Who reads the report, and which bundles it is about.
#[derive(Debug, Clone, Copy, Default)]
pub struct Scope<'a> {
    /// `None` withholds nothing.
    pub audience: Option<&'a Audience>,
    /// `None` for the bundles of all environments.
    pub environment: Option<&'a str>,
    /// The report says what the change does in each environment.
    pub has_rollout: bool,
    /// Where neither side is the project as it is today, what that restricts is withheld too.
    pub current: Option<&'a Catalog>,
}

/// What the audience may not see on one side is withheld on both.
/// With `finished`, those bundles take the place of the ones that `after` makes.
pub fn compare(
    before: Side<'_>,
    after: Snapshot<'_>,
    finished: Option<&Build>,
    scope: Scope<'_>,
) -> Report {
    let bundles = match finished {
        Some(build) => build.shipped().collect(),
        None => crate::bundle::published(after.bundles, scope.environment)
            .map(Shipped::Made)
            .collect(),
    };
    let mut comparison = Comparison::new(before, after.catalog, bundles, scope);
    comparison.finished = finished;
    // A second side that did not build may lack the very settings that restricted something.
    comparison.is_after_unreliable = scope.current.is_some()
        && Side::Project(after)
            .errors()
            .any(|it| it.code != Code::OverBudget);
    // This comes first, since it finds the files that are withheld under another name.
    let (files, restricted_files) = files::changed(&mut comparison);
    let (rollout, overridden) = match before {
        Side::Project(before) if scope.has_rollout => (
            rollout::of(&comparison, before, after),
            agents::overridden(&comparison, before, after),
        ),
        _ => Default::default(),
    };
    let agents = agents::changed_bundles(&comparison, &rollout, after.counter);
    let (settings, withheld): (Vec<_>, Vec<_>) = (agents::changed_settings(&comparison)
        .into_iter())
    .partition(|changed| comparison.shows(Kind::Instructions, &changed.agent));
    let restricted = agents.iter().filter(|bundle| bundle.restricted);
    let restricted = (restricted.map(|bundle| &bundle.agent))
        .chain(withheld.iter().map(|changed| &changed.agent));

    let visible = agents
        .iter()
        .chain(&overridden)
        .filter(|agent| !agent.restricted);
    let owners = (visible.clone().flat_map(|agent| &agent.owners))
        .chain(files.iter().flat_map(|file| &file.owners))
        .chain(settings.iter().flat_map(|agent| &agent.owners));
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
        base_errors: before.errors().count(),
        owners: sorted(owners),
        environments: sorted(environments),
        budgets: budgets::crossed(&comparison),
        stale_translations: files::made_stale(&comparison)
            .into_iter()
            .chain(inline::made_stale(&comparison))
            .collect(),
        uneven: inline::uneven(&comparison),
        restricted_agents: sorted(restricted).len(),
        disclosed: comparison.disclosed(),
        guards: guards::lowered(&comparison),
        project_settings: project::changed_settings(&comparison),
        rollout,
        agents,
        overridden,
        files,
        restricted_files,
        settings,
    }
}

/// Why one agent's bundles differ. `catalog` is that of the second, and nothing is withheld.
pub fn reasons(catalog: &Catalog, before: Shipped<'_>, after: Shipped<'_>) -> Vec<Reason> {
    causes::between(
        &Comparison::new(Side::Nothing, catalog, Vec::new(), Scope::default()),
        before,
        after,
    )
}

/// Each once.
fn sorted<'a>(names: impl IntoIterator<Item = &'a String>) -> Vec<String> {
    let names: BTreeSet<_> = names.into_iter().collect();
    names.into_iter().cloned().collect()
}
