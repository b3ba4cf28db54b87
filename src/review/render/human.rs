//! A report for a terminal, with ANSI colours.

use anstyle::{AnsiColor, Style};

use super::costs::COLUMNS;
use super::reach::grouped;
use super::wording::{Section, Text, Wording, sections};
use crate::review::{Change, FileChange, Reason, Report};
use crate::text::diff::{LineKind, TextDiff};
use crate::text::table::{Align, HEADING as BOLD, Table};

pub fn human(report: &Report) -> String {
    let wording = Wording {
        report,
        mark: str::to_owned,
    };
    let mut blocks = Vec::from_iter(wording.texts().into_iter().map(|it| text(&wording, it)));
    blocks.push(format!("{BOLD}{}{BOLD:#}\n", wording.headline()));
    blocks.extend(
        wording
            .reach()
            .into_iter()
            .chain(wording.risks())
            .map(section),
    );
    blocks.extend(
        Some(wording.rows())
            .filter(|rows| !rows.is_empty())
            .map(|rows| format!("{BOLD}Tokens and prices{BOLD:#}\n{}", table(rows))),
    );
    blocks.extend(
        sections([("Cost per month", wording.months())])
            .into_iter()
            .map(section),
    );
    blocks.join("\n")
}

/// A line for each changed text, with the lines that `about` gives, and then all else that changes
/// in the bundles.
pub fn human_texts(report: &Report, about: impl Fn(&FileChange) -> Vec<String>) -> String {
    let wording = Wording {
        report,
        mark: str::to_owned,
    };
    let lines = |file| format!("{}\n{}", wording.file((file, None)), indented(about(file)));
    let others = wording.bundles().into_iter().filter_map(|(agent, bundle)| {
        let mut reasons = bundle.reasons.clone();
        reasons.retain(|it| !matches!(it, Reason::Edited { .. } | Reason::Instructions));
        (!reasons.is_empty() || bundle.change != Change::Modified).then(|| {
            (
                agent,
                &bundle.language,
                wording.why(bundle.change, &reasons),
            )
        })
    });
    let others = grouped(others).into_iter().map(|line| line + "\n");
    let breaks = sections([("Breaks callers", wording.breaks())])
        .into_iter()
        .map(section);
    report
        .files
        .iter()
        .map(lines)
        .chain(others)
        .chain(breaks)
        .collect()
}

fn text(wording: &Wording, text @ (file, _): Text<'_>) -> String {
    let settings = indented(file.settings.iter().map(|change| wording.setting(change)));
    format!(
        "{BOLD}{}{BOLD:#}\n{settings}{}",
        wording.file(text),
        diff(&file.text)
    )
}

fn section(section: Section) -> String {
    format!(
        "{BOLD}{}{BOLD:#}\n{}",
        section.title,
        indented(section.lines)
    )
}

fn indented(lines: impl IntoIterator<Item = String>) -> String {
    lines
        .into_iter()
        .map(|line| format!("  {line}\n"))
        .collect()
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
    table.heading([""].into_iter().chain(COLUMNS));
    rows.into_iter()
        .for_each(|row| table.row([String::new()].into_iter().chain(row)));
    table
}
