//! A text for reading, which is the main part of the page of a file, a skill or the docs.

use serde::Serialize;

use super::changes::{self, Change};
use super::editing::{self, Handle, Translating};
use super::environments::{self, Waiting};
use super::verbatim::Fetched;
use super::{bindings, card};
use crate::catalog::{Format, Package, TranslationStatus};
use crate::language::Language;
use crate::site::context::PageContext;
use crate::site::item::Item;
use crate::site::links;
use crate::site::prose::{self, Prose};
use crate::text::fingerprint::Fingerprinted;

/// A longer text is not repeated on its page, which links to the plain file.
pub const MOST_EXACT_BYTES: usize = 160 * 1024;

#[derive(Hash, Serialize)]
pub struct Reading<'a> {
    pub prose: Prose<'a>,
    pub lang: &'a Language,
    pub edit_url: Option<String>,
    pub handle: Option<Handle<'a>>,
    pub plain_href: Option<String>,
    /// The body as the model gets it, unless it is very long.
    pub exact: Option<Exact<'a>>,
    /// Its agents all speak other languages than the page, so none gets the text that is shown.
    pub is_undelivered: bool,
    pub waiting: Vec<Waiting<'a>>,
    pub translating: Option<Translating<'a>>,
    pub changes: Vec<Change<'a>>,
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
pub struct Exact<'a> {
    pub text: Fingerprinted<'a>,
    pub href: Fetched<'a>,
    pub lang: &'a Language,
    /// It is an older version than the page shows, which this environment still ships.
    pub is_released: bool,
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
            handle: None,
            plain_href: None,
            exact: None,
            is_undelivered: false,
            waiting: Vec::new(),
            translating: None,
            changes: changes::of_path(page, path),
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
        let (site, document) = (page.site, item.document()?);
        let (text, own) = (
            document.shown(page.language),
            document.delivered(page.language),
        );
        let waiting = environments::waiting_texts(page, item);
        let received = item.carried().into_iter().flat_map(|carried| {
            bindings::reached(page.lens, item)
                .map(move |agent| bindings::text_for(page, agent, carried, document))
        });
        let mut received = received.peekable();
        let first = received.peek().copied();
        let delivered = received
            .find(|it| it.is_some_and(|it| it.language == own.language))
            .or(first)
            .unwrap_or(Some(own));
        let delivered = delivered.filter(|_| {
            !waiting.iter().any(|it| {
                it.is_withheld && Some(it.environment) == page.lens.environment.as_deref()
            })
        });
        let is_for_models = !matches!(item, Item::Doc(_));
        let tokens = site
            .languages
            .iter()
            .filter(|_| is_for_models)
            .filter_map(|local| {
                let code = &local.language;
                let (own, status) = (document.text_in(code), document.status_in(code)?);
                (own.is_some() || site.items.has_translations).then(|| LanguageTokens {
                    code,
                    status,
                    tokens: own.map(|own| site.tokens(own)),
                })
            });
        let prose = prose::of_text(page, text, item.format(), item.title(page.language).text);
        let is_readable = text.language.primary() == page.language.primary();
        let status = document.status_in(if is_readable {
            &text.language
        } else {
            page.language
        });
        Some(Self {
            is_undelivered: delivered.is_some_and(|it| it.language != own.language),
            waiting,
            translating: status.and_then(|status| editing::translating(page, document, status)),
            handle: Handle::of(page, item),
            plain_href: Some(page.href(&item.path(".txt"))),
            exact: delivered
                .filter(|it| is_for_models && it.published().len() <= MOST_EXACT_BYTES)
                .map(|delivered| Exact {
                    is_released: delivered.published().fingerprint
                        != document.shown(&delivered.language).published().fingerprint,
                    text: delivered.published(),
                    href: Fetched::of(page, item.section(), document, delivered),
                    lang: &delivered.language,
                }),
            status,
            original_lang: &document.original.language,
            format: Some(item.format()),
            owner: item.access().owner.as_deref(),
            tags: item.tags(),
            flags: card::flags(page, item),
            tokens: tokens.collect(),
            ..Self::new(page, prose, text.path(), &text.language)
        })
    }
}
