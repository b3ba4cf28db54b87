//! The bundles that differ, and the agents' settings that are in no bundle.

use std::collections::BTreeMap;
use std::sync::Arc;

use rayon::prelude::*;

use super::rollout::{by_agent, differing};
use super::settings::Settings;
use super::side::{Comparison, Pair, Snapshot};
use super::{AgentSettings, BundleChange, Change, Kind, Rollout, causes, sorted};
use crate::bundle::{self, Bundle, Spend, totals};
use crate::catalog::{Agent, Eval, EvalTrigger};
use crate::llm::Counter;
use crate::release::{Shipped, Stored};
use crate::text::credentials;

/// A change to one of these shows as a changed bundle, which withholds the names of restricted files.
const TOLD_ELSEWHERE: [&str; 13] = [
    "handoffs",
    "instruction_files",
    "overrides",
    "source_sha",
    "suffix",
    "access",
    "context",
    "instructions",
    "knowledge",
    "languages",
    "model",
    "read_tool",
    "skills",
];

pub(super) fn changed_bundles(
    comparison: &Comparison,
    rollout: &[Rollout],
    counter: &Counter,
) -> Vec<BundleChange> {
    let named = sorted(comparison.environments(comparison.after));
    let changed: Vec<_> = comparison.changed().collect();
    changed
        .par_iter()
        .map(|pair| {
            let mut change = change(comparison, pair, &named, counter);
            // Such an agent is priced in each of its environments instead.
            if comparison.scope.has_rollout
                && comparison.catalog_before().is_some()
                && has_overrides(comparison, pair.agent)
            {
                (change.month_before, change.month_after) = (None, None);
            }
            let is_held_back = |it: &Rollout| {
                it.has_releases && it.on_merge.iter().all(|it| it.agent != pair.agent)
            };
            (change.environments).retain(|name| {
                !rollout
                    .iter()
                    .any(|it| it.environment == *name && is_held_back(it))
            });
            change
        })
        .collect()
}

/// Where one environment is compared, its overrides have been applied.
fn has_overrides(comparison: &Comparison, agent: &str) -> bool {
    let mut sides = comparison.agents(agent).into_iter().flatten();
    comparison.scope.environment.is_none() && sides.any(|it| !it.variants.is_empty())
}

/// What the sources give in each environment for the agents that have overrides, where that differs.
pub(super) fn overridden(
    comparison: &Comparison,
    before: Snapshot<'_>,
    after: Snapshot<'_>,
) -> Vec<BundleChange> {
    let mut changes = Vec::new();
    for name in sorted(
        [before, after]
            .iter()
            .flat_map(|side| comparison.environments(side.catalog)),
    ) {
        let made = [before, after].map(|side| {
            let agents = side
                .catalog
                .agents
                .iter()
                .filter(|it| has_overrides(comparison, &it.id));
            let agents: Vec<_> = agents.map(|agent| agent.in_environment(&name)).collect();
            Bundle::assemble_all(side.catalog, &agents, side.counter)
        });
        let [old, new] = made
            .each_ref()
            .map(|it| by_agent(bundle::published(it, Some(&name)).map(Shipped::Made)));
        changes.extend(
            differing(&old, &new)
                .into_iter()
                .map(|key @ (agent, language)| {
                    let pair = Pair {
                        agent,
                        language,
                        before: old.get(&key).copied(),
                        after: new.get(&key).copied(),
                    };
                    BundleChange {
                        environments: vec![name.clone()],
                        ..change(comparison, &pair, &[], after.counter)
                    }
                }),
        );
    }
    changes.sort_by(|a, b| a.agent.cmp(&b.agent));
    changes
}

/// Environments inherit an agent's turns, so it counts once: where its cost changes most.
pub(super) fn monthly_total<'a>(changes: impl Iterator<Item = &'a BundleChange>) -> Option<Spend> {
    let mut largest = BTreeMap::<_, Spend>::new();
    let months =
        changes.filter_map(|it| Some(((&it.agent, &it.environments), it.monthly_change()?)));
    for ((agent, _), change) in totals(months) {
        let most = largest.entry(agent).or_insert(change);
        if change.uncached.abs() > most.uncached.abs() {
            *most = change;
        }
    }
    Spend::total(largest.into_values())
}

fn masked(eval: &Eval) -> Eval {
    Eval {
        run: credentials::mask(&eval.run).into_owned(),
        ..eval.clone()
    }
}

/// `named` is every environment that an agent names.
fn change(
    comparison: &Comparison,
    pair: &Pair,
    named: &[String],
    counter: &Counter,
) -> BundleChange {
    let (before, after) = (pair.before, pair.after);
    let restricted = !comparison.shows(Kind::Instructions, pair.agent);
    let reasons = (before.zip(after).filter(|_| !restricted))
        .map(|(before, after)| causes::between(comparison, before, after));
    // A bundle goes to where its agent is, and leaves where it was.
    let environments = match (comparison.scope.environment, after.or(before)) {
        (Some(environment), _) => vec![environment.to_owned()],
        (None, Some(Shipped::Made(bundle))) if !bundle.agent.environments.is_empty() => {
            sorted(&bundle.agent.environments)
        }
        (None, _) => named.to_vec(),
    };
    let evals = after
        .and(comparison.agents(pair.agent)[1])
        .into_iter()
        .flat_map(|agent| &agent.evals);
    let [[price_before, month_before], [price_after, month_after]] =
        [before, after].map(|side| side.map_or([None; 2], |it| it.spend(comparison.after)));
    BundleChange {
        agent: pair.agent.to_owned(),
        language: pair.language.clone(),
        change: Change::of(&before, &after),
        restricted,
        path: after
            .or(before)
            .map(|it| it.path(Stored::JSON))
            .unwrap_or_default(),
        digest_before: before.map(|bundle| bundle.digest().to_owned()),
        digest_after: after.map(|bundle| bundle.digest().to_owned()),
        tokens_before: before.map(Shipped::prompt_tokens),
        tokens_after: after.map(Shipped::prompt_tokens),
        turn_before: before.map(Shipped::turn),
        turn_after: after.map(Shipped::turn),
        on_demand_before: before.and_then(|it| {
            it.on_demand(
                comparison.catalog_before().unwrap_or(comparison.after),
                counter,
            )
        }),
        on_demand_after: after.and_then(|it| it.on_demand(comparison.after, counter)),
        price_before,
        price_after,
        month_before,
        month_after,
        reasons: reasons.unwrap_or_default(),
        environments,
        owners: comparison.owners(Kind::Instructions, pair.agent),
        evals: evals.map(masked).collect(),
    }
}

/// Also of agents that the audience may not see.
pub(super) fn changed_settings(comparison: &Comparison) -> Vec<AgentSettings> {
    let catalogs = comparison
        .catalog_before()
        .into_iter()
        .chain([comparison.after]);
    let named = sorted(catalogs.flat_map(|catalog| comparison.environments(catalog)));
    let changed = |after: &Arc<Agent>| {
        let [before, _] = comparison.agents(&after.id);
        let before = before?;
        let settings = settings(before).changes_to(&settings(after));
        if settings.is_empty() {
            return None;
        }
        // Within one environment, or with a change of status, bundles are added or removed instead.
        let may_move =
            comparison.scope.environment.is_none() && before.is_published() && after.is_published();
        let moved = |name: &&String| may_move && before.runs_in(name) != after.runs_in(name);
        let environments = sorted(named.iter().filter(moved));
        let enters_all =
            may_move && after.environments.is_empty() && !before.environments.is_empty();
        let is_promoted = enters_all || environments.iter().any(|name| after.runs_in(name));
        let is_due = |eval: &&Eval| is_promoted && eval.when == EvalTrigger::Promotion;
        Some(AgentSettings {
            agent: after.id.clone(),
            owners: comparison.owners(Kind::Instructions, &after.id),
            settings,
            environments,
            evals: after.evals.iter().filter(is_due).map(masked).collect(),
        })
    };
    comparison.after.agents.iter().filter_map(changed).collect()
}

fn settings(agent: &Agent) -> Settings {
    let (mut own, mut overrides) = (agent.settings.clone(), BTreeMap::new());
    own.retain(|key, _| !TOLD_ELSEWHERE.contains(key));
    if agent.environments.is_empty() {
        own.insert("environments", "all".into());
    }
    // What an override does to the context shows in the rollout.
    for (environment, changes) in agent
        .settings
        .get("overrides")
        .and_then(|it| it.as_object())
        .into_iter()
        .flatten()
    {
        let changes = changes
            .as_object()
            .into_iter()
            .flatten()
            .filter(|(key, _)| *key != "context");
        overrides.extend(changes.map(|(key, value)| (format!("{key} in {environment}"), value)));
    }
    own.insert("checks", serde_json::json!(agent.levels));
    Settings::default()
        .and(&own)
        .and(&overrides)
        .and(&agent.access)
}
