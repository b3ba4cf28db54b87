//! A report as a comment on a pull request. Users' text stands only in code, where no markup, link
//! or mention takes effect.

use super::reasons::quote;
use super::wording::{COLUMNS, Wording};
use crate::review::{FileChange, Report, VisibleErrors};
use crate::text::numbers::{counted, grouped};

/// GitHub takes 65,536 characters. These are bytes, and leave room for a pipeline's own lines.
const LONGEST_COMMENT: usize = 60_000;
const LONGEST_TABLE: usize = 20_000;
const LONGEST_ERRORS: usize = 6_000;
const LONGEST_SECTION: usize = 2_500;
/// With many files, each diff still gets this much, and the last files get none.
const SHORTEST_DIFF: usize = 1_500;
/// A longer diff is folded.
const MOST_OPEN_LINES: usize = 30;
/// A pipeline finds its earlier comment by this.
const MARKER: &str = "<!-- katalog diff -->";

/// A user's text as code, on one line.
pub fn markdown_code(text: &str) -> String {
    quote(text, code)
}

/// The comment on a project that cannot be compared.
pub fn markdown_of_errors(errors: &VisibleErrors) -> String {
    format!(
        "{MARKER}\n## This change cannot be reviewed yet\n{}",
        errors.section()
    )
}

impl VisibleErrors {
    fn section(&self) -> String {
        let quote = |text: &str| quote(text, code);
        let shown = self.shown.iter().map(|error| {
            let place = error
                .location
                .as_ref()
                .map(|place| format!(" at {}", quote(&place.to_string())));
            let hint = error
                .hint
                .as_ref()
                .map(|hint| format!("\n  - hint: {}", quote(hint)));
            format!(
                "- `{}`{}: {}{}\n",
                error.code,
                place.unwrap_or_default(),
                quote(&error.message),
                hint.unwrap_or_default()
            )
        });
        let withheld = (self.withheld > 0).then(|| {
            format!(
                "- {} in something that is or may be restricted: run `katalog check`\n",
                counted(self.withheld, "error")
            )
        });
        let items: Vec<_> = withheld.into_iter().chain(shown).collect();
        match items[..] {
            [] => String::new(),
            _ => format!(
                "\n### The project does not build\n\n{}",
                fitting(items.into_iter(), LONGEST_ERRORS)
            ),
        }
    }
}

/// `base` says what the project was compared with.
pub fn markdown(report: &Report, base: &str, errors: &VisibleErrors) -> String {
    let wording = Wording { report, mark: code };
    let mut comment = format!(
        "{MARKER}\n## {}\n\nCompared with {}.\n",
        wording.headline(),
        wording.quote(base)
    );
    comment += &errors.section();
    let rows = wording.rows();
    if !rows.is_empty() {
        let row = |cells: &[String; 5]| {
            format!(
                "| {} |\n",
                cells
                    .each_ref()
                    .map(|cell| cell.replace('|', "\\|"))
                    .join(" | ")
            )
        };
        comment += &format!("\n| {} |\n|---|---|--:|--:|---|\n", COLUMNS.join(" | "));
        comment += &fitting(rows.iter().map(row), LONGEST_TABLE);
    }
    for section in wording.sections() {
        let items = section.lines.iter().map(|line| format!("- {line}\n"));
        comment += &format!(
            "\n### {}\n\n{}",
            section.title,
            fitting(items, LONGEST_SECTION)
        );
    }
    if !report.files.is_empty() {
        comment += "\n### Changed files\n";
        let room = LONGEST_COMMENT.saturating_sub(comment.len());
        let share = (room / report.files.len() * 3 / 4).max(SHORTEST_DIFF);
        comment += &fitting(
            report
                .files
                .iter()
                .map(|change| file(&wording, change, share)),
            room,
        );
    }
    comment
}

/// The first `items` that fit into `room` bytes, and a line that counts the others.
fn fitting(items: impl ExactSizeIterator<Item = String>, room: usize) -> String {
    let (mut text, all) = (String::new(), items.len());
    for (shown, item) in items.enumerate() {
        if text.len() + item.len() > room {
            let rest = grouped(all - shown);
            return format!("{text}\n… and {rest} more, which `katalog diff` lists.\n");
        }
        text += &item;
    }
    text
}

fn file(wording: &Wording, file: &FileChange, room: usize) -> String {
    let mut text = format!("\n{}\n", wording.file(file));
    for change in &file.settings {
        text += &format!("- {}\n", wording.setting(change));
    }
    let whole = file.text.to_string();
    if whole.is_empty() {
        return text;
    }
    let shown = &whole[..whole.floor_char_boundary(room)];
    let fence = "`".repeat(longest_backticks(shown).max(2) + 1);
    let mut block = format!("\n{fence}diff\n{}\n{fence}\n", shown.trim_end_matches('\n'));
    if shown.len() < whole.len() {
        let rest = counted(whole[shown.len()..].lines().count(), "more line");
        block += &format!("\n… and {rest}.\n");
    }
    if shown.lines().count() > MOST_OPEN_LINES {
        format!("{text}\n<details><summary>Show the diff</summary>\n{block}\n</details>\n")
    } else {
        text + &block
    }
}

fn code(text: &str) -> String {
    let ticks = "`".repeat(longest_backticks(text) + 1);
    let space = if ticks.len() > 1 || text.is_empty() {
        " "
    } else {
        ""
    };
    format!("{ticks}{space}{text}{space}{ticks}")
}

fn longest_backticks(text: &str) -> usize {
    text.split(|letter| letter != '`')
        .map(str::len)
        .max()
        .unwrap_or_default()
}
