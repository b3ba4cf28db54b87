//! A CSV file as a table.

use crate::markdown::push_text;

/// The exact text has the rest.
const MOST_CELLS: usize = 20_000;
/// A title may stand above the header.
const LINES_SNIFFED: usize = 3;

/// The table, and whether it has every row.
pub fn render(body: &str) -> (String, bool) {
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(delimiter(body))
        .has_headers(false)
        .flexible(true)
        .from_reader(body.as_bytes());
    let mut html = String::from(r#"<div class="scroll" tabindex="0"><table class="data">"#);
    let mut cells = 0;
    let mut is_whole = true;
    for (number, record) in reader.records().enumerate() {
        let Some(record) = record.ok().filter(|_| cells < MOST_CELLS) else {
            is_whole = false;
            break;
        };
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

/// German and Polish spreadsheets export with `;`.
fn delimiter(body: &str) -> u8 {
    let unquoted = || {
        body.lines()
            .take(LINES_SNIFFED)
            .flat_map(|line| line.split('"').step_by(2))
            .flat_map(str::bytes)
    };
    let uses = |candidate: &u8| unquoted().filter(|byte| byte == candidate).count();
    // Where `;` parts the cells, `,` is a decimal sign and can be as frequent.
    [b',', b';', b'\t']
        .into_iter()
        .max_by_key(uses)
        .filter(|best| uses(best) > 0)
        .unwrap_or(b',')
}
