//! The lines of a body, each with whether the block that it opens is ever closed. One that is not
//! would swallow the rest of the page.

use std::borrow::Cow;

use foldhash::HashMap;

use super::Dialect;
use super::fences::{Fences, Place};
use super::tag::Tag;

/// The components that become callouts and tabs.
const CONTAINERS: [&str; 3] = ["Admonition", "Aside", "TabItem"];

pub(super) struct Line<'a> {
    /// In the body, from 1. The parts of a line that was split share it.
    pub number: usize,
    pub text: Cow<'a, str>,
    pub place: Place,
    pub opening: Option<Opening>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Opening {
    Closed,
    Unclosed,
}

/// A line that starts or ends a block, with the key that it shares with its partner.
enum Delimiter<'a> {
    Opens(&'a str),
    Closes(&'a str),
    Either(&'a str),
}

pub(super) fn of(body: &str, dialect: Dialect) -> Vec<Line<'_>> {
    let (mut lines, mut fences) = (Vec::new(), Fences::default());
    for (number, text) in (1..).zip(body.lines()) {
        let place = fences.place_of(text);
        let parts = (dialect == Dialect::Page && place == Place::Prose).then(|| split(text));
        let line = |text| Line {
            number,
            text,
            place,
            opening: None,
        };
        match parts.flatten() {
            Some(parts) => lines.extend(parts.into_iter().map(line)),
            None => lines.push(line(text.into())),
        }
    }
    let mut open = HashMap::<String, Vec<usize>>::default();
    for at in 0..lines.len() {
        let line = &lines[at];
        let (key, opens) =
            match delimiter(line.text.trim(), dialect).filter(|_| line.place == Place::Prose) {
                Some(Delimiter::Opens(key)) => (key, true),
                Some(Delimiter::Closes(key)) => (key, false),
                Some(Delimiter::Either(key)) => (key, open.get(key).is_none_or(Vec::is_empty)),
                None => continue,
            };
        let waiting = open.entry(key.to_owned()).or_default();
        if opens {
            waiting.push(at);
            lines[at].opening = Some(Opening::Unclosed);
        } else if let Some(start) = waiting.pop() {
            lines[start].opening = Some(Opening::Closed);
        }
    }
    lines
}

fn delimiter(line: &str, dialect: Dialect) -> Option<Delimiter<'_>> {
    let (key, opens) = if line.starts_with(":::") {
        (":::", !line.trim_start_matches(':').is_empty())
    } else if line.starts_with("///") {
        let info = line.trim_start_matches('/');
        (&line[..line.len() - info.len()], !info.is_empty())
    } else if dialect == Dialect::Prompt {
        return None;
    } else if line == "$$" {
        return Some(Delimiter::Either(line));
    } else {
        let tag = Tag::alone(line).filter(|tag| !tag.is_empty)?;
        (tag.name, !tag.is_closing)
    };
    Some(if opens {
        Delimiter::Opens(key)
    } else {
        Delimiter::Closes(key)
    })
}

/// Gives the tags of a callout or a tab lines of their own, if they share `line` with its text.
fn split(line: &str) -> Option<Vec<Cow<'_, str>>> {
    let content = Some(line.trim()).filter(|it| it.starts_with('<') || it.ends_with('>'))?;
    let is_container = |tag: &Tag<'_>| CONTAINERS.contains(&tag.name) && !tag.is_empty;
    let opening = Tag::at_start(content).filter(|it| is_container(it) && !it.is_closing);
    let rest = &content[opening.map_or(0, |it| it.source.len())..];
    let closing = rest
        .rfind("</")
        .and_then(|at| Tag::alone(&rest[at..]))
        .filter(is_container);
    let text = &rest[..rest.len() - closing.map_or(0, |it| it.source.len())];
    let parts = [
        opening.map(|it| it.source),
        Some(text.trim()),
        closing.map(|it| it.source),
    ];
    let parts = parts.into_iter().flatten().filter(|it| !it.is_empty());
    let indent = &line[..line.len() - line.trim_start().len()];
    (parts.clone().count() > 1).then(|| parts.map(|it| [indent, it].concat().into()).collect())
}
