//! One agent's cost, part by part, with its price and the gauge.

use super::gauge;
use crate::bundle::Spend;
use crate::bundle::report::{AgentCost, PartCount, Report};
use crate::llm::{Basis, Encoding};
use crate::text::numbers::{dollars, grouped};
use crate::text::table::Align::{Left, Right};
use crate::text::table::{self, HEADING, Table};

const GLOBS_SHOWN: usize = 2;

pub(super) fn render(report: &Report<'_>) -> String {
    let sections = report.agents.iter().map(|cost| {
        let limits = limits(cost, report.prices_date);
        format!(
            "{}\n\n{}\n{limits}",
            title(cost),
            parts(cost, report.path.as_deref())
        )
    });
    sections.collect::<Vec<_>>().join("\n")
}

fn title(cost: &AgentCost<'_>) -> String {
    let model = cost.model.as_ref().map(|model| format!(" on {model}"));
    let parts = cost
        .every_turn
        .iter()
        .filter(|part| !["tools", "output-schema", "provider"].contains(&part.kind));
    let of_texts = parts
        .map(|part| part.count.0.basis)
        .max()
        .unwrap_or(cost.turn.0.basis);
    let mut basis = method(
        of_texts,
        cost.tokenizer.as_deref().unwrap_or_default(),
        cost.encoding,
    );
    if cost.turn.0.basis == Basis::Measured {
        basis = format!("the turn measured by the provider, and its parts {basis}");
    }
    format!(
        "{HEADING}{} in {}{}{HEADING:#}: {basis}",
        cost.label(),
        cost.language,
        model.unwrap_or_default()
    )
}

/// How texts were counted.
pub(super) fn method(basis: Basis, tokenizer: &str, encoding: Encoding) -> String {
    match basis {
        Basis::Exact | Basis::Measured => format!("counted in {tokenizer}"),
        Basis::Reconstructed => {
            format!("counted in a reconstruction of the tokenizer `{tokenizer}`")
        }
        Basis::Assumed => {
            format!("counted in the tokenizer `{tokenizer}`, which it is assumed to use")
        }
        Basis::Estimate => format!("estimated from counts in {encoding}"),
        Basis::Uncalibrated => format!("uncalibrated, from counts in {encoding}"),
    }
}

/// For a `path`, what is merely on offer is summed up and not listed.
fn parts(cost: &AgentCost<'_>, path: Option<&str>) -> Table {
    let on_demand = cost.on_demand.iter().filter(|_| path.is_none());
    let all = cost.every_turn.iter().chain(on_demand.clone());
    let most = all.map(|part| part.count.0.high).max().unwrap_or(0);
    let row = |part: &PartCount<'_>| {
        let tokens = part.count.0;
        let label = format!("  {:<5} {}", part.kind, part.name.unwrap_or_default());
        [
            label,
            tokens.to_string(),
            table::bar(tokens.high, most),
            globs(&part.paths),
        ]
    };

    let mut table = Table::new([Left, Right, Left, Left]);
    let loaded = match path {
        None => "Every turn".to_owned(),
        Some("") => "Loaded at the root".to_owned(),
        Some(path) => format!("Loaded for {path}"),
    };
    table.heading([&*loaded, &cost.turn.0.to_string()]);
    for part in &cost.every_turn {
        table.row(row(part));
    }
    if !cost.on_demand.is_empty() {
        table.heading(["On demand", &cost.on_demand_total().to_string()]);
    }
    for part in on_demand {
        table.row(row(part));
    }
    if !cost.on_demand.is_empty() {
        table.heading(["At worst", &cost.worst.0.to_string()]);
    }
    table
}

fn globs(paths: &[String]) -> String {
    match paths.split_at_checked(GLOBS_SHOWN) {
        Some((shown, [_, ..])) => format!("{} …", shown.join(" ")),
        _ => paths.join(" "),
    }
}

fn limits(cost: &AgentCost<'_>, prices_date: &str) -> Table {
    let mut table = Table::new([Left, Left]);
    let about = cost.about();
    let mut line = |label: &str, text| table.row([label.to_owned(), text]);
    line("1,000 turns", price(cost, prices_date));
    if let Some(announced) = &cost.announced {
        line(
            "",
            format!(
                "{} from {}",
                spend(cost, announced.usd_per_1000_turns),
                announced.from
            ),
        );
    }
    if let Some((month, turns)) = cost.usd_per_month.zip(cost.turns_per_month) {
        line(
            "A month",
            format!("{}, for {} turns", spend(cost, month), grouped(turns)),
        );
    }
    let saved = cost
        .usd_saved_per_month
        .zip(Some("a month"))
        .or(cost.usd_saved_per_1000_turns.zip(Some("for 1,000 turns")));
    if let Some((saved, span)) = saved {
        line(
            "Saving",
            format!("{span}, against its own model: {}", both(saved, about)),
        );
    }
    if let Some(released) = &cost.released {
        let month = released
            .usd_per_month
            .map(|month| format!(", and a month {}", both(month, about)));
        line(
            "Released",
            format!(
                "{} tokens a turn{}",
                released.turn.0,
                month.unwrap_or_default()
            ),
        );
    }
    if let Some(budget) = cost.budget {
        let used = cost.turn.0.high;
        let balance = if used > budget { "over" } else { "to spare" };
        let difference = grouped(used.abs_diff(budget));
        let text = format!("{}, with {about}{difference} {balance}", grouped(budget));
        line("Budget", text);
    }
    if let Some(gauge) = &cost.gauge {
        let [window, effective, compaction, room] =
            [gauge.window, gauge.effective, gauge.compaction, gauge.room].map(grouped);
        let marks = format!("E effective limit {effective}, C compaction {compaction}");
        let share = gauge::share(gauge);
        line("Window", format!("{} {about}{share}", gauge::track(gauge)));
        line("", format!("{marks}, whole window {window}"));
        line("Room", format!("{about}{room} tokens for the conversation"));
    }
    table
}

fn price(cost: &AgentCost<'_>, date: &str) -> String {
    let Some(price) = cost.usd_per_1000_turns else {
        return match &cost.model {
            Some(model) => format!("no price is known for {model}"),
            None => "no price, as the agent names no model".to_owned(),
        };
    };
    format!("{}; prices as of {date}", spend(cost, price))
}

fn spend(cost: &AgentCost<'_>, spend: Spend) -> String {
    let why = match cost.min_cache {
        _ if spend.cached.is_none() => "no cached price is known".to_owned(),
        Some(least) if !cost.is_cacheable => {
            format!("too short to be cached (under {})", grouped(least))
        }
        _ => return both(spend, cost.about()),
    };
    format!(
        "{}{} uncached, {why}",
        cost.about(),
        dollars(spend.uncached)
    )
}

pub(super) fn both(spend: Spend, about: &str) -> String {
    let cached = spend
        .cached
        .map(|cached| format!(", {about}{} cached", dollars(cached)));
    format!(
        "{about}{} uncached{}",
        dollars(spend.uncached),
        cached.unwrap_or_default()
    )
}
