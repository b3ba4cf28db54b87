//! How far each document is translated.

use serde::Serialize;

use super::pager::{self, Step, TRANSLATIONS};
use crate::catalog::{Document, TranslationStatus};
use crate::language::Language;
use crate::site::Site;
use crate::site::context::{PageContext, Reference, Rendered};
use crate::site::items::Shortfall;

/// One document in one language.
#[derive(Hash, Serialize)]
pub struct State<'a> {
    code: &'a Language,
    status: TranslationStatus,
}

#[derive(Hash, Serialize)]
struct Translations<'a> {
    total: usize,
    /// These are in the order of the site's languages.
    summaries: &'a [Shortfall],
    rows: Vec<(Reference<'a>, Vec<State<'a>>)>,
    pager: Vec<Step>,
}

pub fn states<'a>(site: &'a Site, document: &Document) -> Vec<State<'a>> {
    let languages = site.languages.iter().map(|local| &local.language);
    languages
        .filter_map(|code| {
            Some(State {
                code,
                status: document.status_in(code)?,
            })
        })
        .collect()
}

pub fn page(page: &PageContext<'_>, part: usize) -> Rendered {
    let site = page.site;
    let (by_need, summaries) = site.items.by_need(&site.view.settings().languages);
    let rows = TRANSLATIONS
        .part(by_need, part)
        .filter_map(|item| Some((page.reference(item), states(site, item.document()?))));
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
