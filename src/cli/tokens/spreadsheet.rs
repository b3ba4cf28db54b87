//! The agents' costs as CSV, with a row for each agent and language.

use crate::bundle::Spend;
use crate::bundle::report::Report;
use crate::text::spreadsheet::{BYTE_ORDER_MARK, cell};

const HEADING: &str = "agent,language,owner,status,model,turn_low,turn_high,basis,on_demand_high,turns_per_month,\
usd_per_1000_turns,usd_per_1000_turns_cached,usd_per_month,usd_per_month_cached,usd_saved_per_month,usd_saved_per_month_cached";

pub(super) fn render(report: &Report<'_>) -> String {
    let dollars = |spend: Option<Spend>| {
        let both = [spend.map(|it| it.uncached), spend.and_then(|it| it.cached)];
        both.map(|amount| {
            amount
                .map(|amount| format!("{amount:.4}"))
                .unwrap_or_default()
        })
    };
    let mut csv = format!("{BYTE_ORDER_MARK}{HEADING}\r\n");
    for cost in &report.agents {
        let text = |text: &Option<String>| cell(text.as_deref().unwrap_or_default()).into_owned();
        let turn = cost.turn.0;
        let facts = [
            cell(&cost.agent).into_owned(),
            cost.language.to_string(),
            text(&cost.owner),
            cost.status.to_string(),
            text(&cost.model),
            turn.low.to_string(),
            turn.high.to_string(),
            turn.basis.to_string(),
            cost.on_demand_total().high.to_string(),
            cost.turns_per_month
                .map(|turns| turns.to_string())
                .unwrap_or_default(),
        ];
        let money = [
            cost.usd_per_1000_turns,
            cost.usd_per_month,
            cost.usd_saved_per_month,
        ]
        .map(dollars);
        csv += &([&facts[..], money.as_flattened()].concat().join(",") + "\r\n");
    }
    csv
}
