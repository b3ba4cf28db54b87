//! Whom a change reaches, and what that costs.

use std::collections::BTreeSet;

use serde::Serialize;

use super::diff::Diff;
use crate::bundle::Spend;
use crate::language::Language;
use crate::llm::Tokens;
use crate::order::{IntoSet, Order};
use crate::review::{BundleChange, Reason, Report};
use crate::site::context::{PageContext, Reference};

const BUNDLES_SHOWN: usize = 30;

#[derive(Hash, Serialize)]
pub struct Impact<'a> {
    diffs: Vec<(&'a str, Diff<'a>)>,
    agents_reached: usize,
    restricted_agents: usize,
    /// The translations into these languages would go stale.
    stale: BTreeSet<&'a Language>,
    impact: Vec<Change<'a>>,
    more_impact: usize,
    /// All agents together cost this much more a month, or less.
    month: Option<Spend>,
    /// The change ships in these environments on merge.
    on_merge: &'a [String],
    /// It reaches these only with a promotion.
    waiting: Vec<&'a str>,
}

#[derive(Hash, Serialize)]
struct Change<'a> {
    agent: Reference<'a>,
    language: &'a Language,
    environments: &'a [String],
    /// Each of these two has the count before, and the count after.
    every_turn: [Option<Tokens>; 2],
    on_demand: [Option<Tokens>; 2],
    /// For 1,000 turns, before and after.
    price: [Option<Spend>; 2],
    /// The bundle would get the file in this other language.
    falls_back_to: Option<&'a Language>,
    over_budget: bool,
}

impl<'a> Impact<'a> {
    pub fn of(page: &PageContext<'a>, report: &'a Report) -> Self {
        // An override may be all that binds the file.
        let usual = foldhash::HashSet::from_iter(report.agents.iter().map(|it| &it.digest_after));
        let overridden = report
            .overridden
            .iter()
            .filter(|it| !usual.contains(&it.digest_after));
        let mut bundles = Vec::from_iter(
            report
                .agents
                .iter()
                .chain(overridden)
                .filter(|bundle| !bundle.restricted),
        );
        bundles.order_by_key(|it| &it.agent);
        let source = page.site.view.settings().source_language();
        let (originals, translations): (Vec<_>, Vec<_>) = report
            .files
            .iter()
            .partition(|it| it.language.as_ref().is_none_or(|it| it == source));
        Self {
            diffs: Diff::of_each(originals.into_iter().chain(translations)),
            agents_reached: bundles.chunk_by(|a, b| a.agent == b.agent).count(),
            restricted_agents: report.restricted_agents,
            stale: report
                .stale_translations
                .iter()
                .map(|stale| &stale.language)
                .into_set(),
            impact: bundles
                .iter()
                .take(BUNDLES_SHOWN)
                .filter_map(|bundle| change(page, report, bundle))
                .collect(),
            more_impact: bundles.len().saturating_sub(BUNDLES_SHOWN),
            month: report.usd_per_month,
            on_merge: &report.environments,
            waiting: report
                .rollout
                .iter()
                .filter(|it| !it.waiting.is_empty())
                .map(|it| &*it.environment)
                .collect(),
        }
    }
}

fn change<'a>(
    page: &PageContext<'a>,
    report: &Report,
    bundle: &'a BundleChange,
) -> Option<Change<'a>> {
    let agent = page.site.view.agent(&bundle.agent)?;
    Some(Change {
        agent: page.agent_reference(agent),
        language: &bundle.language,
        environments: if report.agents.iter().any(|it| std::ptr::eq(it, bundle)) {
            &agent.environments
        } else {
            &bundle.environments
        },
        every_turn: [bundle.turn_before, bundle.turn_after],
        on_demand: [bundle.on_demand_before, bundle.on_demand_after],
        price: [bundle.price_before, bundle.price_after],
        falls_back_to: bundle.reasons.iter().find_map(|reason| match reason {
            Reason::Language { after, .. } => Some(after),
            _ => None,
        }),
        over_budget: report
            .budgets
            .iter()
            .any(|it| it.over && it.agent == bundle.agent && it.language == bundle.language),
    })
}
