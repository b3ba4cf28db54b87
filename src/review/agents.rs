//! The bundles that differ, and the agents' settings that are in no bundle.

use foldhash::HashSet;
use std::collections::BTreeMap;
use std::sync::Arc;

use super::comparison::{Comparison, Pair};
use super::settings::Settings;
use super::shipped::Shipped;
use super::{AgentSettings, BundleChange, Change, Kind, Rollout, Side, causes, sorted};
use crate::bundle::{Spend, totals};
use crate::catalog::{Agent, Eval, EvalTrigger, Question, Test};
use crate::order::{IntoMap, Order};
use crate::parallel;
use crate::text::credentials;

/// A change to one of these shows as a changed bundle, which withholds the names of restricted
/// files.
const TOLD_ELSEWHERE: [&str; 16] = [
    "bases",
    "instruction_places",
    "messages",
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

pub(super) fn changed_bundles(comparison: &Comparison, rollout: &[Rollout]) -> Vec<BundleChange> {
    let named = sorted(comparison.environments(comparison.catalog_after()));
    let gated = rollout.iter().filter(|it| it.has_releases);
    let on_merge: BTreeMap<_, HashSet<_>> = gated
        .map(|it| {
            (
                &it.environment,
                it.on_merge.iter().map(|it| &*it.agent).collect(),
            )
        })
        .into_map();
    parallel::map(comparison.changed(), |pair| {
        let mut change = change(comparison, pair, &named);
        // Such an agent is priced in each of its environments instead.
        if has_overrides(comparison, pair.agent) {
            (change.month_before, change.month_after) = (None, None);
        }
        change.environments.retain(|name| {
            on_merge
                .get(name)
                .is_none_or(|agents| agents.contains(pair.agent))
        });
        change
    })
}

/// Where one environment is compared, its overrides have been applied.
fn has_overrides(comparison: &Comparison, agent: &str) -> bool {
    let sides = comparison
        .sources()
        .filter(|_| comparison.scope.environment.is_none());
    sides.is_some_and(|sides| {
        <[_; 2]>::from(sides)
            .iter()
            .filter_map(|side| side.agent(agent))
            .any(|it| !it.overrides.is_empty())
    })
}

/// What the sources give in each environment for the agents that have overrides, where that
/// differs.
pub(super) fn overridden<'a>(
    comparison: &Comparison<'a>,
    environments: &[&'a str],
) -> Vec<BundleChange> {
    let mut changes = Vec::new();
    for name in environments
        .iter()
        .filter(|_| matches!(comparison.before, Side::Sources(_)))
    {
        let there = comparison.narrowed(comparison.before, comparison.after, name);
        let pairs = there
            .pairs
            .iter()
            .filter(|pair| has_overrides(comparison, pair.agent) && pair.differs());
        changes.extend(pairs.map(|pair| change(&there, pair, &[])));
    }
    changes.order_by(|a, b| a.agent.cmp(&b.agent));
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

fn masked(eval: &Eval, is_restricted: bool) -> Eval {
    let test = match &eval.test {
        Test::Command { run } => Test::Command {
            run: credentials::mask(run).into_owned(),
        },
        // A question is text of its agent's manifest.
        Test::Question(_) if is_restricted => Test::Question(Box::default()),
        // What it expects may name or quote a restricted file.
        Test::Question(own) => Test::Question(Box::new(Question {
            ask: own.ask.clone(),
            ..Question::default()
        })),
    };
    Eval {
        test,
        ..eval.clone()
    }
}

/// `named` is every environment that an agent names.
fn change<'a>(comparison: &Comparison<'a>, pair: &Pair<'a>, named: &[String]) -> BundleChange {
    let (before, after, scope) = (pair.before, pair.after, comparison.scope);
    let restricted = !comparison.shows_agent(pair);
    let reasons = before
        .zip(after)
        .filter(|_| !restricted)
        .map(|(before, after)| causes::between(comparison, before, after));
    // A bundle goes to where its agent is, and leaves where it was.
    let environments = match (scope.environment, after.or(before).and_then(Shipped::made)) {
        (Some(environment), _) => vec![environment.to_owned()],
        (None, Some(bundle)) if !bundle.agent.environments.is_empty() => {
            sorted(&bundle.agent.environments)
        }
        (None, _) => named.to_vec(),
    };
    let agent = after.and(comparison.catalog_after().agent(pair.source()));
    let evals = agent
        .into_iter()
        .flat_map(|agent| &agent.in_environment(scope.environment).evals);
    let [old, new] = [before, after].map(|side| {
        side.map(|it| it.prices(comparison.catalog_after(), scope.environment))
            .unwrap_or_default()
    });
    BundleChange {
        agent: pair.agent.to_owned(),
        language: pair.language.clone(),
        change: Change::of(&before, &after),
        restricted,
        path: after.or(before).map(Shipped::path).unwrap_or_default(),
        digest_before: before.map(|bundle| bundle.digest().to_owned()),
        digest_after: after.map(|bundle| bundle.digest().to_owned()),
        tokens_before: before.map(Shipped::prompt_tokens),
        tokens_after: after.map(Shipped::prompt_tokens),
        turn_before: before.map(Shipped::turn),
        turn_after: after.map(Shipped::turn),
        on_demand_before: before.and_then(|it| it.on_demand(scope.counter)),
        on_demand_after: after.and_then(|it| it.on_demand(scope.counter)),
        price_before: old.per_1000_turns,
        price_after: new.per_1000_turns,
        month_before: old.per_month,
        month_after: new.per_month,
        reasons: reasons.unwrap_or_default(),
        environments,
        owners: comparison.owners(Kind::Instructions, pair.source()),
        evals: evals.map(|it| masked(it, restricted)).collect(),
    }
}

/// Also of agents that the audience may not see.
pub(super) fn changed_settings<'a>(
    comparison: &Comparison<'a>,
    named: &[&str],
) -> Vec<AgentSettings> {
    let changed = |after: &'a Arc<Agent>| {
        let before = comparison.agent_before(after)?;
        let settings = settings(before).changes_to(&settings(after));
        if settings.is_empty() {
            return None;
        }
        // Within one environment, or with a change of status, bundles are added or removed instead.
        let may_move =
            comparison.scope.environment.is_none() && before.is_published() && after.is_published();
        let moved = named
            .iter()
            .filter(|name| may_move && before.runs_in(name) != after.runs_in(name));
        let environments = Vec::from_iter(moved.map(|&name| name.to_owned()));
        let enters_all =
            may_move && after.environments.is_empty() && !before.environments.is_empty();
        let is_promoted = enters_all || environments.iter().any(|name| after.runs_in(name));
        let is_due = |eval: &&Eval| is_promoted && eval.when == EvalTrigger::Promotion;
        Some(AgentSettings {
            agent: after.id.clone(),
            owners: comparison.owners(Kind::Instructions, &after.id),
            settings,
            environments,
            evals: after
                .evals
                .iter()
                .filter(is_due)
                .map(|it| masked(it, false))
                .collect(),
        })
    };
    comparison
        .catalog_after()
        .agents
        .iter()
        .filter_map(changed)
        .collect()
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
