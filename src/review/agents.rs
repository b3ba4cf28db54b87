//! The bundles that differ, and the agents' settings that are in no bundle.

use std::sync::Arc;

use rayon::prelude::*;

use super::side::{Pair, Shipped, Sides};
use super::texts::access_settings;
use super::{AgentSettings, BundleChange, Change, Kind, SettingChange, causes, sorted};
use crate::catalog::{Agent, Eval, EvalTrigger};
use crate::credentials;
use crate::language::Localized;

pub(super) fn changed_bundles(sides: &Sides) -> Vec<BundleChange> {
    let named = sorted(sides.environments(sides.after));
    let changed: Vec<_> = sides.changed().collect();
    changed
        .par_iter()
        .map(|pair| change(sides, pair, &named))
        .collect()
}

fn masked(eval: &Eval) -> Eval {
    Eval {
        run: credentials::mask(&eval.run).into_owned(),
        ..eval.clone()
    }
}

/// `named` is every environment that an agent names.
fn change(sides: &Sides, pair: &Pair, named: &[String]) -> BundleChange {
    let (before, after) = (pair.before, pair.after.map(Shipped::Made));
    let restricted = !sides.shows(Kind::Instructions, pair.agent);
    let reasons = (before.zip(after).filter(|_| !restricted))
        .map(|(before, after)| causes::between(sides, before, after));
    // A bundle goes to where its agent is, and leaves where it was.
    let environments = match (sides.scope.environment, after.or(before)) {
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
        price_before: before.and_then(|bundle| bundle.price(sides.after)),
        price_after: after.and_then(|bundle| bundle.price(sides.after)),
        reasons: reasons.unwrap_or_default(),
        environments,
        owners: sides.owners(Kind::Instructions, pair.agent),
        evals: evals.map(masked).collect(),
    }
}

/// Also of agents that the audience may not see.
pub(super) fn changed_settings(sides: &Sides) -> Vec<AgentSettings> {
    let catalogs = sides.catalog_before().into_iter().chain([sides.after]);
    let named = sorted(catalogs.flat_map(|catalog| sides.environments(catalog)));
    let changed = |after: &Arc<Agent>| {
        let [before, _] = sides.agents(&after.id);
        let before = before?;
        let settings = SettingChange::between(&settings(before), &settings(after));
        if settings.is_empty() {
            return None;
        }
        // Within one environment, or with a change of status, bundles are added or removed instead.
        let may_move =
            sides.scope.environment.is_none() && before.is_published() && after.is_published();
        let moved = |name: &&String| may_move && before.runs_in(name) != after.runs_in(name);
        let environments = sorted(named.iter().filter(moved));
        let enters_all =
            may_move && after.environments.is_empty() && !before.environments.is_empty();
        let is_promoted = enters_all || environments.iter().any(|name| after.runs_in(name));
        let is_due = |eval: &&Eval| is_promoted && eval.when == EvalTrigger::Promotion;
        Some(AgentSettings {
            agent: after.id.clone(),
            owners: sides.owners(Kind::Instructions, &after.id),
            settings,
            environments,
            evals: after.evals.iter().filter(is_due).map(masked).collect(),
        })
    };
    sides.after.agents.iter().filter_map(changed).collect()
}

fn settings(agent: &Agent) -> Vec<(&'static str, String)> {
    let localized = |texts: &Localized| {
        texts
            .iter()
            .map(|(_, text)| text)
            .collect::<Vec<_>>()
            .join(" / ")
    };
    let evals = agent
        .evals
        .iter()
        .map(|Eval { name, run, when }| match when {
            EvalTrigger::Change => format!("{name}: {run}"),
            EvalTrigger::Promotion => format!("{name} (promotion): {run}"),
        });
    let status = if agent.is_published() {
        "published"
    } else {
        "draft"
    };
    let budget = agent.budget.as_ref().map(|budget| budget.value.to_string());
    let environments = match agent.environments.is_empty() {
        true => "all".to_owned(),
        false => agent.environments.join(", "),
    };
    let own = [
        ("name", localized(&agent.name)),
        ("description", localized(&agent.description)),
        ("status", status.to_owned()),
        ("budget", budget.unwrap_or_default()),
        ("environments", environments),
        super::texts::checks(&agent.levels),
        ("evals", evals.collect::<Vec<_>>().join("; ")),
    ];
    own.into_iter()
        .chain(access_settings(&agent.access))
        .collect()
}
