//! The two pages outside the languages' folders.

use serde::Serialize;

use super::Rendered;
use crate::site::Site;

#[derive(Serialize)]
struct Landing<'a> {
    /// For the 404 page, which is served at any address and so cannot link to its style.
    style_sheet: &'a str,
    messages: Vec<Message<'a>>,
}

#[derive(Serialize)]
struct Message<'a> {
    lang: &'a str,
    text: &'a str,
    link: &'a str,
}

pub fn front(site: &Site) -> Rendered {
    render(site, "front.html")
}

pub fn not_found(site: &Site) -> Rendered {
    render(site, "404.html")
}

fn render(site: &Site, template: &str) -> Rendered {
    let messages = site.editions.iter().map(|edition| Message {
        lang: edition.language.as_str(),
        text: edition.locale.text("not-found"),
        link: edition.locale.text("to-catalogue"),
    });
    let data = Landing {
        style_sheet: &site.theme.style_sheet,
        messages: messages.collect(),
    };
    let context = site.editions[0].at(site, String::new()).context(&data)?;
    site.templates
        .render(template, &context)
        .map(String::into_bytes)
}
