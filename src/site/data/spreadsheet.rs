//! The files × agents matrix as CSV.

use crate::site::Site;
use crate::site::html::bindings::{Reach, restricted_files};
use crate::site::lens::Lens;
use crate::text::spreadsheet::{BYTE_ORDER_MARK, cell};

/// No mode and no count is longer.
const CELL_BYTES: usize = 7;

pub fn bindings(site: &Site, lens: &Lens) -> Vec<u8> {
    let view = &lens.view;
    let agents: Vec<_> = view.agents().map(|agent| &*agent.id).collect();
    let mut csv = format!("{BYTE_ORDER_MARK}file,tokens");
    for agent in view.agents() {
        csv.extend([
            ",",
            &cell(
                &[
                    &*agent.id,
                    if agent.is_published() { "" } else { " (draft)" },
                ]
                .concat(),
            ),
        ]);
    }
    // This is the largest file, and a buffer that grows leaves as much behind again.
    let widths = view.files().map(|(id, file)| {
        file.name.len() + agents.len() + CELL_BYTES * (2 + view.bindings_of(id).count())
    });
    csv.reserve(widths.sum());
    for (id, file) in view.files() {
        csv.extend([
            "\r\n",
            &cell(&file.name),
            ",",
            &site.tokens(lens.shipped(id, &file.original)).to_string(),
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
    let restricted: Vec<_> = view
        .agents()
        .map(|agent| restricted_files(site, agent))
        .collect();
    if restricted.iter().any(|&count| count > 0) {
        csv.push_str("\r\n(restricted files),");
        csv.extend(restricted.iter().map(|count| format!(",{count}")));
    }
    (csv + "\r\n").into()
}
