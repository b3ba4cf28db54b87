//! What each environment gets. Checks, costs, pages, reports and evals all read this one list, so
//! none of them has to remember overrides or releases.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::bundle::Bundle;
use crate::catalog::{Agent, Catalog};
use crate::language::Language;
use crate::llm::Counter;
use crate::name::{apply, keywords};
use crate::order::{IntoMap, IntoSet, Order};
use crate::parallel;
use crate::release::{Released, Releases};

/// An environment of one of these names is taken to be the one that users get.
const LIVE_NAMES: [&str; 3] = ["production", "prod", "live"];

/// An agent in one environment and language.
#[derive(Debug, Clone)]
pub struct Deployment {
    /// The agent as its manifest has it today, with the environment's overrides.
    pub agent: Arc<Agent>,
    pub language: Language,
    /// What the sources give. A language that only the release still has lacks it.
    pub source: Option<Arc<Bundle>>,
    /// What really ships. A draft lacks it, and so does what waits for its first promotion.
    pub live: Option<Arc<Bundle>>,
}

#[derive(Debug, Clone, Default)]
pub struct Environment {
    /// `None` stands for the manifests without their overrides, which a build without `--env`
    /// ships.
    pub name: Option<String>,
    /// It ships only what was promoted.
    pub is_gated: bool,
    /// Sorted by agent.
    pub deployments: Vec<Deployment>,
}

#[derive(Debug, Default)]
pub struct Deployments {
    unnamed: Environment,
    named: BTreeMap<String, Environment>,
    /// Stands in for an environment that only another revision names.
    unknown: Environment,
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

impl Deployments {
    /// Those of `agents`, which are sorted by id. Environments without overrides share an agent's
    /// bundles.
    pub fn of(
        catalog: &Catalog,
        agents: &[Arc<Agent>],
        releases: &Releases,
        counter: &Counter,
    ) -> Self {
        let from_sources = |agent: &Arc<Agent>| {
            let deployment = |language: &Language| {
                let source = Arc::new(Bundle::assemble(catalog, agent, language, counter));
                Deployment {
                    agent: agent.clone(),
                    language: language.clone(),
                    live: agent.is_published().then(|| source.clone()),
                    source: Some(source),
                }
            };
            Vec::from_iter(agent.languages.iter().map(deployment))
        };
        let unnamed = Environment {
            deployments: parallel::flat_map(agents.iter(), from_sources),
            ..Environment::default()
        };
        let environment = |name: &str| {
            let released = releases.get(name);
            let running = agents.iter().filter(|agent| agent.runs_in(name));
            let deployments = parallel::flat_map(running, |agent| {
                let own = agent
                    .overrides
                    .get(name)
                    .map_or_else(|| unnamed.of(&agent.id).to_vec(), from_sources);
                match released {
                    Some(released) => gated(own, released, catalog, counter),
                    None => own,
                }
            });
            Environment {
                name: Some(name.to_owned()),
                is_gated: released.is_some(),
                deployments,
            }
        };
        let named = catalog
            .environments()
            .into_iter()
            .map(|name| (name.clone(), environment(name)));
        Self {
            named: named.into_map(),
            unknown: environment(""),
            unnamed,
        }
    }

    /// Those of `agents` after an edit of their texts. No such edit changes a release, so what ships
    /// need not be put together again.
    pub fn after_edit(&self, catalog: &Catalog, agents: &[Arc<Agent>], counter: &Counter) -> Self {
        let mut after = Self::of(catalog, agents, &Releases::default(), counter);
        for (name, environment) in &mut after.named {
            let earlier = self.get(Some(name));
            if earlier.is_gated {
                let deployments = environment.agents().flat_map(|own| {
                    let live = earlier.of(&own[0].agent.id).iter();
                    shipping(own.to_vec(), live.filter_map(|it| it.live.clone()))
                });
                (environment.deployments, environment.is_gated) = (deployments.collect(), true);
            }
        }
        after
    }

    /// Those of the agents that `other` has.
    pub fn narrowed_to(&self, other: &Self) -> Self {
        let narrowed = |it: &Environment| Environment {
            name: it.name.clone(),
            is_gated: it.is_gated,
            deployments: other
                .unnamed
                .agents()
                .flat_map(|own| it.of(&own[0].agent.id))
                .cloned()
                .collect(),
        };
        Self {
            unnamed: narrowed(&self.unnamed),
            named: self
                .named
                .iter()
                .map(|(name, it)| (name.clone(), narrowed(it)))
                .into_map(),
            unknown: narrowed(&self.unknown),
        }
    }

    pub fn get(&self, environment: Option<&str>) -> &Environment {
        environment.map_or(&self.unnamed, |name| {
            self.named.get(name).unwrap_or(&self.unknown)
        })
    }

    pub fn named(&self) -> impl Iterator<Item = &Environment> + Clone {
        self.named.values()
    }

    /// The unnamed environment, and then the others by name.
    pub fn all(&self) -> impl Iterator<Item = &Environment> + Clone {
        [&self.unnamed].into_iter().chain(self.named())
    }

    /// The deployments in `environment` that an agent's overrides set apart from the unnamed one's,
    /// agent by agent.
    pub fn overridden<'a>(
        &'a self,
        environment: &'a Environment,
    ) -> impl Iterator<Item = &'a [Deployment]> {
        environment.agents().filter(|own| {
            self.unnamed
                .of(&own[0].agent.id)
                .first()
                .is_some_and(|plain| !Arc::ptr_eq(&plain.agent, &own[0].agent))
        })
    }

    /// Each bundle that the sources give anywhere, drafts too, with the first environment that gets
    /// it.
    pub fn distinct_sources(&self) -> impl Iterator<Item = (Option<&str>, &Arc<Bundle>)> {
        let overridden = self.named().flat_map(|it| {
            self.overridden(it)
                .flatten()
                .map(|own| (it.name.as_deref(), own))
        });
        let all = self
            .unnamed
            .deployments
            .iter()
            .map(|own| (None, own))
            .chain(overridden);
        all.filter_map(|(name, own)| Some((name, own.source.as_ref()?)))
    }
}

impl Environment {
    /// The lower this is, the likelier it is the environment that users get.
    pub fn distance_from_users(&self) -> impl Ord + use<> {
        let name = self.name.as_deref();
        (
            !name.is_some_and(|it| LIVE_NAMES.contains(&it)),
            !self.is_gated,
            name.is_some(),
        )
    }

    /// The deployments of the agent with this id.
    pub fn of(&self, agent: &str) -> &[Deployment] {
        let rest =
            &self.deployments[self.deployments.partition_point(|it| *it.agent.id < *agent)..];
        &rest[..rest.partition_point(|it| it.agent.id == agent)]
    }

    /// The deployments of each agent in turn. No slice is empty.
    pub fn agents(&self) -> impl Iterator<Item = &[Deployment]> {
        self.deployments.chunk_by(|a, b| a.agent.id == b.agent.id)
    }

    /// What it ships, in the order of `index.json`.
    pub fn live(&self) -> Vec<&Bundle> {
        let mut live: Vec<_> = self
            .deployments
            .iter()
            .filter_map(|it| it.live.as_deref())
            .collect();
        if self.is_gated {
            live.order_by_key(|it| (it.shipped_id(), &it.language));
        }
        live
    }

    /// What the sources give for its published agents.
    pub fn sources(&self) -> impl Iterator<Item = &Bundle> {
        let published = self.deployments.iter().filter(|it| it.agent.is_published());
        published.filter_map(|it| it.source.as_deref())
    }

    /// Gives `None` for a draft, and for an agent that does not run here.
    pub fn standing(&self, agent: &str) -> Option<Standing> {
        let own = self.of(agent);
        own.first().filter(|it| it.agent.is_published())?;
        Some(match () {
            () if !self.is_gated => Standing::Follows,
            () if own.iter().all(|it| it.live.is_none()) => Standing::Unreleased,
            () if own.iter().all(Deployment::is_current) => Standing::Current,
            () => Standing::Behind,
        })
    }
}

impl Deployment {
    /// What ships, or else what would.
    pub fn live_or_source(&self) -> Option<&Bundle> {
        self.live.as_deref().or(self.source.as_deref())
    }

    /// Whether what ships is what the sources give.
    pub fn is_current(&self) -> bool {
        self.source
            .as_ref()
            .zip(self.live.as_ref())
            .is_some_and(|(source, live)| {
                Arc::ptr_eq(source, live) || source.digest() == live.digest()
            })
    }
}

/// The deployments of one agent, with its release as what ships.
fn gated(
    own: Vec<Deployment>,
    released: &Released,
    catalog: &Catalog,
    counter: &Counter,
) -> Vec<Deployment> {
    let agent = own[0].agent.clone();
    let Some(release) = released.of(&agent.id).filter(|_| agent.is_published()) else {
        return shipping(own, []);
    };
    let sources = own.iter().filter_map(|it| it.source.as_deref());
    let live: Vec<_> = if sources.clone().map(Bundle::digest).into_set() == release.digests() {
        // The sources describe a release that is current, and are counted already.
        let describe = |(language, frozen): (&Language, _)| {
            let mut bundle = sources.clone().find(|it| it.language == *language)?.clone();
            bundle.frozen = Some(frozen);
            Some(bundle)
        };
        release.frozen().filter_map(describe).collect()
    } else {
        release.thawed(released, &agent, catalog, counter)
    };
    shipping(own, live.into_iter().map(Arc::new))
}

/// The deployments of one agent, with just the bundles `live` as what ships.
fn shipping(
    mut own: Vec<Deployment>,
    live: impl IntoIterator<Item = Arc<Bundle>>,
) -> Vec<Deployment> {
    let agent = own[0].agent.clone();
    own.iter_mut().for_each(|it| it.live = None);
    for bundle in live {
        match own.iter_mut().find(|it| it.language == bundle.language) {
            Some(deployment) => deployment.live = Some(bundle),
            None => own.push(Deployment {
                agent: agent.clone(),
                language: bundle.language.clone(),
                source: None,
                live: Some(bundle),
            }),
        }
    }
    own
}
