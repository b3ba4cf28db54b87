//! Works out what a proposal or a promotion would change.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use super::{Report, Scope, Side, Snapshot, compare};
use crate::catalog::{Audience, Catalog, Proposal};
use crate::deployment::{Deployments, Standing};
use crate::llm::Counter;
use crate::order::IntoMap;
use crate::release::Releases;

/// It holds the whole catalogue, but its reports hold only what its audience may see.
pub struct Reviewer {
    catalog: Arc<Catalog>,
    deployments: Arc<Deployments>,
    releases: Arc<Releases>,
    counter: Arc<Counter>,
    audience: Option<Audience>,
    promotions: BTreeMap<String, OnceLock<Report>>,
}

impl Reviewer {
    /// Without an `audience`, nothing is withheld.
    pub fn new(project: Snapshot<'_>, audience: Option<&Audience>) -> Self {
        let is_behind = |name: &&String| {
            project
                .deployments
                .get(Some(name))
                .deployments
                .iter()
                .any(|it| it.live.is_some() && !it.is_current())
        };
        Self {
            catalog: project.catalog.clone(),
            deployments: project.deployments.clone(),
            releases: project.releases.clone(),
            counter: project.counter.clone(),
            audience: audience.cloned(),
            promotions: project
                .releases
                .keys()
                .filter(is_behind)
                .map(|name| (name.clone(), OnceLock::new()))
                .into_map(),
        }
    }

    /// What `diff` would say once `proposal` is applied.
    pub fn review(&self, proposal: &Proposal) -> Report {
        let mut carriers = self.catalog.agents.clone();
        carriers.retain(|agent| {
            agent
                .with_overrides()
                .flat_map(|it| it.delivered())
                .any(|binding| Ok(binding.file) == proposal.file)
        });
        let applied = Arc::new(self.catalog.with_proposal(proposal));
        let [old, new] = [&self.catalog, &applied].map(|catalog| {
            Arc::new(Deployments::of(
                catalog,
                &carriers,
                &self.releases,
                &self.counter,
            ))
        });
        let (before, after) = (
            Snapshot {
                deployments: &old,
                ..self.project()
            },
            Snapshot {
                catalog: &applied,
                deployments: &new,
                ..self.project()
            },
        );
        compare(
            Side::Sources(before),
            Side::Sources(after),
            Scope {
                audience: self.audience.as_ref(),
                ..Scope::of(after)
            },
        )
    }

    /// Gives `None` where the agent does not run.
    pub fn standing(&self, agent: &str, environment: &str) -> Option<Standing> {
        self.deployments.get(Some(environment)).standing(agent)
    }

    /// What promoting every agent to a gated `environment` would change, if one is behind. It is
    /// worked out once.
    pub fn promotion(&self, environment: &str) -> Option<&Report> {
        let (name, known) = self.promotions.get_key_value(environment)?;
        if known.get().is_none() {
            // A thread that waits in a lock may be handed work that needs the same lock, so this is
            // done outside.
            let project = self.project();
            let scope = Scope {
                audience: self.audience.as_ref(),
                environment: Some(name),
                ..Scope::of(project)
            };
            let _ = known.set(compare(
                Side::Shipped(project),
                Side::Sources(project),
                scope,
            ));
        }
        known.get()
    }

    fn project(&self) -> Snapshot<'_> {
        Snapshot {
            catalog: &self.catalog,
            deployments: &self.deployments,
            releases: &self.releases,
            counter: &self.counter,
            diagnostics: &[],
        }
    }
}
