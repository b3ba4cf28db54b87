//! What an agent costs: the figures, the stacked bar and the gauge.

use std::cmp::Reverse;

use serde::Serialize;

use crate::bundle::report::Announced;
use crate::bundle::{Cost, Part, PartKind, Spend, Summary};
use crate::catalog::Agent;
use crate::language::Language;
use crate::llm::{Encoding, Tokens};
use crate::order::Order;
use crate::site::context::{PageContext, Reference};

/// The largest files get a slice each, and the rest share one.
const FILES_IN_BAR: usize = 16;

#[derive(Hash, Serialize)]
pub struct CostData<'a> {
    /// The figures of the bundle that the page describes.
    shown: Summary,
    languages: Vec<(&'a Language, Summary)>,
    worst: Tokens,
    budget: Option<usize>,
    over_budget: bool,
    encoding: Encoding,
    tokenizer: &'a str,
    prices_date: &'a str,
    announced: Option<Announced>,
    /// The monthly cost of all the agent's languages together.
    month: Option<Spend>,
    turns_per_month: usize,
    slices: Vec<Slice<'a>>,
}

/// A slice stands for one item, or has the key of a string that says what it sums up.
#[derive(Default, Hash, Serialize)]
struct Slice<'a> {
    to: Option<Reference<'a>>,
    key: &'static str,
    parts: usize,
    tokens: Tokens,
}

impl<'a> CostData<'a> {
    pub fn of(page: &PageContext<'a>, agent: &'a Agent, cost: &'a Cost) -> Self {
        let costs = page.lens.bundles.costs(agent);
        Self {
            shown: cost.summary(),
            languages: costs.map(|(tag, cost)| (tag, cost.summary())).collect(),
            worst: cost.worst(),
            budget: cost.budget,
            over_budget: cost.is_over_budget(),
            encoding: cost.encoding,
            tokenizer: &cost.tokenizer,
            prices_date: &page.site.view.settings().models.date,
            announced: Announced::of(cost),
            month: page.lens.bundles.per_month(agent),
            turns_per_month: page
                .lens
                .bundles
                .costs(agent)
                .filter_map(|(_, it)| it.turns_per_month)
                .sum(),
            slices: slices(page, cost),
        }
    }
}

fn slices<'a>(page: &PageContext<'a>, cost: &Cost) -> Vec<Slice<'a>> {
    let view = &page.site.view;
    let is_file = |part: &&Part| matches!(part.kind, PartKind::File(_));
    let mut largest: Vec<_> = cost.every_turn.iter().filter(is_file).collect();
    largest.order_by_key(|part| Reverse(part.tokens.high));
    largest.truncate(FILES_IN_BAR);

    // Slices of one rank stay in the order of the prompt.
    let mut slices = Vec::<(u8, Slice)>::new();
    for &Part { kind, tokens } in &cost.every_turn {
        let (rank, key, to) = match kind {
            PartKind::Instructions => (0, "instructions", None),
            PartKind::File(id) => match view.file(id) {
                Some(file) if largest.iter().any(|part| part.kind == kind) => {
                    (0, "", Some(page.file_reference(file)))
                }
                Some(_) => (1, "count-more", None),
                None => (2, "count-restricted-files", None),
            },
            PartKind::Skill(id) => match view.skill(id) {
                Some(skill) => (0, "", Some(page.skill_reference(skill))),
                None => (0, "count-restricted-skills", None),
            },
            PartKind::SkillList => (3, "skill-list", None),
            PartKind::Repeats => (1, "repeats", None),
            PartKind::Exported | PartKind::ExportedRules => (1, "exported", None),
            PartKind::Framing => (3, "framing", None),
            PartKind::Suffix => (3, "suffix", None),
            PartKind::Messages => (3, "messages", None),
            PartKind::OutputSchema => (3, "output-schema", None),
            PartKind::Tools => (3, "tool-definitions", None),
            PartKind::Provider => (3, "provider-adds", None),
        };
        let is_shared = |(_, slice): &(u8, Slice)| to.is_none() && slice.key == key;
        let at = slices.iter().position(is_shared).unwrap_or(slices.len());
        if at == slices.len() {
            slices.push((
                rank,
                Slice {
                    to,
                    key,
                    ..Slice::default()
                },
            ));
        }
        slices[at].1.parts += 1;
        slices[at].1.tokens = slices[at].1.tokens + tokens;
    }
    slices.order_by_key(|(rank, _)| *rank);
    slices.into_iter().map(|(_, slice)| slice).collect()
}
