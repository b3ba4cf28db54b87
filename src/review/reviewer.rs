//! Works out what a proposal or a promotion would change.

use std::sync::Arc;

use super::{Build, Report, Scope, Side, Snapshot, compare};
use crate::bundle::Bundle;
use crate::catalog::{Agent, Audience, Catalog, Proposal};
use crate::llm::Counter;
use crate::name::{apply, keywords};
use crate::release::Releases;

/// It holds the whole catalogue, but its reports hold only what its audience may see.
pub struct Reviewer {
    catalog: Arc<Catalog>,
    releases: Arc<Releases>,
    counter: Arc<Counter>,
    audience: Option<Audience>,
}

/// How an agent stands in one environment.
#[apply(keywords)]
pub enum Standing {
    /// The environment has no releases, so it gets every change.
    Follows,
    Current,
    Behind,
    Unreleased,
}

impl Reviewer {
    /// Without an `audience`, nothing is withheld.
    pub fn new(project: Snapshot<'_>, audience: Option<&Audience>) -> Self {
        Self {
            catalog: project.catalog.clone(),
            releases: project.releases.clone(),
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
        let [before, after] = [0, 1].map(|side| self.snapshot(&catalogs[side], &bundles[side]));
        compare(Side::Project(before), after, None, self.scope())
    }

    /// Gives `None` where the agent does not run.
    pub fn standing(&self, agent: &Arc<Agent>, environment: &str) -> Option<Standing> {
        let is_current = |release: &crate::release::Release| {
            release.is_current(&Bundle::all_uncounted(
                &self.catalog,
                &agent.in_environment(environment),
            ))
        };
        (agent.is_published() && agent.runs_in(environment)).then(|| {
            match self.releases.of(environment, &agent.id) {
                _ if !self.catalog.settings.has_releases(environment) => Standing::Follows,
                None => Standing::Unreleased,
                Some(release) if is_current(release) => Standing::Current,
                Some(_) => Standing::Behind,
            }
        })
    }

    /// Compares the agent's release with its sources.
    pub fn promotion(&self, agent: &Arc<Agent>, environment: &str) -> Report {
        let released = self
            .releases
            .of(environment, &agent.id)
            .into_iter()
            .flat_map(|it| it.shipped());
        let build = Build::of(&Vec::from_iter(released), &self.catalog.settings.formats);
        let bundles = Bundle::assemble_all(
            &self.catalog,
            &[agent.in_environment(environment)],
            &self.counter,
        )
        .into();
        compare(
            Side::Build(&build),
            self.snapshot(&self.catalog, &bundles),
            None,
            self.scope(),
        )
    }

    fn snapshot<'a>(
        &'a self,
        catalog: &'a Arc<Catalog>,
        bundles: &'a Arc<[Bundle]>,
    ) -> Snapshot<'a> {
        Snapshot {
            catalog,
            bundles,
            releases: &self.releases,
            counter: &self.counter,
            diagnostics: &[],
        }
    }

    fn scope(&self) -> Scope<'_> {
        Scope {
            audience: self.audience.as_ref(),
            ..Scope::default()
        }
    }
}
