//! The budgets that a change crosses, in either direction.

use super::BudgetCrossing;
use super::comparison::{Comparison, Pair};
use super::shipped::Shipped;

/// Unchanged bundles count too: their budget may be what has moved.
pub(super) fn crossed<'a>(
    comparison: &Comparison<'a>,
    environments: &[&'a str],
) -> Vec<BudgetCrossing> {
    let mut all = crossed_in(comparison);
    let has_overrides = comparison
        .catalog_after()
        .agents
        .iter()
        .any(|it| !it.overrides.is_empty());
    for name in environments.iter().filter(|_| {
        has_overrides && comparison.scope.environment.is_none() && comparison.sources().is_some()
    }) {
        let mut own = crossed_in(&comparison.narrowed(comparison.before, comparison.after, name));
        own.retain(|it| {
            !all.iter().any(|known| {
                known.environment.is_none()
                    && (&known.agent, &known.language, known.over, known.budget)
                        == (&it.agent, &it.language, it.over, it.budget)
            })
        });
        all.extend(own.into_iter().map(|it| BudgetCrossing {
            environment: Some((*name).to_owned()),
            ..it
        }));
    }
    all
}

fn crossed_in(comparison: &Comparison) -> Vec<BudgetCrossing> {
    let crossing = |pair: &Pair| {
        let cost = &pair.after?.made()?.cost;
        // What was over its budget was never built.
        let was_over = comparison
            .sources()
            .and(pair.before)
            .and_then(Shipped::made)
            .is_some_and(|it| it.cost.is_over_budget());
        (cost.is_over_budget() != was_over).then(|| BudgetCrossing {
            environment: None,
            agent: pair.agent.to_owned(),
            language: pair.language.clone(),
            restricted: !comparison.shows_agent(pair),
            over: !was_over,
            budget: cost.budget,
            turn: cost.turn(),
        })
    };
    comparison.pairs.iter().filter_map(crossing).collect()
}
