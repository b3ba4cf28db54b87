//! A text for reading: a docs page, and the main part of a file's or a skill's page.

use serde::Serialize;

use super::card;
use crate::catalog::{Format, Package, TranslationStatus};
use crate::language::Language;
use crate::site::context::{PageContext, Rendered};
use crate::site::item::{Item, Phrase};
use crate::site::links;
use crate::site::prose::{self, Prose};

/// A longer text is not repeated on its page, which links to the plain file.
pub const MOST_EXACT_BYTES: usize = 160 * 1024;

#[derive(Hash, Serialize)]
pub struct Reading<'a> {
    pub prose: Prose<'a>,
    pub lang: &'a Language,
    pub edit_url: Option<String>,
    pub plain_href: Option<String>,
    /// This is the body as the model gets it, unless it is very long.
    pub exact: Option<Phrase<'a>>,
    /// It is `missing` where the original stands in for the reader's language.
    pub status: Option<TranslationStatus>,
    pub original_lang: &'a Language,
    pub format: Option<Format>,
    pub package: Option<&'a Package>,
    pub owner: Option<&'a str>,
    pub tags: &'a [String],
    pub flags: Vec<&'static str>,
    pub tokens: Vec<LanguageTokens<'a>>,
    /// A file beside a `SKILL.md` has the name and the address of its skill here.
    pub parent: Option<(&'a str, String)>,
}

#[derive(Hash, Serialize)]
pub struct LanguageTokens<'a> {
    code: &'a Language,
    status: TranslationStatus,
    tokens: Option<usize>,
}

/// The data of `text.html`, which `file.html` and `skill.html` extend.
#[derive(Hash, Serialize)]
pub struct TextPage<'a> {
    pub text: Option<Reading<'a>>,
}

impl<'a> Reading<'a> {
    pub fn new(page: &PageContext<'a>, prose: Prose<'a>, path: &str, lang: &'a Language) -> Self {
        Self {
            prose,
            lang,
            edit_url: links::edit_url(page, path),
            plain_href: None,
            exact: None,
            status: None,
            original_lang: lang,
            format: None,
            package: page.site.view.package_of(path),
            owner: None,
            tags: &[],
            flags: Vec::new(),
            tokens: Vec::new(),
            parent: None,
        }
    }

    /// Gives `None` for an agent, which has no file of text.
    pub fn of(page: &PageContext<'a>, item: &'a Item) -> Option<Self> {
        let (site, text, document) = (page.site, item.text(page.language)?, item.document());
        let delivered = document.map_or(text, |document| document.delivered(page.language));
        let is_for_models = !matches!(item, Item::Doc(_));
        let tokens = site
            .languages
            .iter()
            .filter(|_| is_for_models)
            .filter_map(|local| {
                let code = &local.language;
                let (own, status) = match document {
                    Some(document) => (
                        document.text_in(code).map(|own| &**own),
                        document.status_in(code)?,
                    ),
                    None => (
                        Some(Some(text).filter(|text| text.language == *code)?),
                        TranslationStatus::Original,
                    ),
                };
                (own.is_some() || site.items.has_translations).then(|| LanguageTokens {
                    code,
                    status,
                    tokens: own.map(|own| site.tokens(own)),
                })
            });
        let prose = prose::of_text(page, text, item.format(), item.title(page.language).text);
        let is_readable = text.language.primary() == page.language.primary();
        Some(Self {
            plain_href: Some(page.href(&item.path(".txt"))),
            exact: (is_for_models && delivered.body().len() <= MOST_EXACT_BYTES)
                .then(|| Phrase::new(delivered.body(), &delivered.language)),
            status: document.and_then(|it| {
                it.status_in(if is_readable {
                    &text.language
                } else {
                    page.language
                })
            }),
            original_lang: document.map_or(&text.language, |document| &document.original.language),
            format: Some(item.format()),
            owner: item.access().owner.as_deref(),
            tags: item.tags(),
            flags: card::flags(page, item),
            tokens: tokens.collect(),
            ..Self::new(page, prose, text.path(), &text.language)
        })
    }
}

pub fn page(page: &PageContext<'_>, item: &Item) -> Rendered {
    page.html(
        "text.html",
        page.item_head(item),
        TextPage {
            text: Reading::of(page, item),
        },
    )
}
