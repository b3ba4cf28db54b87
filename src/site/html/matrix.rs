//! One page of the files × agents matrix.

use serde::Serialize;

use super::bindings::{MODES, Reach};
use super::pager::{self, Step};
use super::{Reference, Rendered};
use crate::catalog::{Agent, FileId};
use crate::site::edition::Place;
use crate::site::tiles::Tile;

#[derive(Serialize)]
struct Matrix<'a> {
    columns: Vec<Column<'a>>,
    rows: Vec<Row<'a>>,
    modes: Vec<&'static str>,
    pager: Vec<Step>,
}

#[derive(Serialize)]
struct Column<'a> {
    agent: Reference<'a>,
    files: String,
    every_turn: String,
}

#[derive(Serialize)]
struct Row<'a> {
    file: Reference<'a>,
    tokens: String,
    carriers: String,
    /// Only those that are bound. Most cells are empty, and a template is slow to loop over them.
    cells: Vec<Cell<'a>>,
    empty_after: String,
}

#[derive(Serialize)]
struct Cell<'a> {
    empty_before: String,
    reach: Reach<'a>,
}

pub fn page(place: &Place<'_>, template: &str, part: usize) -> Rendered {
    let tiles = &place.site.inventory.tiles;
    let tile = &tiles[part];
    let rows: Vec<_> = tile
        .files
        .iter()
        .filter_map(|&file| row(place, tile, file))
        .collect();
    let is_used = |mode: &&str| {
        rows.iter()
            .flat_map(|row| &row.cells)
            .any(|cell| cell.reach.mode == *mode)
    };
    let matrix = Matrix {
        columns: tile
            .agents
            .iter()
            .map(|agent| column(place, agent))
            .collect(),
        modes: MODES.into_iter().filter(is_used).collect(),
        rows,
        pager: pager::steps(place, "bindings", part, 0..tiles.len()),
    };
    place.page(template, place.own_head("bindings"), &matrix)
}

fn column<'a>(place: &Place<'a>, agent: &'a Agent) -> Column<'a> {
    let files = agent.delivered().count();
    Column {
        agent: place.agent_reference(agent),
        files: place.locale.number(files),
        every_turn: place.locale.amount(
            place
                .cost(agent)
                .map(|cost| cost.turn())
                .unwrap_or_default(),
        ),
    }
}

fn row<'a>(place: &Place<'a>, tile: &Tile, id: FileId) -> Option<Row<'a>> {
    let view = &place.site.view;
    let file = view.file(id)?;
    let empty = |count: usize| "<td></td>".repeat(count);
    let mut cells = Vec::new();
    let mut filled = 0;
    for carrier in view.bindings_of(id) {
        if let Ok(column) = tile
            .agents
            .binary_search_by(|agent| agent.id.cmp(&carrier.agent.id))
        {
            cells.push(Cell {
                empty_before: empty(column - filled),
                reach: Reach::of(place, carrier.binding),
            });
            filled = column + 1;
        }
    }
    Some(Row {
        file: place.file_reference(file),
        tokens: place
            .locale
            .number(place.site.tokens(file.shown(place.language))),
        carriers: place.locale.number(view.carriers(id).count()),
        cells,
        empty_after: empty(tile.agents.len() - filled),
    })
}
