//! Diagnostics as text: for people, and for GitHub's annotations.

use std::collections::BTreeMap;
use std::fmt::Write;

use annotate_snippets::{AnnotationKind, Element, Group, Origin, Renderer, Snippet};

use super::{Code, Diagnostic, Level, Location};
use crate::text::numbers::counted;

/// Past this many warnings or notes of one code, the first few stand for the rest.
const SUMMARISED_ABOVE: usize = 10;
const SHOWN_OF_MANY: usize = 3;
const MOST_RELATED: usize = 4;

/// All diagnostics as a compiler prints them, with ANSI colours.
pub fn human(diagnostics: &[Diagnostic]) -> String {
    let mut totals = BTreeMap::<Code, usize>::new();
    for diagnostic in diagnostics.iter().filter(|found| !found.is_error()) {
        *totals.entry(diagnostic.code).or_default() += 1;
    }
    totals.retain(|_, total| *total > SUMMARISED_ABOVE);

    let mut text = String::new();
    let mut shown = BTreeMap::<Code, usize>::new();
    for diagnostic in diagnostics {
        if !diagnostic.is_error() && totals.contains_key(&diagnostic.code) {
            let shown = shown.entry(diagnostic.code).or_default();
            *shown += 1;
            if *shown > SHOWN_OF_MANY {
                continue;
            }
        }
        let _ = writeln!(text, "{}\n", one(diagnostic, &Renderer::styled()));
    }
    for (code, total) in &totals {
        let more = counted(total - SHOWN_OF_MANY, "more diagnostic");
        let _ = writeln!(text, "… and {more} of `{code}`");
    }
    if !totals.is_empty() {
        text.push_str("hint: `katalog check --format json` lists them all\n\n");
    }
    text
}

/// One diagnostic without colours.
pub fn plain(diagnostic: &Diagnostic) -> String {
    one(diagnostic, &Renderer::plain())
}

fn one(diagnostic: &Diagnostic, renderer: &Renderer) -> String {
    use annotate_snippets::Level as Shown;
    let level = match diagnostic.level {
        Level::Error => Shown::ERROR,
        Level::Warning => Shown::WARNING,
        Level::Note | Level::Off => Shown::NOTE,
    };
    let title = level
        .primary_title(&diagnostic.message)
        .id(diagnostic.code.into_str());
    let mut group = Group::with_title(title);
    if let Some(location) = &diagnostic.location {
        group = group.element(place(location, None));
    }
    for related in diagnostic.related.iter().take(MOST_RELATED) {
        group = group.element(place(&related.location, Some(&related.message)));
    }
    if let Some(more) = more_places(diagnostic) {
        group = group.element(Shown::NOTE.message(more));
    }
    if let Some(hint) = &diagnostic.hint {
        group = group.element(Shown::HELP.with_name("hint").message(hint));
    }
    renderer.render(&[group])
}

fn more_places(diagnostic: &Diagnostic) -> Option<String> {
    let more = diagnostic.related.len().saturating_sub(MOST_RELATED);
    (more > 0).then(|| {
        format!(
            "and in {}, which `katalog check --format json` lists",
            counted(more, "more place")
        )
    })
}

fn place<'a>(location: &'a Location, label: Option<&'a str>) -> Element<'a> {
    let Some(position) = &location.position else {
        return Origin::path(&*location.path).into();
    };
    if position.source_line.is_empty() {
        return Origin::path(&*location.path)
            .line(position.line)
            .char_column(position.column)
            .into();
    }
    let kind = match label {
        Some(_) => AnnotationKind::Context,
        None => AnnotationKind::Primary,
    };
    // A snippet counts columns itself, so what was cut from the start of a long line is padded.
    let (start, end) = position.marked;
    let cut = position.column - 1 - position.source_line[..start].chars().count();
    Snippet::source(" ".repeat(cut) + &position.source_line)
        .path(&*location.path)
        .line_start(position.line)
        .annotation(kind.span(cut + start..cut + end).label(label))
        .into()
}

/// A workflow command that annotates a pull request. `prefix` leads from the repository to the
/// project.
pub fn github(diagnostic: &Diagnostic, prefix: &str) -> String {
    let data = |text: &str| {
        text.replace('%', "%25")
            .replace('\r', "%0D")
            .replace('\n', "%0A")
    };
    let mut line = String::from(match diagnostic.level {
        Level::Error => "::error ",
        Level::Warning => "::warning ",
        Level::Note | Level::Off => "::notice ",
    });
    if let Some(location) = &diagnostic.location {
        let file = data(&format!("{prefix}{}", location.path));
        let _ = write!(
            line,
            "file={},",
            file.replace(':', "%3A").replace(',', "%2C")
        );
        if let Some(position) = &location.position {
            let _ = write!(line, "line={},col={},", position.line, position.column);
        }
    }
    let mut message = diagnostic.message.clone();
    for related in diagnostic.related.iter().take(MOST_RELATED) {
        let _ = write!(message, "\n{}: {}", related.location, related.message);
    }
    message.extend(more_places(diagnostic).map(|more| format!("\n{more}")));
    if let Some(hint) = &diagnostic.hint {
        let _ = write!(message, "\nhint: {hint}");
    }
    format!("{line}title={}::{}", diagnostic.code, data(&message))
}
