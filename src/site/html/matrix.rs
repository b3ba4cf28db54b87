//! One page of the files × agents matrix.

use serde::Serialize;

use super::bindings::{MODES, Reach, restricted_files};
use super::pager::{self, Step};
use crate::catalog::FileId;
use crate::llm::Tokens;
use crate::site::context::{Head, PageContext, Reference, Rendered};
use crate::site::matrix_pages::MatrixPage;

#[derive(Hash, Serialize)]
struct Matrix<'a> {
    columns: Vec<Column<'a>>,
    rows: Vec<Row<'a>>,
    modes: Vec<&'static str>,
    has_drafts: bool,
    has_restricted: bool,
    csv: String,
    pager: Vec<Step>,
}

#[derive(Hash, Serialize)]
struct Column<'a> {
    agent: Reference<'a>,
    draft: bool,
    files: usize,
    restricted: usize,
    every_turn: Tokens,
}

#[derive(Hash, Serialize)]
struct Row<'a> {
    file: Reference<'a>,
    tokens: usize,
    carriers: usize,
    /// Most cells are empty, and a template is slow to loop over them, so they are only counted.
    cells: Vec<Cell>,
    empty_after: usize,
}

#[derive(Hash, Serialize)]
struct Cell {
    empty_before: usize,
    reach: Reach,
}

pub fn page(page: &PageContext<'_>, part: usize) -> Rendered {
    let (parts, lenses) = (&page.lens.matrix_pages, &page.site.lenses);
    let own = &parts[part];
    let rows: Vec<_> = own
        .files
        .iter()
        .filter_map(|&file| row(page, own, file))
        .collect();
    let is_used = |mode: &&str| {
        rows.iter()
            .flat_map(|row| &row.cells)
            .any(|cell| cell.reach.mode == *mode)
    };
    let columns = own.agents.iter().map(|agent| Column {
        agent: page.agent_reference(agent),
        draft: !agent.is_published(),
        files: agent.delivered().count(),
        restricted: restricted_files(page.site, agent),
        every_turn: page.cost(agent).map(|cost| cost.turn()).unwrap_or_default(),
    });
    let matrix = Matrix {
        has_drafts: columns.clone().any(|it| it.draft),
        has_restricted: columns.clone().any(|it| it.restricted > 0),
        columns: columns.collect(),
        modes: MODES.into_iter().filter(is_used).collect(),
        rows,
        pager: pager::steps(page, &page.matrix_stem(), part, 0..parts.len()),
        csv: format!("bindings{}.csv", lenses.mark(&lenses.matrix, page.lens_at)),
    };
    let environments = page.choices("bindings", &lenses.matrix);
    page.html(
        "matrix.html",
        Head {
            environments,
            ..page.own_head("bindings")
        },
        matrix,
    )
}

fn row<'a>(page: &PageContext<'a>, part: &MatrixPage, id: FileId) -> Option<Row<'a>> {
    let view = &page.lens.view;
    let file = view.file(id)?;
    let (mut cells, mut filled) = (Vec::new(), 0);
    for carrier in view.bindings_of(id) {
        if let Ok(column) = part
            .agents
            .binary_search_by(|agent| agent.id.cmp(&carrier.agent.id))
        {
            cells.push(Cell {
                empty_before: column - filled,
                reach: Reach::of(carrier.binding),
            });
            filled = column + 1;
        }
    }
    Some(Row {
        file: page.file_reference(file),
        tokens: page
            .site
            .tokens(page.lens.shipped(id, file.shown(page.language))),
        carriers: view.carriers(id).count(),
        cells,
        empty_after: part.agents.len() - filled,
    })
}
