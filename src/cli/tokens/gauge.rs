//! The share of a model's window that a turn starts with, drawn for a terminal.

use anstyle::{AnsiColor, Style};

use crate::bundle::{Gauge, Zone};

const CELLS: usize = 50;

/// The colour is spelled out for those who don't see it, as in `2.5% green`.
pub(super) fn share(gauge: &Gauge) -> String {
    let percent = 100.0 * gauge.used as f64 / gauge.window.max(1) as f64;
    let (style, word) = colour(gauge.zone);
    format!("{style}{percent:.1}% {word}{style:#}")
}

/// The window from left to right: what a turn starts with, and a letter at each limit.
pub(super) fn track(gauge: &Gauge) -> String {
    let window = gauge.window.max(1);
    let cell_of = |tokens: usize| (tokens * CELLS / window).min(CELLS - 1);
    let filled = (gauge.used * CELLS).div_ceil(window).min(CELLS);
    let mut cells = ['·'; CELLS];
    cells[..filled].fill('█');
    cells[cell_of(gauge.compaction)] = 'C';
    cells[cell_of(gauge.effective)] = 'E';
    let (used, free) = cells.split_at(filled);
    let (used, free) = (String::from_iter(used), String::from_iter(free));
    let (style, _) = colour(gauge.zone);
    format!("[{style}{used}{style:#}{free}]")
}

fn colour(zone: Zone) -> (Style, &'static str) {
    match zone {
        Zone::Green => (AnsiColor::Green.on_default(), "green"),
        Zone::Yellow => (AnsiColor::Yellow.on_default(), "yellow"),
        Zone::Red => (AnsiColor::Red.on_default(), "red"),
    }
}
