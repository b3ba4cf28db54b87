//! The tables of all files and all agents.

use std::collections::BTreeSet;

use super::{breakdown, gauge};
use crate::bundle::report::{AgentCost, FileCount, OwnerCost, Report};
use crate::bundle::{Spend, totals};
use crate::catalog::Status;
use crate::text::numbers::dollars;
use crate::text::table::Align::{Left, Right};
use crate::text::table::{self, Table};

const NONE: &str = "–";

pub(super) fn render(report: &Report<'_>) -> String {
    let mut sections = Vec::new();
    let counts = report.files.as_deref().unwrap_or_default();
    if let Some(encoding) = report.encoding.filter(|_| !counts.is_empty()) {
        let basis = counts
            .iter()
            .map(|file| file.count.0.basis)
            .max()
            .unwrap_or_default();
        let method = breakdown::method(
            basis,
            report.tokenizer.as_deref().unwrap_or_default(),
            encoding,
        );
        sections.push(format!("{}Files are {method}.\n", files(counts)));
    }
    if !report.agents.is_empty() {
        sections.push(format!(
            "{}≈ marks an estimate. Prices are for the start of 1,000 turns, as of {}.\n",
            agents(&report.agents),
            report.prices_date,
        ));
    }
    if report
        .agents
        .iter()
        .any(|cost| cost.released.is_some_and(|it| it.turn.0 != cost.turn.0))
    {
        sections.push("These are the figures after a promotion. `katalog tokens AGENT` also gives those of its release.\n".to_owned());
    }
    if let Some(total) = report.usd_per_month {
        let saved = report
            .usd_saved_per_month
            .map(|saved| format!("That saves {} a month.\n", breakdown::both(saved, "")));
        sections.push(format!(
            "{}{}",
            month(report, total),
            saved.unwrap_or_default()
        ));
    }
    sections.join("\n")
}

/// What each owner, agent and injected file costs a month. The files are part of the agents'
/// figures.
fn month(report: &Report<'_>, total: Spend) -> Table {
    let mut table = Table::new([Left, Right, Right]);
    let row = |label: String, spend: Spend| {
        [
            label,
            dollars(spend.uncached),
            spend.cached.map_or(NONE.to_owned(), dollars),
        ]
    };
    table.heading(["A month", "Uncached", "Cached"]);
    for OwnerCost {
        owner,
        usd_per_month,
    } in &report.owners
    {
        table.row(row(
            owner.clone().unwrap_or("no owner".to_owned()),
            *usd_per_month,
        ));
        let own = report
            .agents
            .iter()
            .filter(|it| it.owner == *owner && it.status == Status::Published);
        for (agent, spend) in totals(own.filter_map(|it| Some((&it.agent, it.usd_per_month?)))) {
            table.row(row(format!("  agent {agent}"), spend));
        }
    }
    table.heading(
        row("All agents".to_owned(), total)
            .each_ref()
            .map(String::as_str),
    );
    let files = report
        .files
        .iter()
        .flatten()
        .filter_map(|file| Some((file.name, file.usd_per_month?)));
    for (name, spend) in totals(files) {
        table.row(row(format!("  of that, file {name}"), spend));
    }
    table
}

/// A row for each file, and a column for each language. The bar is that of its dearest language.
fn files(counts: &[FileCount<'_>]) -> Table {
    let mut seen = BTreeSet::new();
    let languages = counts.iter().map(|count| count.language);
    let languages: Vec<_> = languages.filter(|tag| seen.insert(*tag)).collect();
    let dearest = |counts: &[FileCount<'_>]| {
        let highs = counts.iter().map(|file| file.count.0.high);
        highs.max().unwrap_or(0)
    };
    let most = dearest(counts);

    let mut table = Table::new([vec![Left], vec![Right; languages.len()], vec![Left]].concat());
    let tags = languages.iter().map(|language| language.as_str());
    table.heading(["File"].into_iter().chain(tags));
    for texts in counts.chunk_by(|one, next| one.name == next.name) {
        let cells = languages.iter().map(|&language| {
            match texts.iter().find(|text| text.language == language) {
                Some(text) if text.stale => format!("(stale) {}", text.count.0),
                Some(text) => text.count.0.to_string(),
                None => NONE.to_owned(),
            }
        });
        let name = [texts[0].name.to_owned()].into_iter();
        table.row(name.chain(cells).chain([table::bar(dearest(texts), most)]));
    }
    table
}

fn agents(costs: &[AgentCost<'_>]) -> Table {
    let mut table = Table::new([Left, Left, Left, Right, Right, Right, Right, Left]);
    table.heading([
        "Agent",
        "",
        "Model",
        "Every turn",
        "On demand",
        "Uncached",
        "Cached",
        "Window",
    ]);
    let or_none = |cell: Option<String>| cell.unwrap_or_else(|| NONE.to_owned());
    for cost in costs {
        let price = cost.usd_per_1000_turns;
        let derived =
            |cell: Option<String>| or_none(cell.map(|cell| cost.about().to_owned() + &cell));
        table.row([
            cost.label(),
            cost.language.to_string(),
            or_none(cost.model.clone()),
            cost.turn.0.to_string(),
            cost.on_demand_total().to_string(),
            derived(price.map(|price| dollars(price.uncached))),
            derived(price.and_then(|price| price.cached).map(dollars)),
            derived(cost.gauge.as_ref().map(gauge::share)),
        ]);
    }
    table
}
