//! Columns and bars for a terminal.

use std::fmt;

use anstyle::Style;

pub const HEADING: Style = Style::new().bold();
const BAR_CELLS: usize = 24;

#[derive(Debug, Clone, Copy)]
pub enum Align {
    Left,
    Right,
}

/// Only its last column, which is not padded, may hold colours.
#[derive(Debug)]
pub struct Table {
    columns: Vec<Align>,
    rows: Vec<(Style, Vec<String>)>,
}

impl Table {
    pub fn new(columns: impl IntoIterator<Item = Align>) -> Self {
        Self {
            columns: columns.into_iter().collect(),
            rows: Vec::new(),
        }
    }

    pub fn heading(&mut self, cells: impl IntoIterator<Item = impl ToString>) {
        let cells = cells.into_iter().map(|cell| cell.to_string());
        self.rows.push((HEADING, cells.collect()));
    }

    pub fn row(&mut self, cells: impl IntoIterator<Item = String>) {
        self.rows.push((Style::new(), cells.into_iter().collect()));
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let widest = |column: usize| {
            let cells = self.rows.iter().filter_map(|(_, cells)| cells.get(column));
            cells.map(|cell| cell.chars().count()).max().unwrap_or(0)
        };
        let widths: Vec<_> = (0..self.columns.len()).map(widest).collect();
        for (style, cells) in &self.rows {
            let columns = cells.iter().zip(&self.columns).zip(&widths);
            let padded = columns.map(|((cell, align), width)| {
                let padding = " ".repeat(width - cell.chars().count());
                match align {
                    Align::Left => format!("{cell}{padding}  "),
                    Align::Right => format!("{padding}{cell}  "),
                }
            });
            let line: String = padded.collect();
            writeln!(f, "{style}{}{style:#}", line.trim_end())?;
        }
        Ok(())
    }
}

/// `value` beside the `most` of its table, to an eighth of a cell. Only nothing is drawn as
/// nothing.
pub fn bar(value: usize, most: usize) -> String {
    const EIGHTHS: [&str; 8] = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"];
    let eighths = (value * BAR_CELLS * 8).div_ceil(most.max(1));
    "█".repeat(eighths / 8) + EIGHTHS[eighths % 8]
}

/// One character that is as high as `value` is a part of `most`.
pub fn column(value: u64, most: u64) -> char {
    let eighths = (value as f64 * 8.0 / most.max(1) as f64).ceil() as usize;
    " ▁▂▃▄▅▆▇█".chars().nth(eighths).unwrap_or('█')
}
