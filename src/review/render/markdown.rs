//! A report as a comment on a pull request. Users' text stands only in code, where no markup, link
//! or mention takes effect.

use super::costs::COLUMNS;
use super::reasons::quote;
use super::wording::{Section, Text, Wording, sections};
use crate::review::{Report, VisibleErrors};
use crate::text::diff::readable;
use crate::text::numbers::{counted, grouped};

/// GitHub takes 65,536 characters. These are bytes, and leave room for a pipeline's own lines.
const LONGEST_COMMENT: usize = 60_000;
const LONGEST_TABLE: usize = 10_000;
const LONGEST_ERRORS: usize = 6_000;
const LONGEST_SECTION: usize = 2_000;
/// With many files, each diff still gets this much, and the last files get none.
const SHORTEST_DIFF: usize = 1_500;
/// More changed phrases than this are better read in the diff.
const MOST_PHRASES: usize = 6;
/// A longer diff is folded.
const MOST_OPEN_LINES: usize = 30;

/// The first lines of a comment, by which a pipeline finds its earlier one. `folder` is the
/// project's in the repository.
pub fn marker(folder: &str) -> String {
    let folder = percent_encoding::utf8_percent_encode(folder, percent_encoding::NON_ALPHANUMERIC);
    format!("<!-- katalog diff -->\n<!-- project: /{folder} -->\n")
}

/// A user's text as code, on one line.
pub fn markdown_code(text: &str) -> String {
    quote(text, code)
}

/// A user's text as a block of code, with at most `most` of its bytes.
pub fn markdown_block(text: &str, most: usize) -> String {
    let text = readable(text.trim());
    let shown = &text[..text.floor_char_boundary(most)];
    let fence = fence_for(shown);
    let rest = if shown.len() < text.len() { " …" } else { "" };
    format!("\n{fence}text\n{shown}{rest}\n{fence}\n")
}

/// The comment on a project that cannot be compared.
pub fn markdown_of_errors(errors: &VisibleErrors) -> String {
    format!(
        "## This change cannot be reviewed yet\n{}",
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

/// `base` says what the project was compared with. Of the two sections on `evals`, the answers
/// open the comment and the verdicts end it.
pub fn markdown(report: &Report, base: &str, errors: &VisibleErrors, evals: [String; 2]) -> String {
    let [answers, verdicts] = evals;
    let wording = Wording { report, mark: code };
    let verdict = if errors.shown.len() + errors.withheld > 0 {
        " **It has errors**, which are listed below."
    } else {
        ""
    };
    let mut comment = format!(
        "## {}\n\nCompared with {}.{verdict}\n{answers}",
        wording.headline(),
        wording.quote(base)
    );
    let rest = [
        listed(wording.reach()),
        errors.section(),
        listed(wording.risks()),
        costs(&wording),
        verdicts,
    ]
    .concat();
    let texts = wording.texts();
    if !texts.is_empty() {
        comment += "\n### Changed texts\n";
        let room = LONGEST_COMMENT.saturating_sub(comment.len() + rest.len());
        let share = (room / texts.len() * 3 / 4).max(SHORTEST_DIFF);
        comment += &fitting(
            texts.into_iter().map(|text| file(&wording, text, share)),
            room,
        );
    }
    comment + &rest
}

fn listed(sections: Vec<Section>) -> String {
    let list = |Section { title, lines }| {
        format!(
            "\n### {title}\n\n{}",
            fitting(
                lines.iter().map(|line| format!("- {line}\n")),
                LONGEST_SECTION
            )
        )
    };
    sections.into_iter().map(list).collect()
}

fn costs(wording: &Wording) -> String {
    let rows = wording.rows();
    if rows.is_empty() {
        return String::new();
    }
    let row = |cells: &[String; 5]| {
        format!(
            "| {} |\n",
            cells
                .each_ref()
                .map(|cell| cell.replace('|', "\\|"))
                .join(" | ")
        )
    };
    let table = format!(
        "| {} |\n|---|---|--:|--:|---|\n{}",
        COLUMNS.join(" | "),
        fitting(rows.iter().map(row), LONGEST_TABLE)
    );
    let months = listed(sections([("Cost per month", wording.months())]));
    if wording.do_costs_matter() {
        format!("\n### Tokens and prices\n\n{table}{months}")
    } else {
        format!("\n<details><summary>Tokens and prices</summary>\n\n{table}{months}\n</details>\n")
    }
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

fn file(wording: &Wording, changed @ (file, _): Text<'_>, room: usize) -> String {
    let mut text = format!("\n{}\n", wording.file(changed));
    for change in &file.settings {
        text += &format!("- {}\n", wording.setting(change));
    }
    let whole = file.text.to_string();
    if whole.is_empty() {
        return text;
    }
    // A paragraph is one long line, in which a reader would have to hunt for the one word that
    // differs.
    let words = file.text.replaced_words();
    if (1..=MOST_PHRASES).contains(&words.len()) {
        text.extend(
            words
                .iter()
                .map(|(old, new)| format!("- {} → {}\n", wording.quote(old), wording.quote(new))),
        );
    }
    let shown = &whole[..whole.floor_char_boundary(room)];
    let fence = fence_for(shown);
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

/// No run of backticks in `text` can close it.
fn fence_for(text: &str) -> String {
    "`".repeat(longest_backticks(text).max(2) + 1)
}

fn longest_backticks(text: &str) -> usize {
    text.split(|letter| letter != '`')
        .map(str::len)
        .max()
        .unwrap_or_default()
}
