//! Chooses the bundles to test.

use std::collections::BTreeMap;

use foldhash::HashSet;

use crate::bundle::Bundle;
use crate::catalog::Variant;
use crate::deployment::Environment;
use crate::project::Project;

/// The bundles of one environment that are to be tested.
pub struct Suite<'a> {
    pub environment: Option<&'a str>,
    pub due: Vec<&'a Bundle>,
    /// All bundles of the environment, by agent.
    all: BTreeMap<&'a str, Vec<&'a Bundle>>,
}

impl<'a> Suite<'a> {
    /// What the sources give for `environment`, drafts too. Without one, that is what they give
    /// anywhere, each bundle once.
    pub fn of_sources(project: &'a Project, environment: Option<&str>) -> Vec<Self> {
        let suite = |it: &'a Environment| {
            Self::new(
                it,
                it.deployments
                    .iter()
                    .filter_map(|it| it.source.as_deref())
                    .collect(),
            )
        };
        let others = project.deployments.named().filter(|it| {
            environment.is_none() && project.deployments.overridden(it).next().is_some()
        });
        let mut suites = Vec::from_iter(
            [project.environment(environment)]
                .into_iter()
                .chain(others)
                .map(suite),
        );
        let mut seen = HashSet::default();
        for suite in suites.iter_mut().filter(|_| environment.is_none()) {
            suite.keep(|reached| seen.insert(Vec::from_iter(reached.iter().map(|it| it.digest()))));
        }
        suites
    }

    /// What `environment` ships.
    pub fn of_live(project: &'a Project, environment: &str) -> Self {
        let environment = project.environment(Some(environment));
        Self::new(environment, environment.live())
    }

    fn new(environment: &'a Environment, due: Vec<&'a Bundle>) -> Self {
        let mut all = BTreeMap::<_, Vec<_>>::new();
        due.iter()
            .for_each(|&bundle| all.entry(&*bundle.agent.id).or_default().push(bundle));
        Self {
            environment: environment.name.as_deref(),
            due,
            all,
        }
    }

    /// Keeps the bundles whose digests are not `known`, or that can hand a conversation to such a
    /// one.
    pub fn keep_changed(&mut self, known: &HashSet<&str>) {
        self.keep(|reached| {
            reached
                .iter()
                .any(|it| it.agent.is_published() && !known.contains(it.digest()))
                || !reached[0].agent.is_published()
        });
    }

    /// `is_due` is given each bundle, followed by all that it can hand a conversation to.
    pub fn keep(&mut self, mut is_due: impl FnMut(&[&'a Bundle]) -> bool) {
        self.due = self
            .due
            .iter()
            .copied()
            .filter(|bundle| is_due(&self.reached_from([*bundle])))
            .collect();
    }

    /// The bundles that the evals get to see.
    pub(super) fn needed(&self) -> Vec<&'a Bundle> {
        self.reached_from(
            self.due
                .iter()
                .copied()
                .filter(|it| !it.agent.evals.is_empty()),
        )
    }

    /// The bundles of the agent `id` in the variant that `bundle` is of, where it has that.
    fn in_variant_of(&self, bundle: &Bundle, id: &str) -> Option<&Vec<&'a Bundle>> {
        let name = &bundle.agent.variant.as_ref()?.name;
        let is_it = |it: &Variant| it.of == id && it.name == *name;
        self.all
            .values()
            .find(|own| own[0].agent.variant.as_ref().is_some_and(is_it))
    }

    fn reached_from(&self, first: impl IntoIterator<Item = &'a Bundle>) -> Vec<&'a Bundle> {
        let mut reached = Vec::from_iter(first);
        let mut seen = HashSet::from_iter(reached.iter().map(|it| (&it.agent.id, &it.language)));
        let mut next = 0;
        while let Some(&bundle) = reached.get(next) {
            let targets = bundle.agent.runtime.handoffs.iter().filter_map(|id| {
                self.in_variant_of(bundle, &id.value)
                    .or(self.all.get(&*id.value))
            });
            let targets = targets.filter_map(|own| {
                let language = own.first()?.agent.language_near(&bundle.language);
                own.iter().find(|it| it.language == *language).copied()
            });
            reached.extend(targets.filter(|it| seen.insert((&it.agent.id, &it.language))));
            next += 1;
        }
        reached
    }
}
