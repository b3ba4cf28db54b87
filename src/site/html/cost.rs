//! What an agent costs: the figures, the stacked bar and the gauge.

use std::cmp::Reverse;

use serde::Serialize;

use crate::bundle::{Cost, Gauge, PartKind, Zone};
use crate::catalog::Agent;
use crate::model::{Basis, Tokens};
use crate::site::edition::Place;
use crate::site::item::{Phrase, Section};

/// The largest files get a slice each; the rest share one.
const FILES_IN_BAR: usize = 16;

#[derive(Serialize)]
pub struct CostData<'a> {
    /// In the language of the bundle that the page describes.
    shown: Figures<'a>,
    /// In each of the agent's languages.
    languages: Vec<Figures<'a>>,
    /// For a coding tool, with every rule and skill loaded.
    worst: Option<String>,
    budget: Option<String>,
    over_budget: bool,
    /// How the counts came about.
    basis: String,
    /// A word for a count that is not exact.
    caveat: Option<&'a str>,
    slices: Vec<Slice<'a>>,
    gauge: Option<GaugeData<'a>>,
}

#[derive(Serialize)]
struct Figures<'a> {
    language: &'a str,
    every_turn: String,
    on_demand: String,
    uncached: Option<String>,
    cached: Option<String>,
}

#[derive(Serialize)]
struct Slice<'a> {
    label: Phrase<'a>,
    href: Option<String>,
    class: &'static str,
    size: usize,
    tokens: String,
    share: String,
}

#[derive(Serialize)]
struct GaugeData<'a> {
    zone: Zone,
    verdict: &'a str,
    summary: String,
    effective: String,
    compaction: String,
    /// Percentages of the window, for CSS.
    used_at: String,
    effective_at: String,
    compaction_at: String,
}

impl<'a> CostData<'a> {
    pub fn of(place: &Place<'a>, agent: &'a Agent, cost: &'a Cost) -> Self {
        let locale = place.locale;
        let turn = cost.turn();
        let (basis, caveat) = match turn.basis {
            Basis::Exact => ("basis-exact", None),
            Basis::Estimate => ("basis-estimate", Some("estimate")),
            Basis::Uncalibrated => ("basis-uncalibrated", Some("uncalibrated")),
        };
        let languages = place
            .site
            .bundles
            .costs(agent)
            .map(|(language, cost)| figures(place, language.as_str(), cost));
        Self {
            shown: figures(
                place,
                super::bundle_language(agent, place.language).as_str(),
                cost,
            ),
            languages: languages.collect(),
            worst: agent
                .origin
                .lists_skills()
                .then(|| locale.amount(cost.worst())),
            budget: cost.budget.map(|budget| locale.number(budget)),
            over_budget: cost.is_over_budget(),
            basis: locale.with(basis, &[("encoding", cost.encoding.as_str())]),
            caveat: caveat.map(|key| locale.text(key)),
            slices: slices(place, cost),
            gauge: cost
                .gauge()
                .map(|gauge| gauge_data(place, gauge, turn.basis)),
        }
    }
}

fn figures<'a>(place: &Place<'_>, language: &'a str, cost: &Cost) -> Figures<'a> {
    let (turn, price) = (cost.turn(), cost.price());
    Figures {
        language,
        every_turn: place.locale.amount(turn),
        on_demand: place.locale.amount(cost.on_demand_total()),
        uncached: price.map(|price| place.locale.price(price.uncached, turn.basis)),
        cached: price
            .and_then(|price| price.cached)
            .map(|dollars| place.locale.price(dollars, turn.basis)),
    }
}

fn slices<'a>(place: &Place<'a>, cost: &Cost) -> Vec<Slice<'a>> {
    let (view, locale) = (&place.site.view, place.locale);
    let whole = cost.turn().high;
    let slice = |label, href, class, tokens: Tokens| Slice {
        label,
        href,
        class,
        size: tokens.high,
        tokens: locale.amount(tokens),
        share: locale.percent(tokens.high, whole),
    };
    let ours = |key| Phrase::new(locale.text(key), place.language);
    let mut files: Vec<_> = cost
        .every_turn
        .iter()
        .filter(|part| matches!(part.kind, PartKind::File(_)))
        .collect();
    files.sort_by_key(|part| Reverse(part.tokens.high));
    files.truncate(FILES_IN_BAR);

    let (mut slices, mut last) = (Vec::new(), Vec::new());
    let (mut small, mut restricted) = (Vec::new(), Vec::new());
    for part in &cost.every_turn {
        match part.kind {
            PartKind::Instructions => {
                slices.push(slice(ours("instructions"), None, "", part.tokens))
            }
            PartKind::File(id) => match view.file(id).map(|file| place.file_reference(file)) {
                None => restricted.push(part.tokens),
                Some(_) if !files.iter().any(|large| large.kind == part.kind) => {
                    small.push(part.tokens)
                }
                Some(file) => slices.push(slice(file.title, Some(file.href), "", part.tokens)),
            },
            PartKind::Skill(id) => slices.push(match view.skill(id) {
                Some(skill) => {
                    let href = place.href(&Section::Skills.page(&skill.slug));
                    slice(
                        Phrase::new(&skill.name, &skill.text.language),
                        Some(href),
                        "",
                        part.tokens,
                    )
                }
                None => slice(
                    Phrase::new(locale.count("count-restricted-skills", 1), place.language),
                    None,
                    "restricted",
                    part.tokens,
                ),
            }),
            PartKind::SkillList => last.push(slice(ours("skill-list"), None, "", part.tokens)),
            PartKind::Framing => last.push(slice(ours("framing"), None, "neutral", part.tokens)),
            PartKind::Tools => last.push(slice(
                ours("tool-definitions"),
                None,
                "neutral",
                part.tokens,
            )),
        }
    }
    for (key, class, parts) in [
        ("count-more", "", small),
        ("count-restricted-files", "restricted", restricted),
    ] {
        if !parts.is_empty() {
            let label = Phrase::new(locale.count(key, parts.len()), place.language);
            slices.push(slice(label, None, class, parts.into_iter().sum()));
        }
    }
    slices.extend(last);
    slices
}

fn gauge_data<'a>(place: &Place<'a>, gauge: Gauge, basis: Basis) -> GaugeData<'a> {
    let locale = place.locale;
    let at = |tokens: usize| {
        format!(
            "{:.1}",
            tokens.min(gauge.window) as f64 * 100.0 / gauge.window.max(1) as f64
        )
    };
    let mark = basis.mark();
    let share = format!("{mark}{}", locale.percent(gauge.used, gauge.window));
    let room = format!("{mark}{}", locale.number(gauge.room));
    GaugeData {
        zone: gauge.zone,
        verdict: locale.text(match gauge.zone {
            Zone::Green => "zone-green",
            Zone::Yellow => "zone-yellow",
            Zone::Red => "zone-red",
        }),
        summary: locale.with(
            "gauge-summary",
            &[
                ("share", &share),
                ("window", &locale.number(gauge.window)),
                ("room", &room),
            ],
        ),
        effective: locale.number(gauge.effective),
        compaction: locale.number(gauge.compaction),
        used_at: at(gauge.used),
        effective_at: at(gauge.effective),
        compaction_at: at(gauge.compaction),
    }
}
