//! A report for a terminal, with ANSI colours.

use anstyle::{AnsiColor, Style};

use super::wording::{COLUMNS, Wording};
use crate::review::{Report, TextDiff};

const BOLD: Style = Style::new().bold();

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
    let coloured = |line: &str| {
        let style = match line.as_bytes().first() {
            Some(b'+') => AnsiColor::Green.on_default(),
            Some(b'-') => AnsiColor::Red.on_default(),
            Some(b'@') => AnsiColor::Cyan.on_default(),
            _ => Style::new(),
        };
        format!("{style}{line}{style:#}\n")
    };
    text.diff.lines().map(coloured).collect()
}

fn table(mut rows: Vec<[String; 5]>) -> String {
    if rows.is_empty() {
        return String::new();
    }
    rows.insert(0, COLUMNS.map(str::to_owned));
    let widths: [usize; 5] = std::array::from_fn(|column| {
        let cells = rows.iter().map(|row| row[column].chars().count());
        cells.max().unwrap_or_default()
    });
    let line = |row: &[String; 5]| {
        let cells = row
            .iter()
            .zip(widths)
            .map(|(cell, width)| format!("  {cell:width$}"));
        format!("{}\n", cells.collect::<String>().trim_end())
    };
    rows.iter().map(line).collect()
}
