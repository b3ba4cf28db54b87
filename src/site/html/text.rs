//! A text for reading: a docs page, and the main part of a file's or a skill's page.

use serde::Serialize;

use super::translations::{self, State};
use super::{Rendered, card, table};
use crate::catalog::{Format, Freshness};
use crate::markdown::{self, Heading, Highlighter};
use crate::site::edition::Place;
use crate::site::item::Item;
use crate::site::links::{self, Links};

/// A longer text is not repeated on its page, which links to the plain file.
pub const MOST_EXACT_BYTES: usize = 160 * 1024;
const CONTENTS_DEPTH: usize = 2;

/// A body as HTML.
#[derive(Default, Serialize)]
pub struct Prose {
    html: String,
    contents: Vec<Heading>,
    is_cut: bool,
}

#[derive(Default, Serialize)]
pub struct Reading<'a> {
    pub prose: Prose,
    pub lang: &'a str,
    pub edit_url: Option<String>,
    pub plain_href: Option<String>,
    /// The body as the model gets it, unless it is very long.
    pub exact: Option<Exact<'a>>,
    pub notice: Option<Notice<'a>>,
    pub format: Option<&'static str>,
    pub owner: Option<&'a str>,
    pub tags: &'a [String],
    pub flags: Vec<&'a str>,
    pub tokens: Vec<LanguageTokens<'a>>,
    /// The skill that a file belongs to.
    pub parent: Option<(&'a str, String)>,
}

#[derive(Serialize)]
pub struct Exact<'a> {
    text: &'a str,
    lang: &'a str,
}

#[derive(Serialize)]
pub struct Notice<'a> {
    text: &'a str,
    original_href: Option<String>,
}

#[derive(Serialize)]
pub struct LanguageTokens<'a> {
    language: State<'a>,
    tokens: Option<String>,
}

impl Prose {
    /// `kind` is a file extension; `source` is the path that links in `body` are relative to.
    pub fn of(place: &Place<'_>, body: &str, kind: &str, source: &str, title: &str) -> Self {
        match Format::from_extension(kind) {
            Some(Format::Md) => {
                let markdown::Rendered { html, mut headings } =
                    markdown::render(body, title, &Links::new(place, source, body));
                headings
                    .retain(|heading| heading.depth <= CONTENTS_DEPTH && !heading.text.is_empty());
                Self {
                    html,
                    contents: if headings.len() > 1 {
                        headings
                    } else {
                        Vec::new()
                    },
                    is_cut: false,
                }
            }
            Some(Format::Csv) => {
                let (html, is_whole) = table::render(body);
                Self {
                    html,
                    is_cut: !is_whole,
                    ..Self::default()
                }
            }
            format => {
                let opener = if format == Some(Format::Txt) {
                    r#"<pre class="text-file">"#
                } else {
                    r#"<pre tabindex="0">"#
                };
                let mut html = format!("{opener}<code>");
                place
                    .site
                    .highlighter
                    .push(&mut html, body, kind, Highlighter::PAGE_BYTES);
                Self {
                    html: html + "</code></pre>",
                    ..Self::default()
                }
            }
        }
    }
}

impl<'a> Reading<'a> {
    pub fn of(place: &Place<'a>, item: &'a Item) -> Self {
        let Some(text) = item.text(place.language) else {
            return Self::default();
        };
        let format = item.format().as_str();
        let count = |text| place.locale.number(place.site.tokens(text));
        let delivered = item
            .document()
            .map_or(text, |document| document.delivered(place.language));
        let tokens = match item.document() {
            Some(document) => (place.site.editions.iter())
                .map(|edition| (&edition.language, document.text_in(&edition.language)))
                .filter(|(_, text)| text.is_some() || place.site.inventory.has_translations)
                .map(|(language, text)| LanguageTokens {
                    language: State::of(place, document, language),
                    tokens: text.map(|text| count(text)),
                })
                .collect(),
            None => vec![LanguageTokens {
                language: translations::original(place, &text.language),
                tokens: Some(count(text)),
            }],
        };
        let is_for_models = !matches!(item, Item::Doc(_));
        Self {
            prose: Prose::of(
                place,
                text.body(),
                format,
                text.path(),
                &item.title(place.language).text,
            ),
            lang: text.language.as_str(),
            edit_url: links::edit_url(place, text.path()),
            plain_href: Some(place.href(&item.path(".txt"))),
            exact: (is_for_models && delivered.body().len() <= MOST_EXACT_BYTES).then(|| Exact {
                text: delivered.body(),
                lang: delivered.language.as_str(),
            }),
            notice: notice(place, item),
            format: Some(format),
            owner: item.access().owner.as_deref(),
            tags: item.tags(),
            flags: card::flags(place, item),
            tokens: if is_for_models { tokens } else { Vec::new() },
            parent: None,
        }
    }
}

fn notice<'a>(place: &Place<'a>, item: &Item) -> Option<Notice<'a>> {
    let document = item.document().filter(|document| !document.foreign)?;
    let text = document.shown(place.language);
    if text.language.primary() != place.language.primary() {
        return Some(Notice {
            text: place.locale.text("notice-missing"),
            original_href: None,
        });
    }
    (document.freshness(text) == Freshness::Stale).then(|| Notice {
        text: place.locale.text(if matches!(item, Item::Doc(_)) {
            "notice-stale-doc"
        } else {
            "notice-stale"
        }),
        original_href: Some(format!(
            "{}../{}/{}",
            place.home, document.original.language, place.path
        )),
    })
}

/// The data of `text.html`, which `file.html` and `skill.html` extend.
#[derive(Serialize)]
pub struct TextPage<'a> {
    pub text: Reading<'a>,
}

pub fn page(place: &Place<'_>, template: &str, item: &Item) -> Rendered {
    place.page(
        template,
        place.item_head(item),
        &TextPage {
            text: Reading::of(place, item),
        },
    )
}
