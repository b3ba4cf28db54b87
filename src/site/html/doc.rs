//! A docs page, with its place in the handbook.

use std::sync::Arc;

use serde::Serialize;

use super::text::Reading;
use crate::catalog::Document;
use crate::site::context::{PageContext, Reference, Rendered};
use crate::site::item::{Item, Phrase, Section};
use crate::site::nav::Nav;

/// A larger tree is opened only along the way to the page, so that no page grows with the handbook.
const WHOLE_TREE: usize = 60;
/// Of a longer group, only the current entry is shown, with its neighbours on either side.
const WHOLE_GROUP: usize = 41;
const NEIGHBOURS: usize = 10;

#[derive(Hash, Serialize)]
struct DocPage<'a> {
    text: Option<Reading<'a>>,
    tree: Vec<Line<'a>>,
    crumbs: Vec<Reference<'a>>,
    previous: Option<Reference<'a>>,
    next: Option<Reference<'a>>,
}

#[derive(Hash, Serialize)]
struct Line<'a> {
    to: Reference<'a>,
    depth: usize,
    is_current: bool,
    is_group: bool,
    is_open: bool,
    /// It stands for this many entries that are left out, and leads to the nearest.
    skipped: usize,
}

pub fn page(page: &PageContext<'_>, item: &Item, document: &Arc<Document>) -> Rendered {
    let (nav, mut tree) = (page.nav(), Vec::new());
    let current = nav.find(document);
    let mut trail: Vec<_> = nav.trail(current).collect();
    add_lines(page, &nav.top, &trail, 0, &mut tree);
    let has_page = |at: &usize| nav.entries[*at].page.is_some();
    let previous = current.and_then(|at| (0..at).rfind(has_page));
    let next = current.and_then(|at| (at + 1..nav.entries.len()).find(has_page));
    trail.reverse();
    trail.pop();
    let data = DocPage {
        text: Reading::of(page, item),
        tree,
        crumbs: trail
            .into_iter()
            .map(|at| reference(page, nav, at))
            .collect(),
        previous: previous.map(|at| reference(page, nav, at)),
        next: next.map(|at| reference(page, nav, at)),
    };
    page.html("doc.html", page.item_head(item), data)
}

/// A group without a page of its own leads to its first.
pub fn reference<'a>(page: &PageContext<'_>, nav: &'a Nav, at: usize) -> Reference<'a> {
    let entry = &nav.entries[at];
    let own = || {
        page.href(
            &nav.page_from(at)
                .map_or("docs.html".into(), |doc| Section::Docs.page(&doc.slug)),
        )
    };
    Reference {
        title: Phrase::new(&entry.title, &entry.language),
        name: &entry.title,
        href: entry.url.clone().unwrap_or_else(own),
    }
}

fn add_lines<'a>(
    page: &PageContext<'a>,
    group: &[usize],
    trail: &[usize],
    depth: usize,
    lines: &mut Vec<Line<'a>>,
) {
    let nav = page.nav();
    let middle = trail
        .iter()
        .find_map(|at| group.binary_search(at).ok())
        .unwrap_or_default();
    let is_whole = nav.entries.len() <= WHOLE_TREE;
    let (start, end) = if is_whole || group.len() <= WHOLE_GROUP {
        (0, group.len())
    } else {
        let start = middle.saturating_sub(NEIGHBOURS);
        (start, group.len().min(start + 2 * NEIGHBOURS + 1))
    };
    let line = |at: usize, skipped| Line {
        to: reference(page, nav, at),
        depth,
        is_current: trail.first() == Some(&at),
        is_group: skipped == 0 && !nav.entries[at].children.is_empty(),
        is_open: is_whole || trail.contains(&at),
        skipped,
    };
    lines.extend((start > 0).then(|| line(group[start - 1], start)));
    for &at in &group[start..end] {
        lines.push(line(at, 0));
        if is_whole || trail.contains(&at) {
            add_lines(page, &nav.entries[at].children, trail, depth + 1, lines);
        }
    }
    lines.extend(group.get(end).map(|&at| line(at, group.len() - end)));
}
