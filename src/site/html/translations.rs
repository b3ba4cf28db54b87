//! How far each document is translated.

use serde::Serialize;

use super::pager::{self, Step, TRANSLATIONS};
use crate::catalog::TranslationStatus;
use crate::language::Language;
use crate::site::Site;
use crate::site::context::{PageContext, Reference, Rendered};
use crate::site::item::Item;
use crate::site::items::Shortfall;

/// One document in one language.
#[derive(Hash, Serialize)]
pub struct State<'a> {
    code: &'a Language,
    /// An agent has none in a language that it has no bundle in.
    status: Option<TranslationStatus>,
}

#[derive(Hash, Serialize)]
struct Translations<'a> {
    total: usize,
    /// One summary for each of the site's languages, in their order.
    summaries: &'a [Shortfall],
    rows: Vec<(Reference<'a>, Vec<State<'a>>)>,
    pager: Vec<Step>,
}

pub fn states<'a>(site: &'a Site, item: &Item) -> Vec<State<'a>> {
    let languages = site
        .languages
        .iter()
        .map(|local| &local.language)
        .filter(|_| item.is_translated());
    languages
        .map(|code| State {
            code,
            status: item.status_in(code),
        })
        .collect()
}

pub fn page(page: &PageContext<'_>, part: usize) -> Rendered {
    let site = page.site;
    let (by_need, summaries) = site.items.by_need(&site.view.settings().languages);
    let rows = TRANSLATIONS
        .part(by_need, part)
        .map(|item| (page.reference(item), states(site, item)));
    let data = Translations {
        total: by_need.len(),
        summaries,
        rows: rows.collect(),
        pager: pager::steps(
            page,
            "translations",
            part,
            TRANSLATIONS.parts(by_need.len()),
        ),
    };
    page.html("translations.html", page.own_head("translations"), data)
}
