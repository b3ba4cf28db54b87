//! Tells what reaches each environment on merge from what waits there for a promotion.

use super::comparison::Comparison;
use super::{Change, Promotion, Rollout, Shipment, Side, Snapshot, causes, files};
use crate::files::git;
use crate::order::IntoSet;

/// It is empty for a project in which every environment simply gets the same bundles.
pub(super) fn of<'a>(comparison: &Comparison<'a>, environments: &[&'a str]) -> Vec<Rollout> {
    let (before, after) = match (comparison.before, comparison.after) {
        (Side::Sources(before), Side::Sources(after))
        | (Side::Shipped(before), Side::Shipped(after)) => (before, after),
        _ => return Vec::new(),
    };
    let differs = |side: Snapshot<'_>| {
        side.catalog.settings.released().next().is_some()
            || side
                .catalog
                .agents
                .iter()
                .any(|it| !it.overrides.is_empty())
    };
    let is_wanted = |name: &&&str| {
        (differs(before) || differs(after))
            && comparison
                .scope
                .environment
                .is_none_or(|only| only == **name)
    };
    environments
        .iter()
        .filter(is_wanted)
        .map(|name| one(comparison, before, after, name))
        .collect()
}

fn one<'a>(
    comparison: &Comparison<'a>,
    before: Snapshot<'a>,
    after: Snapshot<'a>,
    name: &'a str,
) -> Rollout {
    let environment = after.deployments.get(Some(name));
    let mut live = comparison.narrowed(Side::Shipped(before), Side::Shipped(after), name);
    let (files, restricted_files) = if environment.is_gated {
        files::changed(&mut live)
    } else {
        Default::default()
    };
    let (shown, withheld): (Vec<_>, Vec<_>) =
        live.changed().partition(|pair| live.shows_agent(pair));
    let on_merge = shown.iter().map(|pair| Shipment {
        agent: pair.agent.to_owned(),
        language: pair.language.clone(),
        change: Change::of(&pair.before, &pair.after),
        reasons: pair
            .before
            .zip(pair.after)
            .map(|(old, new)| causes::between(&live, old, new))
            .unwrap_or_default(),
    });
    let promoted = shown
        .iter()
        .filter(|pair| pair.after.is_some())
        .map(|pair| pair.source())
        .into_set();
    let promotions = promoted.into_iter().filter_map(|id| {
        let record = &after.releases.get(name)?.of(id)?.record;
        let earlier = before.releases.get(name).and_then(|it| it.of(id));
        let is_new = earlier.is_none_or(|it| it.record != *record);
        is_new.then(|| Promotion {
            agent: id.to_owned(),
            commit: record
                .commit
                .as_deref()
                .map(|commit| git::short(commit).to_owned()),
            uncommitted: record.uncommitted,
            is_rollback: earlier
                .is_some_and(|it| !record.rolled_back.is_subset(&it.record.rolled_back)),
            evals: record.evals.clone(),
        })
    });
    let sources = comparison.narrowed(Side::Sources(before), Side::Sources(after), name);
    let is_behind = |id: &&str| {
        environment.is_gated
            && environment
                .of(id)
                .iter()
                .any(|it| it.agent.is_published() && !it.is_current())
    };
    let waiting = sources
        .changed()
        .filter(|pair| sources.shows_agent(pair))
        .map(|pair| pair.agent)
        .filter(is_behind);
    Rollout {
        environment: name.to_owned(),
        has_releases: environment.is_gated,
        on_merge: on_merge.collect(),
        files,
        promotions: promotions.collect(),
        waiting: waiting.into_set().into_iter().map(str::to_owned).collect(),
        restricted_agents: withheld.iter().map(|pair| pair.agent).into_set().len(),
        restricted_files,
    }
}

/// A comparison of what each environment ships, for those in which that changes.
pub(super) fn shipped<'a>(
    comparison: &Comparison<'a>,
    rollout: &[Rollout],
    environments: &[&'a str],
) -> impl Iterator<Item = (&'a str, Comparison<'a>)> {
    let changes = |name: &str| {
        rollout
            .iter()
            .any(|it| it.environment == name && !it.on_merge.is_empty())
    };
    environments
        .iter()
        .filter(move |name| changes(name))
        .filter_map(|&name| {
            let (Side::Sources(before), Side::Sources(after)) =
                (comparison.before, comparison.after)
            else {
                return None;
            };
            Some((
                name,
                comparison.narrowed(Side::Shipped(before), Side::Shipped(after), name),
            ))
        })
}
