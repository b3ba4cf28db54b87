//! What a change does to tokens and prices.

use super::wording::Wording;
use crate::bundle::{Spend, totals};
use crate::review::{BundleChange, Change};
use crate::text::numbers::{dollars, grouped};

pub(super) const COLUMNS: [&str; 5] = [
    "Agent",
    "Language",
    "Prompt tokens",
    "Per 1,000 turns",
    "Why",
];
/// A smaller change to the tokens or the price of a turn is folded away in a comment.
const NOTABLE_SHARE: f64 = 0.1;

impl Wording<'_> {
    /// The cells under [`COLUMNS`].
    pub fn rows(&self) -> Vec<[String; 5]> {
        let row = |(agent, bundle): (String, &BundleChange)| {
            [
                agent,
                bundle.language.to_string(),
                tokens(bundle.tokens_before, bundle.tokens_after),
                price(bundle.price_before, bundle.price_after),
                self.why(bundle.change, &bundle.reasons),
            ]
        };
        self.bundles().into_iter().map(row).collect()
    }

    pub fn do_costs_matter(&self) -> bool {
        let moves = |before: Option<f64>, after: Option<f64>| {
            before
                .zip(after)
                .is_some_and(|(old, new)| (new - old).abs() > old * NOTABLE_SHARE)
        };
        let matters = |it: &BundleChange| {
            let spends = [
                (it.price_before, it.price_after),
                (it.month_before, it.month_after),
            ];
            moves(
                it.turn_before.map(|it| it.high as f64),
                it.turn_after.map(|it| it.high as f64),
            ) || spends
                .into_iter()
                .any(|(old, new)| moves(old.map(|it| it.uncached), new.map(|it| it.uncached)))
                || it.change == Change::Added && it.month_after.is_some()
        };
        !self.report.budgets.is_empty() || self.visible().chain(self.overridden()).any(matters)
    }

    pub fn months(&self) -> Vec<String> {
        let signed =
            |amount: f64| format!("{}{}", if amount < 0.0 { "" } else { "+" }, dollars(amount));
        let line = |who: String, change: Spend| {
            let cached = change
                .cached
                .map(|cached| format!(", or {} with caching", signed(cached)));
            format!(
                "{who}: {}{}",
                signed(change.uncached),
                cached.unwrap_or_default()
            )
        };
        let usual = self.visible().map(|it| (self.quote(&it.agent), it));
        let all = usual.chain(self.overridden().map(|it| (self.in_environment(it), it)));
        let mut agents = totals(all.filter_map(|(who, it)| Some((who, it.monthly_change()?))));
        agents.retain(|_, change| {
            change.uncached != 0.0 || change.cached.is_some_and(|it| it != 0.0)
        });
        let total = self
            .report
            .usd_per_month
            .filter(|total| agents.len() > 1 && agents.values().all(|it| it != total))
            .map(|total| line("In all".to_owned(), total));
        total
            .into_iter()
            .chain(
                agents
                    .into_iter()
                    .map(|(agent, change)| line(agent, change)),
            )
            .collect()
    }
}

fn tokens(before: Option<usize>, after: Option<usize>) -> String {
    let difference = before
        .zip(after)
        .filter(|(before, after)| before != after)
        .map(|(before, after)| {
            let sign = if after > before { '+' } else { '−' };
            format!(" ({sign}{})", grouped(before.abs_diff(after)))
        });
    from_to(before.map(grouped), after.map(grouped)) + &difference.unwrap_or_default()
}

fn price(before: Option<Spend>, after: Option<Spend>) -> String {
    let uncached = |price: Spend| dollars(price.uncached);
    from_to(before.map(uncached), after.map(uncached))
}

fn from_to(before: Option<String>, after: Option<String>) -> String {
    let [before, after] = [before, after].map(|value| value.unwrap_or_else(|| "–".to_owned()));
    if before == after {
        after
    } else {
        format!("{before} → {after}")
    }
}
