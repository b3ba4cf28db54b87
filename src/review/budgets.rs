//! The budgets that a change crosses, in either direction.

use super::side::{Comparison, Pair};
use super::{BudgetCrossing, Kind};
use crate::release::Shipped;

/// Unchanged bundles count too: their budget may be what has moved.
pub(super) fn crossed(comparison: &Comparison) -> Vec<BudgetCrossing> {
    let crossing = |pair: &Pair| {
        let Shipped::Made(crate::bundle::Bundle { cost, .. }) = pair.after? else {
            return None;
        };
        let is_over = |shipped: Shipped| match shipped {
            Shipped::Made(bundle) => {
                (bundle.cost.budget).is_some_and(|budget| shipped.turn().high > budget)
            }
            Shipped::Stored(_) => false,
        };
        let over = is_over(pair.after?);
        // What was over its budget was never built.
        let was_over = comparison
            .catalog_before()
            .and(pair.before)
            .is_some_and(is_over);
        (over != was_over).then(|| BudgetCrossing {
            agent: pair.agent.to_owned(),
            language: pair.language.clone(),
            restricted: !comparison.shows(Kind::Instructions, pair.agent),
            over,
            budget: cost.budget,
            turn: cost.turn(),
        })
    };
    comparison.pairs.iter().filter_map(crossing).collect()
}
