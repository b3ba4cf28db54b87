//! Signs that a text was meant to be restricted, in places where they would have no effect.

use std::ops::Range;

use super::front_matter::{self, FrontMatter};
use super::values::resembles_visibility;
use crate::catalog::Format;
use crate::diagnostic::{Code, Diagnostic, Location};
use crate::source::Source;
use crate::yaml::{Node, Reader, Value};

/// How far down a text a misplaced `visibility` is looked for.
const HEAD_LINES: usize = 12;

/// A restriction at the top of a body was meant as a setting, and must not be published as text.
pub(super) fn in_body(
    source: &Source,
    body_start: usize,
    format: Format,
    has_sidecar: bool,
) -> Option<Diagnostic> {
    let body = &source.text[body_start..];
    // In a data file, such a key is the user's own, unless it comes in the company of ours.
    let is_settings = || {
        let is_team =
            |(_, line): (_, &str)| line.starts_with("owner:") || line.starts_with("grants:");
        head(body).any(is_team)
            || matches!(
                front_matter::split(body, resembles_visibility),
                FrontMatter::Closed { .. }
            )
    };
    if matches!(format, Format::Yaml | Format::Json) && (has_sidecar || !is_settings()) {
        return None;
    }
    let span = restriction(body)?;
    let hint = match format {
        Format::Md => {
            "start the file with a `---` line, then the settings, then another `---`".to_owned()
        }
        _ => format!(
            "move the settings to `{}.meta.yaml`; if this is data, write `visibility: org` there",
            source.path
        ),
    };
    let message = "this looks like a setting, but would be published as text";
    let location = Location::span(source, body_start + span.start..body_start + span.end);
    Some(unclear(message).at(location).hint(hint))
}

/// A skill's files are all as open as the skill, whatever one of them says of itself.
pub(super) fn in_skill_file(source: &Source) -> Option<Diagnostic> {
    let text = source.text.trim_start();
    text.starts_with("---").then(|| restriction(text))??;
    let message = "this file has a `visibility`, but only a whole skill can be restricted";
    let hint = "set it in the skill's `SKILL.md`, or move this file out of the skill";
    Some(unclear(message).at(Location::file(&source.path)).hint(hint))
}

/// The line of `settings` that restricts in other words, or under another key.
pub(super) fn in_other_words(settings: &str) -> Option<Range<usize>> {
    let mut lines = front_matter::lines(settings);
    let (span, _) = lines.find(|(_, line)| {
        let is_flag = matches!(front_matter::key(line), Some("private" | "confidential"))
            && !line.starts_with(' ');
        (is_flag && matches!(&*value(line), "true" | "yes")) || is_restriction(line)
    })?;
    Some(span)
}

pub(super) fn reject_nested(reader: &mut Reader<'_>, node: &Node) {
    let Value::Map(entries) = &node.value else {
        return;
    };
    for (key, inner) in entries {
        if key.as_str().is_some_and(resembles_visibility) && inner.as_str().is_some_and(restricts) {
            let nested = unclear("`visibility` has no effect under another key");
            reader.report(&key.span, nested.hint("move it to the start of its line"));
        }
        reject_nested(reader, inner);
    }
}

pub(super) fn unclear(message: &str) -> Diagnostic {
    Diagnostic::new(Code::UnclearVisibility, message)
}

/// The first lines of `text`, up to a block of code.
fn head(text: &str) -> impl Iterator<Item = (Range<usize>, &str)> {
    let lines = front_matter::lines(text).take(HEAD_LINES);
    lines.take_while(|(_, line)| !line.trim_start().starts_with("```") && !line.starts_with("~~~"))
}

fn restriction(text: &str) -> Option<Range<usize>> {
    let found = head(text).find(|(_, line)| !line.starts_with("    ") && is_restriction(line));
    found.map(|(span, _)| span)
}

fn is_restriction(line: &str) -> bool {
    front_matter::key(line).is_some_and(resembles_visibility) && restricts(line)
}

fn restricts(line: &str) -> bool {
    matches!(&*value(line), "team" | "private")
}

/// What follows the key in `line`, in lower case and without quotes or a comment.
fn value(line: &str) -> String {
    let line = line.split('#').next().unwrap_or_default();
    let value = line.rsplit([':', '=']).next().unwrap_or_default();
    value.trim().trim_matches(['"', '\'']).to_lowercase()
}
