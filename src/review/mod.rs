//! What a change does, and to whom: pure functions of the project before and after it.

mod agents;
mod budgets;
mod build;
mod causes;
mod files;
mod guards;
mod moves;
mod project;
pub mod render;
mod report;
mod side;
mod text_diff;
mod texts;

use std::collections::BTreeSet;

pub use build::Build;
pub use report::*;
use side::Sides;
pub use side::{Side, Snapshot};
pub use text_diff::{TextDiff, readable};

use crate::catalog::Audience;

/// Who reads the report, and which bundles it is about.
#[derive(Debug, Clone, Copy)]
pub struct Scope<'a> {
    /// `None` withholds nothing.
    pub audience: Option<&'a Audience>,
    /// `None` for the bundles of all environments.
    pub environment: Option<&'a str>,
}

impl Scope<'_> {
    pub const EVERYTHING: Self = Self {
        audience: None,
        environment: None,
    };
}

/// What the audience may not see on one side is withheld on both.
pub fn compare(before: Side<'_>, after: Snapshot<'_>, scope: Scope<'_>) -> Report {
    let mut sides = Sides::new(before, after, scope);
    // This comes first, since it finds the files that are withheld under another name.
    let (files, restricted_files) = files::changed(&mut sides);
    let agents = agents::changed_bundles(&sides);
    let (settings, withheld): (Vec<_>, Vec<_>) = (agents::changed_settings(&sides).into_iter())
        .partition(|changed| sides.shows(Kind::Instructions, &changed.agent));
    let restricted = agents.iter().filter(|bundle| bundle.restricted);
    let restricted = (restricted.map(|bundle| &bundle.agent))
        .chain(withheld.iter().map(|changed| &changed.agent));

    let visible = agents.iter().filter(|agent| !agent.restricted);
    let owners = (visible.flat_map(|agent| &agent.owners))
        .chain(files.iter().flat_map(|file| &file.owners))
        .chain(settings.iter().flat_map(|agent| &agent.owners));
    let environments = (agents.iter().flat_map(|agent| &agent.environments))
        .chain(settings.iter().flat_map(|agent| &agent.environments));
    Report {
        schema: Report::SCHEMA,
        environment: scope.environment.map(str::to_owned),
        base_errors: before.errors().count(),
        owners: sorted(owners),
        environments: sorted(environments),
        budgets: budgets::crossed(&sides),
        stale_translations: files::made_stale(&sides),
        restricted_agents: sorted(restricted).len(),
        disclosed: sides.disclosed(),
        guards: guards::lowered(&sides),
        project_settings: project::changed_settings(&sides),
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
