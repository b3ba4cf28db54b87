//! A CSV file as a table.

use crate::markdown::push_text;
use crate::table::Table;

/// The exact text has the rest.
const MOST_CELLS: usize = 20_000;

/// The table, and whether it has every row.
pub fn render(body: &str) -> (String, bool) {
    let table = Table::new(body);
    let mut html = String::from(r#"<div class="scroll" tabindex="0"><table class="data">"#);
    let mut cells = 0;
    let mut is_whole = true;
    for (number, (_, record)) in table.rows().enumerate() {
        if cells >= MOST_CELLS {
            is_whole = false;
            break;
        }
        cells += record.len();
        html.push_str(if number == 0 { "<thead><tr>" } else { "<tr>" });
        for field in &record {
            let tag = if number == 0 && !field.trim().is_empty() {
                "th>"
            } else {
                "td>"
            };
            html.extend(["<", tag]);
            push_text(&mut html, field);
            html.extend(["</", tag]);
        }
        html.push_str(if number == 0 {
            "</tr></thead>\n"
        } else {
            "</tr>\n"
        });
    }
    (html + "</table></div>", is_whole)
}
