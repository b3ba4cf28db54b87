//! `llms.txt` and the sitemap.

use crate::markdown::push_text;
use crate::site::Site;
use crate::site::item::Item;

/// The protocol allows 50,000 addresses in one file.
const SITEMAP_ADDRESSES: usize = 40_000;
const SITEMAP_SCHEMA: &str = "http://www.sitemaps.org/schemas/sitemap/0.9";

pub fn llms_txt(site: &Site) -> Vec<u8> {
    let local = &site.languages[0];
    let (language, locale) = (&local.language, &local.locale);
    let base = site.view.settings().base_url.as_deref().unwrap_or_default();
    let mut text = format!(
        "# {}\n\n> {}\n",
        inline(&local.title),
        locale.text("lead-context")
    );
    for section in site
        .items
        .sections()
        .filter(|it| !site.items.section(*it).is_empty())
    {
        text += &format!("\n## {}\n\n", locale.text(&format!("title-{}", section)));
        for item in site.items.section(section) {
            let path = item.path(if matches!(item, Item::Agent(_)) {
                ".html"
            } else {
                ".txt"
            });
            let note = item
                .description(language)
                .map(|it| format!(": {}", inline(&it.text)))
                .unwrap_or_default();
            text += &format!(
                "- [{}]({base}{language}/{path}){note}\n",
                inline(&item.title(language).text)
            );
        }
    }
    text.into()
}

/// Users' text on one line of Markdown, where it starts no link or tag.
fn inline(text: &str) -> String {
    let mut line = String::with_capacity(text.len());
    for word in text.split_whitespace() {
        for character in word.chars() {
            if matches!(character, '\\' | '[' | ']' | '<') {
                line.push('\\');
            }
            line.push(character);
        }
        line.push(' ');
    }
    line.pop();
    line
}

/// The files of the sitemap: none without `base_url`, and parts only where one file is too few.
pub fn sitemaps(site: &Site) -> Vec<Option<usize>> {
    if site.view.settings().base_url.is_none() {
        return Vec::new();
    }
    let addresses = (site.items.all().count() + lists(site).count()) * site.languages.len();
    let parts = if addresses > SITEMAP_ADDRESSES {
        addresses.div_ceil(SITEMAP_ADDRESSES)
    } else {
        0
    };
    (0..parts).map(Some).chain([None]).collect()
}

pub fn sitemap_path(part: Option<usize>) -> String {
    part.map_or("sitemap.xml".into(), |part| format!("sitemap-{part}.xml"))
}

pub fn sitemap(site: &Site, part: Option<usize>) -> Vec<u8> {
    let parts: Vec<_> = sitemaps(site).into_iter().flatten().collect();
    if part.is_none() && !parts.is_empty() {
        return xml(
            site,
            "sitemapindex",
            "sitemap",
            parts.into_iter().map(|part| sitemap_path(Some(part))),
        );
    }
    let paths = site.languages.iter().flat_map(|local| {
        let pages = lists(site).chain(site.items.all().map(|item| item.path(".html")));
        pages.map(|page| format!("{}/{page}", local.language))
    });
    xml(
        site,
        "urlset",
        "url",
        paths
            .skip(part.unwrap_or(0) * SITEMAP_ADDRESSES)
            .take(SITEMAP_ADDRESSES),
    )
}

fn lists(site: &Site) -> impl Iterator<Item = String> {
    site.items
        .sections()
        .map(|section| section.list())
        .chain(["bindings"])
        .map(|stem| format!("{stem}.html"))
}

fn xml(site: &Site, root: &str, entry: &str, paths: impl Iterator<Item = String>) -> Vec<u8> {
    let mut base = String::new();
    push_text(
        &mut base,
        site.view.settings().base_url.as_deref().unwrap_or_default(),
    );
    let entries: String = paths
        .map(|path| format!("<{entry}><loc>{base}{path}</loc></{entry}>\n"))
        .collect();
    format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<{root} xmlns=\"{SITEMAP_SCHEMA}\">\n{entries}</{root}>\n").into()
}
