//! The files × agents matrix as CSV.

use std::borrow::Cow;

use crate::site::Site;
use crate::site::html::bindings::Reach;

/// Without it, Excel reads UTF-8 as the system's code page.
const BYTE_ORDER_MARK: &str = "\u{feff}";

pub fn bindings(site: &Site) -> Vec<u8> {
    let view = &site.view;
    let agents: Vec<_> = view.agents().map(|agent| &*agent.id).collect();
    let mut csv = format!("{BYTE_ORDER_MARK}file,tokens");
    for agent in &agents {
        csv.extend([",", &cell(agent)]);
    }
    for (id, file) in view.files() {
        csv.extend([
            "\r\n",
            &cell(&file.name),
            ",",
            &site.tokens(&file.original).to_string(),
        ]);
        let mut written = 0;
        for carrier in view.bindings_of(id) {
            let column = agents.partition_point(|agent| **agent <= *carrier.agent.id);
            csv.extend([
                &",".repeat(column - written),
                Reach::of(carrier.binding).mode,
            ]);
            written = column;
        }
        csv.push_str(&",".repeat(agents.len() - written));
    }
    (csv + "\r\n").into()
}

/// Users' text as a cell that a spreadsheet takes for neither a formula, nor a number or date.
/// `;` is quoted too, as it separates cells in much of Europe.
fn cell(text: &str) -> Cow<'_, str> {
    let is_evaluated = |part: &str| part.trim_start().starts_with(['=', '+', '-', '@']);
    let is_numeric = !text.contains(|c: char| c.is_alphabetic() && c != 'e' && c != 'E')
        && text.starts_with(|c: char| c.is_ascii_digit());
    if !is_evaluated(text) && !is_numeric && !text.contains([',', ';', '"', '\t', '\r', '\n']) {
        return text.into();
    }
    let parts = text.split(';').map(|part| {
        if is_evaluated(part) || is_numeric {
            format!("'{part}")
        } else {
            part.into()
        }
    });
    format!(
        "\"{}\"",
        parts.collect::<Vec<_>>().join(";").replace('"', "\"\"")
    )
    .into()
}
