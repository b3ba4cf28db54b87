//! What the agents really did, below what they are estimated to cost.

use crate::bundle::report::RealUsage;
use crate::cli::usage::rows;
use crate::text::numbers::{counted, dollars, grouped};
use crate::text::table::Align::{Left, Right};
use crate::text::table::{self, Table};
use crate::usage::Traffic;

pub(super) fn overview(all: &[RealUsage<'_>]) -> String {
    let mut table = Table::new([Left, Left, Right, Right, Right, Right]);
    table.heading(["Real usage", "", "calls", "cached", "cost", "estimate"]);
    for it in all {
        let sums = &it.traffic.sums;
        table.row([
            format!("  {}", it.agent),
            period(it.traffic),
            grouped(sums.calls as usize),
            sums.cached_share()
                .map(|it| format!("{:.0}%", it * 100.0))
                .unwrap_or_default(),
            sums.usd_per_call()
                .map(|_| dollars(sums.usd.into()))
                .unwrap_or_default(),
            estimate(it).unwrap_or_default(),
        ]);
    }
    if all.is_empty() {
        String::new()
    } else {
        format!("\n{table}")
    }
}

pub(super) fn breakdown(all: &[RealUsage<'_>]) -> String {
    all.iter().map(|it| format!("\n{}", of_agent(it))).collect()
}

fn of_agent(usage: &RealUsage<'_>) -> Table {
    let (traffic, mut table) = (usage.traffic, Table::new([Left, Left]));
    table.heading(["Real usage", &period(traffic)]);
    let mut line = |label: &str, text: String| table.row([format!("  {label}"), text]);
    rows(&traffic.sums)
        .into_iter()
        .for_each(|(label, text)| line(label, text));
    estimate(usage)
        .into_iter()
        .for_each(|it| line("Estimate", format!("{it} for the start of those turns")));
    let most = traffic.most_calls();
    line(
        "By day",
        traffic
            .days
            .iter()
            .map(|(_, calls)| table::column(*calls, most))
            .collect(),
    );
    for it in &traffic.digests {
        let digest = it.short();
        line(
            "Digest",
            format!(
                "{digest}: {}, last on {}",
                counted(it.calls as usize, "call"),
                it.last
            ),
        );
    }
    for (name, reading) in &usage.readings {
        let often = reading.map_or("not recorded".to_owned(), |it| {
            format!(
                "{} in {}",
                counted(it.reads as usize, "time"),
                counted(it.conversations as usize, "conversation")
            )
        });
        line("Read", format!("{name}: {often}"));
    }
    table
}

fn estimate(usage: &RealUsage<'_>) -> Option<String> {
    usage
        .usd_estimated
        .map(|it| dollars(it.cached.unwrap_or(it.uncached)))
}

fn period(
    Traffic {
        environment,
        from,
        to,
        made_up,
        ..
    }: &Traffic,
) -> String {
    let place = environment
        .as_ref()
        .map(|it| format!("{it}, "))
        .unwrap_or_default();
    format!(
        "{place}{from} to {to}{}",
        if *made_up { ", made up" } else { "" }
    )
}
