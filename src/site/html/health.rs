//! The diagnostics that the audience may see.

use std::cmp::Reverse;

use serde::Serialize;

use super::pager::{self, DIAGNOSTICS, Paging, Step};
use crate::diagnostic::{Code, Diagnostic, Level};
use crate::order::Order;
use crate::site::context::{PageContext, Rendered};

/// One cause may have thousands of places.
const PLACES_SHOWN: usize = 12;

#[derive(Hash, Serialize)]
struct Health<'a> {
    kinds: Vec<Kind<'a>>,
    pager: Vec<Step>,
}

/// All diagnostics of one code and level.
#[derive(Hash, Serialize)]
struct Kind<'a> {
    code: Code,
    meaning: &'a str,
    level: Level,
    count: usize,
    /// The first of them is on this page.
    first_page: String,
    here: Vec<Entry<'a>>,
}

#[derive(Hash, Serialize)]
struct Entry<'a> {
    message: &'a str,
    hint: Option<&'a str>,
    source_line: Option<&'a str>,
    /// Each is a location, with the address of its page if it has one.
    places: Vec<(String, Option<String>)>,
    more_places: usize,
}

pub fn page(page: &PageContext<'_>, part: usize) -> Rendered {
    let mut all: Vec<_> = page.site.diagnostics.iter().collect();
    all.order_by_key(|found| (Reverse(found.level), found.code));
    let all: Vec<_> = all
        .into_iter()
        .enumerate()
        .map(|(at, found)| (at / DIAGNOSTICS.size, found))
        .collect();
    let kinds = all
        .chunk_by(|(_, a), (_, b)| (a.level, a.code) == (b.level, b.code))
        .map(|kind| Kind {
            code: kind[0].1.code,
            meaning: meaning(page, kind[0].1.code),
            level: kind[0].1.level,
            count: kind.len(),
            first_page: Paging::path("health", kind[0].0),
            here: kind
                .iter()
                .filter(|(own, _)| *own == part)
                .map(|(_, found)| entry(page, found))
                .collect(),
        });
    let pager = pager::steps(page, "health", part, DIAGNOSTICS.parts(all.len()));
    page.html(
        "health.html",
        page.own_head("health"),
        Health {
            kinds: kinds.collect(),
            pager,
        },
    )
}

/// What `code` means, in the page's language.
pub fn meaning<'a>(page: &PageContext<'a>, code: Code) -> &'a str {
    page.locale
        .find(&format!("code-{code}"))
        .unwrap_or(page.locale.text("code-other"))
}

fn entry<'a>(page: &PageContext<'_>, found: &'a Diagnostic) -> Entry<'a> {
    let position = found
        .location
        .as_ref()
        .and_then(|location| location.position.as_ref());
    let places = found.locations().take(PLACES_SHOWN).map(|location| {
        let item = page.site.items.by_source(&location.path);
        (
            location.to_string(),
            item.map(|item| page.href(&item.path(".html"))),
        )
    });
    Entry {
        message: &found.message,
        hint: found.hint.as_deref(),
        source_line: position.map(|position| position.source_line.trim()),
        places: places.collect(),
        more_places: found.locations().count().saturating_sub(PLACES_SHOWN),
    }
}
