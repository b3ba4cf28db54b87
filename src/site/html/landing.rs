//! The two pages outside the languages' folders.

use serde::Serialize;

use crate::language::Language;
use crate::site::context::{PageContext, Rendered};

#[derive(Hash, Serialize)]
struct Landing<'a> {
    /// The 404 page is served at any address, and so cannot link to its style.
    style_sheet: &'a str,
    messages: Vec<Message<'a>>,
}

#[derive(Hash, Serialize)]
struct Message<'a> {
    lang: &'a Language,
    text: &'a str,
    link: &'a str,
}

pub fn page(page: &PageContext<'_>, template: &str) -> Rendered {
    let messages = page.site.languages.iter().map(|local| Message {
        lang: &local.language,
        text: local.locale.text("not-found"),
        link: local.locale.text("to-catalogue"),
    });
    let data = Landing {
        style_sheet: &page.site.theme.style_sheet,
        messages: messages.collect(),
    };
    page.one(template, data)
}
