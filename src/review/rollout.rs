//! Tells what reaches each environment on merge from what waits there for a promotion.

use std::collections::{BTreeMap, BTreeSet};

use super::side::{Comparison, Snapshot};
use super::{Change, Kind, Rollout, Shipment, causes, sorted};
use crate::bundle::Bundle;
use crate::language::Language;
use crate::release::Shipped;

pub(super) type ByAgent<'a> = BTreeMap<(&'a str, &'a Language), Shipped<'a>>;

/// It is empty for a project in which every environment simply gets the same bundles.
pub(super) fn of(
    comparison: &Comparison,
    before: Snapshot<'_>,
    after: Snapshot<'_>,
) -> Vec<Rollout> {
    let differs = |side: &Snapshot<'_>| {
        side.catalog.settings.released().next().is_some()
            || side.catalog.agents.iter().any(|it| !it.variants.is_empty())
    };
    let sides = [before, after];
    if !sides.iter().any(differs) {
        return Vec::new();
    }
    let named = sides
        .iter()
        .flat_map(|side| comparison.environments(side.catalog));
    let mut environments = sorted(named);
    environments.retain(|name| comparison.scope.environment.is_none_or(|only| only == name));
    environments
        .into_iter()
        .map(|name| one(comparison, sides, name))
        .collect()
}

fn one(comparison: &Comparison, sides: [Snapshot<'_>; 2], environment: String) -> Rollout {
    let name = Some(&*environment);
    let made = sides.map(|side| {
        let agents = side.catalog.agents.iter();
        Vec::from_iter(agents.flat_map(|agent| {
            Bundle::all_uncounted(side.catalog, &agent.in_environment(&environment))
        }))
    });
    let [old, new] = [0, 1].map(|at| {
        by_agent(
            sides[at]
                .releases
                .shipped(sides[at].catalog, &made[at], name),
        )
    });
    let [old_source, new_source] =
        [0, 1].map(|at| by_agent(crate::bundle::published(&made[at], name).map(Shipped::Made)));
    let shows = |agent: &str| comparison.shows(Kind::Instructions, agent);
    let mut restricted = BTreeSet::new();
    let mut on_merge = Vec::new();
    for key @ (agent, language) in differing(&old, &new) {
        let (before, after) = (old.get(&key).copied(), new.get(&key).copied());
        if !comparison.shows_in([before, after], Kind::Instructions, agent) {
            restricted.insert(agent);
            continue;
        }
        on_merge.push(Shipment {
            agent: agent.to_owned(),
            language: language.clone(),
            change: Change::of(&before, &after),
            reasons: before
                .zip(after)
                .map(|(old, new)| causes::between(comparison, old, new))
                .unwrap_or_default(),
        });
    }
    let (edited, behind) = (
        differing(&old_source, &new_source),
        differing(&new, &new_source),
    );
    let waiting = edited
        .intersection(&behind)
        .map(|(agent, _)| *agent)
        .filter(|agent| shows(agent));
    Rollout {
        has_releases: sides[1].catalog.settings.has_releases(&environment),
        waiting: BTreeSet::from_iter(waiting)
            .into_iter()
            .map(str::to_owned)
            .collect(),
        restricted_agents: restricted.len(),
        on_merge,
        environment: environment.clone(),
    }
}

pub(super) fn by_agent<'a>(bundles: impl IntoIterator<Item = Shipped<'a>>) -> ByAgent<'a> {
    bundles
        .into_iter()
        .map(|it| ((it.agent(), it.language()), it))
        .collect()
}

pub(super) fn differing<'a>(
    old: &ByAgent<'a>,
    new: &ByAgent<'a>,
) -> BTreeSet<(&'a str, &'a Language)> {
    let digest = |side: &ByAgent<'a>, key| side.get(key).map(|it| it.digest());
    old.keys()
        .chain(new.keys())
        .filter(|key| digest(old, key) != digest(new, key))
        .copied()
        .collect()
}
