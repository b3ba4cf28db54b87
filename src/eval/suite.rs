//! Chooses the bundles to test.

use foldhash::HashSet;

use crate::bundle::{Bundle, Team};
use crate::deployment::Environment;
use crate::project::Project;

/// The bundles of one environment that are to be tested.
pub struct Suite<'a> {
    pub environment: Option<&'a str>,
    pub due: Vec<&'a Bundle>,
    pub team: Team<'a>,
    /// The bundles before the change. A saved question is put to those too, for a reviewer.
    pub earlier: Option<Team<'a>>,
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
        Self {
            environment: environment.name.as_deref(),
            team: Team::new(due.iter().copied()),
            earlier: None,
            due,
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
            .filter(|bundle| is_due(&self.team.reached_from(bundle)))
            .collect();
    }

    /// The bundles that the commands get to see.
    pub(super) fn needed(&self) -> Vec<&'a Bundle> {
        let has_command = |it: &&&Bundle| it.agent.evals.iter().any(|it| it.command().is_some());
        let reached = self
            .due
            .iter()
            .filter(has_command)
            .flat_map(|it| self.team.reached_from(it));
        let mut seen = HashSet::default();
        reached
            .filter(|it| seen.insert((&it.agent.id, &it.language)))
            .collect()
    }
}
