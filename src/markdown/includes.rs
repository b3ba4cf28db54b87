//! The lines by which a docs page takes in another file: the snippets of MkDocs, and the partials
//! that a page of MDX imports.

use std::sync::LazyLock;

use foldhash::HashMap;
use regex::Regex;

use super::fences::{Fences, Place};
use super::mdx;
use super::tag::Tag;

const SCISSORS: &str = "-8<-";

/// What one line of a body stands for.
pub enum Piece<'a> {
    Text(String),
    Include(Include<'a>),
}

pub struct Include<'a> {
    /// What stands before it on its line, and so before each line that it brings.
    pub indent: &'a str,
    pub path: &'a str,
    /// The name of a section, or lines such as `3:7`. It is empty for the whole file.
    pub part: &'a str,
    /// Its path and its links start from their own files. A snippet's path starts from the project.
    pub is_import: bool,
}

pub fn may_include(body: &str) -> bool {
    body.contains(SCISSORS) || partials(body).next().is_some()
}

fn partials(body: &str) -> impl Iterator<Item = (&str, &str)> {
    let imports =
        mdx::imports(body).filter(|it| it.path.ends_with(".md") || it.path.ends_with(".mdx"));
    imports.filter_map(|it| Some((it.name?, it.path)))
}

/// One piece for each line of `body`, but for those that only mark a section or a list of files.
/// Each has the number of its line.
pub fn pieces(body: &str) -> Vec<(usize, Piece<'_>)> {
    let partials: HashMap<_, _> = partials(body).collect();
    let (mut pieces, mut fences) = (Vec::new(), Fences::default());
    let mut lists_left = body
        .lines()
        .filter(|it| after_scissors(it.trim()) == Some(""))
        .count();
    let mut is_in_list = false;
    for (number, line) in (1..).zip(body.lines()) {
        let (content, place) = (line.trim(), fences.place_of(line));
        let indent = &line[..line.len() - line.trim_start().len()];
        let include = |path, part, is_import| {
            Piece::Include(Include {
                indent,
                path,
                part,
                is_import,
            })
        };
        let snippet = |raw| match str::split_once(raw, ':') {
            Some((path, part)) if !part.starts_with("//") => include(path, part, false),
            _ => include(raw, "", false),
        };
        let partial = || {
            partials.get(
                Tag::alone(content)
                    .filter(|it| it.is_empty && place == Place::Prose)?
                    .name,
            )
        };
        let piece = match after_scissors(content) {
            Some("") if is_in_list || lists_left > 1 => {
                (is_in_list, lists_left) = (!is_in_list, lists_left - 1);
                continue;
            }
            Some(rest)
                if let Some(raw) = rest
                    .strip_prefix(['"', '\''])
                    .and_then(|it| it.strip_suffix(['"', '\''])) =>
            {
                snippet(raw)
            }
            _ if is_in_list && content.starts_with(';') => continue,
            _ if is_in_list && !content.is_empty() => snippet(content),
            _ if content.strip_prefix(';').and_then(after_scissors).is_some() => {
                Piece::Text(line.replacen(';', "", 1))
            }
            _ if section_mark(line).is_some() => continue,
            _ if let Some(path) = partial() => include(path, "", true),
            _ => Piece::Text(line.to_owned()),
        };
        pieces.push((number, piece));
    }
    pieces
}

fn after_scissors(line: &str) -> Option<&str> {
    let rest = line
        .strip_prefix('-')?
        .trim_start_matches('-')
        .strip_prefix("8<-")?;
    Some(rest.trim_start_matches('-').trim())
}

/// `start` or `end`, and the name of the section.
fn section_mark(line: &str) -> Option<[&str; 2]> {
    static MARK: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?:^|[^;-])-+8<-+ +\[ *(start|end) *: *([A-Za-z0-9_-]+) *\]")
            .expect("the pattern is valid")
    });
    Some(
        line.contains(SCISSORS)
            .then(|| MARK.captures(line))??
            .extract()
            .1,
    )
}

/// The lines of `text` that `part` names, counted from 0, unless it has no such part.
pub fn lines_of(text: &str, part: &str) -> Option<Vec<usize>> {
    let count = text.lines().count();
    if part.starts_with(char::is_alphabetic) {
        let find = |edge| {
            text.lines()
                .position(|it| section_mark(it) == Some([edge, part]))
        };
        return Some((find("start")? + 1..find("end").unwrap_or(count)).collect());
    }
    let mut lines = Vec::new();
    for range in part.split(',') {
        let (first, last) = range.split_once(':').unwrap_or((range, ""));
        let number = |raw: &str, default| {
            if raw.is_empty() {
                Some(default)
            } else {
                raw.parse::<usize>().ok()
            }
        };
        lines.extend(number(first, 1)?.saturating_sub(1)..number(last, count)?.min(count));
    }
    Some(lines)
}
