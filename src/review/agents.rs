//! The bundles that differ, and the agents' settings that are in no bundle.

use std::sync::Arc;

use rayon::prelude::*;

use super::settings::Settings;
use super::side::{Comparison, Pair, Shipped};
use super::{AgentSettings, BundleChange, Change, Kind, causes, sorted};
use crate::catalog::{Agent, Eval, EvalTrigger};
use crate::text::credentials;

/// A change to one of these shows as a changed bundle, which withholds the names of restricted files.
const TOLD_ELSEWHERE: [&str; 8] = [
    "access",
    "context",
    "instructions",
    "knowledge",
    "languages",
    "model",
    "read_tool",
    "skills",
];

pub(super) fn changed_bundles(comparison: &Comparison) -> Vec<BundleChange> {
    let named = sorted(comparison.environments(comparison.after));
    let changed: Vec<_> = comparison.changed().collect();
    changed
        .par_iter()
        .map(|pair| change(comparison, pair, &named))
        .collect()
}

fn masked(eval: &Eval) -> Eval {
    Eval {
        run: credentials::mask(&eval.run).into_owned(),
        ..eval.clone()
    }
}

/// `named` is every environment that an agent names.
fn change(comparison: &Comparison, pair: &Pair, named: &[String]) -> BundleChange {
    let (before, after) = (pair.before, pair.after.map(Shipped::Made));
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
    let evals = pair.after.iter().flat_map(|bundle| &bundle.agent.evals);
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
        on_demand_before: before.and_then(Shipped::on_demand),
        on_demand_after: after.and_then(Shipped::on_demand),
        price_before: before.and_then(|bundle| bundle.price(comparison.after)),
        price_after: after.and_then(|bundle| bundle.price(comparison.after)),
        month_before: before.and_then(|it| it.per_month(comparison.after, pair.after)),
        month_after: pair.after.and_then(|bundle| bundle.cost.per_month()),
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
    let mut own = agent.settings.clone();
    own.retain(|key, _| !TOLD_ELSEWHERE.contains(key));
    if agent.environments.is_empty() {
        own.insert("environments", "all".into());
    }
    own.insert("checks", serde_json::json!(agent.levels));
    Settings::default().and(&own).and(&agent.access)
}
