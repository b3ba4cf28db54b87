//! Signs that a text was meant to be restricted, in places where they would have no effect.

use std::ops::Range;

use super::file_name::sidecar_owner;
use super::front_matter::{self, FrontMatter};
use super::values::resembles_visibility;
use crate::catalog::Format;
use crate::diagnostic::{Code, Diagnostic, Location};
use crate::source::Source;
use crate::yaml::{self, Node, Reader};

/// How far down a text a misplaced `visibility` is looked for.
const HEAD_LINES: usize = 12;
/// A longer data file is not taken for misnamed settings.
const LONGEST_SETTINGS: usize = 4096;

/// A restriction at the top of a body was meant as a setting, and must not be published as text.
/// `keys` are those that settings may have.
pub(super) fn in_body(
    source: &Source,
    body_start: usize,
    format: Format,
    has_sidecar: bool,
    keys: &[&str],
) -> Option<Diagnostic> {
    let body = &source.text[body_start..];
    let is_fenced = || {
        matches!(
            front_matter::split(body, resembles_visibility),
            FrontMatter::Closed { .. }
        )
    };
    let span = match format {
        Format::Yaml | Format::Json if has_sidecar => None,
        Format::Yaml | Format::Json if !is_fenced() => settings_as_data(source, keys),
        _ => restriction(body).map(|span| body_start + span.start..body_start + span.end),
    }?;
    let hint = match format {
        Format::Md => {
            "start the file with a `---` line, then the settings, then another `---`".to_owned()
        }
        _ => format!(
            "settings for a file `x.csv` go into `x.csv.meta.yaml`; if this is data, write `visibility: org` into `{}.meta.yaml`",
            source.path
        ),
    };
    let message = "this looks like a setting, but would be published as text";
    let location = Location::span(source, span);
    Some(unclear(message).at(location).hint(hint))
}

/// In a data file, `visibility` is the user's own key, unless it comes with an owner or with
/// nothing but our keys, as in a misnamed `.meta.yaml`.
fn settings_as_data(source: &Source, ours: &[&str]) -> Option<Range<usize>> {
    let text = &source.text;
    if text.len() >= LONGEST_SETTINGS || !text.contains("visibility") {
        return None;
    }
    let data = yaml::parse(source, 0..text.len()).ok()?;
    let entries = data.entries();
    let (key, _) = entries.iter().find(|(key, value)| {
        key.as_str() == Some("visibility") && value.as_str().is_some_and(restricts)
    })?;
    let mut keys = entries
        .iter()
        .map(|(key, _)| key.as_str().unwrap_or_default());
    let has_teams = keys.clone().any(|key| matches!(key, "owner" | "grants"));
    (has_teams || keys.all(|key| ours.contains(&key))).then(|| key.span.clone())
}

/// A skill's files are all as open as the skill, whatever one of them says of itself.
pub(super) fn in_skill_file(source: &Source) -> Option<Diagnostic> {
    let (path, text) = (&source.path, &*source.text);
    let extension = Format::of_path(path);
    let settings = match front_matter::split(text, resembles_visibility) {
        _ if sidecar_owner(path).is_some() => text,
        FrontMatter::Closed { settings, .. } if extension == Some(Format::Md) => &text[settings],
        _ => return None,
    };
    let mut visibilities = settings.lines().filter(|line| {
        !line.starts_with(' ') && front_matter::key(line).is_some_and(resembles_visibility)
    });
    let is_meant = match visibilities.next() {
        Some(line) => !matches!(&*value(line), "org" | "public"),
        None => in_other_words(settings).is_some(),
    };
    let message = "this file is meant to be restricted, but only a whole skill can be";
    let hint = "set `visibility` in the skill's `SKILL.md`, or move this file out of the skill";
    is_meant.then(|| unclear(message).at(Location::file(path)).hint(hint))
}

/// The line of `settings` that restricts in other words, or under another key.
pub(super) fn in_other_words(settings: &str) -> Option<Range<usize>> {
    let mut is_in_text = false;
    let (span, _) = front_matter::lines(settings).find(|(_, line)| {
        if line.starts_with(char::is_whitespace) {
            return !is_in_text && is_restriction(line);
        }
        let value = value(line);
        is_in_text = value.starts_with(['|', '>']);
        let key = front_matter::key(line).unwrap_or_default().to_lowercase();
        matches!(&*key, "private" | "confidential") && matches!(&*value, "true" | "yes")
    })?;
    Some(span)
}

pub(super) fn reject_nested(reader: &mut Reader<'_>, node: &Node) {
    for (key, inner) in node.entries() {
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

/// Among the first lines of `text`, up to a block of code.
fn restriction(text: &str) -> Option<Range<usize>> {
    let (span, _) = (front_matter::lines(text).take(HEAD_LINES))
        .take_while(|(_, line)| !line.trim_start().starts_with("```") && !line.starts_with("~~~"))
        .find(|(_, line)| !line.starts_with("    ") && is_restriction(line))?;
    Some(span)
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
