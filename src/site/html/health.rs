//! The findings that the audience may see.

use std::cmp::Reverse;

use serde::Serialize;

use super::Rendered;
use super::pager::{self, FINDINGS, Paging, Step};
use crate::diagnostic::{Code, Diagnostic, Level};
use crate::site::edition::Place;

#[derive(Serialize)]
struct Health<'a> {
    kinds: Vec<Kind<'a>>,
    groups: Vec<Group<'a>>,
    pager: Vec<Step>,
}

/// All findings of one code and level.
#[derive(Serialize)]
struct Kind<'a> {
    code: Code,
    level: Level,
    level_label: &'a str,
    count: String,
    href: String,
}

/// Those of them that are on this page.
#[derive(Serialize)]
struct Group<'a> {
    code: Code,
    level: Level,
    level_label: &'a str,
    findings: Vec<Finding<'a>>,
}

#[derive(Serialize)]
struct Finding<'a> {
    message: &'a str,
    hint: Option<&'a str>,
    source_line: Option<&'a str>,
    places: Vec<Spot>,
}

#[derive(Serialize)]
struct Spot {
    location: String,
    href: Option<String>,
}

pub fn page(place: &Place<'_>, template: &str, part: usize) -> Rendered {
    let mut findings: Vec<_> = place.site.findings.iter().collect();
    findings.sort_by_key(|finding| (Reverse(finding.level), finding.code));
    let alike = |a: &&Diagnostic, b: &&Diagnostic| (a.level, a.code) == (b.level, b.code);
    let label = |level: Level| place.locale.text(&format!("level-{level}"));

    let mut before = 0;
    let kinds = findings.chunk_by(alike).map(|kind| {
        let (code, level) = (kind[0].code, kind[0].level);
        let href = format!(
            "{}#{level}-{code}",
            Paging::path("health", before / FINDINGS.size)
        );
        before += kind.len();
        Kind {
            code,
            level,
            level_label: label(level),
            count: place.locale.number(kind.len()),
            href,
        }
    });
    let here: Vec<_> = FINDINGS.part(findings.iter().copied(), part).collect();
    let groups = here.chunk_by(alike).map(|group| Group {
        code: group[0].code,
        level: group[0].level,
        level_label: label(group[0].level),
        findings: group.iter().map(|it| finding(place, it)).collect(),
    });
    let health = Health {
        kinds: kinds.collect(),
        groups: groups.collect(),
        pager: pager::steps(place, "health", part, FINDINGS.parts(findings.len())),
    };
    place.page(template, place.own_head("health"), &health)
}

fn finding<'a>(place: &Place<'_>, diagnostic: &'a Diagnostic) -> Finding<'a> {
    let position = diagnostic
        .location
        .as_ref()
        .and_then(|location| location.position.as_ref());
    let places = diagnostic.locations().map(|location| Spot {
        location: location.to_string(),
        href: place
            .site
            .inventory
            .by_source(&location.path)
            .map(|item| place.href(&item.path(".html"))),
    });
    Finding {
        message: &diagnostic.message,
        hint: diagnostic.hint.as_deref(),
        source_line: position
            .map(|position| position.source_line.trim())
            .filter(|line| !line.is_empty()),
        places: places.collect(),
    }
}
