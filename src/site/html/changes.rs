//! The commits that changed one page, and the page of all recent changes.

use serde::Serialize;

use super::bindings;
use super::pager::{self, CHANGES, Step};
use crate::files::git::short;
use crate::order::IntoMap;
use crate::site::Site;
use crate::site::context::{PageContext, Reference, Rendered};
use crate::site::history::{Entry, MOST_RECENT};
use crate::site::item::Item;

const ON_A_PAGE: usize = 10;
const NAMES_SHOWN: usize = 8;

#[derive(Hash, Serialize)]
pub struct Change<'a> {
    day: &'a str,
    author: &'a str,

    commit: &'a str,
    href: Option<String>,
}

/// The first few, and the number of the others.
type Few<'a> = (Vec<Reference<'a>>, usize);

#[derive(Hash, Serialize)]
struct Row<'a> {
    change: Change<'a>,
    pages: Few<'a>,
    agents: Few<'a>,
    deleted: (Vec<&'a str>, usize),
    changes_settings: bool,
}

#[derive(Hash, Serialize)]
struct Changes<'a> {
    rows: Vec<Row<'a>>,
    pager: Vec<Step>,
}

pub fn recent(site: &Site) -> &[Entry] {
    site.history
        .as_ref()
        .map_or(&[], |it| &it.entries[..it.entries.len().min(MOST_RECENT)])
}

pub fn of_path<'a>(page: &PageContext<'a>, path: &str) -> Vec<Change<'a>> {
    let commits = page.site.history.iter().flat_map(|it| it.of(path));
    commits
        .take(ON_A_PAGE)
        .map(|commit| change(page, commit))
        .collect()
}

pub fn page(page: &PageContext<'_>, part: usize) -> Rendered {
    let all = recent(page.site);
    let rows = CHANGES.part(all, part).map(|commit| {
        let items = commit
            .sources
            .iter()
            .filter_map(|it| page.site.items.by_source(it));
        let items = items.map(|item| (item.home(), item)).into_map();
        let reached = items.values().flat_map(|item| match item {
            Item::Agent(agent) => vec![&**agent],
            _ => bindings::reached(page.site.lenses.sources(), item).collect(),
        });
        let agents = reached.map(|agent| (&agent.id, agent)).into_map();
        Row {
            change: change(page, commit),
            deleted: few(commit.deleted.iter().map(|it| &**it)),
            changes_settings: commit.changes_settings,
            pages: few(items.into_values().map(|item| page.reference(item))),
            agents: few(agents
                .into_values()
                .map(|agent| page.agent_reference(agent))),
        }
    });
    let data = Changes {
        rows: rows.collect(),
        pager: pager::steps(page, "changes", part, CHANGES.parts(all.len())),
    };
    page.html("changes.html", page.own_head("changes"), data)
}

fn few<T>(all: impl ExactSizeIterator<Item = T>) -> (Vec<T>, usize) {
    let more = all.len().saturating_sub(NAMES_SHOWN);
    (all.take(NAMES_SHOWN).collect(), more)
}

fn change<'a>(page: &PageContext<'_>, commit: &'a Entry) -> Change<'a> {
    Change {
        day: commit.date.split('T').next().unwrap_or_default(),
        author: &commit.author,
        commit: short(&commit.hash),
        href: page
            .site
            .view
            .settings()
            .forge()
            .map(|forge| forge.commit(&commit.hash)),
    }
}
