//! A report for a terminal, with ANSI colours.

use anstyle::{AnsiColor, Style};

use super::wording::{COLUMNS, Wording};
use crate::review::Report;
use crate::text::diff::{LineKind, TextDiff};
use crate::text::table::{Align, HEADING as BOLD, Table};

pub fn human(report: &Report) -> String {
    let wording = Wording {
        report,
        mark: str::to_owned,
    };
    let mut blocks = Vec::new();
    for file in &report.files {
        let settings = file
            .settings
            .iter()
            .map(|change| format!("  {}\n", wording.setting(change)));
        let settings: String = settings.collect();
        blocks.push(format!(
            "{BOLD}{}{BOLD:#}\n{settings}{}",
            wording.file(file),
            diff(&file.text)
        ));
    }
    // What matters most comes last, where a terminal leaves it in view.
    blocks.push(format!(
        "{BOLD}{}{BOLD:#}\n{}",
        wording.headline(),
        table(wording.rows())
    ));
    for section in wording.sections() {
        let lines: String = section
            .lines
            .iter()
            .map(|line| format!("  {line}\n"))
            .collect();
        blocks.push(format!("{BOLD}{}{BOLD:#}\n{lines}", section.title));
    }
    blocks.join("\n")
}

fn diff(text: &TextDiff) -> String {
    let coloured = text.lines.iter().map(|line| {
        let style = match line.kind {
            LineKind::Added => AnsiColor::Green.on_default(),
            LineKind::Removed => AnsiColor::Red.on_default(),
            LineKind::Hunk => AnsiColor::Cyan.on_default(),
            LineKind::Kept => Style::new(),
        };
        format!("{style}{line}{style:#}\n")
    });
    coloured.collect()
}

fn table(rows: Vec<[String; 5]>) -> Table {
    // The empty first column indents the others.
    let mut table = Table::new([Align::Left; 6]);
    if !rows.is_empty() {
        table.heading([""].into_iter().chain(COLUMNS));
    }
    rows.into_iter()
        .for_each(|row| table.row([String::new()].into_iter().chain(row)));
    table
}
